"""Ways in which text has been lost, or a cache has lied, each brought about at the very moment that it needs."""

import json
import shutil

import pytest

from tests.safety.machine import make_start
from tests.safety.sample import AGENT, code_files, module, module_page
from tests.support import Folder
from tests.warm_client import KILLED
from vault.storage.locks import locked

MINE = "Three hours of my own prose."


@pytest.fixture(scope="module")
def start(tmp_path_factory, warm):
    folder = tmp_path_factory.mktemp("start")
    make_start(folder, "beside", warm)
    return folder


@pytest.fixture
def wiki(start, warm, tmp_path, monkeypatch):
    """A wiki in its own repository, whose pages `modules/a.md` and `modules/b.md` are fresh."""
    shutil.copytree(start, tmp_path, dirs_exist_ok=True)
    for name, value in AGENT.items():
        monkeypatch.setenv(name, value)
    return warm.folder(tmp_path / "wiki")


@pytest.fixture
def code(wiki, tmp_path):
    return Folder(tmp_path / "code")


def at(landmark, action, skip=0):
    """Python that has a command do `action` just before the effect that `landmark` matches, or `skip` effects later."""
    return f"from tests.safety.interruptions import happen\nhappen({landmark!r}, {skip}, lambda: {action})"


def saving(file, text):
    return f"__import__('pathlib').Path({str(file)!r}).write_text({text!r})"


def verdict(wiki, path="modules/a.md"):
    pages = json.loads(wiki.vault("stale", "--json", expect=None).stdout)["pages"]
    return next(row for row in pages if row["path"] == path)


def uncached_verdict(wiki):
    shutil.rmtree(wiki.path / ".git/groundvault")
    return verdict(wiki)


def test_source_that_is_saved_just_after_it_was_hashed_does_not_poison_the_cache(wiki, code):
    code.write({"src/a.py": module("a", 2)})
    wiki.vault("stale", expect=None, first=at("hash-object", saving(code.path / "src/a.py", module("a", 1)), skip=1))
    assert code.read("src/a.py") == module("a", 1)
    code.commit({"src/a.py": module("a", 2)})
    assert verdict(wiki)["status"] == "stale"


def test_file_that_seemed_gone_is_found_once_git_has_seen_its_rename(wiki, code):
    code.write({"src/a.py": None, "src/moved.py": f"{module('a')}# Moved\n"})
    unseen = verdict(wiki)
    code.git("add", "-A")
    seen = verdict(wiki)
    assert seen != unseen
    assert seen == uncached_verdict(wiki)


@pytest.mark.parametrize("landmark", ["write.lock", r"modules/\.groundvault-", "'mv'", "update-index"])
def test_page_that_is_saved_during_a_move_keeps_the_save(wiki, landmark):
    saved = f"See [[a]]. {MINE}"
    wiki.vault("mv", "a", "c", expect=None, first=at(landmark, saving(wiki.path / "modules/b.md", saved)))
    assert MINE in wiki.read("modules/b.md")


def test_file_that_appears_at_the_new_name_during_a_move_is_not_overwritten(wiki):
    wiki.write({"untracked.md": "Another page."})
    wiki.vault("mv", "untracked", "new", expect=1, first=at("write.lock", saving(wiki.path / "new.md", MINE)))
    assert wiki.read("new.md") == MINE


HOLD_A_LOCK_AND_DIE_AMONG_WORKERS = """
import os, pathlib, signal
from vault.storage import locks, workers
os.cpu_count = lambda: 2
with locks.locked(pathlib.Path("run.lock"), "a test"):
    for _ in workers.map_in_workers(abs, range(100), 2):
        os.kill(os.getpid(), signal.SIGKILL)
"""


def test_workers_of_a_killed_command_do_not_keep_its_lock(wiki):
    wiki.vault(expect=KILLED, first=HOLD_A_LOCK_AND_DIE_AMONG_WORKERS)
    with locked(wiki.path / "run.lock", "the next command", patience=30):
        assert "the next command" in wiki.read("run.holder")


def test_run_that_cannot_commit_leaves_no_page_behind_when_it_is_discarded(wiki, code):
    code.commit({"src/a.py": module("a", 2)})
    wiki.write({".git/index.lock": ""}).vault("reground", expect=1)
    wiki.write({".git/index.lock": None}).vault("runs", "discard")
    assert wiki.git("status", "--porcelain") == ""
    assert "gives 1" in wiki.read("modules/a.md")


@pytest.mark.parametrize("page_is_committed", [False, True])
def test_sweep_keeps_a_page_whose_code_is_not_in_the_swept_commit(wiki, code, page_is_committed):
    code.write(code_files(["new"]))
    wiki.write({"modules/new.md": module_page("new", f" {MINE}")}).vault("ground", "new")
    if page_is_committed:
        wiki.commit()
    wiki.vault("sweep", expect=None)
    assert MINE in wiki.read("modules/new.md")


def test_run_that_would_replace_uncommitted_text_waits_until_it_is_committed(wiki, code):
    code.commit({"src/a.py": module("a", 2)})
    wiki.write({"modules/a.md": f"{wiki.read('modules/a.md')}\n{MINE}\n"})
    waits = wiki.vault("sweep", expect=1)
    assert "that you have not committed" in waits.stdout + waits.stderr
    assert MINE in wiki.read("modules/a.md")
    wiki.commit()
    wiki.vault("runs", "accept")
    assert "gives 2" in wiki.read("modules/a.md")
