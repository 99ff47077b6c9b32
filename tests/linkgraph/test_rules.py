"""The edges of each rule. Its plain case is the example in its manual page, which test_rule_pages.py runs."""

import pytest

from linkgraph.conventions import LOG_COMPACT_BYTES
from linkgraph.findings import run_rules
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.rules import unreadable
from linkgraph.rules.scope import Scope, State
from tests.linkgraph.memory_vault import findings, graph_of, said

OPAQUE = ">" * 200
CONFLICT = "<<<<<<< a\n=======\n>>>>>>> b\n"

# A rule, a vault that breaks it once, and words of the finding.
FOUND = [
    ("wanted-page", {"a.md": "[[Spud]]", "Potato.md": "---\naliases: Spud\n---\n"}, "alias of Potato.md"),
    ("wanted-page", {"a.md": "[[Spud]]", "Potato.md": "# Spud"}, "did you mean [[Potato|Spud]]?"),
    ("wanted-page", {"a.md": "[[a]] ![[x.png]] [[Node.js]]"}, "[[Node.js]] is not written yet"),
    ("wanted-page", {"a.md": "[x](gone.md)"}, "is not written yet"),
    ("wanted-page", {"a.md": "[[./folder]]", "x/folder/b.md": ""}, "is not written yet"),
    ("wanted-page", {"a.md": "[[folder]]", "folder/b.md": ""}, "is not written yet"),
    ("wanted-page", {"x/a.md": "[[My Note]]", "x/my-note.md": "", "y/my-note.md": ""}, "did you mean [[my-note]]?"),
    ("ambiguous-link", {"a.md": "[[c]]", **{f"{f}/c.md": "" for f in "wxyz"}}, "be w/c.md or x/c.md or y/c.md;"),
    ("missing-anchor", {"a.md": "One ^here\nmore [[#^here]]"}, "an id must end its paragraph"),
    ("missing-anchor", {"a.md": "[[x]] [[#Nothing]]"}, "or to the whole page"),
    ("missing-anchor", {"a.md": "# First aid\n[[#first-aid]]"}, "write #First aid"),
    ("missing-attachment", {"a.md": "![[cat.png]]", "cat.jpg": ""}, "add the file"),
    ("missing-attachment", {"a.md": "[[Report.XLSX]]"}, "not in the vault"),
    ("missing-attachment", {"a.md": "![[app.js]]"}, "not in the vault"),
    ("missing-attachment", {"a.md": "[x](app.js)"}, "not in the vault"),
    ("missing-attachment", {"a.md": "[x](example.com)"}, "start it with https://"),
    ("outside-link", {"a.md": "[[../src/gone.py]]"}, "nothing in the repository"),
    ("orphan", {"a.md": "[[a]]"}, "no page links"),
    ("page-size", {"a.md": "é" * 131_073}, "262,146 bytes"),
    ("page-size", {"a.md": "x" * MAX_PARSED_BYTES}, "2,097,152 bytes"),
    ("page-size", {"a.md": "x" * (MAX_PARSED_BYTES + 1)}, "far over the limit"),
    ("page-size", {"log.md": "x" * 300_000}, "compact it"),
    ("page-path", {"😀" * 149 + ".md": ""}, "301 characters"),
    ("windows-name", {"Com1.tar.gz": "", "a.md": ""}, "`Com1` is the name of a device"),
    ("windows-name", {"notes./a.md": ""}, "`notes.` ends in a dot or a space"),
    ("windows-name", {"notes /a.md": ""}, "ends in a dot or a space"),
    ("invalid-yaml", {"a.md": "---\na: 1\na: 2\n---\n"}, "a.md:3:1 error the frontmatter is invalid: the key `a`"),
    ("conflict-marker", {"a.md": "```\n<<<<<<< a\n```\n=======\n>>>>>>> b\n"}, "a.md:2:1"),
    ("too-complex", {"a.md": OPAQUE}, "nests"),
    ("unreadable", {"a.md": "version https://git-lfs.github.com/spec/v1\n"}, "LFS"),
    ("page-title", {"log.md": "", "a.md": "---\nfiles: []\n---\ntext"}, "a.md:4:1"),
    ("index-entry", {"a.md": ""}, "index.md:1:1 warning the wiki has no index; run `vault index`"),
    (
        "log-entry",
        {"log.md": "x" * (LOG_COMPACT_BYTES + 1)},
        "log.md:1:1 warning the log has grown to 150,001 bytes; compact",
    ),
    ("missing-source", {"a.md": "---\nFiles: src/App.py\n---\n", "../app.py": ""}, "did you mean app.py?"),
    ("missing-source", {"a.md": "---\nfiles: a.py\n---\n", "../x/a.py": "", "../y/a.py": ""}, "; `vault lint --fix`"),
    ("missing-source", {"a.md": "---\nfiles: [a.py, b.py]\n---\n", "../a.py": ""}, "cites b.py"),
]
# A rule, and a vault that nearly breaks it.
QUIET = [
    ("wanted-page", {"a.md": "%% [[x]] %%"}),
    ("wanted-page", {"a.md": "[x](folder) [y](/folder) [[./folder]]", "folder/b.md": ""}),
    ("wanted-page", {"a.md": "[[../gone]] [[#Nothing]]"}),
    ("ambiguous-link", {"x/a.md": "[[c]]", "x/c.md": "", "y/c.md": ""}),
    ("missing-anchor", {"a.md": "# First aid!\n[[#first AID]] [[x#y]]"}),
    ("missing-anchor", {"a.md": "[[b#y]]", "b.md": OPAQUE}),
    ("missing-attachment", {"a.md": "[[Node.js]] [x](b.md) [x](../gone.png)"}),
    ("outside-link", {"a.md": "[x](../app.py) [y](../../beyond.py) [z](inside.py)", "../app.py": ""}),
    ("orphan", {"index.md": "[[a]]", "a.md": "", "README.md": ""}),
    ("page-size", {"a.md": "é" * 131_072}),
    ("page-path", {"a" * 297 + ".md": ""}),
    ("page-count", {f"{n}.md": "" for n in range(400)}),
    ("name-collision", {"a.md": "", "x/A.md": ""}),
    ("windows-name", {"auxiliary.md": "", "X/a.md": ""}),
    ("invalid-yaml", {"a.md": "---\nd: 2024-02-30\non: no\n---\n", "b.md": "\n---\na: b: c\n---\n"}),
    ("invalid-canvas", {"a.canvas": "{}", "b.canvas": ""}),
    ("not-utf8", {"a.md": "\ufeffcafé\r\n"}),
    ("conflict-marker", {"a.md": f"Title\n=======\n```\n{CONFLICT}```"}),
    ("too-complex", {"a.md": ">" * 20}),
    ("unreadable", {"a.md": "version 1"}),
    ("page-sources", {"a.md": "---\nfiles: []\n---\n", "docs/10-a.md": "", "index.md": ""}),
    ("page-sources", {"a.md": "---\nfiles: [\n---\n", "b.md": OPAQUE}),
    ("page-title", {"a.md": "# A\n```\n# B\n```\n## C", "b.md": OPAQUE, "index.md": ""}),
    ("index-entry", {"index.md": "- [[a]]\n- [[a]]: about it\n- [[log]]", "a.md": "", "log.md": ""}),
    ("index-entry", {"index.md": "[[unwritten]]\n\n![[b.png]]\n\n%% [[a]] %%", "a.md": "", "b.png": ""}),
    ("index-entry", {"index.md": OPAQUE, "a.md": ""}),
    ("log-entry", {"log.md": "# Log\n## Earlier entries\n## [1a2b3c4] swept\n### Details"}),
    ("log-entry", {"log.md": "x" * LOG_COMPACT_BYTES}),
    ("chapter-name", {"docs/12-billing.md": "", "docs/91-Glossary.md": "", "intro.md": ""}),
    ("missing-source", {"a.md": "---\nfiles: app.py:3\n---\n", "../app.py": ""}),
]


