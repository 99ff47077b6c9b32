"""Which pages a change made drift, and left as they were."""

from collections.abc import Mapping

from vault.freshness.judge import Judge
from vault.freshness.page_history import PageHistory
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.git.file_lists import at_commit
from vault.workspace.workspace import Workspace


def introduced_drift(workspace: Workspace, verdicts: Mapping[str, Verdict], fork: str) -> dict[str, list[Evidence]]:
    """The evidence that did not stand at the source commit `fork`, on each page that says what it said there."""
    drifted = [path for path, verdict in verdicts.items() if verdict.drifted]
    if not drifted:
        return {}
    then = workspace.at(at_commit(fork)) if workspace.inside_source else workspace
    before, history = Judge(then.against(at_commit(fork)), fork), PageHistory(workspace)
    snapshot = then.snapshot
    gone = {
        before.history.substance(path).digest: path for path in then.graph.pages if path not in workspace.snapshot.files
    }
    names = {}
    for path in drifted:
        digest = history.substance(path).digest
        if path not in snapshot.files:
            names[path] = gone.get(digest)
        elif before.history.substance(path).digest == digest:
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
