import json

from tests.support import Folder


def test_new_wiki_is_a_repository_that_lints_clean(folder):
    assert "claude mcp add" in folder.vault("init", "notes").stdout
    wiki = Folder(folder.path / "notes").write({".obsidian/workspace.json": "{}"})
    assert wiki.json("lint", "--strict") == {"pages": 2, "findings": []}
    wiki.git("add", "-A")
    wiki.git("commit", "-qm", "Start")
    assert "workspace" not in wiki.git("ls-files") and json.loads(wiki.read(".obsidian/graph.json"))["colorGroups"]


def test_in_a_code_repository_it_is_a_folder_that_is_found_from_anywhere(repo):
    repo.commit({"src/app.py": "", "README.md": ""})
    repo.vault("init")
    assert Folder(repo.path / "src").json("status")["vault"] == str(repo.path / "wiki")
    assert not (repo.path / "wiki/.git").exists()


def test_existing_vault_keeps_every_file(folder):
    files = {"Index.md": "mine", ".gitignore": "mine", ".obsidian/app.json": "{}", ".vault.toml": "", "log.md": "mine"}
    folder.write(files).vault("init")
    assert {path: folder.read(path) for path in files} == files and "index.md" not in folder.pages()
