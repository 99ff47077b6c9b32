"""Taking one step: an agent in a copy of the draft, then the review, the repairs, and the journal."""

import tempfile
import threading
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from linkgraph.conventions import LOG
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import decode, has_links, is_page
from linkgraph.wording import listed
from vault.agent.adapters.interface import AgentTask
from vault.runs.scratch import remove_folder
from vault.runs.steps.agent_pool import AgentPool
from vault.runs.steps.prompting import fill, quoted
from vault.runs.steps.review import review
from vault.runs.steps.step import Step
from vault.runs.workbench import Workbench
from vault.storage.files import inside, write_atomically
from vault.workspace.folder_scan import folder_snapshot
from vault.workspace.snapshot import Snapshot

MAX_TRIES = 3
MAX_REPAIRS = 2


class _Failure(NamedTuple):
    """Why a try of a step failed. It is `final` if another try would be a waste."""

    problem: str
    final: bool = False


class _Harvest(NamedTuple):
    """What an agent did to its copy of the vault."""

    written: dict[str, bytes]  # the pages that it may write, and did
    stray: list[str]  # all else that it changed
    logged: str  # what it added to the log


class StepRunner:
    """Takes steps for one run. Threads may share it: everything but the agents themselves runs under one lock."""

    def __init__(self, bench: Workbench, pool: AgentPool, scratch: Path) -> None:
        self._bench = bench
        self._pool = pool
        self._progress = pool.progress
        self._scratch = scratch
        self._lock = threading.Lock()

    def take(self, step: Step) -> None:
        """Afterwards the step is done, or recorded as failed, or left for a resumed run."""
        note = "started"
        for number in range(1, MAX_TRIES + 1):
            if not self._pool.may_start():
                return
            self._progress.note(f"{step.name}: {note}")
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            try:
                failure = self._try(step, folder / "draft")
            finally:
                self._progress.agents.pop(step.name, None)
                remove_folder(folder)
            if failure is None:
                return
            if failure.final or number == MAX_TRIES:
                self._give_up(step, failure.problem)
                return
            note = f"try {number + 1}, after: {failure.problem}"

    def _try(self, step: Step, draft: Path) -> _Failure | None:
        """None if the step is done, or if the run halted before it could be."""
        bench, source = self._bench, self._pool.source_copy.folder
        places = {"draft": str(draft), "source": str(source)}
        with self._lock:
            before = bench.workspace().snapshot
            _lay_out(before, draft)
            prompt = fill(bench, step.prompt, step.values() | places)
        task = AgentTask(step.kind, step.page, prompt, source, draft, step.reads_source)
        outcome = self._pool.work(step.name, task)
        answer, repairs = outcome.text, 0
        while outcome.kind == "finished":
            with self._lock:
                harvest = _harvest(step, before, draft, bench.drafts.repository.object_format)
                if lack := step.lacking(harvest.written):
                    return _Failure(lack)
                pages = {path: before.read(path) for path in step.vouched if path in before.files} | harvest.written
                contents, problems = review(bench, pages)
                if not problems:
                    self._finish(step, contents, harvest.logged or answer, harvest.stray)
                    return None
                values = {"files": ", ".join(f"`{path}`" for path in pages), "problems": quoted("\n".join(problems))}
                prompt = fill(bench, "repair", values | places)
            first_problem, _, _ = problems[0].partition(". Fix: ")
            if repairs == MAX_REPAIRS:
                return _Failure(f"after {MAX_REPAIRS} repairs, {first_problem}", final=True)
            repairs += 1
            self._progress.note(f"{step.name}: repairing {first_problem}")
            outcome = self._pool.work(step.name, replace(task, step="repair", prompt=prompt))
        return _Failure(outcome.text) if outcome.kind == "failed" else None

    def _finish(self, step: Step, contents: dict[str, bytes | None], said: str, stray: list[str]) -> None:
        bench, run = self._bench, self._bench.run
        run.tip = bench.drafts.extend(run.tip, contents, f"Step {step.name}")
        run.written += [path for path in contents if is_page(path) and path not in run.written]
        run.done.append(step.name)
        step.finished(said)
        bench.record()
        if stray:
            self._progress.note(f"{step.name}: done; dropped its changes to {listed(stray, 5)}")
        else:
            self._progress.note(f"{step.name}: done")

    def _give_up(self, step: Step, problem: str) -> None:
        with self._lock:
            self._bench.run.failed[step.name] = problem
            self._bench.record()
        self._progress.note(f"{step.name}: failed")


def _shown_files(snapshot: Snapshot) -> dict[str, str]:
    """The files of the vault that an agent gets a copy of, with their blob ids."""
    return {path: blob for path, blob in snapshot.files.items() if has_links(path) and path not in snapshot.unreadable}


def _lay_out(snapshot: Snapshot, draft: Path) -> None:
    draft.mkdir()
    for path in _shown_files(snapshot):
        write_atomically(inside(draft, path), snapshot.read(path), durable=False)


def _harvest(step: Step, before: Snapshot, draft: Path, object_format: str) -> _Harvest:
    shown, after = _shown_files(before), folder_snapshot(draft, object_format)
    changed = sorted(path for path in after.files.keys() | shown.keys() if after.files.get(path) != shown.get(path))
    present = [path for path in changed if is_page(path) and path in after.files and path not in after.unreadable]
    written = {path: after.read(path, MAX_PARSED_BYTES + 1) for path in present if step.may_write(path)}
    old_log = decode(before.read(LOG)) if LOG in shown else ""
    new_log = decode(after.read(LOG, MAX_PARSED_BYTES)) if LOG in present else ""
    logged = new_log.removeprefix(old_log) if new_log.startswith(old_log) else ""
    stray = [path for path in changed if path not in written and not (path == LOG and logged)]
    return _Harvest(written, stray, logged)
