import hashlib
import json

import pytest

from sync.hub.schema import batches
from tests.publish.test_what_must_hold import SECRET, many, refused, sync
from tests.servers import RunningHub
from tests.support import Folder, eventually, page


def test_export_is_the_commit_and_later_syncs_send_only_what_changed(wiki, hub, tmp_path):
    project = hub.project()
    wiki.write({"bom.md": "\ufeffone\r\ntwo\r\n", "é/日本 語.md": "a\0b", "empty.md": ""})
    first = sync(wiki, project, "--finalize")
    assert first["commit"] == wiki.git("rev-parse", "HEAD")
    assert wiki.git("log", "-1", "--format=%s") == "sweep"
    wiki.vault("hub", "export", project.name, tmp_path / "out", env=project.env)
    assert Folder(tmp_path / "out").pages() == wiki.pages()
    assert sync(wiki, project, "--finalize")["requests"] == 0
    wiki.write({"a.md": "edited\n"})
    assert sync(wiki, project)["uploaded"] == ["a.md"]
    assert project.revision == 2


def test_dry_run_prints_the_plan_that_then_runs_and_changes_nothing(wiki, server):
    sync(wiki, server)
    wiki.write({"a.md": None, "new.md": "new\n", "secret.md": SECRET})
    before = wiki.git("for-each-ref"), wiki.git("status", "--porcelain"), dict(server.pages)
    planned = sync(wiki, server, "--dry-run", "--finalize", expect=1)
    assert (wiki.git("for-each-ref"), wiki.git("status", "--porcelain"), server.pages) == before
    assert wiki.json("status", env=server.env)["sync"]["uploaded"] == ["new.md"]
    done = sync(wiki, server, "--finalize", expect=1)
    assert all(planned[field] == done[field] for field in ("uploaded", "deleted", "held", "finalized"))


def test_automatic_commit_takes_only_pages_and_attachments_and_runs_no_hook(wiki, plain):
    wiki.write(
        {"new.md": "x", "pic.png": "x", "tool.py": "x", ".env": "x", "private/x.md": "x", ".gitignore": "private/"}
    )
    wiki.write(
        {
            f".git/hooks/{name}": "#!/bin/sh\ntouch ran\n"
            for name in ("pre-commit", "post-commit", "reference-transaction")
        }
    )
    for hook in (wiki.path / ".git/hooks").iterdir():
        hook.chmod(0o755)
    wiki.git("add", "tool.py")
    wiki.vault("sync", env={**plain.env, "GIT_CONFIG_GLOBAL": "/dev/null"})
    assert wiki.git("show", "--format=%an", "--name-only").split() == ["groundvault", "new.md", "pic.png"]
    assert wiki.git("diff", "--cached", "--name-only") == "tool.py"
    assert not (wiki.path / "ran").exists()


def test_file_and_folder_can_trade_places(wiki, server):
    sync(wiki, server)
    wiki.write({"a.md": None}).write({"a.md/inner.md": "inner\n"})
    sync(wiki, server)
    assert server.pages == wiki.pages()
    assert wiki.git("status", "--porcelain") == ""
    wiki.git("fsck", "--strict")


def test_first_commit_of_a_sha256_repository(folder, server):
    folder.git("init", "-q", "--object-format=sha256")
    folder.write({"a.md": "one\n", "sub/b.md": "two\n"})
    sync(folder, server)
    folder.write({"sub/b.md": None, "sub/c.md": "three\n"})
    assert sync(folder, server)["uploaded"] == ["sub/c.md"]
    assert server.pages == folder.pages()
    folder.git("fsck", "--strict")


def test_nothing_is_committed_during_a_merge(wiki, plain):
    wiki.git("checkout", "-qb", "side")
    wiki.commit({"a.md": "side\n"})
    wiki.git("checkout", "-q", "main")
    wiki.commit({"a.md": "main\n"})
    wiki.git("merge", "side", expect=1)
    assert "merge is under way" in refused(wiki, plain)
    assert not plain.posts
    sync(wiki, plain, "--no-commit")
    assert plain.pages["a.md"] == "main\n"
    assert (wiki.path / ".git/MERGE_HEAD").exists()


