"""Find where a page that is gone went.

Git compares similarity, and so misses the case that matters most here: a page that was renamed and then grew
past the size limit. This asks only how much of the old page the new one contains.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping

from sync.protocol import digest

_BOILERPLATE = 50  # a line in more new pages than this says nothing about any of them


def find_renames(
    gone: Mapping[str, str], new: Iterable[str], read_old: Callable[[str], bytes], read_new: Callable[[str], bytes]
) -> dict[str, str]:
    """Match pages that are gone with new ones, and give old name to new.

    `gone` has each old page's sha256. `read_old` gives b"" where its text is not known.
    """
    by_hash: dict[str, list[str]] = defaultdict(list)
    by_name: dict[str, list[str]] = defaultdict(list)
    by_line: dict[int, list[str]] = defaultdict(list)
    for path in sorted(new):
        content = read_new(path)
        by_hash[digest(content)].append(path)
        by_name[_file_name(path)].append(path)
        for line in _lines(content):
            by_line[hash(line)].append(path)
    renames = {}
    for old in sorted(gone):
        match = _take(by_hash[gone[old]]) or _container(read_old(old), by_line) or _take(by_name[_file_name(old)])
        if match:
            renames[old] = match
    return renames


def _container(content: bytes, by_line: Mapping[int, list[str]]) -> str | None:
    """The new page that holds most of this text, if one holds at least half."""
    shared: Counter[str] = Counter()
    total = 0
    for line in _lines(content):
        holders = by_line.get(hash(line), [])
        if len(holders) <= _BOILERPLATE:
            total += len(line)
            shared.update(dict.fromkeys(holders, len(line)))
    best = min(shared, key=lambda path: (-shared[path], path), default=None)
    return best if best and shared[best] * 2 >= total else None


def _take(candidates: list[str]) -> str | None:
    return candidates.pop() if candidates else None


def _lines(content: bytes) -> set[bytes]:
    return {line.strip() for line in content.splitlines()} - {b""}


def _file_name(path: str) -> str:
    return path.rpartition("/")[2]
