import json

import pytest

from tests.support import FIXTURES
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot

CASES = json.loads((FIXTURES / "link-cases.json").read_text())


def links(files, source="a.md"):
    graph = PageCache().graph(memory_snapshot({path: text.encode() for path, text in files.items()}))
    return [(edge.link.line, edge.resolved, edge.anchor_ok) for edge in graph.links(source)]


@pytest.mark.parametrize("case", CASES, ids=[case["name"] for case in CASES])
@pytest.mark.parametrize(
    "saved",
    [str, lambda text: "\ufeff" + text.removeprefix("\ufeff").replace("\r", "").replace("\n", "\r\n")],
    ids=["as written", "BOM and CRLF"],
)
def test_links_resolve_as_in_obsidian(case, saved):
    found = links({path: saved(text) for path, text in case["files"].items()}, case["from"])
    assert found == [(link["line"], link["resolved"], link["anchor_ok"]) for link in case["links"]]


@pytest.mark.parametrize(
    ("text", "others", "expected"),
    [
        ("Ripe.[^n]\n\n[^n]: mostly", [], []),
        ("$$\nv = [[3, 4]]\n$$", [], []),
        ("| x |\n| - |\n| [[Plum\\|p]] |", ["Plum.md"], [(3, "Plum.md", None)]),
        ("[[FERRY]]", ["ferry.md"], [(1, "ferry.md", None)]),
        ("![[M\u00f6we]]", ["Mo\u0308we.md"], [(1, "Mo\u0308we.md", None)]),
        ("[[Cook's Log]]", ["Cook's Log.md"], [(1, "Cook's Log.md", None)]),
        ("[[Net##Mending|fix]]", ["Net.md"], [(1, "Net.md", True)]),
        (
            "[[Boats]] [[Boats/Skiff]]",
            ["Boats.md", "Boats/Skiff.md"],
            [(1, "Boats.md", None), (1, "Boats/Skiff.md", None)],
        ),
        ("---\nk: [open\n---\n[[Cove]]", ["Cove.md"], [(4, "Cove.md", None)]),
        ("[m](main-sail)", ["main-sail.md", "sail.md"], [(1, "main-sail.md", None)]),
        ("Deep.[^1]\n\n[^1]: [[Chart]]", ["Chart.md"], [(3, "Chart.md", None)]),
        ("~~~sh\n[[ -d out ]] || mkdir out\n~~~", [], []),
        ("".join("  " * depth + "- x\n" for depth in range(15)) + "\n[[b]]", ["b.md"], [(17, "b.md", None)]),
    ],
)
def test_inputs_that_link_checkers_get_wrong(text, others, expected):
    assert links({"a.md": text, **dict.fromkeys(others, "## Mending")}) == expected


def test_links_and_backlinks_commands(folder):
    folder.write({"a.md": "x\n![[b#Top|label]] [[none]]", "sub/b.md": "# Top\n[[#Top]]"})
    link = {
        "source": "a.md",
        "line": 2,
        "column": 1,
        "target": "b",
        "anchor": "Top",
        "resolved": "sub/b.md",
        "anchor_ok": True,
        "embed": True,
    }
    assert folder.json("links", "a")["links"][0] == link
    assert len(folder.json("links")["links"]) == 3
    assert folder.json("backlinks", "B") == {"links": [link]}
    assert "did you mean sub/b.md" in folder.vault("backlinks", "sub/c.md", expect=2).stderr
