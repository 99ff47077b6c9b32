"""A database that is full, locked, read-only or damaged, as each of its users meets it."""

import asyncio
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from sqlalchemy import event, text

from sync.hub import access, failures, health
from sync.hub.api import InProcessHub, ProjectApi
from sync.hub.database import check_database
from sync.hub.failures import DatabaseFailure, NoHub
from sync.hub.store import Store
from sync.hub_listing import parse_listing
from tests.servers import ROUTE, RunningHub
from vault.cli.main import main
from vault.publish.embedded import check_embedded, embedded_database


def upload(content="text", path="a.md"):
    return json.dumps({"files": [{"path": path, "content": content}], "deletions": []}).encode()


def publish(store, *what):
    access.ensure_project(store, "p")
    return ProjectApi(store, "p").send("POST", "wiki-vault", {}, upload(*what))


def trouble_of(action, *args, **options):
    with pytest.raises(DatabaseFailure) as caught:
        action(*args, **options)
    return caught.value.trouble


def set_on_each_connection(store, statement):
    store.engine.dispose()

    @event.listens_for(store.engine, "connect")
    def apply(connection, _record):
        connection.execute(statement)
        connection.commit()


def execute(store, statement):
    with store.engine.begin() as connection:
        connection.execute(text(statement))


@pytest.fixture
def file(tmp_path, monkeypatch):
    """The embedded hub's database, with one page published."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    with closing(Store(str(embedded_database()))) as store:
        publish(store, "first " * 5_000)
    return embedded_database()


def overwrite(file, old, new):
    content = file.read_bytes()
    assert old in content
    file.write_bytes(content.replace(old, new))


def test_full_database_takes_nothing_and_keeps_what_it_had(file):
    with closing(Store(str(file))) as store:
        set_on_each_connection(store, "PRAGMA max_page_count = 1")
        assert trouble_of(publish, store, "x" * 200_000) == failures.FULL
        assert dict(store.contents("p", store.head("p").number)) == {"a.md": b"first " * 5_000}


def test_read_only_database_can_be_read_and_says_why_it_takes_nothing(store):
    publish(store)
    is_sqlite = store.engine.dialect.name == "sqlite"
    set_on_each_connection(store, "PRAGMA query_only = 1" if is_sqlite else "SET default_transaction_read_only = on")
    assert trouble_of(publish, store, "new") == failures.READ_ONLY
    assert trouble_of(access.add_token, store, "new-project") == failures.READ_ONLY
    assert trouble_of(check_database, store.engine) == failures.READ_ONLY
    assert store.head("p").number == 1


def test_locked_database_is_waited_for_only_so_long(store, database, monkeypatch):
    publish(store)
    monkeypatch.setattr("sync.hub.database.WAIT_SECONDS", 0.1)
    with store.engine.begin() as holder, closing(Store(database)) as second:
        holder.execute(text("UPDATE projects SET public = public"))
        assert trouble_of(publish, second, "new") == failures.LOCKED


@pytest.mark.parametrize("damage", ["UPDATE revisions SET pages = 'xx'", "UPDATE entries SET kind = 'pxge'"])
def test_garbled_row_is_damage(file, damage):
    with closing(Store(str(file))) as store:
        execute(store, damage)
        assert trouble_of(ProjectApi(store, "p").send, "GET", "wiki-vault", {}) == failures.DAMAGED


def test_lost_table_is_damage(store):
    execute(store, "DROP TABLE staged")
    assert trouble_of(check_database, store.engine) == failures.DAMAGED


@pytest.mark.parametrize("damage", ["DELETE FROM blobs", "UPDATE blobs SET content = substr(content, 2)"])
def test_content_that_is_lost_or_changed_is_never_handed_out(store, damage):
    publish(store)
    sha = store.listing("p", 1)["page"]["a.md"]
    execute(store, damage)
    assert trouble_of(dict, store.contents("p", 1)) == failures.DAMAGED
    assert trouble_of(store.content, "p", sha) == failures.DAMAGED


@pytest.mark.parametrize(
    "command",
    ["projects", "log p", "token list", "token add p", "token revoke 1", "public p", "restore p 1", "export p out"],
)
def test_each_hub_command_explains_a_damaged_file(file, command, capsys):
    content = file.read_bytes()
    file.write_bytes(content[:12_288] + b"x" * (len(content) - 12_288))
    assert main(["-C", str(file.parent), "hub", *command.split()]) == 2
    shown = capsys.readouterr().err
    assert f"the hub's database {file} is damaged" in shown
    assert "fix: Restore it from a backup" in shown


@pytest.mark.parametrize(
    ("old", "new"), [(b"SQLite format 3", b"Not a database."), (b"CREATE TABLE tokens", b"CREATE \xff\xfeBLE tokens")]
)
def test_file_that_cannot_be_opened_is_damaged(file, old, new):
    overwrite(file, old, new)
    assert trouble_of(Store, str(file)) == failures.DAMAGED


def test_check_of_the_embedded_hub_reads_the_whole_file(file):
    assert str(file) in check_embedded()
    content = file.read_bytes()
    file.write_bytes(content[:-8_192] + bytes(8_192))
    assert trouble_of(check_embedded) == failures.DAMAGED


def test_database_server_that_is_down_is_explained_without_its_password(tmp_path):
    with pytest.raises(DatabaseFailure, match="is not available") as caught:
        Store(f"postgresql://test:hidden@/hub?host={tmp_path}")
    assert "hidden" not in caught.value.message


def test_connection_that_the_database_server_ended_is_replaced(new_postgres_database):
    database = new_postgres_database()
    with closing(Store(database)) as store, closing(Store(database)) as admin:
        others = "datname = current_database() AND pid <> pg_backend_pid()"
        execute(admin, f"SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE {others}")
        assert publish(store).status == 200


def test_sql_ascii_database_keeps_any_text(new_postgres_database):
    with closing(Store(new_postgres_database("ENCODING 'SQL_ASCII' TEMPLATE template0"))) as store:
        publish(store, "é", "日本.md")
        assert dict(store.contents("p", 1)) == {"日本.md": "é".encode()}
        assert access.authenticate(store, access.add_token(store, "p", label="é")).label == "é"


def test_latin_1_database_says_that_it_cannot_store_a_name(new_postgres_database):
    with closing(Store(new_postgres_database("ENCODING 'LATIN1' TEMPLATE template0"))) as store:
        assert trouble_of(publish, store, "text", "日本.md") == failures.NOT_UNICODE


def test_served_hub_tells_clients_readers_and_health_checks(tmp_path, repo):
    first = "from sync.hub import database; database.WAIT_SECONDS = 0.1"
    with RunningHub(tmp_path, first=first) as hub:
        project = hub.project()
        repo.commit({"a.md": "# A\n"})
        with hub.store.engine.connect() as holder:
            holder.exec_driver_sql("BEGIN IMMEDIATE")
            replies = [project.post({}), hub.request("GET", "/healthz")]
            complaint = repo.vault("sync", env=project.env, expect=2).stderr
        locked = {"error": "the hub's database is locked", "fix": failures.LOCKED.fix}
        assert [(reply.status, json.loads(reply.body)) for reply in replies] == [(503, locked)] * 2
        assert locked["error"] in complaint
        assert locked["fix"] in complaint
        assert hub.request("GET", "/healthz").status == 200

        assert hub.request("POST", ROUTE, project.token, upload()).status == 200
        execute(hub.store, "DELETE FROM blobs")
        page = hub.request("GET", f"/p/{project.name}/", project.token)
        assert page.status == 503
        assert page.body.startswith(b"The hub's database is damaged. Restore")
        assert json.loads(hub.request("GET", "/healthz").body)["error"] == "the hub's database is damaged"
    assert f"{hub.database} is damaged" in hub.log.read_text()
    assert "Traceback" not in hub.log.read_text()


@pytest.mark.parametrize(("met", "after_a_write"), [(failures.FULL, None), (failures.DAMAGED, failures.DAMAGED)])
def test_health_remembers_what_a_request_met_for_a_minute(file, met, after_a_write):
    now = 0
    with closing(Store(str(file))) as store:
        state = health.Health(store, clock=lambda: now)
        state.note_failure(DatabaseFailure("hub.db", met, "detail"))
        assert asyncio.run(state.trouble()) == met
        state.note_write()
        assert asyncio.run(state.trouble()) == after_a_write
        now += health.MEMORY_SECONDS
        assert asyncio.run(state.trouble()) is None


def test_reading_makes_no_hub_in_an_empty_database(database):
    if "://" not in database:
        Path(database).touch()
    for _ in range(2):
        with pytest.raises(NoHub):
            Store(database, create=False)


def test_embedded_hub_and_its_project_are_made_by_the_first_write(tmp_path):
    file = tmp_path / "data" / "hub.db"
    first, second = InProcessHub(str(file), "first"), InProcessHub(str(file), "second")
    before = first.send("GET", "wiki-vault", {})
    assert parse_listing(before.body).state.revision == 0
    assert not file.parent.exists()
    first.send("POST", "wiki-vault", {}, upload())
    assert second.send("GET", "wiki-vault", {}) == before
    with closing(sqlite3.connect(file)) as connection:
        assert connection.execute("SELECT name FROM projects").fetchall() == [("first",)]


def test_commands_that_only_read_leave_no_embedded_hub(repo, tmp_path):
    repo.commit({"a.md": "# A\n"})
    env = {"XDG_DATA_HOME": str(tmp_path / "data")}
    assert repo.json("sync", "--dry-run", env=env)["uploaded"] == ["a.md"]
    assert repo.json("status", env=env)["sync"]["uploaded"] == ["a.md"]
    assert not (tmp_path / "data").exists()
