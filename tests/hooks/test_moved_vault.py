import shutil

import pytest

from linkgraph.errors import GroundvaultError
from tests.hooks.commits import BAD, commit, commit_all
from tests.support import FIXTURES
from vault.manage.hook_setup import check_hook
from vault.workspace.location import locate


@pytest.fixture
def old_problem(guarded):
    guarded.commit({"wiki/old.md": BAD})
    return guarded


def test_move_is_not_blamed_for_old_problems_and_the_hook_follows_it_twice(old_problem):
    old_problem.git("mv", "wiki", "kb")
    assert commit(old_problem).stderr == ""
    old_problem.git("mv", "kb", "notes")
    assert "notes/a.md:1:1: error[broken-link]" in commit_all(old_problem, {"notes/b.md": None}, expect=1)


def test_vault_with_no_settings_file_is_followed_by_its_pages(old_problem):
    old_problem.commit({"wiki/.vault.toml": None})
    old_problem.git("mv", "wiki", "kb")
    commit(old_problem)
    commit_all(old_problem, {"kb/new.md": BAD}, expect=1)


@pytest.mark.parametrize("left_behind", ["wiki/README.md", "wiki/.obsidian/workspace.json"])
def test_move_that_the_hook_did_not_see_is_followed_whatever_is_left_behind(guarded, left_behind):
    guarded.git("mv", "wiki", "kb")
    guarded.commit({".gitignore": "workspace.json\n", left_behind: "{}"})
    commit_all(guarded, {"kb/new.md": BAD}, expect=1)


def test_branch_from_before_the_move_is_still_guarded(guarded):
    guarded.git("switch", "-qc", "moved")
    guarded.git("mv", "wiki", "kb")
    commit(guarded)
    guarded.git("switch", "-q", "main")
    commit_all(guarded, {"wiki/new.md": BAD}, expect=1)


def test_another_vault_is_not_taken_for_one_that_was_deleted(guarded):
    guarded.git("rm", "-rq", "wiki")
    commit_all(guarded, {"samples/.vault.toml": "", "samples/broken.md": BAD})


def test_vault_can_move_to_the_top_and_back(old_problem):
    files = [".vault.toml", "a.md", "b.md", "old.md"]
    old_problem.git("mv", *(f"wiki/{file}" for file in files), ".")
    commit(old_problem)
    old_problem.vault("hook", "install")
    assert old_problem.git("config", "--get-all", "groundvault.hook") == "."
    (old_problem.path / "kb").mkdir()
    old_problem.git("mv", *files, "kb")
    commit(old_problem)
    commit_all(old_problem, {"kb/new.md": BAD}, expect=1)


def test_move_that_breaks_a_link_to_the_code_is_refused(guarded):
    guarded.commit({"wiki/b.md": "[the code](../app.py)", "docs/README": ""})
    guarded.git("mv", "wiki", "docs/wiki")
    assert "broken-link" in commit(guarded, expect=1).stderr


def test_since_looks_across_a_move(old_problem):
    old_problem.git("mv", "wiki", "kb")
    old_problem.commit()
    assert old_problem.json("lint", "--since", "HEAD~1")["findings"] == []


def test_released_script_is_reported_when_it_cannot_follow_and_is_replaced_by_installing(guarded):
    shutil.copyfile(FIXTURES / "released/pre-commit.sh", guarded.path / ".git/hooks/pre-commit")
    assert "from another version" in check_hook(locate(guarded.path))
    guarded.git("mv", "wiki", "kb")
    commit(guarded)
    with pytest.raises(GroundvaultError, match="too old to follow it"):
        check_hook(locate(guarded.path))
    guarded.vault("hook", "install")
    assert check_hook(locate(guarded.path)) == str(guarded.path / ".git/hooks/pre-commit")
    commit_all(guarded, {"kb/new.md": BAD}, expect=1)
