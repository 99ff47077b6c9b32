"""A run from its next step to its end: survey, pages, docs, and the delivery."""

import signal
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from linkgraph.conventions import DOCS as DOCS_FOLDER
from linkgraph.conventions import INDEX, is_topic
from linkgraph.errors import Refusal
from vault.agent.adapters.interface import Agent
from vault.agent.credentials import without_secrets
from vault.freshness.judge import linked_pages
from vault.freshness.page_digest import substance
from vault.runs import planning, prompting
from vault.runs.steps.agent_pool import AgentPool, Budget
from vault.runs.draft.closing import close_draft
from vault.runs.draft.delivery import deliver, mass_deletion
from vault.runs.record.journal import DOCS, SURVEY, this_process
from vault.runs.record.reasons import Halt, HaltCause, Wait, WaitCause
from vault.runs.run_progress import RunProgress
from vault.runs.scratch import scratch_folder
from vault.runs.source_copy import IncompleteCopy, SourceCopy
from vault.runs.starting import needs_agent
from vault.runs.steps import Step, Steps
from vault.runs.workbench import Workbench


def execute(bench: Workbench, agents: Sequence[Agent], budget: Budget, progress: RunProgress) -> None:
    """Take every step that is not done. The caller holds the vault's writer lock."""
    run = bench.run
    run.state, run.halt, run.process, run.failed, run.ended = "running", None, this_process(), {}, False
    bench.journal.ask(run, None)
    bench.record({})
    if needs_agent(run):
        with scratch_folder(run.id) as scratch:
            run.halt = _take_steps(bench, agents, budget, progress, scratch)
    if run.halt:
        run.state = "paused" if run.halt.pauses else "stopped"
    else:
        run.ended, run.completed = True, not run.failed
        run.state = "complete" if run.completed else "incomplete"
        close_draft(bench)
    bench.record({})
    if run.pending:
        _deliver_unasked(bench)


def _take_steps(
    bench: Workbench, agents: Sequence[Agent], budget: Budget, progress: RunProgress, scratch: Path
) -> Halt | None:
    run = bench.run
    try:
        copy = SourceCopy(scratch / "source", bench.source, bench.readable)
    except IncompleteCopy as error:
        return Halt(HaltCause.SOURCE_COPY, error.message)
    bench.readable = copy.files
    pool = AgentPool(agents, budget, copy, progress, bench.journal)
    steps = Steps(bench, pool, scratch)
    with _stopping_on_signals(pool), ThreadPoolExecutor(run.settings.jobs) as threads:
        try:
            if SURVEY not in run.done:
                steps.take(_survey_step(bench))
            progress.phase = "pages"
            if SURVEY in run.done or run.kind == "reground":
                list(threads.map(steps.take, [_page_step(bench, path) for path in run.queue if path not in run.done]))
            # Chapters are compiled once, from all of the pages.
            if not (pool.halt or run.failed or DOCS in run.done) and (step := _docs_step(bench)):
                progress.phase = "docs"
                steps.take(step)
        except BaseException:
            pool.stop(Halt(HaltCause.ERROR, "it met an error"))
            raise
    return pool.halt


@contextmanager
def _stopping_on_signals(pool: AgentPool) -> Iterator[None]:
    numbers = (signal.SIGINT, signal.SIGTERM)
    before = [
        signal.signal(number, lambda *_: pool.stop(Halt(HaltCause.SIGNAL, "it was interrupted"))) for number in numbers
    ]
    try:
        yield
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def _survey_step(bench: Workbench) -> Step:
    run = bench.run
    # A reground answers only for the pages that its own survey asks for.
    asked_before = set(planning.wanted_pages(bench.look()[1])) if run.kind == "reground" else set()

    def lacking(written: dict[str, bytes]) -> str | None:
        graph = bench.look(written)[1]
        wanted = planning.wanted_pages(graph)
        if not wanted and not any(map(is_topic, graph.pages)):
            return f"{INDEX} asks for no page"
        if wanted and len(graph.pages) + len(wanted) > bench.config.max_pages:
            return f"{INDEX} asks for {len(wanted):,} more pages, which is over `max-pages`"
        return None

    def finished(said: str) -> None:
        wanted = filter(bench.is_ours, planning.wanted_pages(bench.look()[1]))
        run.queue += [path for path in wanted if path not in asked_before and path not in run.queue]
        run.summary = without_secrets(said) if run.kind == "reground" else ""

    name, values = ("survey", prompting.survey_values) if run.kind == "sweep" else ("change", prompting.change_values)
    return Step(SURVEY, "survey", name, lambda: values(bench), INDEX.__eq__, lacking, finished=finished)


def _page_step(bench: Workbench, path: str) -> Step:
    def lacking(written: dict[str, bytes]) -> str | None:
        if path in written:
            return None if written[path].strip() else "the agent left the page empty"
        judge = bench.judge()
        if path not in judge.graph.paths:
            return "the agent did not write the page"
        return "the agent left a broken page as it was" if judge.verdicts([path])[path].status == "broken" else None

    return Step(
        path, "page", "page", lambda: prompting.page_values(bench, path), path.__eq__, lacking, [path], page=path
    )


def _docs_step(bench: Workbench) -> Step | None:
    run, judge = bench.run, bench.judge()
    chapters = [path for path in judge.graph.pages if path.startswith(DOCS_FOLDER) and bench.is_ours(path)]
    changed = {*run.written, *run.obsolete}
    verdicts = judge.verdicts(chapters) if run.kind == "sweep" else {}
    due = [
        path
        for path in chapters
        if any(
            _was_reworded(bench, judge.history.substance(page).digest, page)
            for page in changed & linked_pages(judge.graph, path).keys()
        )
        or (path in verdicts and verdicts[path].status in ("broken", "stale", "touched"))
    ]
    new_pages = set(filter(is_topic, run.written)) - bench.drafts.snapshot(run.start).files.keys()
    if not due and not (run.kind == "sweep" and (new_pages or not chapters)):
        return None

    def may_write(path: str) -> bool:
        return path in due or (
            run.kind == "sweep" and path.startswith(DOCS_FOLDER) and (path not in chapters or bool(new_pages))
        )

    return Step(DOCS, "docs", "docs", lambda: prompting.docs_values(bench, due), may_write, vouched=due)


def _was_reworded(bench: Workbench, digest: str, page: str) -> bool:
    """A page that only got a new stamp gives its chapters nothing new to say."""
    start = bench.drafts.snapshot(bench.run.start)
    return page in bench.run.obsolete or page not in start.files or substance(start.read(page)).digest != digest


def _deliver_unasked(bench: Workbench) -> None:
    run = bench.run
    if bench.location.prefix:
        run.waits = Wait(WaitCause.INSIDE_CODE, "the wiki is inside its code repository")
    elif run.review:
        run.waits = Wait(WaitCause.DRAFT, "it is a draft")
    elif deletion := mass_deletion(bench.drafts, run):
        run.waits = Wait(WaitCause.REFUSED, deletion)
    else:
        try:
            deliver(bench.location, run)
        except Refusal as refusal:
            run.waits = Wait(WaitCause.REFUSED, refusal.message)
    run.review = run.review or run.pending
    bench.record()
