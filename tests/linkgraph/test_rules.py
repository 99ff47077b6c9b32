
import pytest

from linkgraph.findings import run_rules
from linkgraph.rules.scope import Scope, State
from vault.lint.all_rules import ALL_RULES
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot

KEY = "AKIA" + "Q7R2" * 4
# For each rule: a vault that breaks it, words of the finding, and one that is nearly the same and does not.
CASES = {
    "wanted-page": ({"a.md": "[[Sesions]]", "Sessions.md": ""}, "did you mean [[Sessions]]", {"a.md": "%% [[x]] %%"}),
    "ambiguous-link": (
        {"a.md": "[[c]]", "x/c.md": "", "y/c.md": ""},
        "x/c.md or y/c.md",
        {"x/a.md": "[[c]]", "x/c.md": "", "y/c.md": ""},
    ),
    "missing-anchor": (
        {"a.md": "# First aid\n[x](#first-aid)"},
        "works on GitHub",
        {"a.md": "# First aid!\n[[#first AID]]"},
    ),
    "missing-attachment": ({"a.md": "![[cat.png]]", "cat.jpg": ""}, "not in the vault", {"a.md": "[[Node.js]]"}),
    "outside-link": ({"a.md": "[x](../gone.py)"}, "nothing in the repository", {"a.md": "[x](../app.py)"}),
    "orphan": ({"a.md": "[[a]]"}, "no page links", {"index.md": "[[a]]", "a.md": ""}),
    "page-size": ({"a.md": "é" * 131_073}, "262,146 bytes", {"a.md": "é" * 131_072}),
    "page-path": ({"😀" * 149 + ".md": ""}, "301 characters", {"a" * 297 + ".md": ""}),
    "page-count": ({f"{n}.md": "" for n in range(401)}, "401 pages", {f"{n}.md": "" for n in range(400)}),
    "name-collision": ({"\u00e9.md": "", "e\u0301.md": ""}, "Unicode form", {"a.md": "", "x/A.md": ""}),
    "windows-name": ({"aux.md": ""}, "device", {"auxiliary.md": ""}),
    "invalid-yaml": ({"a.md": "---\ntitle: a: b\n---\n"}, "quote", {"a.md": "---\nd: 2024-02-30\non: no\n---\n"}),
    "invalid-canvas": ({"a.canvas": "{"}, "JSON", {"a.canvas": "{}"}),
    "not-utf8": ({"a.md": b"caf\xe9"}, "0xe9", {"a.md": "\ufeffcafé\r\n"}),
    "conflict-marker": (
        {"a.md": "<<<<<<< a\n=======\n>>>>>>> b\n"},
        "conflict",
        {"a.md": "Title\n=======\n```\n<<<<<<< a\n=======\n>>>>>>> b\n```"},
    ),
    "secret": (
        {"a.md": f"key: {KEY}"},
        "AWS",
        {"a.md": "AKIAIOSFODNN7EXAMPLE", "b.md": f"---\nvault-ignore: Secret\n---\n{KEY}"},
    ),
    "too-complex": ({"a.md": ">" * 200}, "nests", {"a.md": ">" * 20}),
    "unreadable": ({"a.md": "version https://git-lfs.github.com/spec/v1\n"}, "LFS", {"a.md": "version 1"}),
    "page-sources": ({"a.md": "# A"}, "cites no source", {"a.md": "---\nfiles: []\n---\n", "docs/10-a.md": ""}),
    "page-title": ({"a.md": "# A\n# B"}, "second title", {"a.md": "# A\n```\n# B\n```"}),
    "index-entry": ({"index.md": "- [[a]]", "a.md": ""}, "no summary", {"index.md": "- [[a]]: about it", "a.md": ""}),
    "log-entry": ({"log.md": "## Monday"}, "names no commit", {"log.md": "## [1a2b3c4] swept"}),
    "chapter-name": ({"docs/intro.md": ""}, "reading order", {"docs/12-billing.md": ""}),
    "missing-source": (
        {"a.md": "---\nfiles: src/App.py\n---\n"},
        "did you mean app.py",
        {"a.md": "---\nfiles: app.py:3\n---\n"},
    ),
}


def said(rule, files):
    contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
    state = State(PageCache().graph(memory_snapshot(contents)), lambda path: path == "../app.py", lambda: {"app.py"})
    findings = run_rules(ALL_RULES, "wiki", {}, Scope(state, files), lambda path: True)
    return " ".join(f"{item.message} {item.hint}" for item in findings if item.rule == rule)


@pytest.mark.parametrize("rule", CASES)
def test_rule_finds_its_problem_and_is_quiet_without_it(rule):
    bad, words, good = CASES[rule]
    assert words in said(rule, bad)
    assert said(rule, good) == ""


def test_block_id_in_mid_paragraph_is_explained():
    assert "must end its paragraph" in said("missing-anchor", {"a.md": "One ^here\nmore [[#^here]]"})
