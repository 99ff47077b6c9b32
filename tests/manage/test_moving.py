import posixpath
import re
from urllib.parse import quote

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from linkgraph.edit.relink import Move, relink
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot

PATHS = st.sampled_from(
    [f"{folder}{name}" for folder in ("", "x/", "y/", "x/deep/") for name in ("a.md", "b c.md", "É.md", "p.png")]
)
FORMS = [
    "[[«»]]",
    "![[«»#H|label]]",
    "[t](«»)",
    "[t](<«»> 'title')",
    "| [[«»\\|l]] |\n|-|",
    "> - %% [[«»]] %%",
    "`[[a]]` [[«»]]",
]


@st.composite
def vaults(draw):
    paths = draw(st.lists(PATHS, min_size=2, max_size=7, unique=True))

    def link(source, form):
        path = draw(st.sampled_from(paths))
        way = posixpath.relpath(path, posixpath.dirname(source) or ".")
        target = draw(
            st.sampled_from([path, "/" + path, posixpath.basename(path), way if way[0] == "." else "./" + way])
        )
        target = target.removesuffix(draw(st.sampled_from(["", ".md"])))
        return form.replace("«»", quote(target, safe="/É") if form == "[t](«»)" else target)

    def page(source):
        body = "\n\n".join(link(source, form) for form in draw(st.lists(st.sampled_from(FORMS), max_size=4)))
        text = f'---\nup: "{link(source, FORMS[0])}"  # note\n---\n# H\n\n{body}'
        return draw(st.sampled_from([text, "\ufeff" + text.replace("\n", "\r\n")])).encode()

    return {path: page(path) if path.endswith(".md") else b"image" for path in paths}


def graph_of(files):
    return PageCache().graph(memory_snapshot(files))


def without_targets(data):
    return re.sub(r"(?<=\[\[)[^\]#|\\]*(?=[\]#|\\])(?!\]\]`)|(?<=\]\(<)[^>]*|(?<=\]\()(?!<)[^)]*", "", data.decode())


@settings(max_examples=300)
@given(vaults(), st.data())
def test_move_leaves_the_graph_the_same_but_for_the_name_and_changes_no_other_byte(files, data):
    old = data.draw(st.sampled_from([*files, "x"]))
    move = Move(old, data.draw(PATHS if "." in old else st.sampled_from(["z", "y/z"])))
    assume(move.new not in files and posixpath.splitext(old)[1] == posixpath.splitext(move.new)[1])
    before = graph_of(files)
    after = {move.apply(path): content for path, content in files.items()}
    after |= relink(before, move, files.__getitem__, lambda path: False).pages
    for source in before.pages:
        expected = [(move.apply(edge.resolved), edge.anchor_ok) for edge in before.links(source)]
        assert [(edge.resolved, edge.anchor_ok) for edge in graph_of(after).links(move.apply(source))] == expected
        assert without_targets(after[move.apply(source)]) == without_targets(files[source])


def test_mv_keeps_each_links_style_and_guards_links_that_the_new_name_would_capture(repo):
    repo.commit({"a.md": "[[old|o]] [t](x/old.md#H) [[new]]\n", "x/old.md": "# H\n", "y/new.md": ""})
    repo.vault("mv", "x/old.md", "new.md")
    assert repo.read("a.md") == "[[new|o]] [t](new.md#H) [[y/new]]\n"
    assert repo.git("status", "--porcelain").split("\n") == ["M  a.md", "R  x/old.md -> new.md"]


@pytest.mark.parametrize(("new", "code"), [("B.md", 1), ("../out.md", 2), ("c#d.md", 1), (".hidden/a.md", 2)])
def test_mv_that_would_lose_a_page_or_a_link_changes_nothing(repo, new, code):
    repo.commit({"a.md": "one", "b.md": "[[a]]"})
    repo.vault("mv", "a.md", new, expect=code)
    assert repo.git("status", "--porcelain") == ""


@pytest.mark.parametrize("committed", [False, True])
def test_fix_mends_links_after_a_plain_git_mv(repo, committed):
    repo.commit({"a.md": "[[old#H|label]] [[wanted]]\r\n", "old.md": "# H\n\nSome text.\n"})
    repo.git("mv", "old.md", "new name.md")
    if committed:
        repo.commit()
    repo.vault("lint", "--fix")
    assert repo.read("a.md") == "[[new name#H|label]] [[wanted]]\r\n"