@pytest.mark.parametrize(("rule", "files", "words"), FOUND, ids=[f"{rule}: {words}" for rule, _, words in FOUND])
def test_rule_finds_its_problem(rule, files, words):
    [finding] = said(rule, files)
    assert words in finding


@pytest.mark.parametrize(("rule", "files"), QUIET, ids=[rule for rule, _ in QUIET])
def test_rule_is_quiet_without_its_problem(rule, files):
    assert said(rule, files) == []


@pytest.mark.parametrize(
    ("target", "hint"),
    [
        ("session", "[[Sessions]]"),
        ("xsessions", "[[Sessions]]"),
        ("sessioms", "[[Sessions]]"),
        ("esssions", "[[Sessions]]"),
        ("Sés-sions", "[[Sessions]]"),
        ("relaese 2", "[[Release 2]]"),
        ("sesion", "write the page"),
        ("Release 3", "write the page"),
        ("card", "write the page"),
    ],
)
def test_page_is_suggested_for_one_slip_of_the_hand(target, hint):
    [finding] = findings("wanted-page", {"a.md": f"[[{target}]]", "Sessions.md": "", "Release 2.md": "", "cart.md": ""})
    assert hint in finding.hint


@pytest.mark.parametrize(
    ("rule", "files"),
    [("page-size", {"a.md": "x" * 300_000}), ("page-path", {"a\\b.md": ""}), ("page-count", {"a.md": "", "b.md": ""})],
)
def test_servers_limits_do_not_hold_for_an_unpublished_page(rule, files):
    assert len(said(rule, files, page_limit=1)) == 1
    assert said(rule, files, page_limit=1, published=lambda path: path == "b.md") == []


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["\u00e9.md", "e\u0301.md"], [("e\u0301.md", "error", "form"), ("\u00e9.md", "error", "form")]),
        (["A/x/a.md", "a/x/b.md"], [("A", "warning", "case"), ("a", "warning", "case")]),
        (["x/A/y/a.md", "x/a/y/b.md"], [("x/A", "warning", "case"), ("x/a", "warning", "case")]),
        (["straße.md", "strasse.md"], []),
        (["x/A", "x/a/b.md"], [("x/A", "error", "case"), ("x/a", "error", "case")]),
    ],
    ids=["Unicode", "folders", "nested folders", "other letters", "file and folder"],
)
def test_names_that_collide(paths, expected):
    found = findings("name-collision", dict.fromkeys(paths, ""))
    assert [(item.path, item.severity, item.message.split()[-1]) for item in found] == expected


