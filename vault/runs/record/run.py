"""A run: what it has to do, how far it has come, and what became of its pages."""

import os
import time
from dataclasses import dataclass, field
from typing import Literal

from vault.agent.settings import AgentSettings
from vault.runs.record.reasons import Halt, Wait

State = Literal["running", "interrupted", "paused", "stopped", "incomplete", "complete", "superseded", "discarded"]
RESUMABLE: tuple[State, ...] = ("interrupted", "paused", "stopped", "incomplete")

# What a run answers for once it is complete: the whole vault, all that a change made drift, or only its own pages.
Coverage = Literal["vault", "change", "pages"]

SURVEY, DOCS = "(survey)", "(docs)"  # the other steps go by their pages' paths


@dataclass(frozen=True)
class Workflow:
    """A workflow's prompt as it was when the run began, so that a resumed run does the same."""

    name: str
    prompt: str
    questions_everything: bool = False


@dataclass(frozen=True)
class Doubt:
    """A paragraph that a run did not stamp: what was held against it, and why that is not settled."""

    line: int
    reason: str
    why: str


@dataclass
class Run:
    """All that the journal keeps about one run. The run's own process changes it as the steps end."""

    id: str
    kind: str
    source: str  # the folder of the code repository
    commit: str  # of the source

    # Commits of the vault. What is not yet applied is the difference between `base` and `tip`.
    base: str
    tip: str
    head: str | None  # the vault's commit when the run began
    start: str = ""  # the draft before the first step
    branch: str | None = None  # the vault's branch when the run began: "HEAD" if detached, and None if not recorded
    applied: str | None = None  # the commit that delivered its pages

    # What was asked for.
    coverage: Coverage = "pages"
    since: str | None = None  # where the range of a change starts
    title: str = ""
    scope: list[str] = field(default_factory=list)  # the source paths that a sweep is limited to
    page_limit: int | None = None  # the most pages that a sweep may write
    workflow: Workflow | None = None  # for each page of the queue
    follow_up: Workflow | None = None  # for each page that a sweep adds
    staged: bool = False  # `commit` was made from the index, and is on no branch; `since` is its parent
    review: bool = False  # the result waits for `accept`, however clean it is
    settings: AgentSettings = field(default_factory=AgentSettings)

    # The steps.
    queue: list[str] = field(default_factory=list)
    obsolete: list[str] = field(default_factory=list)  # pages to delete if the run completes
    done: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    unsure: dict[str, list[Doubt]] = field(default_factory=dict)
    summary: str = ""  # what the survey said of the change
    cost: float = 0.0

    # Where it stands.
    state: State = "running"
    ended: bool = False  # every step was tried
    completed: bool = False  # and none failed; unlike `state`, this outlasts being superseded
    halt: Halt | None = None
    waits: Wait | None = None
    started: float = field(default_factory=time.time)
    process: tuple[int, float] = (0, 0.0)  # the pid and time of birth of the process that last worked on it

    @property
    def pending(self) -> bool:
        """Whether it has pages that are not in the vault yet."""
        return self.base != self.tip and self.state not in ("superseded", "discarded")

    @property
    def awaits_review(self) -> bool:
        return self.pending and self.state != "running"

    @property
    def needs_agent(self) -> bool:
        return bool(self.queue) or SURVEY not in self.done

    @property
    def finalizes(self) -> bool:
        """Whether it has left the whole vault true to its commit, so that a server may drop all other pages."""
        return self.coverage == "vault" and self.state == "complete"

    @property
    def follows_commit(self) -> bool:
        """Whether its pages bring the vault up to a commit of the source, as against reworking a few of them."""
        return self.workflow is None and not self.staged

    @property
    def finished_pages(self) -> list[str]:
        done = set(self.done)
        return [path for path in self.queue if path in done]

    @property
    def ref(self) -> str:
        return f"refs/vault/runs/{self.id}"


def new_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M')}-{os.urandom(2).hex()}"
