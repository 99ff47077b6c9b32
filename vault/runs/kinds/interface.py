"""What makes one kind of run differ from another. The journal, the confinement and the checks are the same for all."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.git.repository import Repository
from vault.runs.record.run import Coverage, Run
from vault.runs.steps.page_step import page_step
from vault.runs.steps.step import Step
from vault.runs.workbench import Workbench
from vault.runs.workflows.definition import Definition


@dataclass(frozen=True)
class RunRequest:
    """What the user, or `watch`, asks a run to do."""

    kind: "RunKind"
    source: Repository
    commit: str = "HEAD"
    range: str | None = None  # takes the place of `commit`
    title: str | None = None
    scope: Sequence[str] = ()  # the source paths that a sweep is limited to
    page_limit: int | None = None  # the most pages that a sweep may write
    verify: bool = False  # a second agent questions each page that a sweep adds
    workflow: Definition | None = None
    pages: Sequence[str] = ()  # take the place of those that the workflow picks
    staged: bool = False  # the change is what the source's index holds
    touched: bool = False  # also the pages whose files changed only elsewhere
    review: bool = False  # leave the result as a draft
    unattended: bool = False  # do not go back over a change that an earlier run failed on


class Work(NamedTuple):
    """What a new run has to do."""

    pages: list[str]
    survey: bool = False
    obsolete: Sequence[str] = ()  # pages to delete if the run completes


class Phase(NamedTuple):
    """Steps that may be taken at the same time."""

    name: str
    steps: Sequence[Step]


class RunKind(ABC):
    """One kind of run. Its `name` is stored in journals."""

    name: str
    coverage: Coverage
    idle_note = "There is nothing to do, so no agent was started."

    def prepare(self, bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> None:  # noqa: B027
        """Record in the new run whatever its verdicts or its later steps need of the request."""

    @abstractmethod
    def find_work(self, bench: Workbench, request: RunRequest, judge: Judge, verdicts: Mapping[str, Verdict]) -> Work:
        """Choose the pages, given a verdict for each page of the vault."""

    @abstractmethod
    def phases(self, bench: Workbench) -> Iterator[Phase]:
        """Each phase is asked for once the one before has ended. Steps that are done already are skipped."""

    def foreseen_pages(self, bench: Workbench) -> list[str]:
        """The pages that a dry run names."""
        return bench.run.queue

    def foreseen_steps(self, bench: Workbench) -> list[Step]:
        """The steps that a dry run counts: those that are known before any is taken."""
        steps = {step.name: step for phase in self.phases(bench) for step in phase.steps}
        existing = bench.workspace().snapshot.files
        for page in self.foreseen_pages(bench):
            steps.setdefault(page, page_step(bench, page, exists=page in existing))
        return [step for step in steps.values() if step.name not in bench.run.done]

    def opening_notes(self, bench: Workbench) -> list[str]:
        """What to tell the user before the first step, and in a dry run."""
        return []

    def closing_notes(self, bench: Workbench) -> list[str]:
        """What to tell the user once every step was tried."""
        return []

    def log_title(self, run: Run) -> str | None:
        """The title of the run's entry in the log, if it gets one."""
        return None
