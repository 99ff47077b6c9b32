"""The note that shows freshness in Obsidian."""

import pytest

from linkgraph.markdown.read_page import parse_page
from tests.loop_sample import NEW_PRICE, RENAMED_FEE, edit, sample_files
from tests.support import page
from vault.workspace.attention_note import NOTE

FILE = f"wiki/{NOTE}"


@pytest.fixture
def shop(repo, warm):
    repo.commit(sample_files())
    return warm.folder(repo.path)


def links(shop):
    return [(link.target, link.anchor) for link in parse_page("note.md", shop.read(FILE).encode()).links]


def test_it_links_to_the_headings_worst_first_and_names_its_commit(shop):
    hostile = "## Greet [it] | #1\n\n`price` multiplies by 2, and has `[[a]]`, \\[\\[b]], `![[c]]` and `%% [d](e.md)`."
    shop.commit({"wiki/a.md": page("A", hostile, ["app.py"])})
    head = edit(shop, RENAMED_FEE, NEW_PRICE).commit()
    shop.vault("open", "--print")
    assert links(shop) == [("shop.md", "Prices"), ("shop.md", "Prices"), ("a.md", "Greet it 1")]
    assert f"commit `{head[:7]}` of the code." in shop.read(FILE) and "**false**" in shop.read(FILE)


def test_ground_keeps_it_current_and_never_makes_one(shop):
    shop.vault("ground", "shop")
    assert not (shop.path / FILE).exists()
    edit(shop, NEW_PRICE).vault("open", "--print")
    assert links(shop) == [("shop.md", "Prices")] and "not committed" in shop.read(FILE)
    shop.vault("ground", "shop")
    assert links(shop) == []


def test_no_command_and_no_commit_takes_it_for_a_page(shop, plain, tmp_path):
    edit(shop, NEW_PRICE).commit()
    questions = [("lint",), ("check",), ("graph",), ("links",), ("search", "attention")]
    before = [shop.json(*question, expect=None) for question in questions]
    shop.vault("open", "--print")
    assert [shop.json(*question, expect=None) for question in questions] == before
    shop.git("mv", "wiki", "docs")
    shop.commit()
    shop.vault("sync", "--finalize", env=plain.env)
    shop.vault("export", tmp_path / "site")
    assert (shop.path / "docs" / NOTE).exists() and "_groundvault" not in shop.git("ls-files")
    assert list(plain.pages) == ["shop.md"]
    assert not list((tmp_path / "site").rglob("*ttention*"))


@pytest.mark.parametrize("had_ours", [False, True])
def test_page_of_that_name_stays_the_users(shop, had_ours):
    if had_ours:
        shop.vault("open", "--print")
    shop.write({FILE: "# Mine\n"})
    assert "a page of yours" in shop.vault("open", "--print").stderr
    shop.vault("ground", "shop")
    shop.commit()
    assert shop.read(FILE) == "# Mine\n" and NOTE in shop.git("ls-files")
    assert shop.json("lint")["pages"] == 2


def test_page_that_is_put_beside_it_is_a_page(shop):
    shop.vault("open", "--print")
    shop.commit({"wiki/_groundvault/mine.md": "# Mine\n"})
    assert shop.git("ls-files", "wiki/_groundvault") == "wiki/_groundvault/mine.md"


def test_vault_with_no_code_gets_none(folder, warm):
    warm.folder(folder.write({"a.md": ""}).path).vault("open", "--print")
    assert list(folder.pages()) == ["a.md"]
