"""Which pages a change made drift, and left as they were."""

from collections.abc import Mapping

from vault.freshness.judge import Judge
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.source.tree import source_tree
from vault.workspace.page_cache import load_graph
from vault.workspace.snapshot import commit_snapshot


def introduced_drift(judge: Judge, verdicts: Mapping[str, Verdict], fork: str) -> dict[str, list[Evidence]]:
    """The evidence that did not stand at the source commit `fork`, on each page that says what it said there."""
    assert judge.code
    location, drifted = judge.location, [path for path, verdict in verdicts.items() if verdict.drifted]
    if not drifted:
        return {}
    snapshot = commit_snapshot(location, fork) if judge.inside else judge.snapshot
    graph = load_graph(location, snapshot) if judge.inside else judge.graph
    tree, head = source_tree(judge.code.repository, fork), fork if judge.inside else "HEAD"
    before = Judge(location, snapshot, graph, tree, head=head, fallback=fork, memo=judge.memo)
    gone = {before.origins.substance(path).digest: path for path in graph.pages if path not in judge.snapshot.files}
    names = {}
    for path in drifted:
        digest = judge.origins.substance(path).digest
        if path not in snapshot.files:
            names[path] = gone.get(digest)
        elif before.origins.substance(path).digest == digest:
            names[path] = path
    earlier = before.verdicts(set(filter(None, names.values())))
    found = {path: _new_evidence(verdicts[path], earlier[old]) for path, old in names.items() if old}
    return {path: evidence for path, evidence in found.items() if evidence}


def _new_evidence(now: Verdict, before: Verdict) -> list[Evidence]:
    def subject(item: Evidence) -> object:
        return item.status, item.definition or item.reason.removeprefix(item.file), item.file in moved or item.file

    # A file that the change renamed has one name in each verdict.
    moved = {item.file for item in now.evidence} ^ {item.file for item in before.evidence}
    if not any(cited.moved_to for cited in now.citations) and _paths(now) == _paths(before):
        moved = set()
    known = set(map(subject, before.evidence))
    return [item for item in now.evidence if item.status in DRIFTED and subject(item) not in known]


def _paths(verdict: Verdict) -> set[str]:
    return {cited.path for cited in verdict.citations}
