"""A run from its next step to its end: the phases of its kind, the closing of its draft, and the delivery."""

import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path

from linkgraph.errors import GroundvaultError, Refusal
from vault.agent.adapters.interface import Agent
from vault.runs.decisions import final_state, reason_to_wait
from vault.runs.draft.closing import close_draft
from vault.runs.draft.delivery import deliver, mass_deletion
from vault.runs.kinds.interface import RunKind
from vault.runs.record.journal import this_process
from vault.runs.record.reasons import Halt, HaltCause, Wait, WaitCause
from vault.runs.run_progress import RunProgress
from vault.runs.scratch import scratch_folder
from vault.runs.source_copy import IncompleteCopy, SourceCopy
from vault.runs.steps.agent_pool import AgentPool, Budget
from vault.runs.steps.step_runner import StepRunner
from vault.runs.workbench import Workbench

_MET_AN_ERROR = Halt(HaltCause.ERROR, "it met an error")


def execute(bench: Workbench, kind: RunKind, agents: Sequence[Agent], budget: Budget, progress: RunProgress) -> None:
    """Take every step that is not done, and deliver the pages. The caller is the journal's sole writer."""
    run = bench.run
    run.state = "running"
    run.process = this_process()
    run.halt = None
    run.ended = False
    run.failed.clear()
    bench.journal.withdraw_request(run)
    bench.record()
    with _journalling_errors(bench):
        if run.needs_agent:
            with scratch_folder(run.id) as scratch:
                run.halt = _take_steps(bench, kind, agents, budget, progress, scratch)
        run.state = final_state(run)
        if run.halt is None:
            run.ended = True
            run.completed = not run.failed
            close_draft(bench, kind.log_title(run))
        bench.record()
    if run.pending:
        _deliver_unasked(bench)


def _take_steps(
    bench: Workbench, kind: RunKind, agents: Sequence[Agent], budget: Budget, progress: RunProgress, scratch: Path
) -> Halt | None:
    """None if every step was tried."""
    try:
        source_copy = SourceCopy(scratch / "source", bench.workspace().require_source().tree, bench.readable)
    except IncompleteCopy as error:
        return Halt(HaltCause.SOURCE_COPY, error.message)
    bench.readable = source_copy.files
    pool = AgentPool(agents, budget, source_copy, progress, bench.journal)
    runner = StepRunner(bench, pool, scratch)
    with _stopping_on_signals(pool), ThreadPoolExecutor(bench.run.settings.jobs) as threads:
        try:
            for phase in kind.phases(bench):
                progress.phase = phase.name
                done = set(bench.run.done)
                list(threads.map(runner.take, [step for step in phase.steps if step.name not in done]))
                if pool.halt:
                    break
        except BaseException:
            pool.stop(_MET_AN_ERROR)  # or leaving the threads would wait for their agents
            raise
    return pool.halt


@contextmanager
def _journalling_errors(bench: Workbench) -> Iterator[None]:
    """After an error the run shows as interrupted at its last finished step, though `watch` lives on."""
    try:
        yield
    except Exception:
        with suppress(GroundvaultError, OSError):
            saved = bench.journal.find(bench.run.id)
            saved.state = "interrupted"
            saved.halt = _MET_AN_ERROR
            bench.journal.save(saved)
        raise


@contextmanager
def _stopping_on_signals(pool: AgentPool) -> Iterator[None]:
    def stop(*_: object) -> None:
        pool.stop(Halt(HaltCause.SIGNAL, "it was interrupted"))

    before = {number: signal.signal(number, stop) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _deliver_unasked(bench: Workbench) -> None:
    run = bench.run
    run.waits = reason_to_wait(
        run,
        inside_code=bool(bench.location.prefix),
        branch=bench.drafts.branch(),
        mass_deletion=mass_deletion(bench.drafts, run),
    )
    if run.waits is None:
        try:
            deliver(bench.location, run)
        except Refusal as refusal:
            run.waits = Wait(WaitCause.REFUSED, refusal.message)
    # What has waited once is not applied unasked by a resumed run, or by one that takes it over.
    run.review = run.review or run.pending
    bench.journal.save(run)