def test_unreadable_folder_is_reported():
    state = State(graph_of({}), unreadable_folders={"": "is locked", "x/": "is locked"})
    found = run_rules([unreadable.RULE], "wiki", {}, Scope(state, []), lambda path: True)
    assert [(item.path, item.line, item.column) for item in found] == [(".", 1, 1), ("x/", 1, 1)]
    assert "is locked" in found[0].message
    assert "permissions" in found[0].hint


ONE, TWO = "## [1111111] one\n\ntext\n", "## [2222222] two\n\ntext\n"
COMPACTED = "## Earlier entries\n"


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [
        (ONE, ONE + TWO, None),
        (ONE + TWO, TWO, "[1111111] one"),
        (ONE + TWO, "", "[1111111] one"),
        (ONE, ONE.replace("one", "once"), "[1111111] one"),
        (ONE, "#" + ONE, "[1111111] one"),
        (ONE + "## Monday\n", ONE, None),
        (ONE + TWO, COMPACTED + TWO, None),
        (COMPACTED + ONE, COMPACTED + TWO, "[1111111] one"),
        (ONE.ljust(LOG_COMPACT_BYTES, "x"), TWO, "[1111111] one"),
        (ONE.ljust(LOG_COMPACT_BYTES + 1, "x"), TWO, None),
        (ONE, OPAQUE, None),
    ],
    ids=["appended", "removed", "emptied", "reworded", "demoted", "no entry", "compacted", "swapped", "at limit", "overdue", "opaque"],
)  # fmt: skip
def test_log_is_append_only_until_it_is_compacted(old, new, lost):
    message = f"log.md:1:1 warning this change removes or rewords the entry `{lost}`"
    found = said("log-entry", {"log.md": new}, before={"log.md": old})
    assert [finding.partition(";")[0] for finding in found] == ([message] if lost else [])


