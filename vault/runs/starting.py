"""Planning a run, up to the moment when an agent is needed."""

import time
from contextlib import suppress
from dataclasses import dataclass

from linkgraph.errors import GroundvaultError, Refusal
from vault.agent.settings import AgentSettings
from vault.freshness.repairs import repaired
from vault.git.file_lists import tree_entries
from vault.git.repository import Repository
from vault.manage.index_and_log import last_logged_commit
from vault.runs import planning
from vault.runs.draft.drafts import Drafts
from vault.runs.record.journal import RESUMABLE, SURVEY, Journal, Kind, Run, new_id, this_process
from vault.runs.record.reasons import Halt, HaltCause
from vault.runs.scratch import remove_abandoned
from vault.runs.workbench import Workbench
from vault.workspace.location import Location

KEPT_RUN_DAYS = 30


@dataclass(frozen=True)
class Order:
    """What was asked for. An `unattended` run does not go back over a change that an earlier one failed on."""

    kind: Kind
    source: Repository
    range: str | None = None
    title: str | None = None
    touched: bool = False
    review: bool = False
    unattended: bool = False
    commit: str = "HEAD"


def plan_run(location: Location, order: Order, settings: AgentSettings) -> tuple[Workbench, list[str]]:
    """A run that is not journalled yet, and notes for the user. It takes over any draft that is still pending."""
    drafts, earlier = Drafts(location), Journal(location).runs()
    since, commit = planning.read_range(order.source, order.range) if order.range else (None, _commit(order))
    head, base = _base(drafts, order, commit)
    run = Run(new_id(), order.kind, str(order.source.root), commit, base, base, head, since=since, settings=settings)
    run.review, run.process = order.review, this_process()
    notes = [note for old in earlier if old.pending for note in _take_over(drafts, old, run)]
    bench = Workbench(location, run)
    if order.kind == "reground":
        run.since = since or _last_covered(bench, order, earlier)
        run.title = order.title or planning.shipped_title(order.source, commit)
    _follow_moves(bench)
    run.start = run.tip
    judge = bench.judge()
    verdicts = judge.verdicts(list(filter(bench.is_ours, judge.graph.pages)))
    if order.kind == "sweep":
        run.queue, run.obsolete = planning.sweep_pages(judge, verdicts)
    else:
        run.queue = planning.reground_pages(judge, verdicts, run.since, order.touched)
        relevant = run.queue or planning.new_areas(judge, run.since, bench.readable.__contains__)
        run.done = [] if relevant and run.since else [SURVEY]
    return bench, notes


def needs_agent(run: Run) -> bool:
    return bool(run.queue) or SURVEY not in run.done


def begin(bench: Workbench) -> None:
    """Journal the run, and retire those whose work it has taken over."""
    bench.record({})
    earlier = [run for run in bench.journal.runs() if run.id != bench.run.id]
    retired = [run for run in earlier if run.pending or run.state in RESUMABLE]
    for old in retired:
        old.state, old.halt = "superseded", Halt(HaltCause.SUPERSEDED, f"run {bench.run.id} took over")
        bench.journal.save(old)
    last_complete = [run for run in earlier if run.completed and run.state != "discarded"][-1:]
    _clear_out(bench, [run for run in earlier if run not in retired and run not in last_complete])


def _commit(order: Order) -> str:
    if (commit := order.source.commit_id(order.commit)) is None:
        raise GroundvaultError(
            f"{order.source.root} has no commit, and agents read only what is committed", "commit first"
        )
    return commit


def _base(drafts: Drafts, order: Order, commit: str) -> tuple[str | None, str]:
    """The work tree, unless a watched branch that holds the vault has run ahead of this checkout."""
    repository = drafts.repository
    ahead = order.unattended and drafts.location.prefix and not repository.is_ancestor(commit, "HEAD")
    if ahead and repository.commit_id(commit) and drafts.snapshot(commit).files:
        return commit, commit
    return repository.commit_id("HEAD"), drafts.worktree()


def _take_over(drafts: Drafts, old: Run, run: Run) -> list[str]:
    theirs = tree_entries(drafts.repository, run.tip, drafts.location.prefix)
    contents, conflicts = drafts.merge(old.base, old.tip, theirs)
    run.tip = drafts.extend(run.tip, contents, f"Carry over run {old.id}")
    run.review = run.review or (old.review and bool(contents))
    carried = [f"building on the pending draft of run {old.id}"] * bool(contents)
    return carried + [f"{path} has changed since, so that draft's version stays in {old.ref}" for path in conflicts]


def _last_covered(bench: Workbench, order: Order, earlier: list[Run]) -> str | None:
    covered = [
        run for run in earlier if run.state != "discarded" and (run.completed or (order.unattended and run.ended))
    ]
    if covered and not order.unattended:
        return planning.read_range(order.source, covered[-1].commit)[0]
    # The log comes with a clone, though after a squash its commit may not.
    last = covered[-1].commit if covered else last_logged_commit(bench.look()[1])
    return order.source.commit_id(last) if last else None


def _follow_moves(bench: Workbench) -> None:
    """Renamed files and moved lines need no agent."""
    judge, contents = bench.judge(), {}
    for verdict in judge.verdicts(list(filter(bench.is_ours, judge.graph.pages))).values():
        with suppress(Refusal):
            if any(cited.moved_to for cited in verdict.citations) and (
                content := repaired(judge, verdict, judge.workspace.snapshot.read(verdict.path))
            ):
                contents[verdict.path] = content
    bench.run.tip = bench.drafts.extend(bench.run.tip, contents, "Follow renamed files and moved lines")


def _clear_out(bench: Workbench, expendable: list[Run]) -> None:
    remove_abandoned()
    for run in expendable:
        if run.started < time.time() - KEPT_RUN_DAYS * 86_400:
            bench.drafts.point(run.ref, None)
            bench.journal.forget(run)
