"""What changed in a page's code since the page was last true. A stamp covers all of it, so the agent sees all of it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vault.freshness.changes.examine import FileVersions, Found
from vault.freshness.judge import Judge
from vault.freshness.verdict import DRIFTED
from vault.git.diffs import Hunk
from vault.git.errors import MissingObject
from vault.runs.steps.prompting import fitted
from vault.runs.steps.step import Values
from vault.runs.workbench import Workbench
from vault.source.moved_lines import LineRange

_MAX_DIFF_CHARS = 8_000  # in the prompt itself, which is to lead with what matters most
_MAX_MESSAGE_CHARS = 3_000  # of all commits together, in the prompt itself
_CONTEXT_LINES = 1  # a hunk's head names its definition, and the agent can open the file
_SMALL_CHARS = 2_000
_MAX_MESSAGES = 200  # older commits are given by their subjects

_OUTGROWS, _CONCERNS, _OTHER = range(3)  # how much a hunk has to do with the page

_Differing = Sequence[tuple[FileVersions, str | None]]


class _Piece(NamedTuple):
    """A hunk, or a remark that stands for a whole file."""

    rank: int
    file: str
    text: str


def change_values(bench: Workbench, judge: Judge, path: str) -> Values:
    """The parts of a prompt that show the changes: `diff` and `commits`."""
    if path not in judge.graph.paths:
        return {"diff": "", "commits": ""}
    cases = judge.cases(path)
    files = _oldest_first(judge, list(dict.fromkeys(pair for case in cases for pair in case.files)))
    found = [item for case in cases for item in (*case.found, *case.lost)]
    pieces = _joined(sorted(_pieces(bench, judge, files, found), key=lambda piece: piece.rank))
    return {
        "diff": fitted([f"--- {piece.file}\n{piece.text}" for piece in pieces], _MAX_DIFF_CHARS),
        "commits": fitted(_messages(bench, judge, files), _MAX_MESSAGE_CHARS),
    }


def _joined(pieces: Sequence[_Piece]) -> list[_Piece]:
    """Small neighbours from one file share its name, which may be longer than they are."""
    joined: list[_Piece] = []
    for piece in pieces:
        last = joined[-1] if joined else None
        if last and (last.rank, last.file) == (piece.rank, piece.file) and len(last.text + piece.text) < _SMALL_CHARS:
            joined[-1] = last._replace(text=last.text + piece.text)
        else:
            joined.append(piece)
    return joined


def _oldest_first(judge: Judge, files: _Differing) -> _Differing:
    history = judge.source.history
    return sorted(files, key=lambda pair: history.order(pair[1]) if pair[1] and pair[1] in history else (0, ""))


def _pieces(bench: Workbench, judge: Judge, files: _Differing, found: Sequence[Found]) -> Iterator[_Piece]:
    """Paragraphs may have several baselines. A later one adds only the hunks that change a line not yet shown."""
    shown: dict[str, set[str]] = {}
    for file in dict.fromkeys(file for file, _ in files):
        name = file.path if file.old_path == file.path else f"{file.path} (was {file.old_path})"
        about = [item for item in found if item.file.path == file.path]
        changes = _hunks(bench, judge, file)
        if isinstance(changes, str):
            if file.path not in shown:
                yield _Piece(_OUTGROWS, name, f"({changes})\n")
            shown.setdefault(file.path, set())
            continue
        earlier = frozenset(shown.setdefault(file.path, set()))
        for hunk in changes:
            lines = {line for line in hunk.text.split("\n") if line.startswith(("+", "-"))}
            if not lines <= earlier:
                shown[file.path] |= lines
                yield _Piece(_rank(hunk, about), name, hunk.text)


def _hunks(bench: Workbench, judge: Judge, file: FileVersions) -> list[Hunk] | str:
    """The file's hunks, or else what there is to say of it."""
    if not file.id:
        return "it is gone"
    if file.path not in bench.readable:
        return "it changed, and is not among the files that you may read"
    if not file.old_id:
        return "it is new, or its earlier content is not known: read it"
    try:
        old, new = judge.source.read(file.old_path, file.old_id), judge.source.read(file.path, file.id)
    except MissingObject:
        return "it changed, and its earlier content is not here: read it"
    return bench.hunks(old, new, _CONTEXT_LINES) or "no line of text in it changed"


def _rank(hunk: Hunk, found: Sequence[Found]) -> int:
    def meets(lines: range, span: LineRange | None) -> bool:
        return span is not None and lines.start <= span[1] and span[0] < lines.stop

    statuses = [
        change.status
        for change, _, _ in found
        if meets(hunk.new, change.new) or meets(hunk.old, change.old) or (change.word and change.word in hunk.text)
    ]
    if any(status in DRIFTED for status in statuses):
        return _OUTGROWS
    return _CONCERNS if statuses else _OTHER


def _messages(bench: Workbench, judge: Judge, files: _Differing) -> list[str]:
    """Of the commits that made these changes, the newest first."""
    source = judge.source
    commits = {
        write.commit
        for file, since in files
        if since and (base := source.commit_id(since))
        for path in {file.path, file.old_path}
        for write in source.history.writes_since(path, base)
    }
    messages = []
    for number, commit in enumerate(sorted(commits, key=lambda item: source.history.order(item.id), reverse=True)):
        subject, body = bench.commit_message(commit.id) if number < _MAX_MESSAGES else (commit.subject, "")
        messages.append(f"{commit.id[:7]} {subject}\n{body}".rstrip() + "\n\n")
    return messages
