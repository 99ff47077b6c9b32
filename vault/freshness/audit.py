"""How much of a wiki is still true, what to mend first, and what it leaves out."""

from collections import Counter
from typing import NamedTuple

from vault.freshness.coverage import uncovered
from vault.freshness.judge import Judge
from vault.freshness.own_code.left_out import LeftOut, summarise
from vault.freshness.own_code.selection import OwnCode
from vault.freshness.verdict import STATUSES, Evidence, Status, Verdict
from vault.workspace.workspace import Workspace

LISTED = 10
RECENT_COMMITS = 300


class Audit(NamedTuple):
    counts: dict[Status, int]
    false_statements: list[tuple[str, Evidence]]  # each with its page
    inferred: int  # pages whose baseline is a guess
    first: list[Verdict]
    code_files: int
    uncovered_files: int
    busiest: list[tuple[str, int]]  # uncovered files, each with how many recent commits changed it
    left_out: list[LeftOut]  # the code that no page need cover

    @property
    def citing(self) -> int:
        return sum(self.counts.values()) - self.counts["uncited"]


def audit(workspace: Workspace) -> Audit:
    judge, config = Judge(workspace), workspace.config
    source, ignored = judge.source, config.ignored()
    churn = source.history.churn(RECENT_COMMITS)
    verdicts = judge.verdicts([path for path in judge.graph.pages if not ignored(path)]).values()
    ranked = sorted(verdicts, key=Verdict.rank)
    counts = Counter(verdict.status for verdict in verdicts)
    files, reasons = OwnCode(source, config.source_exclude).sort_out(source.matches("."))
    missed = uncovered(workspace, files)
    return Audit(
        {status: counts[status] for status in STATUSES},
        [(verdict.path, item) for verdict in ranked for item in verdict.false_statements],
        sum(verdict.inferred and verdict.commit is not None for verdict in verdicts),
        [verdict for verdict in ranked if verdict.drifted][:LISTED],
        len(files),
        len(missed),
        sorted(((path, churn.get(path, 0)) for path in missed), key=lambda row: (-row[1], row[0]))[:LISTED],
        summarise(reasons, files),
    )
