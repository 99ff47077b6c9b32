"""What is wrong with the pages of a step, by lint and by the rules that only an agent is held to."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from linkgraph.conventions import is_index, is_topic
from linkgraph.errors import Refusal
from linkgraph.findings import introduced
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import OPT_OUT_KEY, Page
from linkgraph.rules.rule import Finding
from vault.claims.prose.records import is_record
from vault.claims.prose.silencing import count_silencers
from vault.freshness.judge import Judge
from vault.freshness.stamps.in_frontmatter import read_stamp, with_stamp
from vault.freshness.stamps.questions import findings_in
from vault.lint.linter import lint
from vault.publish.content_checks import page_hold
from vault.runs.steps.step import Written
from vault.workspace.workspace import Workspace

_DIAGRAM = "invalid-diagram"
_ALWAYS_ERRORS = ("missing-source", "invalid-yaml", _DIAGRAM)  # whatever the preset


class Problem(NamedTuple):
    """Something for the agent to mend."""

    what: str
    fix: str

    def __str__(self) -> str:
        return f"{self.what}. Fix: {self.fix}"


class Review(NamedTuple):
    """Both kinds of fault go back to the agent. They differ in what happens if it does not mend them."""

    barriers: list[Problem]  # then nothing of the step enters the draft
    flaws: list[Finding]  # then their paragraphs are not stamped

    @property
    def problems(self) -> list[Problem]:
        return [*self.barriers, *map(_problem, self.flaws)]


def with_stamps_restored(old: Workspace, written: Written) -> dict[str, bytes]:
    """The pages with the stamps that they had, since only the tool may write one. A new stamp alone is no change."""
    restored = {}
    for path, data in written.items():
        was = old.snapshot.read(path) if path in old.snapshot.files else b""
        stamp, given = read_stamp(parse_page(path, was)), read_stamp(parse_page(path, data))
        if given != stamp:
            with suppress(Refusal, UnicodeError):  # lint has more to say of such a page
                data = with_stamp(path, data, stamp)
        if data != was or given is None:
            restored[path] = data
    return restored


def review(old: Judge, new: Judge, written: Collection[str], vouched: Collection[str]) -> Review:
    """A written page must have no error, and bring none to another. An index answers only for its new ones."""
    before, after = (list(filter(_counts, lint(judge.workspace).findings)) for judge in (old, new))
    brought = introduced(after, before, {})
    found = Review([], [])
    for finding in after:
        is_ours = finding.path in vouched or (finding.path in written and not is_index(finding.path))
        if finding not in brought and not is_ours:
            continue
        if finding.rule == _DIAGRAM or (finding.path not in written and finding not in brought):
            found.flaws.append(finding)
        else:
            found.barriers.append(_problem(finding))
    for path in written:
        found.barriers.extend(_overreach(old, new, path))
        if _is_bare(new, path):
            bare = Finding("bare-page", "error", path, 1, 1, "has no word beyond its headings", "write the page", "")
            if path in old.graph.paths and not _is_bare(old, path):
                found.barriers.append(_problem(bare)._replace(fix="put back all that is still true"))
            else:
                found.flaws.append(bare)
        if not found.barriers and (hold := page_hold(path, _without_opt_out(new.graph.page(path), _was(old, path)))):
            found.barriers.append(Problem(f"{path} {hold.reason}", "remove that"))
    for path in dict.fromkeys([*vouched, *written]):
        errors = _disproved(new, path)
        if path not in vouched and errors and path in old.graph.paths:
            errors = introduced(errors, _disproved(old, path), {})
        found.flaws.extend(errors)
    return found


def _disproved(judge: Judge, path: str) -> list[Finding]:
    return [finding for finding in findings_in(judge, path) if finding.severity == "error"]


def _overreach(old: Judge, new: Judge, path: str) -> Iterator[Problem]:
    """The ways in which an agent could silence a finding or publish a page, which is for a person to do."""
    page, text = new.graph.page(path), new.workspace.text(path)
    was, old_text = _was(old, path), old.workspace.text(path) if path in old.graph.paths else ""
    opts_out = set(page.strings(OPT_OUT_KEY)) - set(was.strings(OPT_OUT_KEY))
    if opts_out or count_silencers(text) > count_silencers(old_text):
        yield Problem(f"{path}: only a person may add to `{OPT_OUT_KEY}`", "remove what you added")
    if old_text and page.private != was.private:
        yield Problem(f"{path}: only a person may change `publish`", "put that property back as it was")
    if old_text and is_record(path, page, text) and not is_record(path, was, old_text):
        yield Problem(f"{path} now reads as a dated record, which is not checked", "keep its title and its opening")
    if old_text and is_topic(path) and not new.subjects.own(path) and _cites_live_code(old, path):
        yield Problem(f"{path} no longer cites its code, so no drift would show", "list that code under `files`")


def _cites_live_code(judge: Judge, path: str) -> bool:
    """Whether a page cites code, and all of it is still there. If some is gone, its topic may be too."""
    cited = judge.verdicts([path])[path].citations
    return bool(cited) and not any(item.status == "broken" for item in cited)


def _was(old: Judge, path: str) -> Page:
    return old.graph.page(path) if path in old.graph.paths else Page()


def _is_bare(judge: Judge, path: str) -> bool:
    lines = judge.workspace.text(path).split("\n")
    said = (item for item in judge.history.statements(path) if item.kind != "heading" and item.line)
    return not any(re.search(r"\w", "".join(lines[item.line - 1 : item.last_line])) for item in said)


def _counts(finding: Finding) -> bool:
    return finding.severity == "error" or finding.rule in _ALWAYS_ERRORS


def _without_opt_out(page: Page, old: Page) -> Page:
    """A person's opt-out covers the secrets that they saw, and no new one."""
    known = {flaw.detail for flaw in old.flaws}
    return (
        page
        if all(flaw.detail in known for flaw in page.flaws if flaw.kind == "secret")
        else page._replace(properties={})
    )


def _problem(finding: Finding) -> Problem:
    return Problem(f"{finding.path}:{finding.line}: {finding.message}", _hint(finding))


def _hint(finding: Finding) -> str:
    """The advice of lint and `check` is for people, who have commands and may silence a finding."""
    if finding.rule == "secret":
        return "remove it, and say only where such a value is configured"
    if finding.rule == "missing-source":
        return (
            finding.hint.partition("`vault")[0]
            + "cite only files that are in the source folder, by their paths from it"
        )
    return finding.hint.partition("; `vault")[0]