def test_new_log_has_lost_nothing():
    assert said("log-entry", {"log.md": ONE}, before={}) == []


FIX = "vault lint --fix"
RESTORE = "point the link elsewhere, remove it, or restore the file"


@pytest.mark.parametrize(
    ("before", "after", "renames", "cause"),
    [
        ({"a.md": "[[b]]", "b.md": ""}, {"a.md": "[[b]]"}, {}, f"removes b.md; {RESTORE}"),
        ({"a.md": "![[b.png]]", "b.png": ""}, {"a.md": "![[b.png]]"}, {}, f"removes b.png; {RESTORE}"),
        ({"a.md": "[x](../b.py)", "../b.py": ""}, {"a.md": "[x](../b.py)"}, {}, f"removes ../b.py; {RESTORE}"),
        ({"a.md": "[[b]]", "b.md": ""}, {"c.md": "[[b]]"}, {"a.md": "c.md"}, f"removes b.md; {RESTORE}"),
        ({"a.md": "[[b]]", "b.md": ""}, {"a.md": "[[b]]", "c.md": ""}, {"b.md": "c.md"}, f"renames it to c.md; {FIX}"),
        (
            {"a.md": "[[b#Tax]]", "b.md": "# Tax"},
            {"a.md": "[[b#Tax]]", "x/b.md": "# Taxes"},
            {"b.md": "x/b.md"},
            "removes that heading from x/b.md; did you mean #Taxes?",
        ),
        ({"a.md": "[[#^ab]] ^ab"}, {"a.md": "[[#^ab]] ^abc"}, {}, "removes that block from a.md; did you mean #^abc?"),
        (
            {"a.md": "[[./b]]", "b.md": ""},
            {"x/a.md": "[[./b]]", "b.md": ""},
            {"a.md": "x/a.md"},
            f"moves this page away from b.md; {FIX}",
        ),
        (
            {"x/a.md": "[x](../y)", "y/b.md": ""},
            {"a.md": "[x](../y)", "y/b.md": ""},
            {"x/a.md": "a.md"},
            f"moves this page away from y; {FIX}",
        ),
        ({"a.md": "[[b]] [[#c]]"}, {"a.md": "[[b]] [[#c]]"}, {}, None),
        ({}, {"a.md": "[[#c]] [x](../b.py)"}, {}, None),
    ],
)
def test_link_that_a_change_breaks_is_explained(before, after, renames, cause):
    found = said("broken-link", after, before=before, renames=renames)
    assert [finding.partition("this change ")[2] for finding in found] == ([cause] if cause else [])


@pytest.mark.parametrize("rule", ["wanted-page", "missing-anchor", "missing-attachment", "outside-link"])
def test_link_that_a_change_breaks_is_reported_by_no_second_rule(rule):
    links = "[[b]] [[#H]] ![[c.png]] [x](../d.py)"
    before = {"a.md": f"# H\n{links}", "b.md": "", "c.png": "", "../d.py": ""}
    assert len(said(rule, {"a.md": links})) == 1
    assert said(rule, {"a.md": links}, before=before) == []


@pytest.mark.parametrize(("linker", "renamed"), [("a.md", {}), ("z.md", {"a.md": "z.md"})])
def test_link_that_a_rename_turns_to_a_namesake_is_a_warning(linker, renamed):
    before = {"a.md": "[[b]] [[d]] [[x/b]]", "b.md": "", "x/b.md": "", "d.md": ""}
    after = {linker: "[[b]] [[d]] [[x/b]]", "c.md": "", "x/b.md": "", "d.md": "", "new.md": "[[b]]"}
    assert said("broken-link", after, before=before, renames={"b.md": "c.md", **renamed}) == [
        f"{linker}:1:1 warning [[b]] now leads to x/b.md, but its page is now c.md; {FIX}"
    ]


def test_link_that_was_written_with_the_rename_means_the_namesake():
    before, after = {"a.md": "[[z]]", "b.md": "", "x/b.md": ""}, {"a.md": "[[b]]", "c.md": "", "x/b.md": ""}
    assert said("broken-link", after, before=before, renames={"b.md": "c.md"}) == []
