"""The note that shows freshness in Obsidian. It links to each heading concerned, so pages show it as a backlink."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.links.anchors import as_anchor
from linkgraph.markdown.plain_text import plain_words
from linkgraph.wording import count
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.manage.mending.doubts import Doubt, drift_in, judged_pages
from vault.workspace.attention_note import NOTE, NOTE_FOLDER, NOTE_MARK, has_attention_note
from vault.workspace.location import Location
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, read_file, write_files

_IGNORE_FILE = f"{NOTE_FOLDER}/.gitignore"
_IGNORE_RULES = f"# groundvault's note is for this computer alone.\n/.gitignore\n/{Path(NOTE).name}\n".encode()
_OPENING = f"---\npublish: false\n---\n{NOTE_MARK} 1. It is written afresh, so edits are lost. -->\n# Needs attention\n"
_PARAGRAPHS_OF_A_PAGE = 20
_EXCERPT_CHARS = 240
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~=$%^&!:]")
_FENCE_OR_MARKER = re.compile(r"^[ \t>]*(?:(?:```|~~~).*|[-*+] |#+ )?", re.MULTILINE)
_NOT_IN_A_LABEL = re.compile(r"[`*<>$=]")
_UNLINKABLE = re.compile(r"[#|^\[\]\n]|%%")


def write_note(workspace: Workspace) -> int:
    """Write the note, and give its number of paragraphs. Raises `Refusal` if a file of the user's is in the way."""
    location = workspace.location
    _require_room(location)
    judge = Judge(workspace)
    verdicts = sorted(judge.verdicts(judged_pages(workspace)).values(), key=Verdict.rank)
    pages = [drift_in(judge, verdict) for verdict in verdicts if verdict.drifted]
    unknown = sum(verdict.status == "unknown" for verdict in verdicts)
    text = "\n".join(_lines(_basis(judge), pages, unknown)) + "\n"
    rewrites = {
        _IGNORE_FILE: Rewrite(read_file(location.root, _IGNORE_FILE), _IGNORE_RULES),
        NOTE: Rewrite(read_file(location.root, NOTE), text.encode(errors="replace")),
    }
    _require_room(location)
    write_files(location, rewrites, "the note for Obsidian")
    return sum(map(len, pages))


def refresh_note(location: Location, source: Path | None = None) -> None:
    """Bring the note up to date if there is one. If that fails, it stays as it is, and still says what it describes."""
    if has_attention_note(location.root):
        with suppress(GroundvaultError, OSError):
            write_note(Workspace(location, source=source))


def _require_room(location: Location) -> None:
    rules = read_file(location.root, _IGNORE_FILE)
    if (location.root / NOTE).exists() and not has_attention_note(location.root):
        if rules == _IGNORE_RULES:  # the user has made the note a page, which git must not pass over
            write_files(location, {_IGNORE_FILE: Rewrite(rules, None)}, "the note for Obsidian")
        raise Refusal(f"{NOTE} is a page of yours", "rename it to get the note")
    if rules not in (None, _IGNORE_RULES):
        raise Refusal(f"{_IGNORE_FILE} is a file of yours", "move it to get the note")


def _basis(judge: Judge) -> str:
    source = judge.source
    if source.commit is None:
        return "the code, which has no commit yet"
    has_edits = any(not source.in_vault(path) for path in source.changed_since(source.commit))
    commit = f"commit `{source.commit[:7]}` of the code"
    return f"{commit}, with the edits that were not committed yet" if has_edits else commit


def _lines(basis: str, pages: Sequence[Sequence[Doubt]], unknown: int) -> Iterator[str]:
    yield _OPENING
    yield f"This note describes {basis}. `vault open` brings it up to date."
    yield ""
    if pages:
        amount = f"{count(sum(map(len, pages)), 'paragraph')} in {count(len(pages), 'page')}"
        yield f"The code has outgrown {amount}. The worst come first, and `vault review` takes you through them."
    else:
        yield "No paragraph is known to be false or to have drifted."
    if unknown:
        yield f"{count(unknown, 'page')} could not be judged: `vault stale --all` says why."
    for doubts in pages:
        yield from ("", f"## {_as_text(doubts[0].page.removesuffix('.md'))}", "")
        for doubt in doubts[:_PARAGRAPHS_OF_A_PAGE]:
            yield f"- **{doubt.label}**, {_link(doubt)}: {_as_text('; '.join(doubt.reasons).replace('`', ''))}"
            if excerpt := _as_text(plain_words(_FENCE_OR_MARKER.sub("", doubt.text))):
                yield f"  > “{excerpt}”"
        if len(doubts) > _PARAGRAPHS_OF_A_PAGE:
            yield f"- and {len(doubts) - _PARAGRAPHS_OF_A_PAGE:,} more"


def _link(doubt: Doubt) -> str:
    place = f"line {doubt.line}" if doubt.line else "the whole page"
    if _UNLINKABLE.search(doubt.page):
        return place
    anchor = as_anchor(doubt.section.replace("%", " "))
    if not anchor:
        return f"[[{doubt.page}|{place}]]"
    return f"[[{doubt.page}#{anchor}|{as_anchor(_NOT_IN_A_LABEL.sub('', anchor)) or 'here'}]], {place}"


def _as_text(text: str) -> str:
    """One short line that makes no link, tag, embed, comment or query."""
    line = " ".join(text.split())
    if len(line) > _EXCERPT_CHARS:
        line = line[: _EXCERPT_CHARS - 1] + "…"
    return _MARKUP.sub(r"\\\g<0>", line)
