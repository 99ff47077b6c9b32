import pytest

from vault.agent.settings import AgentSettings
from vault.agent.trouble import Trouble
from vault.runs.decisions import (
    WatchMove,
    final_state,
    last_covering,
    needs_user,
    next_watch_move,
    reason_to_wait,
    retire,
)
from vault.runs.record.reasons import Halt, HaltCause, agent_halt, remedy
from vault.runs.record.run import Run, Workflow

COMPLETE = {"state": "complete", "ended": True, "completed": True}
DAY = 86_400


def a_run(name="run", **fields):
    usual = {"kind": "reground", "coverage": "change", "source": "code", "commit": "old", "base": "a", "tip": "a"}
    return Run(name, head=None, **usual | fields)


def halted(halt):
    run = a_run(halt=halt)
    run.state = final_state(run)
    return run


@pytest.mark.parametrize(
    ("trouble", "move"),
    [
        (Trouble.OUTAGE, WatchMove.RESUME),
        (Trouble.USAGE_LIMIT, WatchMove.RESUME),
        (Trouble.OUT_OF_CREDIT, WatchMove.RESUME),
        (Trouble.LOGGED_OUT, WatchMove.RESUME),
        (Trouble.UNKNOWN_MODEL, WatchMove.WAIT_FOR_USER),
        (Trouble.CANNOT_START, WatchMove.WAIT_FOR_USER),
    ],
)
def test_trouble_pauses_a_run_and_watch_resumes_it_only_if_waiting_can_help(trouble, move):
    run = halted(agent_halt("claude", trouble, "detail"))
    assert run.state == "paused"
    assert remedy(run.halt)
    assert next_watch_move([run], "old", AgentSettings()) is move
    assert last_covering([run], unattended=True) is None


@pytest.mark.parametrize(
    "cause", [HaltCause.SIGNAL, HaltCause.PAUSE_ASKED, HaltCause.STOP_ASKED, HaltCause.MAX_STEPS, HaltCause.MAX_COST]
)
def test_watch_never_resumes_what_a_person_or_a_limit_halted(cause):
    run = halted(Halt(cause, "claude is not available"))
    assert next_watch_move([run], "new", AgentSettings(model="other")) is WatchMove.WAIT_FOR_USER


def test_watch_resumes_a_run_that_crashed_or_had_no_room():
    assert next_watch_move([a_run(state="interrupted")], "new", AgentSettings()) is WatchMove.RESUME
    assert next_watch_move([halted(Halt(HaltCause.SOURCE_COPY, ""))], "new", AgentSettings()) is WatchMove.RESUME


def test_watch_starts_a_run_only_for_a_commit_that_none_has_taken_up():
    runs = [a_run(**COMPLETE), a_run(coverage="pages", commit="new", **COMPLETE)]
    assert next_watch_move(runs, "old", AgentSettings()) is WatchMove.REST
    assert next_watch_move(runs, "new", AgentSettings()) is WatchMove.START
    assert next_watch_move([], "new", AgentSettings()) is WatchMove.START


def test_run_with_a_failed_step_covers_its_change_only_for_watch():
    runs = [
        a_run("complete", **COMPLETE),
        a_run("failed", state="incomplete", ended=True),
        a_run("discarded", **COMPLETE | {"state": "discarded"}),
    ]
    assert last_covering(runs).id == "complete"
    assert last_covering(runs, unattended=True).id == "failed"


@pytest.mark.parametrize(
    ("fields", "situation", "cause", "is_unexpected"),
    [
        ({}, {"inside_code": True}, "inside-code", False),
        ({"review": True}, {"mass_deletion": "it deletes much"}, "draft", False),
        ({}, {"mass_deletion": "it deletes much"}, "refused", True),
        ({"branch": "other"}, {}, "refused", True),
    ],
)
def test_only_a_wait_that_nobody_asked_for_needs_the_user(fields, situation, cause, is_unexpected):
    run = a_run(tip="b", **COMPLETE, **fields)
    run.waits = reason_to_wait(run, **{"inside_code": False, "branch": "main", "mass_deletion": None} | situation)
    assert run.waits.cause == cause
    assert needs_user(run) == is_unexpected


@pytest.mark.parametrize("branch", ["main", None])
def test_pages_are_applied_on_the_same_branch_or_if_none_was_recorded(branch):
    assert reason_to_wait(a_run(branch=branch), inside_code=False, branch="main", mass_deletion=None) is None


def test_old_runs_are_forgotten_but_for_unfinished_ones_and_the_last_complete():
    runs = [
        a_run("old", started=0, **COMPLETE),
        a_run("pending", started=1, tip="b", **COMPLETE),
        a_run("last complete", started=2, **COMPLETE),
        a_run("paused", started=3, state="paused"),
        a_run("recent", started=20 * DAY, state="discarded"),
    ]
    superseded, forgotten = retire(a_run("new"), runs, now=40 * DAY)
    assert [run.id for run in superseded] == ["pending", "paused"]
    assert [run.id for run in forgotten] == ["old"]


def test_workflow_or_staged_run_does_not_retire_a_sweep_whose_work_it_does_not_do():
    runs = [a_run("pending", tip="b", **COMPLETE), a_run("paused", state="paused")]
    assert [run.id for run in retire(a_run(workflow=Workflow("verify", "")), runs, now=0).superseded] == ["pending"]
    assert retire(a_run(staged=True), runs, now=1e12).superseded == []
    assert runs[0] not in retire(a_run(staged=True), runs, now=1e12).forgotten
