"""Levels and opt-outs, and telling a change's findings from old ones."""

import pytest

from linkgraph.findings import affected, introduced, run_rules
from linkgraph.rules.catalog import RULES
from linkgraph.rules.scope import Scope
from tests.linkgraph.memory_vault import findings, graph_of, state_of

KEY = "AKIA" + "Q7R2" * 4


def lint(files, preset="plain", levels=None, reported=lambda path: True):
    found = run_rules(RULES, preset, levels or {}, Scope(state_of(files), files), reported)
    return [(item.path, item.rule, item.severity) for item in found]


@pytest.mark.parametrize(
    ("preset", "levels", "expected"),
    [
        ("plain", {}, [("index.md", "missing-attachment", "warning")]),
        ("wiki", {}, [("index.md", "missing-attachment", "error")]),
        ("wiki", {"missing-attachment": "note"}, [("index.md", "missing-attachment", "note")]),
        ("wiki", {"missing-attachment": "off"}, []),
        ("plain", {"broken-link": "off"}, [("index.md", "missing-attachment", "warning")]),
    ],
)
def test_level_comes_from_the_settings_or_else_the_preset(preset, levels, expected):
    assert lint({"index.md": "![[a.png]]"}, preset, levels) == expected


def test_configured_level_beats_the_one_that_a_rule_picks():
    files = {"a.md": "[[sesions]]", "sessions.md": ""}
    assert [item.severity for item in findings("wanted-page", files)] == ["warning"]
    assert [item.severity for item in findings("wanted-page", files, levels={"wanted-page": "error"})] == ["error"]


@pytest.mark.parametrize(
    ("value", "left"),
    [("Orphan", ["secret"]), ("[secret]", ["orphan"]), ("orphan, secret", []), ("all", []), ("true", [])],
)
def test_page_opts_out_of_the_rules_that_it_names(value, left):
    assert [rule for _, rule, _ in lint({"a.md": f"---\nvault-ignore: {value}\n---\n{KEY}"})] == left


def test_only_reported_paths_have_findings():
    assert lint({"a.md": "", "b.md": ""}, reported=lambda path: path == "b.md") == [("b.md", "orphan", "note")]


def test_findings_are_in_the_order_of_the_vault():
    found = lint({"index.md": "![[a.png]] [[b]]\n[[#c]]", "a.md": "\n\n[[d]]"})
    assert [rule for _, rule, _ in found] == [
        "orphan",
        "wanted-page",
        "missing-attachment",
        "wanted-page",
        "missing-anchor",
    ]


VAULT = {"index.md": "[[a]]", "a.md": "# A\n\ntext ^id\n\n[[b]] [[new]]", "b.md": "", "c.md": "[[b]]", "d.png": ""}


@pytest.mark.parametrize(
    ("change", "paths"),
    [
        ({"a.md": "\n" + VAULT["a.md"]}, {"a.md"}),
        ({"a.md": VAULT["a.md"].replace("# A", "# Z")}, {"a.md", "index.md"}),
        ({"a.md": VAULT["a.md"].replace("# A", "## A")}, {"a.md", "index.md"}),
        ({"a.md": VAULT["a.md"].replace("^id", "")}, {"a.md", "index.md"}),
        ({"b.md": ">" * 200}, {"a.md", "b.md", "c.md"}),
        ({"c.md": ""}, {"b.md", "c.md"}),
        ({"c.md": None}, {"b.md", "c.md"}),
        ({"new.md": "[[c]]"}, {"a.md", "new.md"}),
        ({"d.png": None}, {"d.png"}),
        ({"index.md": None}, set(VAULT)),
    ],
    ids=["moved down", "heading", "level", "block", "opaque", "link gone", "deleted", "added", "image", "index"],
)
def test_change_affects_the_pages_whose_findings_it_can_alter(change, paths):
    after = {path: text for path, text in (VAULT | change).items() if text is not None}
    edited = [path for path in change if path in VAULT and path in after]
    assert affected(graph_of(VAULT), graph_of(after), edited) == paths


@pytest.mark.parametrize(
    ("rule", "path", "old", "new"),
    [
        ("wanted-page", "a.md", "[[x]]", "[[y]]"),
        ("secret", "a.md", KEY, KEY[:-1] + "3"),
        ("conflict-marker", "a.md", "<<<<<<< x\n=======\n>>>>>>>", "<<<<<<< y\n=======\n>>>>>>>"),
        ("log-entry", "log.md", "## Monday", "## Tuesday"),
    ],
)
def test_new_problem_is_told_from_an_old_one_of_its_rule(rule, path, old, new):
    before = findings(rule, {path: old})
    after = findings(rule, {path: f"{new}\n\n{old}"})
    assert introduced(after, before, {}) == after[:1]


@pytest.mark.parametrize(
    ("rule", "path", "old", "new"),
    [
        ("page-title", "a.md", "no title", "# A\n# B"),
        ("log-entry", "log.md", "##", "x" * 200_000),
    ],
    ids=["title", "log"],
)
def test_problem_that_replaces_another_kind_is_new(rule, path, old, new):
    before, after = findings(rule, {path: old}), findings(rule, {path: new})
    assert (len(before), len(after)) == (1, 1)
    assert introduced(after, before, {}) == after


def test_old_problem_that_moves_with_its_line_or_page_is_not_new():
    before, after = findings("wanted-page", {"a.md": "[[x]]"}), findings("wanted-page", {"b.md": "\n\n[[x]]"})
    assert introduced(after, before, {"a.md": "b.md"}) == []
    assert introduced(after, before, {}) == after


def test_one_more_of_the_same_problem_is_new():
    before, after = (findings("wanted-page", {"a.md": "[[x]] " * times}) for times in (2, 3))
    assert introduced(after, before, {}) == after[2:]
