import json
import os
import sys
from urllib.parse import quote

import pytest

from tests.support import Folder

SETTINGS = "Library/Application Support/obsidian" if sys.platform == "darwin" else ".config/obsidian"


class Desktop(Folder):
    """A home folder, with an opener that notes what it was given."""

    def __init__(self, path):
        super().__init__(path)
        self.env = {"HOME": str(path), "PATH": f"{path}/bin{os.pathsep}{os.environ['PATH']}"}
        self.set_opener('printf %s "$1" > "$HOME/opened"')

    def set_opener(self, script):
        for name in ("bin/xdg-open", "bin/open"):
            self.write({name: f"#!/bin/sh\n{script}\n"})
            (self.path / name).chmod(0o755)

    def know(self, settings=SETTINGS, **vaults):
        listed = {name: {"path": str(path), "ts": 1} for name, path in vaults.items()}
        self.write({f"{settings}/obsidian.json": json.dumps({"vaults": listed})})

    @property
    def opened(self):
        return self.read("opened") if (self.path / "opened").exists() else None


@pytest.fixture
def desktop(tmp_path):
    return Desktop(tmp_path / "home")


@pytest.fixture
def wiki(folder):
    return folder.write({"index.md": "", "a b/Q&A + 同.md": "# Top\n\n## Sign in\n\nText ^note", "C#.md": ""})


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        ([], ""),
        (["q&a + 同"], "&file=a%20b%2FQ%26A%20%2B%20%E5%90%8C.md"),
        (["[[Q&A + 同#Sign in|label]]"], "&file=a%20b%2FQ%26A%20%2B%20%E5%90%8C.md%23Sign%20in"),
        (["a b/Q&A + 同.md#^note"], "&file=a%20b%2FQ%26A%20%2B%20%E5%90%8C.md%23%5Enote"),
    ],
)
def test_known_vault_opens_by_its_id(wiki, desktop, arguments, ending):
    desktop.know(namesake="/elsewhere/vault", outer=wiki.path.parent, ab12=wiki.path)
    wiki.vault("open", *arguments, env=desktop.env)
    assert desktop.opened == "obsidian://open?vault=ab12" + ending


def test_first_time_says_what_to_do_and_opens_the_vault_manager(wiki, desktop):
    said = wiki.vault("open", env=desktop.env, expect=1).stderr
    assert "Open folder as vault" in said
    assert str(wiki.path) in said
    assert desktop.opened == "obsidian://choose-vault"


def test_print_starts_nothing(wiki, desktop):
    printed = wiki.vault("open", "index", "--print", env=desktop.env).stdout
    assert printed == f"obsidian://open?path={quote(str(wiki.path / 'index.md'), safe='')}\n"
    desktop.know(ab12=wiki.path)
    assert wiki.vault("open", "--print", env=desktop.env).stdout == "obsidian://open?vault=ab12\n"
    assert desktop.opened is None


def test_folder_in_a_known_vault_opens_there_with_a_warning(wiki, desktop):
    desktop.know(outer=wiki.path.parent)
    assert "resolve differently" in wiki.vault("open", env=desktop.env).stderr
    assert desktop.opened == "obsidian://open?vault=outer&file=vault%2Findex.md"


def test_dot_folder_is_no_part_of_the_vault_around_it(wiki, desktop):
    desktop.know(outer=wiki.path)
    wiki.write({".wiki/.vault.toml": ""}).vault("-C", ".wiki", "open", env=desktop.env, expect=1)
    assert desktop.opened == "obsidian://choose-vault"


def test_flatpak_knows_the_vault_through_a_symlink(wiki, desktop):
    (desktop.path / "link").symlink_to(wiki.path)
    desktop.know(".var/app/md.obsidian.Obsidian/config/obsidian", ab12=desktop.path / "link")
    wiki.vault("open", env=desktop.env)
    assert desktop.opened == "obsidian://open?vault=ab12"


@pytest.mark.parametrize(
    ("page", "said"), [("indx.md", "did you mean index.md"), ("Q&A + 同#Sign on", "#Sign in"), ("C#.md", "vault mv")]
)
def test_wrong_page_opens_nothing(wiki, desktop, page, said):
    desktop.know(ab12=wiki.path)
    assert said in wiki.vault("open", page, env=desktop.env, expect=2).stderr
    assert desktop.opened is None


def test_failing_opener_is_explained(wiki, desktop):
    desktop.know(ab12=wiki.path)
    desktop.set_opener("exit 3")
    assert ".desktop file" in wiki.vault("open", env=desktop.env, expect=2).stderr


@pytest.mark.parametrize("content", ["{", "[]", '{"vaults": {"a": 1}}'])
def test_damaged_list_of_vaults_is_named(wiki, desktop, content):
    desktop.write({f"{SETTINGS}/obsidian.json": content})
    assert "obsidian.json" in wiki.vault("open", env=desktop.env, expect=2).stderr
