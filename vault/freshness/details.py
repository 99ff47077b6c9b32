"""The commits and the diff behind each piece of evidence."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from vault.claims.citations import Lines
from vault.freshness.examine import Pair
from vault.freshness.narrowing import Change
from vault.freshness.verdict import DRIFTED, Evidence
from vault.git import history
from vault.git.blobs import MissingBlob
from vault.git.diffs import Hunk, hunks
from vault.git.history import Commit
from vault.source.source import Code

MAX_COMMITS = 5
MAX_DIFF_CHARS = 20_000
_MAX_TRACED = 12  # pieces of evidence on one page whose commits are searched for; the rest get their file's

Grounds = tuple[Evidence, str | None, Pair, Change]  # with the baseline's commit


def with_details(code: Code, found: Sequence[Grounds], diff: bool) -> list[Evidence]:
    @cache
    def file_hunks(pair: Pair) -> list[Hunk]:
        sides = ((pair.old_path, pair.old_id), (pair.path, pair.id))
        return hunks(*(code.read(path, blob) if blob else b"" for path, blob in sides))

    detailed = []
    for number, (item, commit, pair, change) in enumerate(found):
        try:
            traced = item.status in DRIFTED and number < _MAX_TRACED
            item = item._replace(commits=_commits(code, commit, pair, change.old if traced else None, change.new))
            if diff and (pair.old_id or pair.id):
                item = item._replace(diff=_excerpt(file_hunks(pair), change))
        except MissingBlob:
            pass
        detailed.append(item)
    return detailed


def _commits(code: Code, base: str | None, pair: Pair, old: Lines | None, new: Lines | None) -> tuple[Commit, ...]:
    """For a span of lines: the commit that gave it its present text, and the first that changed it."""
    head = code.tree.commit
    if head is None or base is None or not code.commit_id(base):
        return ()

    def writes() -> list[tuple[tuple[str, ...], str]]:
        found = history.writes(code.repository, [head, f"^{base}"], pair.path, renames=False)
        return [(tuple(write.commit), write.blob if write.path == pair.path else "") for write in reversed(found)]

    def find() -> list[tuple[str, ...]]:
        written = code.memo(("writes", base, head, pair.path), writes)
        if old is None or len(written) < 2:
            return list(dict.fromkeys(commit for commit, _ in reversed(written)))[:MAX_COMMITS]

        def first(text: bytes, present: bool) -> int:
            return bisect_left(written, True, key=lambda row: bool(row[1] and text in code.read("", row[1])) == present)

        places = {first(_text(code, pair.old_path, pair.old_id, old), False)}
        if new:
            places.add(first(_text(code, pair.path, pair.id, new), True))
        return [written[place][0] for place in sorted(places, reverse=True) if place < len(written)]

    return tuple(map(Commit._make, code.memo(("commits", base, head, *pair, old, new), find)))


def _text(code: Code, path: str, blob: str, span: Lines) -> bytes:
    return b"\n".join(code.read(path, blob).split(b"\n", span[1])[span[0] - 1 : span[1]])


def _excerpt(found: list[Hunk], change: Change) -> str:
    def meets(lines: range, span: Lines | None) -> bool:
        return span is not None and lines.start <= span[1] and span[0] < lines.stop

    if change.old or change.new:
        found = [hunk for hunk in found if meets(hunk.old, change.old) or meets(hunk.new, change.new)]
    elif change.word:
        found = [hunk for hunk in found if change.word in hunk.text]
    text = "".join(hunk.text for hunk in found)
    if len(text) > MAX_DIFF_CHARS:
        return text[: text.rfind("\n", 0, MAX_DIFF_CHARS) + 1] + f"[cut off at {MAX_DIFF_CHARS:,} characters]\n"
    return text
