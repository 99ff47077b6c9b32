"""The search index of one snapshot. Its file is only a cache: whatever happens to it, the answers are the same."""

import sqlite3
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import LinkGraph
from linkgraph.page import decode
from vault.search import tables
from vault.search.document import read_document
from vault.search.passages import Passage, best_passage
from vault.search.query import Query, parse_query
from vault.workspace.location import Location
from vault.workspace.page_cache import is_intact
from vault.workspace.snapshot import Snapshot, memory_snapshot

Result = TypeVar("Result")

# SQLite has no checksums, so damage may also show as a row that is missing or of the wrong type.
_DAMAGE = (sqlite3.Error, zlib.error, OSError, UnicodeError, TypeError, AttributeError)


def index_file(location: Location) -> Path:
    return location.state_dir / "search.sqlite"


class SearchIndex:
    """Safe to share between threads, and its file between processes. With no file it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._file = path
        self._lock = threading.Lock()
        self._database: sqlite3.Connection | None = None
        self._snapshot = memory_snapshot({})
        self._graph: LinkGraph | None = None
        self._wanted: dict[str, str] = {}
        self._checked_at: int | None = None  # SQLite's `data_version` when the tables last held `_wanted`

    def update(self, snapshot: Snapshot, graph: LinkGraph, hidden: Callable[[str], bool] = lambda path: False) -> None:
        """Search this snapshot from now on. Only the pages whose id changed are read."""
        wanted = {
            path: snapshot.files[path] for path in graph.pages if not (path in snapshot.unreadable or hidden(path))
        }
        with self._lock:
            self._snapshot, self._graph, self._wanted, self._checked_at = snapshot, graph, wanted, None
            self._recovering(lambda database: None)

    def search(self, query: str, limit: int = 20) -> list[Passage]:
        """The best passage of each of the best pages. If no page has all of the words, some of them will do."""
        whole, partial = parse_query(query), parse_query(query, partial=True)
        return self._find(whole, limit) or (self._find(partial, limit) if len(partial.words) > 1 else [])

    def _find(self, query: Query, limit: int) -> list[Passage]:
        with self._lock:
            limit = min(limit, len(self._wanted))
            if not query.words or limit < 1:
                return []
            return self._recovering(
                lambda database: [best_passage(*found, query) for found in tables.ranked(database, query, limit)]
            )

    def close(self) -> None:
        with self._lock:
            self._disconnect()

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database = self._checked_at = None

    def _recovering(self, read: Callable[[sqlite3.Connection], Result]) -> Result:
        """Use the file; if that fails, a new file; if that fails too, memory."""
        if self._file:
            with suppress(*_DAMAGE):
                return self._current(read)
            self._disconnect()
            with suppress(*_DAMAGE):
                self._file.unlink(missing_ok=True)
                return self._current(read)
            self._disconnect()
            self._file = None
        return self._current(read)

    def _current(self, read: Callable[[sqlite3.Connection], Result]) -> Result:
        """Call `read` in a transaction in which the tables hold our snapshot, whatever another process wrote."""
        if self._database is None:
            if self._file:
                self._file.parent.mkdir(parents=True, exist_ok=True)
            self._database = tables.connect(self._file)
        with self._database as database:
            database.execute("BEGIN")
            if self._checked_at != _data_version(database) and tables.content_ids(database) != self._wanted:
                database.execute("COMMIT")  # SQLite does not wait for a lock on behalf of a reader that turns writer
                database.execute("BEGIN IMMEDIATE")
                self._write(database)
            self._checked_at = _data_version(database)
            return read(database)

    def _write(self, database: sqlite3.Connection) -> None:
        assert self._graph
        held = tables.content_ids(database)
        for path, _ in held.items() - self._wanted.items():
            tables.remove(database, path)
        for path, content_id in sorted(self._wanted.items() - held.items()):
            try:
                data = self._snapshot.read(path, MAX_PARSED_BYTES + 1)
            except OSError:  # gone since the snapshot was taken
                continue
            document = read_document(path, self._graph.page(path), decode(data))
            tables.add(database, path, "" if self._file and not is_intact(content_id, data) else content_id, document)


def _data_version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA data_version").fetchone()[0])