def test_vault_in_a_code_repository_publishes_head_of_the_default_branch(repo, plain):
    head = repo.commit({"wiki/.vault.toml": "", "wiki/a.md": "committed\n", "README.md": "not a page\n"})
    repo.write({"wiki/a.md": "edited\n"})
    assert "a.md are left out" in refused(repo, plain, expect=0)
    assert plain.pages == {"a.md": "committed\n"}
    assert repo.git("rev-parse", "HEAD") == head
    repo.git("checkout", "-qb", "feature")
    assert "not the default branch" in refused(repo, plain)
    sync(repo, plain, "--force")


def test_unmarked_folder_or_code_repository_is_refused(repo, plain):
    repo.commit({"a.py": "", "b.py": "", "docs/a.md": "x"})
    assert "vault init" in refused(repo, plain)
    assert "vault init" in refused(Folder(repo.path / "docs"), plain)
    assert not plain.posts


def test_unpublished_stays_off_the_server_but_ignored_and_opted_out_pages_go(wiki, server):
    config = 'ignore = ["sub/"]\nunpublished = ["Drafts/"]\n'
    wiki.write({".vault.toml": config, "drafts/x.md": "x", "ok.md": f"---\nvault-ignore: secret\n---\n{SECRET}\n"})
    sync(wiki, server, "--finalize")
    assert sorted(server.pages) == ["a.md", "index.md", "ok.md", "sub/b.md"]


def test_with_no_remote_it_goes_to_the_embedded_hub_except_in_ci(wiki, tmp_path):
    env = {"XDG_DATA_HOME": str(tmp_path / "data")}
    wiki.vault("sync", env={**env, "CI": "true"}, expect=2)
    assert "`local` is the hub in" in wiki.vault("sync", env=env).stderr
    assert wiki.json("sync", "--remote", "local", env={**env, "CI": "true"})["uploaded"] == []
    wiki.vault("hub", "export", wiki.vault("hub", "projects", env=env).stdout.split()[0], tmp_path / "out", env=env)
    assert Folder(tmp_path / "out").pages() == wiki.pages()


def test_stored_token_is_private_and_goes_only_to_its_remote(wiki, plain, tmp_path):
    env = {"XDG_CONFIG_HOME": str(tmp_path / "config"), "VAULT_TOKEN": "hashicorp"}
    wiki.vault("remote", "add", "origin", plain.url, "--token-stdin", input="stored-token\r\n", env=env)
    wiki.vault("sync", env=env)
    [file] = (tmp_path / "config").rglob("tokens/*")
    assert plain.headers[0]["authorization"] == "Bearer stored-token"
    assert "groundvault/" in plain.headers[0]["user-agent"]
    assert file.stat().st_mode & 0o77 == 0
    assert "stored-token" not in wiki.read(".git/config")
    assert "no token" in wiki.vault("sync", "--remote", plain.url + "/other", env=env, expect=2).stderr
    wiki.vault("remote", "remove", "origin", env=env)
    assert not file.exists()
    assert wiki.vault("remote", "list").stdout == ""


def test_vault_of_the_node_client_is_adopted_once_with_no_upload(repo, plain):
    pages = {"index.md": "# Index\n", "a.md": "# A\n"}
    state = {path: hashlib.sha256(text.encode()).hexdigest() for path, text in {**pages, "gone.md": "old"}.items()}
    repo.commit({**pages, ".flowviant-sync.json": json.dumps(state)}, "sweep @ 1a2b3c4")
    result = sync(repo, plain)
    assert (result["uploaded"], result["deleted"]) == ([], ["gone.md"])
    assert len(repo.json("sync", env={**plain.env, "GROUNDVAULT_TOKEN": "two"})["uploaded"]) == 2
    repo.write({"a.md": "edited\n"})
    sync(repo, plain)
    assert repo.git("log", "-1", "--format=%s") == "update @ 1a2b3c4"


