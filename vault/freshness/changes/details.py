"""The commits and the diff behind each piece of evidence."""

from bisect import bisect_left
from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from vault.freshness.changes.examine import FileVersions, Found
from vault.freshness.narrowing.change import Change
from vault.freshness.verdict import DRIFTED, Evidence
from vault.git.diffs import Hunk, hunks
from vault.git.errors import MissingObject
from vault.git.past.history import Commit
from vault.source.moved_lines import LineRange
from vault.source.source import Source

MAX_COMMITS = 5
MAX_DIFF_CHARS = 20_000
_MAX_TRACED = 12  # changes under one page whose commits are searched for; the rest get their file's


def with_details(
    source: Source, found: Sequence[tuple[Evidence, Found]], *, commits: bool, diff: bool
) -> list[Evidence]:
    """The evidence with its `commits`, and with the part of the `diff` that it is about."""

    @cache
    def file_hunks(file: FileVersions) -> list[Hunk]:
        old, new = (
            source.read(path, blob) if blob else b""
            for path, blob in ((file.old_path, file.old_id), (file.path, file.id))
        )
        return hunks(old, new)

    drifted = dict.fromkeys((file, change.old) for item, (change, file, _) in found if item.status in DRIFTED)
    traced = list(drifted)[:_MAX_TRACED]
    detailed = []
    for item, (change, file, since) in found:
        with suppress(MissingObject):
            old = change.old if (file, change.old) in traced else None
            if commits:
                item = item._replace(commits=_commits(source, since, file, old, change.new))
            if diff and file.old_id:
                item = item._replace(diff=_excerpt(file_hunks(file), change))
        detailed.append(item)
    return detailed


def _commits(
    source: Source, base: str | None, pair: FileVersions, old: LineRange | None, new: LineRange | None
) -> tuple[Commit, ...]:
    """For a span of lines: the commit that gave it its present text, and the first that changed it."""
    head = source.commit
    if head is None or base is None or not source.commit_id(base):
        return ()

    written = source.writes_since(pair.path, source.commit_id(base) or base)[::-1]
    if old is None or len(written) < 2:
        return tuple(write.commit for write in reversed(written))[:MAX_COMMITS]

    def first(text: bytes, present: bool) -> int:
        return bisect_left(
            written, True, key=lambda write: bool(write.blob and text in source.read(pair.path, write.blob)) == present
        )

    def find() -> tuple[Commit, ...]:
        places = {first(_text(source, pair.old_path, pair.old_id, old), False)}
        if new:
            places.add(first(_text(source, pair.path, pair.id, new), True))
        return tuple(written[place].commit for place in sorted(places, reverse=True) if place < len(written))

    return source.cache.remember(("commits", base, written[-1].commit.id, *pair, old, new), find)


def _text(source: Source, path: str, blob: str, span: LineRange) -> bytes:
    return b"\n".join(source.read(path, blob).split(b"\n", span[1])[span[0] - 1 : span[1]])


def _excerpt(found: list[Hunk], change: Change) -> str:
    def lines(span: LineRange | None) -> range:
        return range(span[0], span[1] + 1) if span else range(0)

    if change.old or change.new:
        text = "".join(hunk.around(lines(change.old), lines(change.new)) for hunk in found)
    else:
        text = "".join(hunk.text for hunk in found if (change.word or "") in hunk.text)
    if len(text) > MAX_DIFF_CHARS:
        return text[: text.rfind("\n", 0, MAX_DIFF_CHARS) + 1] + f"[cut off at {MAX_DIFF_CHARS:,} characters]\n"
    return text
