"""Names of files that Obsidian does not record as links, but that a rename breaks all the same."""

import json

import pytest

from linkgraph.edit.relink import Move, relink
from linkgraph.errors import Refusal
from tests.linkgraph.memory_vault import graph_of, said

# Each is a file in which «» stands for the name of a page.
NAMING = [
    ("a.base", 'filters:\n  and:\n    - file.hasLink("«»")\n'),
    ("a.base", "filters: file.hasLink( '«»' )"),
    ("a.base", "\ufefffilters:\r\n  or:\r\n    - '!file.hasLink(\"«»\")'\r\n"),
    ("a.base", 'filters: "status == \\"Old\\" && file.hasLink(\\"«»\\")"\n'),
    ("a.base", "filters: 'file.hasLink(''«»'')'\n"),
    ("a.base", 'formulas:\n  up: |\n    if(done,\n      link("«»", "Old"))\n'),
    ("a.base", 'views:\n  - filters: author == link("[[«»#Part|Old]]")\n'),
    ("a.base", "formulas: {size: 'file(\"«».md\").size', back: 'up.linksTo(\"«»\")'}\n"),
    ("a.md", '# A\n\n```base\nfilters: file.hasLink("«»")\n```\n'),
    ("a.md", '> [!note]\n> ```base\n> filters:\n>   and:\n>     - file.hasLink("«»")\n> ```\n'),
]
each_file = pytest.mark.parametrize(("path", "text"), NAMING)


def moved(files, old, new):
    pages = relink(graph_of(files), Move(old, new), lambda path: files[path].encode(), lambda path: False).pages
    return {path: data.decode() for path, data in pages.items()}


def group(background):
    return json.dumps({"nodes": [{"type": "group", "label": "art/sky.png", "background": background}]})


@each_file
def test_move_rewrites_the_name_and_nothing_else(path, text):
    files = {path: text.replace("«»", "Old"), "Old.md": "# Part"}
    assert moved(files, "Old.md", "x/New é.md") == {path: text.replace("«»", "New é")}


@each_file
def test_deleting_the_page_breaks_the_name(path, text):
    after = {path: text.replace("«»", "Old")}
    found = said("broken-link", after, before={**after, "Old.md": "# Part"})
    assert len(found) == text.count("«»")
    assert "in a formula no longer resolves: this change removes Old.md" in found[0]


@pytest.mark.parametrize(
    "text",
    [
        'filters: file.hasTag("Old") && file.hasLink(this.file)',
        "formulas: {a: 'link(\"https://example.com\")', b: 'image(\"#ff0000\")'}",
        'filters: link("Old" + year)',
        "filters: name == \"link('Old')\"",
        '# link("Old")\nfilters: unlink("Old")',
        'filters: [link("Old")',
        "",
    ],
)
def test_other_text_in_a_base_names_no_file(text):
    assert graph_of({"a.base": text}).references("a.base") == []


def test_missing_image_is_reported_where_it_is_named():
    files = {"a.base": 'formulas:\n  cover: image("cover.png")', "b.canvas": group("art/sky.png")}
    assert [finding.partition(" names")[0] for finding in said("missing-attachment", files)] == [
        'a.base:2:10 error "cover.png" in a formula',
        "b.canvas:1:69 error the background art/sky.png",
    ]


def test_background_keeps_its_whole_path():
    files = {"a.canvas": group("sky #1.png"), "sky #1.png": "", "b.canvas": group("https://example.com/sky.png")}
    assert moved(files, "sky #1.png", "art/sea.png") == {"a.canvas": group("art/sea.png")}
    assert said("missing-attachment", files) == []


@pytest.mark.parametrize(
    ("text", "new"),
    [('filters: file.hasLink("Old\n  name")\n', "New.md"), ("filters: file.hasLink('Old name')", "Cook's.md")],
    ids=["folded", "quote"],
)
def test_name_that_cannot_be_rewritten_refuses_the_move(text, new):
    with pytest.raises(Refusal, match=r"a\.base:1"):
        moved({"a.base": text, "Old name.md": ""}, "Old name.md", new)


def test_commands_follow_them_but_do_not_list_them_as_links(repo):
    repo.commit({"a.base": 'filters: file.hasLink("Old") || file.hasLink("Idea")', "Old.md": ""})
    repo.commit({"b.canvas": group("sky.png"), "sky.png": ""})
    assert repo.json("links") == {"links": []}
    assert repo.json("graph")["wanted"] == []
    assert repo.json("graph", "a.base")["hubs"] == []
    repo.git("mv", "Old.md", "New.md")
    assert [item["rule"] for item in repo.json("lint", "--staged", expect=1)["findings"]] == ["broken-link"]
    repo.vault("lint", "--fix")
    repo.vault("mv", "sky.png", "sea.png")
    assert repo.read("a.base") == 'filters: file.hasLink("New") || file.hasLink("Idea")'
    assert repo.read("b.canvas") == group("sea.png")


def test_page_that_only_a_base_names_is_an_orphan():
    files = {"a.base": 'filters: file.hasLink("b")', "b.md": "", "c.png": "", "d.png": ""}
    assert graph_of(files).unlinked(["b.md"]) == ["b.md"]
    assert graph_of(files).unlinked(files) == list(files)
