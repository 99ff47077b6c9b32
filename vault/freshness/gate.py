"""Which paragraphs a change outgrew, and left as they were."""

from collections.abc import Collection

from vault.freshness.false_statements import errors_by_page
from vault.freshness.judge import Judge
from vault.freshness.pages.statements import statement_at
from vault.freshness.stamps.store import StoredStamp
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.git.file_lists import at_commit
from vault.source.source import Source
from vault.source.syntax.outline import LARGE_BYTES


def outgrown_by_next_commit(judge: Judge, pages: Collection[str], head: str) -> dict[str, list[Evidence]]:
    """What is not committed yet has outgrown. In a merge, that is the drift which none of its parents had."""
    found = outgrown_since(judge, pages, head)
    for parent in judge.source.repository.merge_heads():
        there = outgrown_since(judge, list(found), parent)
        found = {path: both for path in there if (both := [item for item in found[path] if item in there[path]])}
    return found


def outgrown_since(judge: Judge, pages: Collection[str], fork: str) -> dict[str, list[Evidence]]:
    """The same as `introduced_drift`, for the work of judging only what differs from the source commit `fork`."""
    changed = judge.source.changed_since(fork)
    whole = judge.verdicts(_edited_pages(judge, pages, changed))
    found = {
        path: blamed
        for path, evidence in introduced_drift(judge, whole.values(), fork).items()
        if (blamed := [item for item in evidence if _is_the_changes_doing(item, changed)])
    }
    return found | outgrown_by(judge, [path for path in pages if path not in whole], fork, changed)


def _is_the_changes_doing(item: Evidence, changed: Collection[str]) -> bool:
    """A page or a stamp may bring drift to light, as a run's late or unsure result does, but only code outgrows it."""
    return item.status == "broken" or item.file in changed


def outgrown_by(judge: Judge, pages: Collection[str], fork: str, changed: Collection[str]) -> dict[str, list[Evidence]]:
    """Like `outgrown_since`, for what these source files alone have done."""
    if not changed:
        return {}
    if fork == judge.source.commit and _has_large_file(judge.source, changed):
        pages = _within_reach(judge, pages, fork, changed)
    return introduced_drift(judge, judge.verdicts(pages, changed=changed).values(), fork, changed=changed)


def _has_large_file(source: Source, paths: Collection[str]) -> bool:
    files = (source.repository.root / path for path in paths if not source.in_vault(path))
    return any(file.is_file() and file.stat().st_size > LARGE_BYTES for file in files)


def _within_reach(judge: Judge, pages: Collection[str], fork: str, changed: Collection[str]) -> list[str]:
    """The pages that the next commit may outgrow, found by comparing each file only with the last commit's.

    Many pages cite a large file, each from another baseline, and comparing with all of those takes seconds. What this
    passes over is a change that is broad only when earlier ones are added to it.
    """
    by_itself = judge.verdicts(pages, since=fork, changed=changed)
    errors = errors_by_page(judge.workspace, judge.stamps, pages, changed)

    def is_within_reach(path: str) -> bool:
        if errors[path] or any(item.line or item.status in DRIFTED for item in by_itself[path].evidence):
            return True
        # Cited lines are numbered as at their baseline, and a stamp may be of code that the last commit lacks.
        cites_lines = any(item.citation.ranges and item.citation.path in changed for item in judge.subjects.of(path))
        return cites_lines or bool(_stamped_on_top_of(judge, path, fork))

    return list(filter(is_within_reach, pages))


def _stamped_on_top_of(judge: Judge, path: str, fork: str) -> list[StoredStamp]:
    """The page's stamps that were made while `fork` was the last commit, and so may be of code that came after it."""
    return [stored for stored in judge.stamps.of(path) if stored.stamp.commit == fork]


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
    then = workspace.earlier(fork) if workspace.inside_source else workspace.against(at_commit(fork))
    before = Judge(then, fork)
    names = {verdict.path: _former_name(judge, before, verdict.path) for verdict in drifted}
    earlier = before.verdicts(set(filter(None, names.values())), changed=changed)
    found = {}
    for verdict in drifted:
        old = earlier.get(names[verdict.path] or "")
        known = {_topic(before, old, item, fork) for item in old.evidence if item.status in DRIFTED} if old else set()
        if known and not workspace.inside_source:
            known -= _changed_again(judge, verdict, fork, changed)
        if new := [
            item
            for item in verdict.evidence
            if item.status in DRIFTED and _topic(judge, verdict, item, fork) not in known
        ]:
            found[verdict.path] = new
    return found


def _changed_again(judge: Judge, verdict: Verdict, fork: str, changed: Collection[str] | None) -> set[object]:
    """The topics of paragraphs that were stamped in the middle of this change, and that it then outgrew once more.

    A separate wiki has that stamp on both sides of the change, so such a paragraph seems to have drifted before it.
    """
    stamps = _stamped_on_top_of(judge, verdict.path, fork)
    if not stamps:
        return set()
    statements = judge.history.statements(verdict.path)
    by_itself = judge.verdicts([verdict.path], since=fork, changed=changed)[verdict.path]
    return {
        _topic(judge, verdict, item, fork)
        for item in by_itself.evidence
        if item.line and any(stored.covers(statement_at(statements, item.line).digest) for stored in stamps)
    }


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
