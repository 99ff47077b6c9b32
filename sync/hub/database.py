"""Open the hub's database, SQLite or PostgreSQL, and bring its schema up to date."""

import os
import shutil
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from types import NoneType
from typing import Any

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    Select,
    create_engine,
    event,
    false,
    inspect,
    make_url,
    select,
    text,
    update,
)
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError

from linkgraph.errors import GroundvaultError
from sync.hub.failures import DAMAGED, FULL, DatabaseFailure, NoHub, trouble_behind
from sync.hub.schema import SCHEMA_VERSION, metadata, projects

WAIT_SECONDS = 15  # for a lock, or for a server to take a connection
_LEAST_FREE_BYTES = 1_000_000  # what one full request needs
_MIGRATION_LOCK = 0x67766875  # any number that every hub process agrees on
_FORMS = "Give --db a file path or postgresql://USER@HOST/DATABASE."
# The callers' threads bound the connections. A limit here would make one project wait behind another's.
_ENGINE_OPTIONS = {"max_overflow": -1, "hide_parameters": True}


def open_database(location: str, *, create: bool) -> Engine:
    """An engine whose every failure is a `DatabaseFailure`. Without `create`, raises `NoHub` rather than make one."""
    url = _url(location)
    try:
        engine = _sqlite(url, create) if url.drivername == "sqlite" else _postgres(url)
        event.listen(engine, "handle_error", lambda context: _explain(url, context))
        with engine.connect() as connection:
            version = _version(connection)
        if version is None and not create:
            engine.dispose()
            raise NoHub(shown(url))
        if version != SCHEMA_VERSION:
            _migrate(engine)
    except OSError as error:
        raise DatabaseFailure(shown(url), trouble_behind(error), error.strerror) from error
    return engine


def check_database(engine: Engine, *, every_page: bool = False) -> None:
    """Raise `DatabaseFailure` unless each table can be read and a write can begin. It changes nothing.

    With `every_page`, SQLite also reads its whole file for damage.
    """
    with engine.connect() as connection:
        for table in metadata.tables.values():
            connection.execute(select(*table.primary_key).limit(1)).all()
        connection.execute(update(projects).where(false()).values(public=False))
        connection.rollback()
        if engine.dialect.name != "sqlite":
            return
        file = shown(engine.url)
        finding = connection.scalar(text("PRAGMA quick_check(1)")) if every_page else "ok"
    if finding != "ok":
        raise DatabaseFailure(file, DAMAGED, "it fails SQLite's own check")
    if shutil.disk_usage(os.path.dirname(file)).free < _LEAST_FREE_BYTES:
        raise DatabaseFailure(file, FULL, "its disk has under a megabyte free")


def read_rows(connection: Connection, query: Select[*tuple[Any, ...]], values: Mapping[str, object]) -> list[Any]:
    """A query's rows, each value of its column's type. SQLite gives whatever a damaged row happens to hold."""
    rows = list(connection.execute(query, values))
    for position, column in enumerate(query.selected_columns):
        allowed = {column.type.python_type}
        if getattr(column, "nullable", True):
            allowed.add(NoneType)
        if not {type(row[position]) for row in rows} <= allowed:
            raise DatabaseFailure(shown(connection.engine.url), DAMAGED, f"{column} holds a value of the wrong type")
    return rows


def shown(url: URL) -> str:
    """The database's location for a message: with no password, which libpq also takes from the query."""
    return str(url.database) if url.drivername == "sqlite" else url.set(query={}).render_as_string()


def _explain(url: URL, context: ExceptionContext) -> None:
    error = context.original_exception
    # A failed ping is the pool's to answer, with a new connection.
    if isinstance(error, context.dialect.loaded_dbapi.Error) and not context.is_pre_ping:
        raise DatabaseFailure(shown(url), trouble_behind(error), error)


def _url(location: str) -> URL:
    if "://" not in location:
        return URL.create("sqlite", database=os.path.abspath(os.path.expanduser(location)))
    try:
        url = make_url(location)
    except (ArgumentError, ValueError):
        raise GroundvaultError("the database URL cannot be read", _FORMS) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database:
        return _url(url.database)
    raise GroundvaultError(f"the hub cannot use the database {shown(url)}", _FORMS)


def _sqlite(url: URL, create: bool) -> Engine:
    file = Path(str(url.database))
    if file.is_dir():
        raise GroundvaultError(f"{file} is a folder, so it cannot be the hub's database", _FORMS)
    if not file.exists():
        if not create:
            raise NoHub(str(file))
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
    engine = create_engine(url, connect_args={"timeout": WAIT_SECONDS}, **_ENGINE_OPTIONS)

    @event.listens_for(engine, "connect")
    def make_durable(connection: sqlite3.Connection, _record: object) -> None:
        # Some builds default to NORMAL in WAL mode, where a power cut can undo an acknowledged commit.
        try:
            connection.execute("PRAGMA synchronous = FULL")
        except UnicodeDecodeError:  # SQLite quotes a damaged schema in its error, and the driver cannot decode that
            raise DatabaseFailure(str(file), DAMAGED, "its schema cannot be read") from None

    return engine


def _postgres(url: URL) -> Engine:
    try:
        engine = create_engine(
            url.set(query={"connect_timeout": str(WAIT_SECONDS), **url.query}),
            # Left to itself, the driver gives bytes for the text of a SQL_ASCII database.
            client_encoding="utf8",
            # Writers rely on seeing what was committed while they waited for the project's lock.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            **_ENGINE_OPTIONS,
        )
    except ImportError:
        raise GroundvaultError("PostgreSQL needs the `postgres` extra", "Install groundvault[postgres].") from None

    @event.listens_for(engine, "connect")
    def limit_waits(connection: DBAPIConnection, _record: object) -> None:
        with closing(connection.cursor()) as cursor:
            cursor.execute(f"SET lock_timeout = '{WAIT_SECONDS}s'")
        connection.commit()

    return engine


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    version: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if version is not None and version > SCHEMA_VERSION:
        raise GroundvaultError(
            f"the hub's database has schema {version}, and this release knows only {SCHEMA_VERSION}",
            "Upgrade groundvault.",
        )
    return version


def _migrate(engine: Engine) -> None:
    """Upgrade in one transaction, and in one process at a time."""
    from alembic import command, config
    from filelock import FileLock

    settings = config.Config()
    settings.set_main_option("script_location", "sync.hub:migrations")
    with engine.begin() as connection:
        settings.attributes["connection"] = connection
        if engine.dialect.name == "sqlite":
            # SQLite does not wait for another process when it changes the journal mode.
            with FileLock(f"{engine.url.database}.lock"):
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        command.upgrade(settings, "head")
