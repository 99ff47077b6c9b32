"""Prompts: a file for each step, filled in with what the tool already knows."""

import re
from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import NamedTuple

from linkgraph.page import decode
from vault.freshness.stamps.questions import ROUTINE, Question
from vault.runs.steps.step import Excerpt, Step, Values
from vault.runs.steps.step_folder import ANSWERS, OWN_FILES, Places
from vault.runs.workbench import Workbench

MAX_PART_CHARS = 40_000
NOTHING = "(none)"
# Fixed, because an agent takes a prompt that starts with a slash for a command.
_OPENING = "This is one step of a groundvault run.\n\n"
_OUR_PROMPTS = Path(__file__).with_name("prompts")
_ALWAYS_KNOWN = ("draft", "source", "commit", "page", "answers", "quotable")


class Prompt(NamedTuple):
    """What an agent is told, and the files in its draft that hold what did not fit."""

    text: str
    files: dict[str, str]


def fill(bench: Workbench, step: Step, questions: Sequence[Question], places: Places) -> Prompt:
    """The step's prompt, then the team's brief, then the questions. A user's own prompt needs no place for those."""
    given: Values = {
        "brief": quoted(bench.brief),
        "language": bench.config.language,
        "questions": _listed(questions, name_pages=step.page is None),
        **step.values(),
    }
    values = {
        "commit": bench.run.commit[:7],
        "draft": str(places.draft),
        "source": str(places.source),
        "answers": str(places.draft / ANSWERS),
        "quotable": "the wiki page that the chapter draws on" if step.quotes_pages else "the source",
    }
    files = {}
    for name, value in given.items():
        if isinstance(value, Excerpt):
            file = f"{OWN_FILES}/{name}.txt"
            files[file] = value.rest
            values[name] = f"{value.shown}\nThe rest did not fit here. Read it in `{places.draft / file}`."
        else:
            values[name] = value
    values["instructions"] = Template(step.instructions).safe_substitute(values).strip()
    values |= {part: _filled(bench, part, values).strip() for part in ("rules", "conventions")}
    text = _filled(bench, step.prompt, values)
    for part in ("brief", "questions"):
        if addition := _filled(bench, part, values).strip():
            text = f"{text.rstrip()}\n\n{addition}\n"
    return Prompt(_OPENING + text, files)


def has_own_prompt(bench: Workbench, name: str) -> bool:
    return _file(bench, name).parent != _OUR_PROMPTS


def _file(bench: Workbench, name: str) -> Path:
    """The user's own file of that name takes the place of ours."""
    if bench.own_prompts and (bench.own_prompts / f"{name}.md").is_file():
        return bench.own_prompts / f"{name}.md"
    return _OUR_PROMPTS / f"{name}.md"


def _filled(bench: Workbench, name: str, values: dict[str, str]) -> str:
    """A section is left out if all that it is there to show is empty."""

    def has_content(section: Template) -> bool:
        parts = [values[key] for key in section.get_identifiers() if key in values and key not in _ALWAYS_KNOWN]
        return not parts or any(part not in ("", NOTHING) for part in parts)

    sections = map(Template, re.split(r"(?m)^(?=## )", decode(_file(bench, name).read_bytes())))
    kept = (section for section in sections if not section.template.startswith("## ") or has_content(section))
    return "".join(section.safe_substitute(values) for section in kept)


def _listed(questions: Sequence[Question], name_pages: bool) -> str | Excerpt:
    entries = []
    for question in questions:
        place = f"{question.page}:{question.line}" if name_pages else f"line {question.line}"
        why = "" if question.reason == ROUTINE else f"\nin doubt: {question.reason}"
        entries.append(f"id {question.id}, {place}\n{question.text}{why}\n\n")
    return fitted(entries)


def quoted(text: str, limit: int = MAX_PART_CHARS) -> str:
    """In a fence that nothing inside can close. A cut is said."""
    if not text.strip():
        return NOTHING
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text[:limit])))
    block = f"{fence}\n{text[:limit].rstrip()}\n{fence}"
    if len(text) > limit:
        return f"{block}\n(Cut off after {limit:,} of {len(text):,} characters. Read the files for the rest.)"
    return block


def excerpt(text: str, limit: int = MAX_PART_CHARS) -> str | Excerpt:
    """Like `quoted`, but the lines past the limit become a file that the agent can read."""
    return fitted(text.splitlines(keepends=True), limit)


def fitted(pieces: Sequence[str], limit: int = MAX_PART_CHARS) -> str | Excerpt:
    """The first pieces that fit, each of them whole, with the others as a file."""
    size = 0
    for number, piece in enumerate(pieces):
        size += len(piece)
        if size > limit:
            return Excerpt(quoted("".join(pieces[:number]), limit) if number else "", "".join(pieces[number:]))
    return quoted("".join(pieces), limit)
