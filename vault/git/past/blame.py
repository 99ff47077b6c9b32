"""Which commit first wrote each part of a page. The caller says what the parts are: paragraphs, claims or citations."""

import posixpath
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import Generic, NamedTuple, TypeVar

from vault.git.archive import Archive
from vault.git.errors import MissingObject
from vault.git.past.history import Commit, Write

Part = TypeVar("Part", bound=Hashable)

_MAX_FORERUNNERS = 50  # removed files that one new file is compared with


class Origin(NamedTuple):
    """The commit that wrote a part, with the id of the file's content in it."""

    commit: Commit
    blob: str
    order: tuple[int, str]  # sorts older commits first; it starts with the commit's time
    cut_off: bool  # the clone's history ends here, so the part may be older


class _Stored(NamedTuple):
    path: str
    blob: str


class Blame(Generic[Part]):
    """Follows parts back from the commit `head`, through merges and renames. Paths are from the repository's root.

    `parts_in` gives the parts in a blob. It is asked about each version once, and should keep its answers in a cache.
    """

    def __init__(self, archive: Archive, head: str | None, parts_in: Callable[[str], Collection[Part]]) -> None:
        self._archive = archive
        self._head = head
        self._parts_in = parts_in

    def origins(self, path: str, parts: Collection[Part], removed: Iterable[str] = ()) -> dict[Part, Origin]:
        """The origin of each part that is committed. A file that is not may be one of the `removed` ones, renamed."""
        if self._head is None or not parts:
            return {}
        start = self._at_head(path) or self._likeliest(path, filter(None, map(self._at_head, removed)), set(parts))
        if start is None:
            return {}
        history = self._archive.history(self._head)
        origins: dict[Part, Origin] = {}
        pending = [(start, self._head, False, self._held(start, set(parts)) or set())]
        while pending:
            version, child, strictly_older, unplaced = pending.pop()
            if not unplaced or (write := self._write_of(version, child, strictly_older)) is None:
                continue
            commit = write.commit.id
            cut_off = commit in history.shallow
            for parent in self._parents(write, unplaced):
                inherited = self._held(parent, unplaced)
                cut_off = cut_off or inherited is None
                pending.append((parent, commit, True, inherited or set()))
                unplaced = unplaced - (inherited or set())
            origins |= dict.fromkeys(unplaced, Origin(write.commit, write.blob, history.order(commit), cut_off))
        return origins

    def _at_head(self, path: str) -> _Stored | None:
        found = self._archive.objects.find(f"{self._head}:{path}", 0) if path.isprintable() else None
        return _Stored(path, found.id) if found and found.kind == "blob" else None

    def _held(self, version: _Stored, parts: set[Part]) -> set[Part] | None:
        """Those of the parts that a version has, or None if it is not in this clone."""
        try:
            return parts.intersection(self._parts_in(version.blob))
        except MissingObject:
            return None

    def _write_of(self, version: _Stored, child: str, strictly_older: bool) -> Write | None:
        """The latest commit that gave the file this content, on the way to the commit `child`."""
        history = self._archive.history(self._head)
        for write in history.writes(version.path):
            is_child = write.commit.id == child
            if (
                write.blob == version.blob
                and not (is_child and strictly_older)
                and history.leads_to(write.commit.id, child)
            ):
                return write
        return None

    def _parents(self, write: Write, parts: set[Part]) -> list[_Stored]:
        """The versions that a write started from. git would miss the rename of a short page whose links changed too."""
        if write.before:
            return [_Stored(write.path, blob) for blob in write.before]
        others = self._archive.history(self._head).written_by(write.commit.id)
        removed = (_Stored(other.path, blob) for other in others if not other.blob for blob in other.before)
        return list(filter(None, [self._likeliest(write.path, removed, parts)]))

    def _likeliest(self, path: str, removed: Iterable[_Stored], parts: set[Part]) -> _Stored | None:
        """The removed file of the same type that held most of these parts, if any held a third of them."""
        name, suffix = posixpath.basename(path), posixpath.splitext(path)[1]
        candidates = [version for version in removed if version.path.endswith(suffix)]
        namesakes = [version for version in candidates if posixpath.basename(version.path) == name]
        shares = {
            version: len(self._held(version, parts) or ()) for version in (namesakes or candidates)[:_MAX_FORERUNNERS]
        }
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and 3 * shares[best] >= len(parts) else None
