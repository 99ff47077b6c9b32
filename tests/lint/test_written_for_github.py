"""Markdown that was written for GitHub, in lint, the hook, `--fix` and `mv`."""

import posixpath

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from linkgraph.edit.relink import Move, relink
from linkgraph.links.anchors import github_slug
from linkgraph.links.graph import Habitat
from vault.lint.linter import lint
from vault.workspace.location import location_at
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot
from vault.workspace.workspace import Workspace

GUIDE = """# Guide

## Mean time (MTTR)

### Setup

## Other

### Setup

> #### In a quote

<a name="Old.name"></a>
<h2 align="center">In HTML</h2>

- **`locale`**{ #the-locale }: a setting
"""
DOCS = {
    "docs/guide.md": GUIDE,
    "docs/built.md": '--8<-- "CONTRIBUTING.md"\n',
    "docs/flows/README.md": "# Flows\n",
    "docs/README.md": "# Top\n",
    "docs/img/a b.png": "",
    "src/app.py": "",
}


@pytest.fixture
def project(warm, tmp_path):
    repo = warm.folder(tmp_path / "project")
    repo.git("init", "-q")
    return repo.write(DOCS)


def found(project, text, path="docs/a.md"):
    findings = lint(Workspace(location_at(project.write({path: text}).path / "docs"))).findings
    return [(item.rule, item.severity) for item in findings if item.rule != "orphan"]


@pytest.mark.parametrize(
    ("heading", "slug"),
    [
        ("Mean time (MTTR)", "mean-time-mttr"),
        ("`a_b` and _c_ - [d](e.md) ![f](g.png)", "a_b-and-c---d-"),
        ("on_&lt;event&gt;() <sup>new</sup>", "on_event-new"),
        ("`__init__` or `<T>`", "__init__-or-t"),
        ("हिन्दी 注意：É", "हिन्दी-注意é"),
    ],
)
def test_slug_is_made_of_what_a_heading_shows(heading, slug):
    assert github_slug(heading) == slug


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"[x](guide.md#{anchor})"
            for anchor in "mean-time-mttr setup-1 in-a-quote old.name in-html the-locale top".split()
        ),
        "[x](built.md#anything)",
        "[x](flows/) [x](flows#flows) [x](img) [x](.) [x](../docs/guide.md#other)",
        "[x](/docs/guide.md#other) [x](/src/app.py) [x](../src/app.py?plain=1) ![x](img/a%20b.png?raw=true)",
        '[x][G] <img src="img/a b.png"> <a href="guide/#other">x</a>\n\n[g]: <guide.md#other> "Title"',
        "[[1]](guide.md) [[2]](https://example.com) [[nick|name]]\n\n[nick]: guide.md",
        "[//]: # (a remark)\n[unused]: gone.md\n\n[^1]: note",
        '`<img src="no.png">` <!-- <img src="no.png"> --> \\<img src="no.png">\n\n```\n[x]\n[x]: no.md\n<a href="no.md">\n```',
        'Prose [x]\n[x]: no.md\n\n<img src="{{ logo }}"> <a href="#ideas-me" title="Ideas">x</a>',
    ],
)
def test_link_that_github_follows_raises_no_finding(project, text):
    assert found(project, text) == []


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("[x](guide.md#setup-2)", "missing-anchor"),
        ("[x](flows/#gone)", "missing-anchor"),
        ("[[guide#mean-time-mttr]]", "missing-anchor"),
        ("[x](gone.md)", "wanted-page"),
        ("\ufeff[x][The  G]\r\n\r\n> [the g]:\r\n>   gone.md\r\n", "wanted-page"),
        ("[[1]](gone.md)", "wanted-page"),
        ("<p><A HREF=gone.md>x</A></p>", "wanted-page"),
        ("<img\n  alt='a > b'\n  src='gone.png'>", "missing-attachment"),
        ("![x][i]\n\n[i]: gone.png?raw=true", "missing-attachment"),
        ("[x]\n\n[x]: ../src/gone.py", "outside-link"),
    ],
)
def test_dead_link_is_found(project, text, rule):
    assert found(project, text) == [(rule, "warning")]


def test_bare_name_means_the_page_beside_it_and_links_still_lists_what_obsidian_sees(project):
    assert found(project, "[x](README.md#flows) [y][g]\n\n[g]: ../guide.md", "docs/flows/a.md") == []
    assert [link["resolved"] for link in project.json("-C", "docs", "links")["links"]] == ["README.md"]


@pytest.mark.parametrize("sign", [".obsidian/app.json", "publish.css", "x/map.canvas"])
def test_obsidian_vault_is_told_of_an_anchor_that_only_github_follows(project, sign):
    project.write({f"docs/{sign}": "{}"})
    assert found(project, "[x](guide.md#mean-time-mttr)") == [("missing-anchor", "warning")]


def test_fix_rewrites_anchors_for_obsidian_and_only_there(project):
    text = "[a](guide.md#mean-time-mttr) [b](guide.md#setup-1) [c](guide.md#in-a-quote) [d]\r\n\r\n[d]: guide.md#setup-1\r\n"
    project.commit({"docs/a.md": text})
    project.vault("-C", "docs", "lint", "--fix")
    assert project.read("docs/a.md") == text
    project.write({"docs/.obsidian/app.json": "{}"}).vault("-C", "docs", "lint", "--fix")
    mended = text.replace("mean-time-mttr", "Mean%20time%20%28MTTR%29").replace("setup-1", "Other#Setup")
    assert project.read("docs/a.md") == mended
    assert found(project, mended) == [("missing-anchor", "warning")]


