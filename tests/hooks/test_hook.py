import pytest

from tests.hooks.commits import BAD, commit, script
from tests.support import Folder, page


def test_rename_that_breaks_a_link_is_refused_until_it_is_mended(wiki):
    wiki.vault("hook", "install")
    wiki.git("mv", "wiki/b.md", "wiki/c.md")
    assert "wiki/a.md:1:1: error[broken-link] [[b]] no longer resolves" in commit(wiki, expect=1).stderr
    wiki.vault("lint", "--fix")
    commit(wiki, expect=1)  # the fix is not staged
    commit(wiki, "-a")


def test_it_judges_what_will_be_committed(wiki):
    wiki.vault("hook", "install")
    wiki.write({"wiki/a.md": BAD, "wiki/b.md": "# Edited\n"})
    commit(wiki, "-a", expect=1)
    commit(wiki, "wiki/a.md", expect=1)
    wiki.git("add", "wiki/a.md")
    commit(wiki, "wiki/b.md")
    wiki.write({"wiki/a.md": "mended\n"})
    commit(wiki, expect=1)


def test_first_commit_and_a_linked_work_tree(folder, tmp_path):
    folder.vault("init", ".")
    folder.write({"a.md": BAD}).git("add", "-A")
    commit(folder, expect=1)
    folder.write({"a.md": "fine"})
    commit(folder, "-a")
    folder.git("worktree", "add", "-q", tmp_path / "linked")
    commit(Folder(tmp_path / "linked").write({"a.md": BAD}), "-a", expect=1)


@pytest.mark.parametrize("hooks", [".git/hooks", "team-hooks"])
def test_existing_hook_keeps_running_under_its_name_and_comes_back(wiki, hooks):
    wiki.git("config", "core.hooksPath", hooks)
    script(wiki, f"{hooks}/pre-commit", 'basename "$0" >> ran; test ! -e refuse')
    before = wiki.read(f"{hooks}/pre-commit")
    for _ in range(2):
        wiki.vault("hook", "install")
    assert wiki.git("config", "groundvault.python") not in wiki.read(f"{hooks}/pre-commit")
    commit(wiki, "--allow-empty")
    commit(wiki.write({"refuse": ""}), "--allow-empty", expect=1)
    wiki.vault("hook", "uninstall")
    assert wiki.read("ran") == "pre-commit\n" * 2
    assert wiki.read(f"{hooks}/pre-commit") == before


def test_shared_hook_does_nothing_where_it_was_not_installed(wiki, tmp_path):
    other = Folder(tmp_path / "other")
    other.git("init", "-q")
    for repo in (wiki, other):
        repo.git("config", "core.hooksPath", tmp_path / "shared")
    wiki.vault("hook", "install")
    other.write({"a.md": BAD}).git("add", "-A")
    commit(other)
    commit(wiki.write({"wiki/a.md": BAD}), "-a", expect=1)


def test_merge_is_not_blamed_for_what_the_other_side_had(wiki):
    wiki.git("checkout", "-qb", "side")
    wiki.commit({"wiki/old.md": BAD})
    wiki.git("checkout", "-q", "main")
    wiki.vault("hook", "install")
    wiki.git("merge", "-q", "--no-ff", "--no-commit", "side")
    commit(wiki)


@pytest.mark.parametrize("change", [("rm", "app.py"), ("mv", "app.py", "main.py")])
def test_commit_that_takes_away_a_cited_file_is_refused_though_it_touches_no_page(wiki, change):
    wiki.commit({"app.py": "x = 1\n", "wiki/.vault.toml": 'preset = "wiki"', "wiki/b.md": page("B", files=["app.py"])})
    wiki.vault("hook", "install")
    wiki.git(*change)
    assert "error[missing-source] cites app.py" in commit(wiki, expect=1).stderr


def test_hook_runs_behind_a_users_own_folders_of_our_packages_names(repo):
    repo.commit({".vault.toml": "", "hooks/__init__.py": "1 / 0", "vault/__init__.py": "1 / 0"})
    repo.vault("hook", "install")
    repo.write({"a.md": BAD}).git("add", "-A")
    assert "invalid-yaml" in commit(repo, expect=1, env={"PYTHONPATH": "."}).stderr
