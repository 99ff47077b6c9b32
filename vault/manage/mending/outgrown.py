"""The paragraphs that a change which is not committed yet has outgrown."""

from collections.abc import Collection, Mapping

from vault.freshness.gate import outgrown_by, outgrown_by_next_commit
from vault.freshness.judge import Judge
from vault.freshness.verdict import Evidence
from vault.manage.mending.doubts import Doubt, doubts_from, judged_pages
from vault.workspace.workspace import Workspace


def judge_of_change(workspace: Workspace) -> Judge:
    """A judge for which a page with no past starts from the code's last commit. Raises `NoSource`."""
    return Judge(workspace, workspace.require_source().commit)


def outgrown_by_change(judge: Judge) -> list[Doubt]:
    """By all that differs between the last commit and the code as the judge has it."""
    head = judge.source.commit
    return _doubts(judge, outgrown_by_next_commit(judge, judged_pages(judge.workspace), head)) if head else []


def outgrown_by_files(judge: Judge, files: Collection[str]) -> list[Doubt]:
    """By what differs in these source files alone."""
    head = judge.source.commit
    return _doubts(judge, outgrown_by(judge, judged_pages(judge.workspace), head, files)) if head else []


def with_diffs(judge: Judge, doubts: list[Doubt]) -> list[Doubt]:
    """The same paragraphs, with the change that each piece of evidence is about."""
    files = {item.file for doubt in doubts for item in doubt.evidence if item.file}
    verdicts = judge.verdicts({doubt.page for doubt in doubts}, diff=True, changed=files) if files else {}
    diffs = {(path, item.line, item.reason): item.diff for path in verdicts for item in verdicts[path].evidence}

    def with_diff(page: str, item: Evidence) -> Evidence:
        return item._replace(diff=diffs.get((page, item.line, item.reason)))

    return [doubt._replace(evidence=tuple(with_diff(doubt.page, item) for item in doubt.evidence)) for doubt in doubts]


def _doubts(judge: Judge, evidence: Mapping[str, list[Evidence]]) -> list[Doubt]:
    """The false ones come first."""
    doubts = [doubt for page in evidence for doubt in doubts_from(judge, page, evidence[page])]
    return sorted(doubts, key=lambda doubt: (not doubt.is_false, doubt.page, doubt.line))
