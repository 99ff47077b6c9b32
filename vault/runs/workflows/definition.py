"""The file of a workflow. It may come with a clone, so it can pick pages and give a prompt, and nothing more."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from linkgraph.conventions import DOCS, LOG, is_topic
from linkgraph.errors import GroundvaultError
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from linkgraph.wording import listed
from vault.freshness.verdict import STATUSES, Verdict
from vault.runs.record.run import Workflow
from vault.workspace.path_patterns import gitignore_matcher

MAX_WORKFLOW_BYTES = 100_000
_KEYS = ("description", "pages", "status", "questions")
_OBSIDIANS_KEYS = ("title", "tags", "aliases", "cssclasses")  # an editor may add these, and they mean nothing here


class Definition(NamedTuple):
    """A workflow, with the pages that it is for when the user names none."""

    workflow: Workflow
    description: str
    patterns: tuple[str, ...]
    statuses: tuple[str, ...]

    def picks(self, verdicts: Mapping[str, Verdict]) -> list[str]:
        """The worst first. With no patterns, they are from the chapters and the pages that cite code."""
        matches = gitignore_matcher(self.patterns)

        def is_picked(verdict: Verdict) -> bool:
            if verdict.path.lower() == LOG or (self.statuses and verdict.status not in self.statuses):
                return False
            if self.patterns:
                return matches(verdict.path)
            if verdict.path.startswith(DOCS):
                return True
            return is_topic(verdict.path) and bool(verdict.citations or self.statuses or verdict.drifted)

        return [verdict.path for verdict in sorted(filter(is_picked, verdicts.values()), key=Verdict.rank)]


def parse_workflow(name: str, data: bytes, file: str) -> Definition:
    """`file` is how errors name it. Raises `GroundvaultError`."""
    if len(data) > MAX_WORKFLOW_BYTES:
        raise GroundvaultError(f"{file} is larger than {MAX_WORKFLOW_BYTES:,} bytes", "shorten its prompt")
    page = parse_page("workflow.md", data)
    if flaw := next((flaw for flaw in page.flaws if flaw.kind in ("invalid-yaml", "not-utf8", "too-complex")), None):
        hint = 'save it as UTF-8, and put patterns in quotes, as in `pages: "*.md"`'
        raise GroundvaultError(f"{file}:{flaw.line} cannot be read ({flaw.kind})", hint)
    fields = {key.strip().lower(): value for key, value in page.properties.items()}
    for key in fields:
        if key not in (*_KEYS, *_OBSIDIANS_KEYS):
            hint = f"use only {listed(_KEYS)}; a workflow cannot choose the agent or name a command"
            raise GroundvaultError(f"{file} has the unknown key `{key}`", hint)
    prompt = "".join(decode(data).split("\n", page.body_line - 1)[page.body_line - 1 :]).strip()
    if not prompt:
        raise GroundvaultError(f"{file} has no prompt", "write what the agent is to do below the frontmatter")
    questions = _choices(fields, "questions", ("doubted", "all"), file)
    return Definition(
        Workflow(name, prompt, questions_everything="all" in questions),
        " ".join(" ".join(_texts(fields, "description", file)).split()),
        _texts(fields, "pages", file),
        _choices(fields, "status", STATUSES, file),
    )


def _texts(fields: Mapping[str, Any], key: str, file: str) -> tuple[str, ...]:
    value = fields.get(key, [])
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise GroundvaultError(
            f"`{key}` in {file} is neither text nor a list of texts", f"write it like `{key}: [a, b]`"
        )
    return tuple(item.strip() for item in items if item.strip())


def _choices(fields: Mapping[str, Any], key: str, allowed: tuple[str, ...], file: str) -> tuple[str, ...]:
    words = tuple(word for text in _texts(fields, key, file) for word in text.lower().replace(",", " ").split())
    for word in words:
        if word not in allowed:
            raise GroundvaultError(f"`{key}` in {file} cannot be `{word}`", f"use one of {listed(allowed)}")
    return words
