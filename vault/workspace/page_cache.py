"""From a snapshot to its pages and link graph, parsing only content that the cache has not seen."""

import marshal
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import IN_OBSIDIAN, Habitat, LinkGraph, link_names
from linkgraph.page import Flaw, Link, Page, has_links
from vault.git.errors import MissingObject
from vault.git.repository import has_id
from vault.storage.cache import CacheFile
from vault.workspace.snapshot import Snapshot

# A page's link names, and its facts packed. Finding who links to a name then unpacks nothing.
_Record = tuple[tuple[str, ...], bytes]

_SPARE_RECORDS = 2_000  # kept beyond those in use, for other branches and for HEAD
_RECENT_SHARE = 20  # the large file is written again once more than one record in so many is recent
_PAGES_PER_WORKER = 80  # fewer do not repay a process
_BATCH = 40


class PageCache:
    """The facts of pages, by their content's id. With no file, they are kept in memory alone.

    While new records are few they go into `recent_file`, so that the hook does not write megabytes to add one page.
    """

    def __init__(self, file: CacheFile | None = None, recent_file: CacheFile | None = None) -> None:
        self._file = file or CacheFile(None)
        self._recent_file = recent_file or CacheFile(None)
        self._records: dict[str, _Record] = self._file.load()
        self._recent: dict[str, _Record] = self._recent_file.load()  # those that `file` lacks
        self._records.update(self._recent)
        self._pages: dict[str, Page] = {}
        self._in_use: set[str] = set()
        self._doubtful: set[str] = set()  # keys whose records are not of the content that they name, and are not kept
        self._reasons: set[str] = set()  # the keys of files that their snapshots know to be unreadable
        self._keys_of: WeakKeyDictionary[Snapshot, dict[str, str]] = WeakKeyDictionary()
        self._unsaved = False

    def graph(self, snapshot: Snapshot, habitat: Habitat = IN_OBSIDIAN) -> LinkGraph:
        """A page that is not known yet is parsed when it is asked for."""
        keys, records, pages = self._keys(snapshot), self._records, self._pages

        def record(path: str) -> _Record:
            key = keys[path]
            if key not in records:
                self._parse(snapshot, {key: path})
            return records[key]

        def page(path: str) -> Page:
            key = keys[path]
            if key not in pages:
                _, packed = record(path)
                pages[key] = _unpack(packed)
            return pages[key]

        def linked_names(path: str) -> tuple[str, ...]:
            names, _ = record(path)
            return names

        return LinkGraph(snapshot.files, page, linked_names, habitat)

    def parse(self, snapshot: Snapshot) -> None:
        """Parse every page that is not known yet, all at once, which can use several processes."""
        self._parse(snapshot, {key: path for path, key in self._keys(snapshot).items() if key not in self._records})

    def recall(self, path: str, content_id: str) -> Page | None:
        """The facts of content that the file at `path` once had, if they are still kept."""
        if (record := self._records.get(_key(path, content_id))) is None:
            return None
        _, packed = record
        return _unpack(packed)

    @property
    def is_trustworthy(self) -> bool:
        """Whether every page so far was read as its snapshot lists it, so that an answer about them may be kept."""
        return self._doubtful <= self._reasons

    def save(self) -> None:
        if not self._unsaved:
            return
        if len(self._recent) * _RECENT_SHARE > len(self._records):
            spare = [key for key in self._records if key not in self._in_use][-_SPARE_RECORDS:]
            kept = (key for key in (*spare, *self._in_use) if key in self._records and key not in self._doubtful)
            self._file.save({key: self._records[key] for key in kept})
            self._recent = {}
        self._recent_file.save(self._recent)
        self._unsaved = False

    def _keys(self, snapshot: Snapshot) -> dict[str, str]:
        """For each file that has links, what its facts depend on: its content, and its kind unless it is a page."""
        if snapshot not in self._keys_of:
            keys = {path: blob for path, blob in snapshot.files.items() if path.endswith(".md")}
            for path in filter(has_links, snapshot.files.keys() - keys.keys()):
                keys[path] = _key(path, snapshot.files[path])
            keys |= {path: reason for path, reason in snapshot.unreadable.items() if path in keys}
            self._reasons.update(snapshot.unreadable.values())
            self._keys_of[snapshot] = keys
            self._in_use.update(keys.values())
        return self._keys_of[snapshot]

    def _parse(self, snapshot: Snapshot, missing: dict[str, str]) -> None:
        if not missing:
            return
        from vault.storage.workers import map_in_workers

        snapshot.prefetch(snapshot.files[path] for path in missing.values())
        batches = self._read_batches(snapshot, missing)
        for results in map_in_workers(_parse_batch, batches, len(missing) // _PAGES_PER_WORKER):
            for key, record, intact in results:
                self._records[key] = record
                self._unsaved = True
                if intact:
                    self._recent[key] = record
                else:
                    self._doubtful.add(key)

    def _read_batches(self, snapshot: Snapshot, missing: dict[str, str]) -> Iterator[list[tuple[str, str, bytes]]]:
        """The key, path and content of each page that can be read. The others get their records here."""
        batch = []
        for key, path in missing.items():
            reason = snapshot.unreadable.get(path)
            try:
                if reason is None:
                    batch.append((key, path, snapshot.read(path, MAX_PARSED_BYTES + 1)))
            except MissingObject:
                reason = "is not in this clone, and cannot be fetched"
            except OSError as error:
                reason = f"cannot be read: {error.strerror}"
            if reason is not None:
                self._records[key] = _pack(Page(flaws=(Flaw("unreadable", 1, 1, reason),)))
                self._doubtful.add(key)
            if len(batch) == _BATCH:
                yield batch
                batch = []
        yield batch


def _key(path: str, content_id: str) -> str:
    return content_id if path.endswith(".md") else f"{content_id}.{path.rpartition('.')[2]}"


def _parse_batch(batch: list[tuple[str, str, bytes]]) -> list[tuple[str, _Record, bool]]:
    from linkgraph.markdown.read_page import parse_page

    return [(key, _pack(parse_page(path, data)), is_intact(key.partition(".")[0], data)) for key, path, data in batch]


def is_intact(content_id: str, data: bytes) -> bool:
    """False for a page that changed after it was hashed, which must not be kept under its old id."""
    return len(data) > MAX_PARSED_BYTES or has_id(data, content_id)


def _pack(page: Page) -> _Record:
    plain: Any = (page.size, tuple(map(tuple, page.links)), tuple(map(tuple, page.flaws)), *page[3:])
    return link_names(page), marshal.dumps(plain)


def _unpack(packed: bytes) -> Page:
    size, links, flaws, *rest = marshal.loads(packed)
    return Page(size, tuple(map(Link._make, links)), tuple(map(Flaw._make, flaws)), *rest)