def test_page_is_no_orphan_if_github_or_a_menu_leads_to_it(project):
    def orphans():
        return [item["path"] for item in project.json("-C", "docs", "lint")["findings"]]

    project.write({"docs/README.md": '[x] <a href="built.md">y</a>\n\n[x]: guide.md', "docs/a.md": ""})
    assert orphans() == ["a.md"]
    project.write({"CONTRIBUTING.md": "Read [this](docs/a.md) first."})
    assert orphans() == []
    project.git("add", "-A")
    assert project.json("-C", "docs", "lint", "--staged")["findings"] == []
    project.write({"CONTRIBUTING.md": "Read a.md first."})
    assert orphans() == ["a.md"]
    project.write({"mkdocs.yml": ""})
    assert orphans() == []


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("[x]\n\n[x]: guide.md", {"docs/guide.md": None}),
        ('<img src="img/a%20b.png">', {"docs/img/a b.png": None}),
        ('<picture><source srcset="img/a%20b.png"><img src="guide.md"></picture>', {"docs/img/a b.png": None}),
        ("[x](flows/)", {"docs/flows/README.md": None}),
        ("[x](flows/#flows)", {"docs/flows/README.md": "# Streams\n"}),
        ("[x](guide.md#old.name)", {"docs/guide.md": GUIDE.replace("Old.name", "new")}),
        ("[x](guide.md#in-a-quote)", {"docs/guide.md": GUIDE.replace("a quote", "quotes")}),
    ],
)
def test_hook_refuses_a_commit_that_breaks_such_a_link(project, text, change):
    project.commit({"docs/a.md": text})
    project.write(change).git("add", "-A")
    findings = project.json("-C", "docs", "lint", "--staged", expect=1)["findings"]
    assert [(item["path"], item["rule"]) for item in findings] == [("a.md", "broken-link")]


LINKS = """[a][g] [[guide]] [b](flows/) [c](/docs/guide.md#other) <a href='guide/#other'>d</a> [[1]](./guide.md)

[g]: guide.md?plain=1 "Title"
[guide]: guide.md
"""


@pytest.mark.parametrize("way", ["mv", "fix", "fix after a commit"])
def test_links_follow_a_rename_in_their_own_style(project, way):
    project.commit({"docs/a.md": LINKS})
    for old, new in (("guide.md", "manual.md"), ("flows", "streams")):
        if way == "mv":
            project.vault("-C", "docs", "mv", old, new)
        else:
            project.git("-C", "docs", "mv", old, new)
    if way == "fix after a commit":
        project.commit()
    if way != "mv":
        project.vault("-C", "docs", "lint", "--fix")
    assert project.read("docs/a.md") == LINKS.replace("guide", "manual").replace("flows", "streams")


PATHS = st.sampled_from(
    [
        f"{folder}{name}"
        for folder in ("", "x/", "y/", "x/deep/")
        for name in ("a.md", "README.md", "index.md", "it's.png")
    ]
)
FORMS = ["[t](«»)", '<a href="«»">t</a>', "[N]\n\n[N]: «»", "[N]: <«»>", '<img src="«»?raw=true">', "[[«»]]"]


@st.composite
def vaults(draw):
    paths = draw(st.lists(PATHS, min_size=2, max_size=6, unique=True))

    def link(source, number):
        path = draw(st.sampled_from(paths))
        way = posixpath.relpath(path, posixpath.dirname(source) or ".")
        ways = [way, "/" + path, "/docs/" + path, posixpath.basename(path), (posixpath.dirname(way) or ".") + "/"]
        return draw(st.sampled_from(FORMS)).replace("N", str(number)).replace("«»", draw(st.sampled_from(ways)))

    return {path: "\n\n".join(link(path, number) for number in range(3)).encode() for path in paths}


@settings(max_examples=250)
@given(vaults(), st.booleans(), st.data())
def test_every_link_means_the_same_after_a_move(files, obsidian, data):
    old = data.draw(st.sampled_from([*files, "x"]))
    move = Move(old, data.draw(PATHS if "." in old else st.sampled_from(["z", "y/z"])))
    assume(move.new not in files and posixpath.splitext(old)[1] == posixpath.splitext(move.new)[1])
    before = PageCache().graph(memory_snapshot(files), Habitat(obsidian, "docs/"))
    moved = {move.apply(path): content for path, content in files.items()}
    moved |= relink(before, move, files.__getitem__, lambda path: False).pages
    after = PageCache().graph(memory_snapshot(moved), before.habitat)
    for source in before.pages:
        for was, now in zip(before.references(source), after.references(move.apply(source)), strict=True):
            assert was.resolved is None or now.resolved == move.apply(was.resolved)


@pytest.mark.parametrize("mark", ["---\npublish: false\n---\n", "\ufeff---\r\nPublish: No\r\na: [\r\n---\r\n", None])
def test_private_page_is_held_to_no_limit_of_a_server_but_may_hold_no_secret(project, mark):
    settings = "max-pages = 4\n[rules]\npage-count = 'error'\ninvalid-yaml = 'off'\nwindows-name = 'off'"
    project.write({"docs/.vault.toml": settings if mark else f"unpublished = ['a*.md']\n{settings}"})
    text = (mark or "") + "AKIA" + "Q7R2" * 4 + "\n\n" + "word " * 60_000
    assert found(project, text, "docs/a\\b.md") == [("secret", "error")]
