"""How much of a wiki is still true, what to mend first, and what it leaves out."""

from collections import Counter
from typing import NamedTuple

from vault.freshness.coverage import is_code, uncovered
from vault.freshness.judge import Judge
from vault.freshness.verdict import STATUSES, Status, Verdict
from vault.git import history
from vault.workspace.config import load_config
from vault.workspace.path_patterns import gitignore_matcher

LISTED = 10
RECENT_COMMITS = 300


class Audit(NamedTuple):
    counts: dict[Status, int]
    inferred: int  # pages whose baseline is a guess
    first: list[Verdict]
    code_files: int
    uncovered_files: int
    busiest: list[tuple[str, int]]  # uncovered files, each with how many recent commits changed it

    @property
    def citing(self) -> int:
        return sum(self.counts.values()) - self.counts["uncited"]


def audit(judge: Judge) -> Audit:
    code, config = judge.require_code(), load_config(judge.location)
    ignored, excluded = config.ignored(), gitignore_matcher(config.source_exclude)
    head = code.tree.commit
    churn = judge.memo(("churn", head), lambda: history.churn(code.repository, head, RECENT_COMMITS) if head else {})
    verdicts = judge.verdicts([path for path in judge.graph.pages if not ignored(path)]).values()
    counts = Counter(verdict.status for verdict in verdicts)
    files = [path for path in code.matches(".") if is_code(path) and not excluded(path)]
    missed = uncovered(judge.graph, code.listing, files)
    return Audit(
        {status: counts[status] for status in STATUSES},
        sum(verdict.inferred and verdict.commit is not None for verdict in verdicts),
        sorted((verdict for verdict in verdicts if verdict.drifted), key=Verdict.rank)[:LISTED],
        len(files),
        len(missed),
        sorted(((path, churn.get(path, 0)) for path in missed), key=lambda row: (-row[1], row[0]))[:LISTED],
    )