@pytest.fixture
def published(wiki, hub, tmp_path):
    project = hub.project()
    sync(wiki, project)
    wiki.git("clone", "-q", ".", tmp_path / "clone")
    return project, Folder(tmp_path / "clone")


def test_fresh_clone_uploads_nothing_and_an_older_one_is_refused(wiki, published):
    project, clone = published
    assert sync(clone, project)["requests"] == 0
    wiki.write({"new.md": "new\n"})
    sync(wiki, project)
    assert "non-fast-forward" in refused(clone, project, "--finalize")
    assert "new.md" in project.pages
    sync(clone, project, "--finalize", "--force")
    assert project.pages == clone.pages()


def test_shallow_clone_is_refused_only_if_it_is_older(wiki, published, tmp_path):
    project, _ = published
    for name in ("older", "newer"):
        wiki.commit({"a.md": name})
        wiki.git("clone", "-q", "--depth=1", f"file://{wiki.path}", tmp_path / name)
        sync(Folder(tmp_path / name), project)
    assert "non-fast-forward" in refused(Folder(tmp_path / "older"), project)
    assert project.pages["a.md"] == "newer"


def test_hubs_list_is_the_truth(wiki, published):
    project, _ = published
    project.post({"files": [{"path": "foreign.md", "content": "x"}], "deletions": ["a.md"]})
    assert sync(wiki, project)["uploaded"] == ["a.md"]
    assert "foreign.md" in project.pages
    assert sync(wiki, project, "--finalize")["deleted"] == ["foreign.md"]


def test_wrong_prune_by_a_plain_client_is_undone_by_one_restore(wiki, published):
    project, _ = published
    project.post({"finalize": {"manifest": ["index.md"]}})
    assert list(project.pages) == ["index.md"]
    wiki.vault("hub", "restore", project.name, "1", env=project.env)
    assert project.pages == wiki.pages()
    assert [row["origin"] for row in wiki.json("hub", "log", project.name, env=project.env)["revisions"]] == [
        "restore 1",
        "plain",
        "sync",
    ]


def test_remote_once_seen_as_a_hub_is_never_treated_as_plain(wiki, plain):
    plain.get = 200, {}, json.dumps({"revision": 0, "files": {}, "limits": {"pages": 9}}).encode()
    plain.faults = [(200, {}, b'{"revision": 1}')]
    sync(wiki, plain)
    plain.get = 404, {}, b""
    assert "was a hub" in refused(wiki, plain, "--finalize", expect=2)
    assert len(plain.posts) == 1


def test_hub_gets_embedded_images_and_verdicts_but_no_source(repo, hub):
    project = hub.project()
    files = {"wiki/a.md": page("A", "`work` ![[shown.png]]", ["app.py"]), "wiki/shown.png": "1", "wiki/other.png": "2"}
    repo.commit({"wiki/.vault.toml": "", "app.py": "def work():\n    return 'first text'\n", **files})
    assert sync(repo, project)["images"] == ["shown.png"]
    repo.commit({"app.py": "def work():\n    return 'second text'\n"})
    assert sync(repo, project)["uploaded"] == []
    verdicts = hub.store.verdicts(project.name, 2)
    assert verdicts["a.md"]["status"] == "stale"
    assert " text" not in json.dumps(verdicts)


def test_kill_of_the_hub_in_mid_sync_shows_no_half_and_loses_no_acknowledged_revision(wiki, tmp_path):
    with RunningHub(tmp_path, None, "--rate", "1") as hub:  # slowly, so that the batch is caught unfinished
        project = hub.project()
        sync(wiki, project)
        acknowledged = wiki.pages()
        wiki.write(many(400))
        client = wiki.start("sync", env=project.env)
        eventually(lambda: hub.store.rows(batches.select()))
        hub.kill()
        assert (project.revision, project.pages) == (1, acknowledged)
        hub.options = ()
        hub.__enter__()
        client.wait()
        sync(wiki, project)
        hub.kill()
        assert (project.revision, project.pages) == (2, wiki.pages())
