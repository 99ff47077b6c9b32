"""Each row of the table in docs/sync.md, through the real command."""

import json
import threading
import time

import pytest

from tests.support import VAULT, Folder, eventually

SECRET = "ghp_" + "a1B2c3" * 6
CONFLICT = "<<<<<<< ours\none\n=======\ntwo\n>>>>>>> theirs\n"


def sync(vault, server, *args, expect=0):
    return vault.json("sync", *args, env=server.env, expect=expect)


def refused(vault, server, *args, expect=1):
    return vault.vault("sync", *args, env=server.env, expect=expect).stderr


def many(count, start=0):
    return {f"p/{number:03}.md": f"page {number}\n" for number in range(start, count)}


def test_page_that_cannot_be_sent_is_held_back_and_keeps_its_server_copy(wiki, server):
    bad = {"large.md": "x" * 262_145, "latin.md": b"caf\xe9\n", "secret.md": SECRET, "conflict.md": CONFLICT}
    wiki.write(dict.fromkeys([*bad, "link.md"], "first\n"))
    sync(wiki, server)
    before = dict(server.pages)
    wiki.write({**bad, "link.md": None, "a.md": "edited\n", "limit.md": "x" * 262_144})
    (wiki.path / "link.md").symlink_to("a.md")
    result = sync(wiki, server, "--finalize", expect=1)
    reasons = {row["path"]: row["reason"] for row in result["held"]}
    words = {
        "large.md": "over the limit",
        "latin.md": "UTF-8",
        "secret.md": "GitHub token",
        "conflict.md": "conflict",
        "link.md": "symlink",
    }
    assert reasons.keys() == words.keys()
    assert all(words[path] in reasons[path] for path in words)
    assert result["finalized"]
    assert server.pages == {**before, "a.md": "edited\n", "limit.md": "x" * 262_144}
    assert SECRET not in wiki.git("log", "-p", "--all")
    assert SECRET not in json.dumps(result)


@pytest.mark.parametrize(("locked", "mode"), [("a.md", 0), ("sub", 0), ("sub", 0o444)])
def test_unreadable_page_or_folder_is_held_back_and_keeps_its_server_copy(wiki, server, unprivileged, locked, mode):
    sync(wiki, server)
    before = dict(server.pages)
    wiki.write({"index.md": "edited\n", "a.md" if locked == "a.md" else "sub/b.md": "changed, and unreadable\n"})
    (wiki.path / locked).chmod(mode)
    done = wiki.run(*unprivileged, *VAULT, "sync", "--finalize", env=server.env, expect=1)
    (wiki.path / locked).chmod(0o755)
    assert "Permission denied" in done.stderr
    assert server.pages == {**before, "index.md": "edited\n"}


def test_folder_replaced_by_a_symlink_keeps_its_server_copies(wiki, server, tmp_path):
    sync(wiki, server)
    (wiki.path / "sub").rename(tmp_path / "elsewhere")
    (wiki.path / "sub").symlink_to(tmp_path / "elsewhere")
    sync(wiki, server, "--finalize", expect=1)
    assert "sub/b.md" in server.pages


def test_unsafe_path_is_never_in_a_request_or_a_manifest(wiki, plain):
    unsafe = ["back\\slash.md", "/".join(["d" * 100] * 3) + ".md"]
    wiki.write(dict.fromkeys([*unsafe, ".hidden/x.md"], "text\n"))
    assert [row["path"] for row in sync(wiki, plain, "--finalize", expect=1)["held"]] == unsafe
    assert plain.posts[-1]["finalize"]["manifest"] == sorted(plain.pages) == ["a.md", "index.md", "sub/b.md"]


@pytest.mark.parametrize("growth", ["x" * 262_145, SECRET], ids=["too large", "secret"])
def test_renamed_page_whose_new_name_is_held_back_keeps_its_old_name(wiki, server, growth):
    sync(wiki, server)
    text = wiki.read("a.md")
    wiki.write({"a.md": None, "new.md": text + growth})
    for _ in range(2):
        sync(wiki, server, "--finalize", expect=1)
        assert server.pages["a.md"] == text
        assert "new.md" not in server.pages
    wiki.write({"new.md": text})
    sync(wiki, server)
    assert server.pages == wiki.pages()


