"""From a snapshot to its pages and link graph, parsing only content that the cache has not seen."""

import marshal
import os
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import linkgraph
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import LinkGraph, link_names
from linkgraph.page import Flaw, Link, Page
from vault.git.repository import blob_id
from vault.storage.cache import CacheFile, code_version
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot

# A page's link names, and its facts packed. Finding who links to a name then unpacks nothing.
_Record = tuple[tuple[str, ...], bytes]

_SPARE_RECORDS = 2_000  # kept beyond those in use, for other branches and for HEAD
_PAGES_PER_WORKER = 80  # fewer do not repay a process
_BATCH = 40

_new_link = partial(tuple.__new__, Link)


class PageCache:
    """Page facts by content id. With no location it lives in memory alone."""

    def __init__(self, location: Location | None = None) -> None:
        self._file = CacheFile(location.state_dir / "pages.cache" if location else None, parser_version())
        self._records: dict[str, _Record] = self._file.load()
        self._pages: dict[str, Page] = {}
        self._in_use: set[str] = set()
        self._keyed: tuple[Snapshot | None, dict[str, str]] = None, {}
        self._unsaved = False

    def graph(self, snapshot: Snapshot, only: Iterable[str] | None = None) -> LinkGraph:
        """Parse every page now, or `only` some and the others when they are asked for."""
        keys = self._keys(snapshot)
        self._in_use.update(keys.values())
        wanted = keys if only is None else {path: keys[path] for path in only}
        self._parse(snapshot, {key: path for path, key in wanted.items() if key not in self._records})
        records, pages = self._records, self._pages

        def record(path: str) -> _Record:
            key = keys[path]
            if key not in records:
                self._parse(snapshot, {key: path})
            return records[key]

        def page(path: str) -> Page:
            key = keys[path]
            if key not in pages:
                pages[key] = _unpack(record(path)[1])
            return pages[key]

        return LinkGraph(snapshot.files, page, lambda path: record(path)[0])

    def parse(self, snapshot: Snapshot) -> None:
        """Parse every page that is not known yet, all at once, which can use several processes."""
        keys = self._keys(snapshot).items()
        self._parse(snapshot, {key: path for path, key in keys if key not in self._records})

    def save(self) -> None:
        if self._unsaved:
            spare = [key for key in self._records if key not in self._in_use][-_SPARE_RECORDS:]
            kept = (key for key in (*spare, *self._in_use) if key in self._records and key[0] != "?")
            self._file.save({key: self._records[key] for key in kept})
            self._unsaved = False

    def _keys(self, snapshot: Snapshot) -> dict[str, str]:
        """For each page and canvas, what its facts depend on."""
        if self._keyed[0] is not snapshot:
            files = snapshot.files.items()
            keys = {path: blob for path, blob in files if path.endswith(".md")}
            keys |= {path: blob + ".canvas" for path, blob in files if path.endswith(".canvas")}
            self._keyed = (
                snapshot,
                keys | {path: "?" + why for path, why in snapshot.unreadable.items() if path in keys},
            )
        return self._keyed[1]

    def _parse(self, snapshot: Snapshot, missing: dict[str, str]) -> None:
        if not missing:
            return
        self._unsaved = True
        for key, path in missing.items():
            if path in snapshot.unreadable:
                self._records[key] = _pack(Page(flaws=(Flaw("unreadable", 1, 1, snapshot.unreadable[path]),)))
        readable = [(key, path) for key, path in missing.items() if key not in self._records]
        for key, record, intact in _parse_all(snapshot, readable):
            self._records[key] = record
            if not intact:
                self._file = CacheFile(None, "")  # a page changed after it was hashed: keep nothing of this run
                snapshot.torn = True


def load_graph(location: Location, snapshot: Snapshot) -> LinkGraph:
    """The link graph of a snapshot, through the vault's cache."""
    pages = PageCache(location)
    graph = pages.graph(snapshot)
    pages.save()
    return graph


def _parse_all(snapshot: Snapshot, todo: list[tuple[str, str]]) -> Iterator[tuple[str, _Record, bool]]:
    from vault.storage.workers import map_in_workers

    def read(batch: list[tuple[str, str]]) -> list[tuple[str, str, bytes]]:
        return [(key, path, snapshot.read(path, MAX_PARSED_BYTES + 1)) for key, path in batch]

    batches = (read(todo[start : start + _BATCH]) for start in range(0, len(todo), _BATCH))
    for results in map_in_workers(_parse_batch, batches, len(todo) // _PAGES_PER_WORKER):
        yield from results


def _parse_batch(batch: list[tuple[str, str, bytes]]) -> list[tuple[str, _Record, bool]]:
    from linkgraph.markdown.read_page import parse_page

    return [(key, _pack(parse_page(path, data)), is_intact(key, data)) for key, path, data in batch]


def is_intact(key: str, data: bytes) -> bool:
    """False for a page that changed after it was hashed, which must not be kept under its old id."""
    content_id = key.removesuffix(".canvas")
    return len(data) > MAX_PARSED_BYTES or content_id == blob_id(data, "sha1" if len(content_id) == 40 else "sha256")


def _pack(page: Page) -> _Record:
    plain: Any = (page.size, tuple(map(tuple, page.links)), tuple(map(tuple, page.flaws)), *page[3:])
    return link_names(page), marshal.dumps(plain)


def _unpack(packed: bytes) -> Page:
    plain: list[Any] = list(marshal.loads(packed))
    plain[1] = tuple(map(_new_link, plain[1]))
    plain[2] = plain[2] and tuple(map(Flaw._make, plain[2]))
    return tuple.__new__(Page, plain)


@cache
def parser_version() -> str:
    libraries = (find_spec(name) for name in ("markdown_it", "mdit_py_plugins", "yaml"))
    files = [__file__, *(spec.origin for spec in libraries if spec and spec.origin)]
    return f"{[os.stat(file).st_mtime_ns for file in files]} {code_version(linkgraph.__path__[0])}"
