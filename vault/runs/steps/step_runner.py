"""Taking one step: an agent in a copy of the draft, then the review, the repairs, and the journal."""

import tempfile
import threading
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from linkgraph.page import is_page
from linkgraph.wording import count, listed
from vault.agent.adapters.interface import AgentTask
from vault.runs.scratch import remove_folder
from vault.runs.steps.agent_pool import AgentPool
from vault.runs.steps.inquiry import Inquiry, Result
from vault.runs.steps.prompting import excerpt, fill
from vault.runs.steps.review import Problem
from vault.runs.steps.step import Step
from vault.runs.steps.step_folder import ANSWERS, QUESTIONS, Harvest, Places, StepFolder
from vault.runs.workbench import Workbench

MAX_TRIES = 3
MAX_REPAIRS = 2


class _Failure(NamedTuple):
    """Why a try of a step failed. It is `final` if another try would be a waste."""

    problem: str
    final: bool = False


class _Version(NamedTuple):
    """A state of the agent's work that may enter the draft."""

    result: Result
    harvest: Harvest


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
            self._progress.agents[step.name] = "starting"
            self._progress.note(f"{step.name}: {note}")
            folder = Path(tempfile.mkdtemp(dir=self._scratch))
            try:
                failure = self._try(step, Places(folder / "draft", self._pool.source_copy.folder))
            finally:
                self._progress.agents.pop(step.name, None)
                remove_folder(folder)
            if failure is None:
                return
            if failure.final or number == MAX_TRIES:
                self._give_up(step, failure.problem)
                return
            note = f"try {number + 1}, after: {failure.problem}"

    def _try(self, step: Step, places: Places) -> _Failure | None:
        """None if the step is done, or if the run halted before it could be.

        A repair that makes things worse is dropped, if what came before it could enter the draft.
        """
        with self._lock:
            snapshot, object_format = self._bench.workspace().snapshot, self._bench.drafts.repository.object_format
            folder = StepFolder(places.draft, snapshot, object_format, self._withheld_from(step))
            inquiry = Inquiry(self._bench, step, places)
            task = self._task(step, inquiry, folder, places)
        acceptable: _Version | None = None
        said, repairs = "", 0
        while True:
            agent, outcome = self._pool.work(step.name, task)
            if outcome.kind not in ("finished", "failed"):
                return None
            said = said if repairs else outcome.text
            with self._lock:
                harvest = folder.harvest(step)
                if outcome.kind == "failed":
                    failure = _Failure(outcome.text)
                elif lack := step.lacking(harvest.written):
                    failure = _Failure(lack)
                else:
                    inquiry.hear(agent, folder.answers())
                    result = inquiry.weigh(harvest.written)
                    acceptable = acceptable if result.review.barriers else _Version(result, harvest)
                    problems = inquiry.problems(result)
                    what = problems[0].what if problems else f"with {count(len(result.open_questions), 'question')}"
                    if repairs < MAX_REPAIRS and (problems or result.open_questions):
                        repairs += 1
                        inquiry.questions = result.open_questions
                        task = self._task(_repair_of(step, result, problems), inquiry, folder, places)
                        self._progress.note(f"{step.name}: repairing {what}")
                        continue
                    failure = _Failure(f"after {repairs} repairs, {what}", final=True)
                if acceptable is None:
                    return failure
                self._finish(step, acceptable, said)
                return None

    def _withheld_from(self, step: Step) -> Callable[[str], bool]:
        """An agent that writes what will be published does not see the private pages, so it cannot retell them."""
        is_private = self._bench.clearance.is_private
        writes_privately = step.page is not None and is_private(step.page)
        return lambda path: is_private(path) and not (writes_privately or step.may_write(path))

    def _task(self, step: Step, inquiry: Inquiry, folder: StepFolder, places: Places) -> AgentTask:
        prompt = fill(self._bench, step, inquiry.questions, places)
        folder.hand_over(inquiry.questions, prompt.files)
        task = AgentTask(step.kind, step.page, prompt.text, places.source, places.draft, step.reads_source)
        return replace(task, questions=places.draft / QUESTIONS, answers=places.draft / ANSWERS)

    def _finish(self, step: Step, version: _Version, said: str) -> None:
        bench, run = self._bench, self._bench.run
        result, harvest = version
        run.tip = bench.drafts.extend(run.tip, result.contents, f"Step {step.name}")
        run.written += [path for path in result.contents if is_page(path) and path not in run.written]
        run.unsure = {path: doubts for path, doubts in (run.unsure | result.unsure).items() if doubts}
        run.done.append(step.name)
        step.finished(harvest.logged or said)
        bench.journal.add_exchanges(run, result.exchanges)
        bench.record()
        remarks = ["done"]
        if doubts := sum(map(len, result.unsure.values())):
            remarks.append(f"unsure of {count(doubts, 'paragraph')}")
        if harvest.stray:
            remarks.append(f"dropped its changes to {listed(harvest.stray, 5)}")
        self._progress.agents.pop(step.name, None)
        self._progress.note(f"{step.name}: {'; '.join(remarks)}")

    def _give_up(self, step: Step, problem: str) -> None:
        with self._lock:
            self._bench.run.failed[step.name] = problem
            self._bench.record()
        self._progress.note(f"{step.name}: failed")


def _repair_of(step: Step, result: Result, problems: list[Problem]) -> Step:
    pages = dict.fromkeys([*step.vouched, *filter(is_page, result.contents)])
    values = {"files": ", ".join(f"`{path}`" for path in pages), "problems": excerpt("\n".join(map(str, problems)))}
    return replace(step, kind="repair", prompt="repair", values=lambda: values, reads_source=True)
