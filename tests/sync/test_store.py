"""On SQLite and on PostgreSQL."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from linkgraph.errors import GroundvaultError
from sync.hub import access, history, schema, staging, writing
from sync.hub.api import ProjectApi
from sync.hub.store import Store
from tests.servers import RunningHub
from tests.support import Folder


def post(store, project="p", pages=None, **fields):
    access.ensure_project(store, project)
    files = [{"path": path, "content": text} for path, text in (pages or {}).items()]
    body = json.dumps({"files": files, "deletions": [], **fields}).encode()
    return ProjectApi(store, project).send("POST", "wiki-vault", {}, body)


def contents(store, project="p", number=None):
    return {path: data.decode() for path, data in store.contents(project, number or store.head(project).number)}


def batch(store, parts):
    name, base = uuid.uuid4().hex, store.head("p").tag
    return [{"id": name, "base": base, "part": part, "of": parts} for part in range(1, parts + 1)]


def test_migrations_make_the_schema_that_the_code_uses(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


def test_database_of_a_later_release_is_refused(store, database):
    with store.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(GroundvaultError, match="schema 9999"):
        Store(database)


def test_every_revision_can_be_restored_and_projects_stay_apart(store):
    post(store, pages={"a.md": "one\0", "b.md": "é"})
    post(store, "other", {"a.md": "theirs"})
    post(store, pages={"a.md": "two"}, finalize={"manifest": ["a.md"]})
    assert contents(store) == {"a.md": "two"}
    assert contents(store, "other") == {"a.md": "theirs"}
    assert writing.restore(store, "p", 1).number == 3
    assert contents(store) == {"a.md": "one\0", "b.md": "é"}
    assert [(version.since, version.until) for version in history.page_versions(store, "p", "b.md")] == [
        (1, 2),
        (3, None),
    ]


def test_one_bad_page_refuses_the_whole_request(store):
    assert post(store, pages={"a.md": "fine", "../b.md": "x"}).status == 400
    assert store.head("p").number == 0


def test_batch_shows_at_once_and_its_parts_can_be_repeated(store):
    first, last = batch(store, 2)
    for _ in range(2):
        post(store, pages={"a.md": "1"}, batch=first)
    assert store.head("p").number == 0
    replies = [json.loads(post(store, pages={"b.md": "2"}, batch=last).body) for _ in range(2)]
    assert replies == [{"revision": 1}] * 2
    assert contents(store) == {"a.md": "1", "b.md": "2"}


def test_batch_that_was_overtaken_leaves_nothing(store):
    first, last = batch(store, 2)
    post(store, pages={"a.md": "1"}, batch=first)
    post(store, pages={"c.md": "3"})
    assert post(store, pages={"b.md": "2"}, batch=last).status == 409
    assert contents(store) == {"c.md": "3"}
    assert len(store.rows(schema.blobs.select())) == 1


def test_unfinished_batches_are_bounded(store):
    for number in range(staging.MAX_OPEN_BATCHES + 5):
        post(store, pages={"a.md": str(number)}, batch=batch(store, 2)[0])
    assert (
        len(store.rows(schema.batches.select())) == len(store.rows(schema.blobs.select())) == staging.MAX_OPEN_BATCHES
    )


def test_token_is_stored_as_a_hash_and_can_be_revoked(store):
    token = access.add_token(store, "p", "read")
    assert access.authenticate(store, token).scope == "read"
    assert token not in str(store.rows(schema.tokens.select()))
    access.revoke(store, token)
    assert access.authenticate(store, token) is None


def test_sign_in_ends_with_sign_out_with_its_time_and_with_its_token(store, monkeypatch):
    token = access.add_token(store, "p", "read")
    grant = access.authenticate(store, token)
    left, kept = access.sign_in(store, grant), access.sign_in(store, grant)
    monkeypatch.setattr(access, "SIGN_IN_SECONDS", 0)
    expired = access.sign_in(store, grant)
    access.sign_out(store, left)
    assert [access.signed_in(store, secret) for secret in (left, kept, expired, token)] == [None, grant, None, None]
    assert kept not in str(store.rows(schema.sign_ins.select()))
    access.revoke(store, token)
    assert access.signed_in(store, kept) is None


def test_with_two_hubs_and_eight_racing_clients_every_revision_is_one_whole_commit(database, tmp_path):
    clients = [Folder(tmp_path / f"client{number}") for number in range(8)]
    for number, client in enumerate(clients):
        client.git("init", "-q")
        client.commit({f"{page}.md": f"page {page} of client {number}\n" for page in [*range(65), f"own{number}"]})
    with RunningHub(tmp_path, database) as one, RunningHub(tmp_path, database) as two:
        project = one.project()

        def publish(number):
            env = {**project.env, "GROUNDVAULT_URL": (one, two)[number % 2].url}
            clients[number].vault("sync", "--finalize", "--force", env=env)

        with ThreadPoolExecutor(8) as pool:
            list(pool.map(publish, range(8)))
        commits = {client.git("rev-parse", "HEAD"): client.pages() for client in clients}
        revisions = one.store.revisions(project.name)
        assert sorted(revision.commit.id for revision in revisions) == sorted(commits)
        assert all(project.pages_at(revision.number) == commits[revision.commit.id] for revision in revisions)
