"""Which paragraphs a change outgrew, and left as they were."""

from collections.abc import Collection

from vault.freshness.judge import Judge
from vault.freshness.reach import pages_within_reach
from vault.freshness.statements import statement_at
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.git.file_lists import at_commit


def outgrown_since(judge: Judge, pages: Collection[str], fork: str) -> dict[str, list[Evidence]]:
    """The same as `introduced_drift`, for the work of judging only what differs from the source commit `fork`."""
    changed = judge.source.changed_since(fork)
    edited = _edited_pages(judge, pages, changed)
    whole = judge.verdicts(edited)
    others = pages_within_reach(judge, [path for path in pages if path not in whole], fork, changed) if changed else []
    partial = judge.verdicts(others, changed=changed)
    found = introduced_drift(judge, whole.values(), fork)
    return found | introduced_drift(judge, partial.values(), fork, changed=changed)


def introduced_drift(
    judge: Judge, verdicts: Collection[Verdict], fork: str, *, changed: Collection[str] | None = None
) -> dict[str, list[Evidence]]:
    """By page, the evidence of drift that did not stand at the source commit `fork`.

    `changed` is what `Judge.verdicts` was given for these verdicts.
    """
    drifted = [verdict for verdict in verdicts if verdict.drifted]
    if not drifted:
        return {}
    workspace = judge.workspace
    then = workspace.at(at_commit(fork)) if workspace.inside_source else workspace.against(at_commit(fork))
    before = Judge(then, fork)
    names = {verdict.path: _former_name(judge, before, verdict.path) for verdict in drifted}
    earlier = before.verdicts(set(filter(None, names.values())), changed=changed)
    found = {}
    for verdict in drifted:
        old = earlier.get(names[verdict.path] or "")
        known = {_topic(before, old, item, fork) for item in old.evidence if item.status in DRIFTED} if old else set()
        if new := [
            item
            for item in verdict.evidence
            if item.status in DRIFTED and _topic(judge, verdict, item, fork) not in known
        ]:
            found[verdict.path] = new
    return found


def _edited_pages(judge: Judge, pages: Collection[str], changed: Collection[str]) -> list[str]:
    """A wiki in a repository of its own is the same on both sides of a change to the code."""
    if not judge.workspace.inside_source:
        return []
    prefix = judge.workspace.location.prefix
    return [path for path in pages if prefix + path in changed]


def _former_name(judge: Judge, before: Judge, path: str) -> str | None:
    """The page's path at the fork. A renamed one is known by its paragraphs."""
    if path in before.workspace.snapshot.files:
        return path
    paragraphs = judge.history.now(path).paragraphs
    gone = (old for old in before.graph.pages if old not in judge.workspace.snapshot.files)
    return next(
        (old for old in gone if 2 * len(paragraphs & before.history.now(old).paragraphs) >= len(paragraphs)), None
    )


def _topic(judge: Judge, verdict: Verdict, item: Evidence, fork: str) -> object:
    """What tells evidence apart, whatever moved: the paragraph, the file's name at the fork, and the change."""
    if item.rule:  # an old false statement is not this change's doing, even if the words around it were edited
        return item.rule, item.subject
    digest = statement_at(judge.history.statements(verdict.path), item.line).digest if item.line else None
    file = item.file and (judge.source.predecessor(item.file, fork) or item.file)
    return digest, item.status, file, item.definition or item.reason.removeprefix(item.file)
