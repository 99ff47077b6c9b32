"""Each rule's manual page: its example is true, and the copy in docs/rules is current."""

import sys

import pytest

from tests.rule_examples import check_examples
from tests.support import PROJECT, Folder
from vault.lint.all_rules import ALL_RULES


@pytest.mark.parametrize("rule", ALL_RULES, ids=lambda rule: rule.name)
def test_example_is_what_the_rule_reports(rule, tmp_path):
    check_examples(rule.name, rule.doc, tmp_path)


@pytest.mark.parametrize(
    "doc",
    ["A rule with no example.\n", "```console\n$ vault lint\na.md:1:1: note[orphan] no page links here\n```\n"],
    ids=["missing", "untrue"],
)
def test_bad_example_fails(doc, tmp_path):
    with pytest.raises(AssertionError):
        check_examples("orphan", doc, tmp_path)


def test_manual_is_current(folder):
    folder.run(sys.executable, PROJECT / "scripts/rule-pages", folder.path)
    assert folder.pages() == Folder(PROJECT / "docs/rules").pages(), "run scripts/rule-pages"
