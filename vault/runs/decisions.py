"""What is to become of a run, decided from the journal's values alone. Nothing here reads or writes."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from vault.agent.settings import AgentSettings
from vault.runs.record.reasons import HaltCause, Wait, WaitCause
from vault.runs.record.run import RESUMABLE, Run, State

KEPT_RUN_DAYS = 30


def final_state(run: Run) -> State:
    """The state of a run that takes no more steps."""
    if run.halt:
        return "paused" if run.halt.cause in (HaltCause.PAUSE_ASKED, HaltCause.AGENT_TROUBLE) else "stopped"
    return "incomplete" if run.failed else "complete"


def reason_to_wait(run: Run, *, inside_code: bool, branch: str, mass_deletion: str | None) -> Wait | None:
    """Why the run's pages may not be applied unasked, if they may not. `branch` is the vault's at this moment."""
    if inside_code and not run.staged:
        return Wait(WaitCause.INSIDE_CODE, "the wiki is inside its code repository")
    if run.review:
        return Wait(WaitCause.DRAFT, "it is a draft")
    if run.branch not in (None, branch):
        return Wait(WaitCause.REFUSED, f"the vault has moved from the branch {run.branch} to {branch}")
    if mass_deletion:
        return Wait(WaitCause.REFUSED, mass_deletion)
    return None


def needs_user(run: Run) -> bool:
    """Whether the run fell short of what was asked. A draft that was expected to wait does not."""
    was_refused = run.pending and run.waits is not None and run.waits.cause is WaitCause.REFUSED
    return run.state != "complete" or was_refused


def last_covering(earlier: Sequence[Run], unattended: bool = False) -> Run | None:
    """The newest run that made the wiki catch up with its commit.

    For `watch`, a run counts once every step was tried, or it would pay again and again for a page that keeps failing.
    A run that was halted never counts.
    """
    for run in reversed(earlier):
        if run.coverage != "pages" and run.state != "discarded" and (run.completed or (unattended and run.ended)):
            return run
    return None


class Retirement(NamedTuple):
    """What a new run means for the earlier ones."""

    superseded: list[Run]  # it has taken over their work
    forgotten: list[Run]  # nothing needs them any more


def takes_over(new: Run, old: Run) -> bool:
    """Whether a new run builds on an unfinished one, or does its work. `verify` does none of a paused sweep's."""
    if new.staged != old.staged:
        return False
    return old.pending or (old.state in RESUMABLE and new.workflow == old.workflow)


def retire(new: Run, earlier: Sequence[Run], now: float) -> Retirement:
    superseded = [run for run in earlier if takes_over(new, run)]
    kept = [*superseded, *(run for run in earlier if run.pending), last_covering(earlier)]
    expired = [run for run in earlier if run.started < now - KEPT_RUN_DAYS * 86_400]
    return Retirement(superseded, [run for run in expired if run not in kept])


class WatchMove(Enum):
    """What `watch` does in one pass."""

    REST = auto()  # the wiki has caught up
    START = auto()
    RESUME = auto()  # whatever halted the newest run may have passed
    RESUME_WITH_NEW_SETTINGS = auto()
    WAIT_FOR_USER = auto()


def next_watch_move(runs: Sequence[Run], commit: str, settings: AgentSettings) -> WatchMove:
    """Given the runs so far, the commit that the watched branch is at, and the settings that a new run would have."""
    if runs and runs[-1].state in ("interrupted", "paused", "stopped"):
        return _after_halt(runs[-1], settings)
    catching_up = [run for run in runs if run.coverage != "pages"]
    return WatchMove.REST if catching_up and catching_up[-1].commit == commit else WatchMove.START


def _after_halt(run: Run, settings: AgentSettings) -> WatchMove:
    if run.halt is None or run.halt.cause in (HaltCause.ERROR, HaltCause.SOURCE_COPY):
        return WatchMove.RESUME
    if run.halt.trouble is None:
        return WatchMove.WAIT_FOR_USER  # a person halted it, or a limit that a person set
    if not run.halt.trouble.is_in_settings:
        return WatchMove.RESUME
    return WatchMove.WAIT_FOR_USER if settings == run.settings else WatchMove.RESUME_WITH_NEW_SETTINGS
