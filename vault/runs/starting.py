"""Planning a run, up to the moment when an agent is needed."""

import time
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from vault.agent.settings import AgentSettings
from vault.git.file_lists import tree_entries
from vault.runs.decisions import retire, takes_over
from vault.runs.draft.drafts import Drafts
from vault.runs.draft.following_moves import follow_moves
from vault.runs.draft.staging import commit_of_index
from vault.runs.kinds.interface import RunRequest
from vault.runs.planning import left_pages, read_range
from vault.runs.record.journal import Journal, this_process
from vault.runs.record.reasons import Halt, HaltCause
from vault.runs.record.run import SURVEY, Run, new_id
from vault.runs.scratch import remove_abandoned
from vault.runs.workbench import Workbench
from vault.runs.workflows.library import VERIFY, find_workflow
from vault.workspace.location import Location


class PlannedRun(NamedTuple):
    """A run that is not journalled yet, and what to tell the user of it."""

    bench: Workbench
    notes: list[str]  # if it begins
    left_out: list[str]  # even if it has nothing to do


def plan_run(location: Location, request: RunRequest, settings: AgentSettings) -> PlannedRun:
    """Work out what the run has to do. It builds on any draft that is still pending."""
    drafts, earlier = Drafts(location), Journal(location).runs()
    run = _new_run(drafts, request, settings)
    notes = []
    for old in earlier:
        if old.pending and takes_over(run, old):
            notes += _carry_over(drafts, old, run)
    bench = Workbench(location, run)
    if request.verify:
        run.follow_up = find_workflow(location, VERIFY).workflow
    request.kind.prepare(bench, request, earlier)
    follow_moves(bench)
    run.start = run.tip
    judge = bench.judge()
    verdicts = bench.verdicts()
    work = request.kind.find_work(bench, request, judge, verdicts)
    run.queue, run.obsolete = work.pages, list(work.obsolete)
    if not work.survey:
        run.done.append(SURVEY)
    return PlannedRun(bench, notes, left_pages(judge, verdicts, run.queue))


def begin(bench: Workbench) -> None:
    """Journal the run, retire those whose work it has taken over, and clear out what is old."""
    bench.record()
    earlier = [run for run in bench.journal.runs() if run.id != bench.run.id]
    superseded, forgotten = retire(bench.run, earlier, time.time())
    for old in superseded:
        old.state = "superseded"
        old.halt = Halt(HaltCause.SUPERSEDED, f"run {bench.run.id} took over")
        bench.journal.save(old)
    for old in forgotten:
        bench.drafts.point(old.ref, None)
        bench.journal.forget(old)
    remove_abandoned()


def _new_run(drafts: Drafts, request: RunRequest, settings: AgentSettings) -> Run:
    since, commit = _range(request)
    if request.unattended and _has_run_ahead(drafts, commit):
        head: str | None = commit
        base = commit
    elif request.staged and drafts.location.prefix and drafts.repository.commit_id(commit):
        head, base = since, commit  # the pages are judged as the next commit will have them
    else:
        head, base = drafts.repository.commit_id("HEAD"), drafts.worktree()
    return Run(
        id=new_id(),
        kind=request.kind.name,
        source=str(request.source.root),
        commit=commit,
        base=base,
        tip=base,
        head=head,
        branch=drafts.branch(),
        coverage="pages" if request.staged else request.kind.coverage,
        staged=request.staged,
        since=since,
        review=request.review,
        settings=settings,
        process=this_process(),
    )


def _range(request: RunRequest) -> tuple[str | None, str]:
    """Where the change starts, if the request says, and the source commit that the run reads."""
    if request.range:
        return read_range(request.source, request.range)
    commit = request.source.commit_id(request.commit)
    if commit is None:
        raise GroundvaultError(
            f"{request.source.root} has no commit, and agents read only what is committed", "commit first"
        )
    return (commit, commit_of_index(request.source, commit)) if request.staged else (None, commit)


def _has_run_ahead(drafts: Drafts, commit: str) -> bool:
    """Whether this commit holds the vault too, in a later version than the checkout has."""
    repository = drafts.repository
    if not drafts.location.prefix or repository.commit_id(commit) is None:
        return False
    return not repository.is_ancestor(commit, "HEAD") and bool(drafts.snapshot(commit).files)


def _carry_over(drafts: Drafts, old: Run, run: Run) -> list[str]:
    """Merge the pending pages of an earlier run into the new one's draft, and give notes for the user."""
    theirs = tree_entries(drafts.repository, run.tip, drafts.location.prefix)
    contents, conflicts = drafts.merge(old.base, old.tip, theirs)
    notes = [f"{path} has changed since, so that draft's version stays in {old.ref}" for path in conflicts]
    if not contents:
        return notes
    run.tip = drafts.extend(run.tip, contents, f"Carry over run {old.id}")
    run.review = run.review or old.review
    return [f"building on the pending draft of run {old.id}", *notes]
