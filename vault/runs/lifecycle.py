"""Previewing, starting, resuming and publishing a run."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from linkgraph.errors import GroundvaultError
from sync.plan import Flags
from vault.agent.adapters.interface import Agent
from vault.agent.settings import AgentSettings, configured_settings, connect_agents, describe_agents
from vault.publish.remotes import choose_remote
from vault.publish.syncing import Synced, progress_sender, sync_vault
from vault.runs.decisions import takes_over
from vault.runs.execution import execute
from vault.runs.kinds.catalog import kind_of
from vault.runs.kinds.interface import RunKind, RunRequest
from vault.runs.record.journal import Journal
from vault.runs.record.run import RESUMABLE, SURVEY, Run
from vault.runs.run_progress import RunProgress
from vault.runs.scratch import scratch_path
from vault.runs.starting import begin, plan_run
from vault.runs.steps.agent_pool import Budget
from vault.runs.steps.inquiry import opening_questions
from vault.runs.steps.prompting import fill
from vault.runs.steps.step_folder import Places
from vault.runs.workbench import Workbench
from vault.workspace.location import Location


class RunDisplay(Protocol):
    """Whoever shows runs to the user."""

    def note(self, line: str) -> None: ...

    def following(self, progress: RunProgress) -> AbstractContextManager[None]:
        """Show what the agents are doing, for as long as the context lasts."""

    def show_run(self, run: Run) -> None: ...

    def show_sync(self, synced: Synced) -> None: ...


@dataclass(frozen=True)
class RunOptions:
    """What one command says about any run that it starts or resumes."""

    setting_changes: Mapping[str, Any]  # by the field of `AgentSettings` that each overrides
    budget: Budget
    display: RunDisplay

    def settings_for(self, location: Location) -> AgentSettings:
        """The settings of a new run."""
        return replace(configured_settings(location), **self.setting_changes)


class ForeseenStep(NamedTuple):
    name: str
    prompt_bytes: int


class Preview(NamedTuple):
    """What a run would do, as far as that is known before any step is taken."""

    survey: bool
    pages: list[str]
    deleted: list[str]
    steps: list[ForeseenStep]
    may_add_steps: bool  # for the pages that a survey asks for, and for chapters
    notes: list[str]


def preview_run(location: Location, request: RunRequest) -> Preview:
    bench, _, left_out = plan_run(location, request, AgentSettings())
    run, kind, judge = bench.run, request.kind, bench.judge()
    places = Places(scratch_path(run.id) / "step" / "draft", scratch_path(run.id) / "source")
    steps = [
        ForeseenStep(
            step.name, len(fill(bench, step, opening_questions(judge, step), places).text.encode(errors="replace"))
        )
        for step in (kind.foreseen_steps(bench) if run.needs_agent else ())
    ]
    notes = [*kind.opening_notes(bench), *left_out]
    may_add_steps = bool(steps) and run.follows_commit
    return Preview(SURVEY not in run.done, kind.foreseen_pages(bench), run.obsolete, steps, may_add_steps, notes)


def start_run(location: Location, request: RunRequest, options: RunOptions) -> Run | None:
    """Plan a run and take it as far as it goes. None if there is nothing to do."""
    settings, journal = options.settings_for(location), Journal(location)
    with journal.sole_writer(f"a {request.kind.name}"):
        bench, notes, left_out = plan_run(location, request, settings)
        run = bench.run
        for note in left_out:
            options.display.note(note)
        waiting = [old for old in journal.runs() if old.pending and takes_over(run, old)]
        if not run.needs_agent and (run.tip == run.base or waiting):
            return None  # following renames alone is no reason to supersede a draft that awaits review
        # An agent that is unfit, or a source or brief past the limits, is refused before anything is journalled.
        agents = connect_agents(settings) if run.needs_agent else []
        _ = bench.readable, bench.brief, bench.own_prompts
        for note in (*notes, *request.kind.opening_notes(bench)):
            options.display.note(note)
        begin(bench)
        _carry_out(bench, request.kind, agents, options)
    return run


def resume_run(location: Location, run_id: str, options: RunOptions, settings: AgentSettings | None = None) -> Run:
    """Take the steps that are left, failed ones too. The run keeps its own settings unless it is given others."""
    journal = Journal(location)
    with journal.sole_writer("a resumed run"):
        run = journal.find(run_id)
        if run.state not in RESUMABLE:
            raise GroundvaultError(f"run {run.id} is {run.state}, so there is nothing to resume", "start a new run")
        run.settings = settings or replace(run.settings, **options.setting_changes)
        _carry_out(Workbench(location, run), kind_of(run), connect_agents(run.settings), options)
    return run


def publish(location: Location, run: Run | None, display: RunDisplay) -> bool:
    """Sync the vault, after this run if there was one. Gives whether the sync held a page back."""
    if run and run.pending:
        display.note("Nothing was published, since the result is not applied yet.")
        return False
    flags = Flags(finalize=run is not None and run.finalizes)
    synced = sync_vault(location, choose_remote(location), flags, waiting=display.note)
    display.show_sync(synced)
    return bool(synced.held)


def _carry_out(bench: Workbench, kind: RunKind, agents: list[Agent], options: RunOptions) -> None:
    run, display = bench.run, options.display
    by_whom = describe_agents(agents) or "no agent"
    version = "as it is staged" if run.staged else f"at {run.commit[:7]}"
    display.note(f"{run.kind} {run.id}: {bench.source.root} {version}, with {by_whom}")
    with progress_sender(bench.location) as sender:
        progress = RunProgress(run, display.note, sender.show)
        try:
            with display.following(progress):
                execute(bench, kind, agents, options.budget, progress)
        finally:
            progress.end()
    for note in kind.closing_notes(bench) if run.ended else ():
        display.note(note)
