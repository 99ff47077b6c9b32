"""The agents of a run, and every reason to start no more of them."""

import threading
from dataclasses import dataclass, replace

from vault.agent.adapters.interface import Event, Job
from vault.agent.process import Ending, Watchdog, run_agent
from vault.agent.settings import Choice
from vault.runs.journal import OUTAGE, Journal, State
from vault.runs.run_progress import Board
from vault.runs.source_copy import SourceCopy


@dataclass(frozen=True)
class Limits:
    """For one start or resumption of a run. A try counts as a step, and its repairs do not."""

    cost: float | None = None
    steps: int | None = None


class Crew:
    """`halt` is the state that the run will end in, and why, once there is a reason to end it."""

    def __init__(self, choice: Choice, limits: Limits, copy: SourceCopy, board: Board, journal: Journal) -> None:
        self.copy, self.board = copy, board
        self.halt: tuple[State, str] | None = None
        self._choice, self._limits, self._journal = choice, limits, journal
        self._agents = choice.agents()
        self._lock = threading.Lock()
        self._spent = 0.0
        self._started = 0
        self._stopping = False

    def stop(self, reason: str) -> None:
        """End the running steps too."""
        self.halt, self._stopping = ("stopped", reason), True

    def may_start(self) -> bool:
        with self._lock:
            if self._should_stop() or self.halt:
                return False
            if self._journal.asked(self.board.run) == "pause":
                self.halt = "paused", "`vault runs pause` asked"
            elif self._limits.steps is not None and self._started >= self._limits.steps:
                self.halt = "stopped", f"it reached --max-steps {self._limits.steps}"
            elif self._limits.cost is not None and self._spent >= self._limits.cost:
                self.halt = "stopped", f"it reached --max-cost {self._limits.cost:g}"
            self._started += 1
            return self.halt is None

    def work(self, step: str, job: Job) -> Ending:
        """An outage passes the job to the fallback agent, for good, or else pauses the run."""
        watchdog = Watchdog(self._choice.step_timeout, self._choice.idle_timeout)
        while True:
            agent = self._agents[0]
            budget = None if self._limits.cost is None else self._limits.cost - self._spent
            self.board.agents[step] = f"{agent.name} is starting"
            ending = run_agent(
                agent,
                replace(job, budget=budget),
                self._choice.environment(),
                watchdog,
                self._should_stop,
                lambda event: self._hear(step, job, event),
            )
            with self._lock:
                if undone := self.copy.mend():
                    self.board.note(f"undid changes to the copy of the source: {', '.join(undone[:5])}")
                if ending.kind == "over-budget":
                    self.halt = self.halt or ("stopped", "it reached --max-cost")
                if ending.kind != "outage":
                    return ending
                if agent is self._agents[-1]:
                    self.halt = self.halt or ("paused", f"{agent.name} {OUTAGE}: {ending.text}")
                    return ending
                if agent is self._agents[0]:
                    self._agents.pop(0)
                    self.board.note(
                        f"{agent.name} is not available ({ending.text}), so {self._agents[0].name} takes over"
                    )

    def _should_stop(self) -> bool:
        if not self._stopping and self._journal.asked(self.board.run) == "stop":
            self.stop("`vault runs stop` asked")
        return self._stopping

    def _hear(self, step: str, job: Job, event: Event) -> None:
        if event.kind == "cost":
            with self._lock:
                self._spent += event.cost
                self.board.run.cost += event.cost
        elif event.kind in ("reading", "searching", "writing"):
            text = event.text.removeprefix(f"{job.source}/").removeprefix(f"{job.draft}/")
            self.board.heard(step, replace(event, text=text))
