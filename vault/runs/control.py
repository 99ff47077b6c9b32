"""What the user can do to a run from outside it: read its draft, accept or discard that, and halt it."""

import time
from collections.abc import Callable
from itertools import takewhile

from linkgraph.errors import GroundvaultError, Refusal
from vault.git.diffs import patch
from vault.git.file_lists import at_commit
from vault.runs.draft.delivery import Delivered, deliver, mass_deletion
from vault.runs.draft.drafts import Drafts
from vault.runs.draft.explained_changes import ExplainedPage, explained_changes
from vault.runs.record.exchanges import Exchange
from vault.runs.record.journal import HaltRequest, Journal
from vault.runs.record.run import Run
from vault.workspace.location import Location

_STOP_SECONDS = 30
_POLL_SECONDS = 0.1


def choose_run(location: Location, name: str | None) -> Run:
    """The run with this id, or with no name the newest."""
    journal = Journal(location)
    run = journal.find(name) if name else journal.newest()
    if run is None:
        raise GroundvaultError("there are no runs", "start one with `vault sweep`")
    return run


def draft_diff(location: Location, run: Run, warn: Callable[[str], None]) -> str:
    """What accepting the run would change, or for one that is applied, what its steps changed."""
    _warn_of_deletions(location, run, warn)
    return patch(location.require_repository(), _compared_with(run), at_commit(run.tip))


def explained_draft(location: Location, run: Run, warn: Callable[[str], None]) -> list[ExplainedPage]:
    """The same changes, to the pages alone, with the reasons for them."""
    _warn_of_deletions(location, run, warn)
    return list(explained_changes(Drafts(location), _compared_with(run), run.tip, draft_exchanges(location, run)))


def draft_exchanges(location: Location, run: Run) -> list[Exchange]:
    """Those of the run, after those of the runs whose pending pages it has taken over."""
    journal = Journal(location)
    earlier = [old for old in journal.runs() if old.started < run.started]
    taken_over = list(takewhile(lambda old: old.state == "superseded", reversed(earlier))) if run.pending else []
    carried = [old for old in reversed(taken_over) if old.base != old.tip]
    return [exchange for source in (*carried, run) for exchange in journal.exchanges(source)]


def _compared_with(run: Run) -> str:
    return run.start if run.base == run.tip else run.base


def accept_run(location: Location, run_id: str, keep_mine: bool, warn: Callable[[str], None]) -> Delivered:
    journal = Journal(location)
    with journal.sole_writer("`vault runs accept`"):
        run = journal.find(run_id)
        if not run.pending:
            raise Refusal(f"run {run.id} is {run.state}, and has nothing to apply", "`vault runs` shows which has")
        _warn_of_deletions(location, run, warn)
        branch = Drafts(location).branch()
        if run.branch not in (None, branch):
            warn(f"this run began on the branch {run.branch}, and its pages now go to {branch}")
        return deliver(location, run, keep_mine=keep_mine)


def discard_run(location: Location, run_id: str) -> Run:
    journal = Journal(location)
    with journal.sole_writer("`vault runs discard`"):
        run = journal.find(run_id)
        if run.state == "complete" and not run.pending:
            raise Refusal(f"run {run.id} is already applied", "undo it with `git revert` or `git restore`")
        run.state = "discarded"
        run.halt = None
        journal.save(run)
        Drafts(location).point(run.ref, None)
    return run


def halt_run(location: Location, run: Run, request: HaltRequest) -> Run:
    """Ask the run's process to pause or stop. Gives the run as it then is: a stop is waited for, and a pause is not."""
    if run.state != "running":
        raise Refusal(f"run {run.id} is {run.state}, not running", "`vault runs` lists them")
    journal = Journal(location)
    journal.ask(run, request)
    deadline = time.monotonic() + _STOP_SECONDS
    while request == "stop" and run.state == "running" and time.monotonic() < deadline:
        time.sleep(_POLL_SECONDS)
        run = journal.find(run.id)
    return run


def _warn_of_deletions(location: Location, run: Run, warn: Callable[[str], None]) -> None:
    if warning := mass_deletion(Drafts(location), run):
        warn(warning)
