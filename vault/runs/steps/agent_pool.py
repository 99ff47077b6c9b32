"""The agents of a run, and every reason to start no more of them."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from linkgraph.wording import listed
from vault.agent.adapters.interface import Agent, AgentTask, Event
from vault.agent.process import Outcome, Watchdog, run_agent
from vault.agent.trouble import Trouble
from vault.runs.record.journal import Journal
from vault.runs.record.reasons import Halt, HaltCause, agent_halt
from vault.runs.run_progress import RunProgress
from vault.runs.source_copy import IncompleteCopy, SourceCopy


@dataclass(frozen=True)
class Budget:
    """What one start or resumption of a run may spend. A try counts as a step, and its repairs do not."""

    dollars: float | None = None
    steps: int | None = None

    def exhausted(self, dollars: float, steps: int) -> Halt | None:
        """The reason to start no further step after spending this much, if there is one."""
        if self.steps is not None and steps >= self.steps:
            return Halt(HaltCause.MAX_STEPS, f"it reached --max-steps {self.steps}")
        if self.dollars is not None and dollars >= self.dollars:
            return Halt(HaltCause.MAX_COST, f"it reached --max-cost {self.dollars:g}")
        return None


class AgentPool:
    """Starts the agents for a run's steps, from several threads. `halt` is set once the run must end."""

    def __init__(
        self, agents: Sequence[Agent], budget: Budget, source_copy: SourceCopy, progress: RunProgress, journal: Journal
    ) -> None:
        self.source_copy = source_copy
        self.progress = progress
        self.halt: Halt | None = None
        self._agents = list(agents)  # the first is in use, and the rest are its fallbacks
        self._budget = budget
        self._journal = journal
        self._run = progress.run
        self._lock = threading.Lock()
        self._spent = 0.0
        self._started = 0
        self._stopping = False

    def stop(self, halt: Halt) -> None:
        """End the running steps too."""
        self.halt = halt
        self._stopping = True

    def may_start(self) -> bool:
        """Whether one more try of a step may start. If so, it is counted."""
        with self._lock:
            if self._should_stop() or self.halt:
                return False
            if self._journal.asked(self._run) == "pause":
                self.halt = Halt(HaltCause.PAUSE_ASKED, "`vault runs pause` asked")
            else:
                self.halt = self._budget.exhausted(self._spent, self._started)
            self._started += 1
            return self.halt is None

    def work(self, step: str, task: AgentTask) -> tuple[Agent, Outcome]:
        """Have an agent do the task, and say which. One that is unavailable hands over, or else pauses the run."""
        while True:
            agent = self._agents[0]
            outcome = self._start(agent, step, task)
            with self._lock:
                if not self._restore_source():
                    return agent, Outcome("stopped")
                if outcome.kind == "over-budget":
                    self.halt = self.halt or Halt(HaltCause.MAX_COST, "it reached --max-cost")
                if outcome.trouble is None or not self._fall_back(agent, outcome.trouble, outcome.text):
                    return agent, outcome

    def _start(self, agent: Agent, step: str, task: AgentTask) -> Outcome:
        if self._budget.dollars is not None:
            task = replace(task, budget=self._budget.dollars - self._spent)
        self.progress.agents[step] = f"{agent.name} is starting"
        watchdog = Watchdog(self._run.settings.step_timeout, self._run.settings.idle_timeout)
        return run_agent(agent, task, watchdog, self._should_stop, lambda event: self._hear(step, task, event))

    def _restore_source(self) -> bool:
        """Undo what an agent did to the copy of the source. False if that failed, which stops the run."""
        try:
            undone = self.source_copy.mend()
        except IncompleteCopy as error:
            self.stop(Halt(HaltCause.SOURCE_COPY, error.message))
            return False
        if undone:
            self.progress.note(f"undid changes to the copy of the source: {listed(undone, 5)}")
        return True

    def _fall_back(self, agent: Agent, trouble: Trouble, detail: str) -> bool:
        """Whether another agent takes over from this one, for the rest of the run. If none does, the run pauses."""
        halt = agent_halt(agent.name, trouble, detail)
        if agent is not self._agents[0]:
            return True  # another step has met the same trouble, and handed over
        if trouble.is_in_settings or len(self._agents) == 1:
            self.halt = self.halt or halt
            return False
        self._agents.pop(0)
        self.progress.note(f"{self._agents[0].name} takes over, since {halt.sentence}")
        return True

    def _should_stop(self) -> bool:
        if not self._stopping and self._journal.asked(self._run) == "stop":
            self.stop(Halt(HaltCause.STOP_ASKED, "`vault runs stop` asked"))
        return self._stopping

    def _hear(self, step: str, task: AgentTask, event: Event) -> None:
        if event.kind == "cost":
            with self._lock:
                self._spent += event.cost
                self._run.cost += event.cost
        elif event.kind in ("reading", "searching", "writing"):
            text = event.text.removeprefix(f"{task.source}/").removeprefix(f"{task.draft}/")
            self.progress.heard(step, replace(event, text=text))
