"""A hub database as release 0bc8fa9 stored it.

`fixtures/released/hub.sql` is SQLite's dump of it. That release made the token below, and synced each of the two
commits of `commit_versions`, with `--finalize`, to the project `shop`.
"""

import base64
import sqlite3
from contextlib import closing

import pytest
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import MetaData, NullPool, create_engine

from sync.hub import access, history, schema
from sync.hub.store import Store
from tests.servers import RunningHub
from tests.support import FIXTURES, page

TOKEN = "gv_IKEQNJUFHz7Zr_YKYZR_R0b_ZFt4tZTja8R15_KhU38"
IMAGE = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
FIRST = {
    "index.md": page("Index", "See [[prices]] and [[café]]."),
    "prices.md": page("Prices", "`total` adds the prices up.\n\n![[chart.gif]]", files=["prices.py"]),
    "café.md": page("Café", "Crème brûlée."),
}
SECOND = {"index.md": page("Index", "See [[prices]]."), "prices.md": FIRST["prices.md"]}


def commit_versions(repo):
    """Make the two commits, always with the same ids, and yield each id."""
    first = {f"wiki/{path}": text for path, text in FIRST.items()}
    first |= {
        "wiki/.vault.toml": "",
        "wiki/chart.gif": IMAGE,
        "prices.py": "def total(prices):\n    return sum(prices)\n",
    }
    second = {
        "wiki/index.md": SECOND["index.md"],
        "wiki/café.md": None,
        "prices.py": "def total(prices):\n    return 0\n",
    }
    for day, files in enumerate((first, second), 1):
        date = f"2024-01-0{day}T12:00:00Z"
        repo.write(files).git("add", "-A")
        repo.git("commit", "-q", "-m", f"Day {day}", env={"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date})
        yield repo.git("rev-parse", "HEAD")


@pytest.fixture
def released(database, tmp_path):
    """For PostgreSQL, the same rows are put into the tables of the first migration, which the release ran too."""
    file = str(tmp_path / "hub.db")
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript((FIXTURES / "released/hub.sql").read_text(encoding="utf-8"))
        connection.execute("PRAGMA journal_mode = WAL")  # which a dump leaves out
    if database != file:
        copy_to_postgres(file, database)
    return database


def copy_to_postgres(file, url):
    source, tables = create_engine(f"sqlite:///{file}", poolclass=NullPool), MetaData()
    target = create_engine(url.replace("postgresql:", "postgresql+psycopg:"), poolclass=NullPool)
    tables.reflect(source)
    settings = config.Config()
    settings.set_main_option("script_location", "sync.hub:migrations")
    with source.connect() as reading, target.begin() as writing:
        settings.attributes["connection"] = writing
        command.upgrade(settings, "0001")
        for table in tables.sorted_tables:
            rows = reading.execute(table.select()).mappings().all()
            if rows and table.name != "alembic_version":
                writing.execute(table.insert(), rows)


def pages_at(store, number):
    return {path: content.decode() for path, content in store.contents("shop", number)}


def test_every_revision_is_read_whole(released, repo):
    with closing(Store(released, create=False)) as store:
        revisions = store.revisions("shop")[::-1]
        assert [revision.commit.id for revision in revisions] == list(commit_versions(repo))
        assert [(revision.pages, revision.uploaded, revision.deleted) for revision in revisions] == [
            (3, 3, 0),
            (2, 1, 1),
        ]
        assert [pages_at(store, number) for number in (1, 2)] == [FIRST, SECOND]
        assert [dict(store.contents("shop", number, "image")) for number in (1, 2)] == [{"chart.gif": IMAGE}] * 2
        assert [store.verdicts("shop", number)["prices.md"]["status"] for number in (1, 2)] == ["fresh", "stale"]
        assert access.authenticate(store, TOKEN).label == "ci"
        assert [revision.caption for revision in revisions] == [(None, None)] * 2
        assert history.judging_revisions(store, "shop", 2) == {"prices.md": revisions[1]}
        with store.engine.connect() as connection:
            assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_its_token_opens_the_reader_and_publishes_only_what_changed(released, repo, tmp_path):
    list(commit_versions(repo))
    third = {**SECOND, "new.md": page("New")}
    repo.commit({"wiki/new.md": third["new.md"]})
    with RunningHub(tmp_path, released) as hub:
        assert hub.request("GET", "/p/shop@1/", TOKEN).status == 200
        assert b"was deleted in" in hub.request("GET", "/p/shop/caf%C3%A9.html", TOKEN).body
        assert b"<del>" in hub.request("GET", "/p/shop/_/history/index.html", TOKEN).body
        synced = repo.json("sync", "--finalize", env={"GROUNDVAULT_URL": hub.url, "GROUNDVAULT_TOKEN": TOKEN})
        assert (synced["uploaded"], synced["deleted"], synced["images"]) == (["new.md"], [], [])
        assert [pages_at(hub.store, number) for number in (1, 2, 3)] == [FIRST, SECOND, third]
        assert hub.store.head("shop").caption == ("change", "Test")