def test_more_pages_than_the_server_takes(wiki, plain):
    wiki.write(many(397))
    sync(wiki, plain, "--finalize")
    wiki.write({"0-new.md": "new\n", "p/396.md": "edited\n", "index.md": "edited\n"})
    result = sync(wiki, plain, "--finalize", expect=1)
    assert (result["uploaded"], result["finalized"]) == (["index.md", "p/396.md"], False)
    assert [row["path"] for row in result["held"]] == ["0-new.md"]
    assert len(plain.pages) == 400


def test_hub_takes_more_than_400_pages(wiki, hub):
    project = hub.project()
    wiki.write(many(450))
    assert sync(wiki, project, "--finalize")["finalized"]
    assert project.pages == wiki.pages()
    assert project.revision == 1


@pytest.mark.parametrize("flags", [[], ["--finalize", "--force", "--allow-deletes", "99"]])
def test_no_pages_is_refused_with_or_without_a_manifest(wiki, server, flags):
    sync(wiki, server)
    before = dict(server.pages)
    wiki.write(dict.fromkeys(before))
    assert "no pages" in sync(wiki, server, *flags, expect=1)["refused"]
    wiki.git("update-ref", "-d", wiki.git("for-each-ref", "--format=%(refname)", "refs/vault"))
    assert "no pages" in refused(wiki, server, *flags)
    assert server.pages == before


def test_mass_deletion_is_refused_until_allowed_and_renames_do_not_count(wiki, server):
    wiki.write(many(20))
    sync(wiki, server)
    (wiki.path / "p").rename(wiki.path / "q")
    assert len(sync(wiki, server)["deleted"]) == 20
    before = dict(server.pages)
    wiki.write({"a.md": "edited\n", **{f"q/{number:03}.md": None for number in range(11)}})
    assert "--allow-deletes 11" in refused(wiki, server, "--allow-deletes", "10")
    assert server.pages == before
    sync(wiki, server, "--allow-deletes", "11")
    assert server.pages == wiki.pages()


def test_lost_manifest_then_finalize_names_every_page_and_warns(wiki, plain, tmp_path):
    sync(wiki, plain)
    wiki.commit({"a.md": "x" * 300_000})
    wiki.git("clone", "-q", ".", tmp_path / "clone")
    assert "cannot be previewed" in refused(Folder(tmp_path / "clone"), plain, "--finalize")
    assert plain.posts[-1]["finalize"]["manifest"] == ["a.md", "index.md", "sub/b.md"]
    assert "apples" in plain.pages["a.md"]


def test_lost_manifest_neither_loses_a_renamed_page_nor_strands_a_held_one(wiki, plain):
    sync(wiki, plain)
    wiki.git("update-ref", "-d", wiki.git("for-each-ref", "--format=%(refname)", "refs/vault"))
    wiki.write({"a.md": None, "new.md": wiki.read("a.md") + "x" * 300_000, "sub/b.md": "y" * 300_000})
    for flags in ([], ["--finalize"], ["--finalize"]):
        sync(wiki, plain, *flags, expect=1)
    wiki.write({"sub/b.md": None})
    sync(wiki, plain, expect=1)
    assert sorted(plain.pages) == ["a.md", "index.md"]


@pytest.mark.parametrize("failure", ["refusal", "kill -9"])
def test_failure_part_way_then_a_revert_resends_every_path_in_doubt(wiki, plain, failure):
    wiki.commit(many(40))
    sync(wiki, plain)
    good, commit = wiki.pages(), wiki.git("rev-parse", "HEAD")
    wiki.write({**dict.fromkeys(many(40), "wrong\n"), "0-added.md": "added\n"})
    plain.faults = [None, (400, {}, b"")] if failure == "refusal" else [lambda: eventually(lambda: started)[0].kill()]
    started = []
    started.append(wiki.start("sync", env=plain.env))
    assert started[0].wait() != 0
    assert plain.pages["p/000.md"] == "wrong\n"
    wiki.git("reset", "-q", "--hard", commit)
    sync(wiki, plain)
    assert plain.pages == good


