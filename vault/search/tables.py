"""The index in SQLite: one FTS5 row for each page, so that a query's words may stand anywhere in it."""

import json
import sqlite3
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from vault.search.document import IndexedPage
from vault.search.query import Query
from vault.search.words import bare, terms
from vault.version import __version__

_FORMAT = 3
_VERSION = zlib.crc32(f"{_FORMAT} {__version__}".encode()) >> 1
_WAIT_SECONDS = 30  # for another process that is building the index

_SCHEMA = (
    "CREATE TABLE pages (id INTEGER PRIMARY KEY, path BLOB UNIQUE, content_id TEXT, bare_names TEXT)",
    "CREATE TABLE documents (id INTEGER PRIMARY KEY, packed BLOB)",
    "CREATE VIRTUAL TABLE words USING fts5(names, headings, folder, body, tokenize=ascii, prefix='1 2')",
    f"PRAGMA user_version = {_VERSION}",
)
_RANKED = """
    SELECT pages.id, path FROM words CROSS JOIN pages ON pages.id = words.rowid WHERE words MATCH ?
    ORDER BY instr(bare_names, ?) > 0 DESC, bm25(words, 12, 4, 2, 1), path LIMIT ?
"""


def connect(file: Path | None) -> sqlite3.Connection:
    """Open an index, or make one. Raises `sqlite3.DatabaseError` for a file that is no index of this version."""
    database = sqlite3.connect(file or ":memory:", _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
    try:
        if _version(database) == 0:
            with database:
                database.execute("BEGIN IMMEDIATE")
                if _version(database) == 0:  # another process may have made the tables meanwhile
                    for statement in _SCHEMA:
                        database.execute(statement)
        if _version(database) != _VERSION:
            raise sqlite3.DatabaseError("the index has another version")
    except sqlite3.Error:
        database.close()
        raise
    return database


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def content_ids(database: sqlite3.Connection) -> dict[str, str]:
    return {
        _unpack_path(path): content_id for path, content_id in database.execute("SELECT path, content_id FROM pages")
    }


def remove(database: sqlite3.Connection, path: str) -> None:
    row = database.execute("SELECT id FROM pages WHERE path = ?", [_pack_path(path)]).fetchone()
    for table in ("pages", "documents", "words"):
        database.execute(f"DELETE FROM {table} WHERE rowid = ?", row)


def add(database: sqlite3.Connection, path: str, content_id: str, document: IndexedPage) -> None:
    bare_names = f" {' '.join(map(bare, document.names))} "
    row = database.execute("INSERT INTO pages VALUES (NULL, ?, ?, ?)", [_pack_path(path), content_id, bare_names])
    packed = zlib.compress(json.dumps(vars(document)).encode(), 1)
    database.execute("INSERT INTO documents VALUES (?, ?)", [row.lastrowid, packed])
    columns = (
        " ".join(dict.fromkeys(map(terms, document.names))),
        " ".join(row_terms for at, row_terms in enumerate(document.terms) if document.is_heading(at)),
        terms(path.rpartition("/")[0]),
        " ".join(document.terms),
    )
    database.execute(
        "INSERT INTO words (rowid, names, headings, folder, body) VALUES (?, ?, ?, ?, ?)", [row.lastrowid, *columns]
    )


def ranked(database: sqlite3.Connection, query: Query, limit: int) -> Iterator[tuple[str, IndexedPage]]:
    """Pages with the words in a name, then those with them in a heading, then the rest."""
    anywhere = query.expression("OR" if query.partial else "AND")
    if len(query.phrase.terms) > 1:
        # The very phrase adds to a page's score. Its last word is a prefix, so alone it would find too much.
        anywhere += f" OR ({query.phrase.expression} AND {query.expression('AND')})"
    # A first letter is in nearly every page. It fills the limit from the first tier, so few pages are scored.
    tiers = (f"names: ({query.expression('AND')})", f"headings: {query.phrase.expression}")
    found: dict[int, bytes] = {}
    for expression in (*(f"{tier} AND ({anywhere})" for tier in tiers), anywhere):
        if len(found) < limit:
            found.update(database.execute(_RANKED, [expression, f" {query.name} ", limit]))
    for row, path in islice(found.items(), limit):
        (packed,) = database.execute("SELECT packed FROM documents WHERE id = ?", [row]).fetchone()
        yield _unpack_path(path), IndexedPage(**json.loads(zlib.decompress(packed)))


# A file's name need not be Unicode, which SQLite's text must be.
def _pack_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogatepass")


def _unpack_path(packed: bytes) -> str:
    return packed.decode("utf-8", "surrogatepass")
