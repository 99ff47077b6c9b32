"""Whether what an agent wrote may enter the draft."""

from collections.abc import Mapping
from typing import NamedTuple

from linkgraph.conventions import INDEX
from linkgraph.errors import Refusal
from linkgraph.findings import introduced
from linkgraph.page import OPT_OUT_KEY, Page
from linkgraph.rules.rule import Finding
from vault.freshness.stamps.grounding import Contents, ground
from vault.freshness.stamps.stamp import Checker
from vault.lint.linter import lint
from vault.publish.content_checks import page_hold
from vault.runs.workbench import Workbench

_ALWAYS_ERRORS = ("missing-source", "invalid-yaml")  # whatever the preset: such a page cannot be stamped


class Review(NamedTuple):
    contents: Contents  # with their stamps
    problems: list[str]


def review(bench: Workbench, written: Mapping[str, bytes]) -> Review:
    """A written page must have no error, and bring none to another. The index answers only for its new ones."""
    old, judge = bench.workspace(), bench.judge(written)
    old_graph = old.graph
    before, after = (list(filter(_counts, lint(workspace).findings)) for workspace in (old, judge.workspace))
    new = introduced(after, before, {})
    findings = [item for item in after if item in new or (item.path in written and item.path != INDEX)]
    problems = [f"{item.path}:{item.line}: {item.message}. Fix: {_hint(item)}" for item in findings]
    contents: Contents = dict(written)
    for path in written:
        page, was = judge.graph.page(path), old_graph.page(path) if path in old_graph.paths else Page()
        if set(page.strings(OPT_OUT_KEY)) - set(was.strings(OPT_OUT_KEY)):
            problems.append(f"{path}: only a person may add to `{OPT_OUT_KEY}`. Fix: remove what you added")
        elif not problems and (hold := page_hold(path, _without_opt_out(page, was))):
            problems.append(f"{path} {hold.reason}. Fix: remove that")
        try:
            contents |= {} if problems else ground(judge, path, Checker("writer")) or {}
        except Refusal as refusal:
            problems.append(f"{refusal.message}. Fix: {refusal.hint}")
    return Review(contents, problems)


def _counts(finding: Finding) -> bool:
    return finding.severity == "error" or finding.rule in _ALWAYS_ERRORS


def _without_opt_out(page: Page, old: Page) -> Page:
    """A person's opt-out covers the secrets that they saw, and no new one."""
    known = {flaw.detail for flaw in old.flaws}
    return (
        page
        if all(flaw.detail in known for flaw in page.flaws if flaw.kind == "secret")
        else page._replace(properties={})
    )


def _hint(finding: Finding) -> str:
    """The linter's advice is for people, who have commands."""
    if finding.rule == "secret":
        return "remove it, and say only where such a value is configured"
    if finding.rule == "missing-source":
        return (
            finding.hint.partition("`vault")[0]
            + "cite only files that are in the source folder, by their paths from it"
        )
    return finding.hint