def test_failed_finalize_is_reported_until_one_completes(wiki, plain):
    plain.pages["stray.md"] = "old"
    plain.faults = [(400, {}, b"")]
    refused(wiki, plain, "--finalize", expect=2)
    assert "--finalize did not finish" in refused(wiki, plain, expect=0)
    assert "stray.md" in plain.pages
    sync(wiki, plain, "--finalize")
    assert "did not finish" not in refused(wiki, plain, expect=0)
    assert plain.pages == wiki.pages()


def test_another_url_or_token_has_its_own_manifest(wiki, plain):
    sync(wiki, plain)
    assert len(wiki.json("sync", env={**plain.env, "GROUNDVAULT_TOKEN": "two"})["uploaded"]) == 3
    assert len(sync(wiki, plain, "--remote", plain.url + "/api/fleet/wiki-vault")["uploaded"]) == 3
    assert sync(wiki, plain)["uploaded"] == []


def test_only_the_source_commit_moved(repo, plain):
    repo.commit({"wiki/.vault.toml": "", "wiki/a.md": "# A\n"})
    repo.git("remote", "add", "origin", "https://user:password@example.com/owner/name.git")
    sync(repo, plain)
    commit = repo.commit({"app.py": "pass\n"})
    sync(repo, plain)
    assert plain.posts[-1] == {"files": [], "deletions": [], "groundedAtSha": commit, "repoFullName": "owner/name"}


def test_redirect_or_login_page_is_a_failure_and_the_token_follows_nothing(wiki, plain):
    plain.faults = [
        (307, {"location": plain.url + "/elsewhere"}, b""),
        (200, {"content-type": "text/html"}, b"<html>Sign in"),
    ]
    assert "redirect" in refused(wiki, plain, expect=2)
    assert "login page" in refused(wiki, plain, expect=2)
    assert len(plain.posts) == 2
    assert len(sync(wiki, plain)["uploaded"]) == 3


def test_429_5xx_and_a_lost_connection_are_retried(wiki, plain):
    plain.faults = [(429, {"retry-after": 1}, b""), (503, {}, b""), "after"]
    sync(wiki, plain)
    assert len(plain.posts) == 4
    assert plain.pages == wiki.pages()


@pytest.mark.parametrize(
    ("status", "word"), [(401, "token"), (403, "write token"), (400, "vault lint"), (413, "body limit")]
)
def test_401_403_400_and_413_are_explained_and_not_retried(wiki, plain, status, word):
    plain.faults = [(status, {}, b"")]
    assert word in refused(wiki, plain, expect=2)
    assert len(plain.posts) == 1


def test_second_sync_waits_and_a_dead_holder_frees_the_lock(wiki, plain):
    release = threading.Event()
    plain.faults = [release.wait]
    first = wiki.start("sync", env=plain.env)
    eventually(lambda: plain.posts)
    second = wiki.start("sync", env=plain.env)
    assert f"waiting for a sync (process {first.pid})" in second.stdout.readline()
    time.sleep(0.3)
    assert len(plain.posts) == 1
    first.kill()
    release.set()
    assert second.wait() == 0
    assert plain.pages == wiki.pages()


def test_plain_http_to_another_host_is_refused_unless_the_user_opts_in(wiki):
    assert "unencrypted" in wiki.vault("remote", "add", "origin", "http://wiki.invalid", expect=2).stderr
    assert "unencrypted" in wiki.vault("sync", "--remote", "http://wiki.invalid", expect=2).stderr
    wiki.vault("remote", "add", "origin", "http://wiki.invalid", "--allow-http")
    assert "no token" in wiki.vault("sync", expect=2).stderr  # past the guard, and stopped before any connection


def test_run_from_a_hook_of_another_repository_leaves_that_one_untouched(wiki, plain, tmp_path):
    other = Folder(tmp_path / "other")
    other.git("init", "-q")
    other.commit({"code.py": "pass\n"})
    git_dir = other.path / ".git"

    def state():
        return {file: file.read_bytes() for file in git_dir.rglob("*") if file.is_file()}

    before = state()
    wiki.write({"a.md": "edited\n"})
    hook = {"GIT_DIR": str(git_dir), "GIT_INDEX_FILE": str(git_dir / "index"), "GIT_WORK_TREE": str(other.path)}
    other.vault("-C", wiki.path, "sync", env={**plain.env, **hook})
    assert state() == before
    assert plain.pages == wiki.pages()
    assert wiki.git("status", "--porcelain") == ""
