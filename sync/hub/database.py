"""Open the hub's database, SQLite or PostgreSQL, and bring its schema up to date."""

import os
import sqlite3
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from linkgraph.errors import GroundvaultError
from sync.hub.schema import SCHEMA_VERSION

_MIGRATION_LOCK = 0x67766875  # any number that every hub process agrees on
_FORMS = "Give --db a file path or postgresql://USER@HOST/DATABASE."


def open_database(location: str, *, create: bool) -> Engine:
    url = _url(location)
    engine = _sqlite(url, create) if url.get_backend_name() == "sqlite" else _postgres(url)
    try:
        with engine.connect() as connection:
            current = _version(connection) == SCHEMA_VERSION
        if not current:
            _migrate(engine)
    except DBAPIError as error:
        raise GroundvaultError(f"cannot open the hub's database {_shown(url)}: {error.orig}".strip(), _FORMS) from None
    return engine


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
    raise GroundvaultError(f"the hub cannot use the database {_shown(url)}", _FORMS)


def _shown(url: URL) -> str:
    """The location with no password, which libpq also takes from the query."""
    return str(url.database) if url.drivername == "sqlite" else url.set(query={}).render_as_string()


def _sqlite(url: URL, create: bool) -> Engine:
    file = Path(str(url.database))
    if not file.exists():
        if not create:
            raise GroundvaultError(f"there is no hub database at {file}", "Name yours with --db or GROUNDVAULT_DB.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch(mode=0o600)
    engine = create_engine(url, connect_args={"timeout": 50}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def make_durable(connection: sqlite3.Connection, _record: object) -> None:
        # Some builds default to NORMAL in WAL mode, where a power cut can undo an acknowledged commit.
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _postgres(url: URL) -> Engine:
    try:
        # Writers rely on seeing what was committed while they waited for the project's lock.
        return create_engine(url, isolation_level="READ COMMITTED", pool_pre_ping=True, hide_parameters=True)
    except ImportError:
        raise GroundvaultError("PostgreSQL needs the `postgres` extra", "Install groundvault[postgres].") from None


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
