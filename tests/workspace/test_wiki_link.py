"""A code repository finds the wiki that is a repository of its own."""

import pytest

from tests.support import Folder, page
from vault.workspace.location import locate


@pytest.fixture
def code(repo, warm, tmp_path):
    repo.commit({"src/app.py": "def total():\n    return 1\n", "README.md": "# App\n"})
    code = warm.folder(repo.path)
    code.vault("init", "../wiki", "--source", ".")
    wiki = warm.folder(tmp_path / "wiki").write({"a.md": page("A", "`total` gives 1.", ["src/app.py"])})
    wiki.vault("ground", "a")
    wiki.commit()
    return code


def statuses(folder, **options):
    return {row["path"]: row["status"] for row in folder.json("stale", **options)["pages"]}


def test_commands_work_from_any_folder_of_the_code(code, warm):
    assert code.git("status", "--porcelain") == ""
    code.write({"src/app.py": "def total():\n    return 2\n"})
    inner = warm.folder(code.path / "src")
    assert statuses(inner, expect=1)["a.md"] == "stale"
    assert [row["path"] for row in inner.json("covers", "app.py")["pages"]] == ["a.md"]
    inner.vault("ground", "a")
    assert statuses(code)["a.md"] == "fresh"


def test_linked_work_tree_is_judged_by_its_own_files(code, warm, tmp_path):
    code.git("worktree", "add", "-q", "../other")
    other = warm.folder(tmp_path / "other").write({"src/app.py": "def total():\n    return 2\n"})
    assert (statuses(other, expect=1)["a.md"], statuses(code)["a.md"]) == ("stale", "fresh")


def test_vault_in_the_code_repository_comes_before_the_link(code):
    code.commit({"docs/.vault.toml": ""})
    assert locate(code.path).root == code.path / "docs"
    code.commit({"notes/.vault.toml": ""})
    assert locate(code.path).root == code.path


def test_link_comes_before_a_vault_around_the_code(code, tmp_path):
    Folder(tmp_path).write({".obsidian/app.json": "{}"})
    assert locate(code.path).root == tmp_path / "wiki"


def test_moved_wiki_is_reported_and_can_be_linked_again(code, tmp_path):
    (tmp_path / "wiki").rename(tmp_path / "moved")
    assert "no longer at" in code.vault("stale", expect=2).stderr
    code.vault("init", "../moved", "--source", ".")
    assert statuses(code)["a.md"] == "fresh"


def test_top_of_a_repository_with_several_vaults_names_them(repo, warm):
    repo.commit({"api/wiki/.vault.toml": "", "web/wiki/.vault.toml": "", "README.md": "# App\n"})
    top = warm.folder(repo.path)
    assert "api/wiki, web/wiki, give it to -C" in top.vault("stale").stderr
    assert "note:" not in top.vault("-C", "api/wiki", "stale").stderr
