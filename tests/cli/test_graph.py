import html
import os
import re

import networkx as nx
import pytest

AWKWARD = ['a"] --> b["c', "<img src=x>", "`**bold**`", "__init__", "direction LR", "%%{init}%%", "a&amp;b", "同步"]


def links(*names):
    return " ".join(f"[[{name}]]" for name in names)


@pytest.fixture
def wiki(folder):
    return folder.write(
        {
            "index.md": links("cart", "tax", "price", "login", "token", "session"),
            "shop/cart.md": links("tax", "tax", "price", "Refunds", "login", "logo.png") + " [here](../shop/)",
            "shop/tax.md": links("cart", "price", "refunds", "Refunds", "tax") + " %% [[Idea]] %%",
            "shop/price.md": links("cart", "Coupons") + " [code](../../src/price.py)",
            "auth/login.md": links("token", "session"),
            "auth/token.md": links("session"),
            "auth/session.md": "",
            "lonely.md": links("lonely"),
        }
    )


def test_report_has_hubs_orphans_clusters_and_wanted_pages(wiki):
    report = wiki.json("graph")
    assert (report["pages"], report["links"]) == (8, 16)
    assert report["hubs"][0] == {"path": "shop/cart.md", "incoming": 3, "outgoing": 3}
    assert report["orphans"] == ["lonely.md"]
    assert [sorted(cluster["pages"]) for cluster in report["clusters"]] == [
        ["auth/login.md", "auth/session.md", "auth/token.md"],
        ["shop/cart.md", "shop/price.md", "shop/tax.md"],
    ]
    assert report["wanted"] == [
        {"name": "Refunds", "sources": ["shop/cart.md", "shop/tax.md"]},
        {"name": "Coupons", "sources": ["shop/price.md"]},
    ]


def test_text_says_how_much_each_list_leaves_out(wiki):
    lines = [" ".join(line.split()) for line in wiki.vault("graph", "--limit", "1").stdout.splitlines()]
    assert lines[2:5] == ["Hubs", "3 in 3 out shop/cart.md", "and 5 more"]
    assert lines[-2:] == ["2 Refunds", "and 1 more"]


def test_ignored_pages_are_left_out(wiki):
    report = wiki.write({".vault.toml": 'ignore = ["lonely.md", "shop/"]'}).json("graph")
    assert (report["pages"], report["orphans"], report["wanted"]) == (4, [], [])


def test_neighbourhood_does_not_reach_through_the_index(wiki):
    network = nx.parse_graphml(wiki.vault("graph", "token", "--depth", "2", "--format", "graphml").stdout)
    assert sorted(label for _, label in network.nodes(data="label")) == ["cart", "login", "session", "token"]


@pytest.mark.parametrize("form", ["text", "json", "mermaid", "graphml"])
def test_empty_vault_is_no_error(folder, form):
    assert folder.vault("graph", "--format", form).stdout


def test_graphml_keeps_names_and_weights(folder):
    folder.write({f"{name}.md": "" for name in [*AWKWARD, "bell\a", os.fsdecode(b"caf\xe9")]})
    folder.write({"a/one.md": links("two", "two"), "two.md": ""})
    network = nx.parse_graphml(folder.vault("graph", "--format", "graphml").stdout)
    labels = dict(network.nodes(data="label"))
    assert set(labels.values()) == {*AWKWARD, "bell\ufffd", "caf\ufffd", "one", "two"}
    assert [(labels[a], labels[b], weight) for a, b, weight in network.edges(data="weight")] == [("one", "two", 2)]


def test_mermaid_labels_hold_no_syntax(folder):
    chart = folder.write({f"{name}.md": "" for name in AWKWARD}).vault("graph", "--format", "mermaid").stdout
    labels = [re.fullmatch(r'  p\d+\["((?:[^\W_]|[ -]|#\d+;)+)"\]', line)[1] for line in chart.splitlines()[1:]]
    assert sorted(html.unescape(label.replace("#", "&#")) for label in labels) == sorted(AWKWARD)
    assert "direction LR" not in chart


def test_mermaid_keeps_to_what_it_can_draw_and_says_so(folder):
    folder.write({f"{number}.md": links(*range(30)) for number in range(30)})
    done = folder.vault("graph", "--format", "mermaid")
    assert done.stdout.count("-->") == 22 * 21
    assert "22 best-connected of 30 pages" in done.stderr


def test_clusters_are_the_same_in_every_run(folder):
    folder.write({f"p{n}.md": links(f"p{(n + 1) % 40}", f"p{n * 7 % 40}") for n in range(40)})
    assert folder.json("graph") == folder.json("graph")
