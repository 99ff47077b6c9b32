"""Markdown that was written for GitHub, in the reader and the export."""

import sys
from pathlib import Path

import pytest

from linkgraph.links.graph import Habitat
from tests.lint.test_written_for_github import GUIDE
from vault.web.contents.attachments import is_icon
from vault.web.contents.shown_vault import ShownVault
from vault.web.site.documents import Site
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot

FILES = {"guide.md": GUIDE, "flows/index.md": "# Flows\n", "parts/one.md": "# One\n", "p.png": ""}
LINKS = [
    ("[x](guide.md#mean-time-mttr)", 'href="./guide.html#mean-time-mttr"'),
    ("[x](guide.md#setup-1)", 'href="./guide.html#setup~2"'),
    ("[x](guide.md#in-a-quote)", 'href="./guide.html#in-a-quote"'),
    ("[x](guide.md#old.name)", 'href="./guide.html#Old.name"'),
    ("[x](guide.md#the-locale)", 'href="./guide.html#the-locale"'),
    ('<a href="guide/#in-html">x</a>', 'href="./guide.html#in-html"'),
    ("[x](flows/)", 'href="./flows/index.html"'),
    ("[x](parts)", 'href="./_/folders/parts.html"'),
    ("[x][g]\n\n[g]: guide.md#other", 'href="./guide.html#other"'),
    ("[[1]](guide.md#other)", 'href="./guide.html#other" rel="noopener noreferrer">[1]</a></p>'),
    ("[[guide]](v1.2)", "guide</a>(v1.2)"),
    ("[[nick]]\n\n[nick]: parts/one.md", 'href="./parts/one.html"'),
    ('<img src="p.png?raw=true">', 'src="./_/files/p-'),
    ("<img width=9 src=p.png>", 'src="./_/files/p-'),
    ("<a href=guide.md#other>x</a>", 'href="./guide.html#other"'),
    ('<video><source src="p.png"></video>', '<source src="./_/files/p-'),
    ("[![Build](https://badges.invalid/b.svg)](guide.md)", 'href="./guide.html" rel="noopener noreferrer">Build</a>'),
    (
        '<a href="guide.md"><img alt="Build" src="//badges.invalid/b"></a>',
        'guide.html" rel="noopener noreferrer">Build<',
    ),
    ('<a href="guide.md">x</a> ![far](https://far.invalid/a.png)', 'href="https://far.invalid/a.png"'),
]
FORMULAS = [
    ("```math\nx^2\n```", '<span class="math display">x^2'),
    ("$`x^2`$", '<span class="math">x^2</span>'),
]
EMPHASIS = [
    ("**注意：**这里", "<strong>注意：</strong>这里"),
    ("これは**「重要」**です", "<strong>「重要」</strong>です"),
    ("**API(v2)**를 ~~（旧）~~", "<strong>API(v2)</strong>를 <s>（旧）</s>"),
    ("**a:**b 甲 * 乙 * 丙", "**a:**b 甲 * 乙 * 丙"),
]


@pytest.mark.parametrize("obsidian", [False, True])
@pytest.mark.parametrize(("markdown", "html"), LINKS + FORMULAS + EMPHASIS)
def test_reader_shows(markdown, html, obsidian):
    snapshot = memory_snapshot({path: text.encode() for path, text in {**FILES, "a.md": markdown}.items()})
    site = Site(ShownVault("w", snapshot, PageCache().graph(snapshot, Habitat(obsidian))), "export")
    assert html in site.document("a.html").body.decode().partition("<article")[2]


def test_export_has_no_dead_link_and_names_no_private_page(warm, tmp_path):
    private = '[s] <a href="plans/">p</a> <img src="plans/secret.png">\n\n[s]: plans/README.md'
    text = "\n\n".join([*(markdown for markdown, _ in LINKS), private])
    hidden = {"plans/README.md": "# Plans", "plans/secret.png": "", ".vault.toml": "unpublished = ['plans/']"}
    vault = warm.folder(tmp_path / "vault").write({**FILES, **hidden, "index.md": text})
    vault.vault("export", tmp_path / "site")
    lychee = Path(sys.executable).with_name("lychee")
    vault.run(lychee, "--offline", "--no-progress", "--include-fragments", tmp_path / "site/**/*.html")
    front = (tmp_path / "site/index.html").read_text()
    assert (front.count('class="wanted"'), front.count('class="unpublished"'), front.count("plans")) == (0, 3, 0)


def test_what_the_export_does_not_hold_is_left_to_the_forge_unless_it_is_private(repo, warm, tmp_path):
    text = "[a](../README.md#install) [b](samples/) [c](plans/)"
    files = {"README.md": "# Install", "docs/index.md": text, "docs/samples/a.yml": "", "docs/plans/a.png": ""}
    repo.git("remote", "add", "origin", "git@github.com:us/shop.git")
    commit = repo.commit({**files, "docs/.vault.toml": "unpublished = ['plans/']"})
    warm.folder(repo.path).vault("export", tmp_path / "site")
    front = (tmp_path / "site/index.html").read_text()
    assert f'"https://github.com/us/shop/blob/{commit}/README.md#install"' in front
    assert '"https://github.com/us/shop/blob/HEAD/docs/samples"' in front
    assert "plans" not in front


@pytest.mark.parametrize(
    ("sizes", "icon"),
    [("", True), ('width="24px" viewBox="0 0 900 900"', True), ('width="100%" viewBox="0 0 900 90"', False)],
)
def test_only_a_small_drawing_is_an_icon(sizes, icon):
    assert is_icon(f"<svg {sizes}></svg>".encode()) == icon
