import json
import re

from tests.support import Folder
from vault.manage.new_wiki import init_vault
from vault.manage.scaffold import wiki_files
from vault.workspace.attention_note import NOTE


def test_new_wiki_is_a_repository_that_lints_clean(folder):
    assert "vault lint" in folder.vault("init", "notes").stdout
    wiki = Folder(folder.path / "notes").write({".obsidian/workspace.json": "{}"})
    assert wiki.json("lint", "--strict") == {"pages": 2, "findings": []}
    wiki.git("add", "-A")
    wiki.git("commit", "-qm", "Start")
    assert "workspace" not in wiki.git("ls-files")


def test_graph_leaves_out_only_the_index_the_log_and_the_note_and_colours_whole_folders():
    graph = json.loads(wiki_files("app", ["c++ (old)"], has_gitignore=False, is_new=True)[".obsidian/graph.json"])
    paths = ["index.md", "log.md", "catalog.md", "api/index.md", NOTE, "c++ (old)/a.md", "not c++ (old)/a.md"]

    def found(search):
        patterns = re.findall(r"path:/((?:\\.|[^/])+)/", search)
        return [path for path in paths if any(re.search(pattern, path) for pattern in patterns)]

    assert found(graph["search"]) == ["index.md", "log.md", NOTE]
    assert found(graph["colorGroups"][0]["query"]) == ["c++ (old)/a.md"]


def test_file_that_a_sparse_checkout_leaves_out_is_not_written_again(repo):
    repo.commit({".obsidian/app.json": "{}", "mine/a.md": ""})
    repo.git("sparse-checkout", "set", "mine")
    assert ".obsidian/app.json" not in init_vault(repo.path, None).written


def test_in_a_code_repository_it_is_a_folder_that_is_found_from_anywhere(repo):
    repo.commit({"src/app.py": "", "README.md": ""})
    repo.vault("init")
    assert Folder(repo.path / "src").json("status")["vault"] == str(repo.path / "wiki")
    assert not (repo.path / "wiki/.git").exists()


def test_existing_vault_keeps_every_file(folder):
    files = {"Index.md": "mine", ".gitignore": "mine", ".obsidian/app.json": "{}", ".vault.toml": "", "log.md": "mine"}
    folder.write(files).vault("init")
    assert {path: folder.read(path) for path in files} == files
    assert "index.md" not in folder.pages()


def test_wiki_that_opens_with_a_readme_gets_no_empty_index(folder):
    folder.write({"README.md": "# Mine", "a.md": ""})
    assert "index.md" not in init_vault(folder.path, None).written
