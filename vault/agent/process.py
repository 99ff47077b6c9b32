"""One start of an agent, under a keeper process and a watchdog."""

import subprocess
import sys
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal

from vault.agent.adapters.interface import Agent, AgentTask, Event
from vault.agent.credentials import without_secrets
from vault.agent.trouble import Trouble

_MAX_LINE_BYTES = 4 << 20
_MAX_FAILURE_CHARS = 1_000
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Watchdog:
    """How long an agent may work on one task, and how long it may print nothing."""

    step_seconds: float
    idle_seconds: float


@dataclass(frozen=True)
class Outcome:
    """How one start of an agent ended. `text` is its answer if it finished, and else what went wrong.

    A task that `failed` may be tried again. An agent that is `unavailable` would fail at any, for its `trouble`.
    """

    kind: Literal["finished", "failed", "unavailable", "over-budget", "stopped"]
    text: str = ""
    trouble: Trouble | None = None


class _Listener:
    """Follows the two streams of an agent, and keeps what is needed to say how it ended."""

    def __init__(self, agent: Agent, report: Callable[[Event], None]) -> None:
        self.heard_at = time.monotonic()
        self._agent = agent
        self._report = report
        self._printed = False
        self._said: deque[str] = deque(maxlen=20)
        self._complaints: deque[str] = deque(maxlen=3)
        self._reported: Outcome | None = None

    def follow(self, stream: IO[bytes], hear: Callable[[str], None]) -> threading.Thread:
        def read() -> None:
            with stream:
                while line := stream.readline(_MAX_LINE_BYTES):
                    self.heard_at = time.monotonic()
                    hear(line.decode(errors="replace"))

        thread = threading.Thread(target=read, daemon=True)
        thread.start()
        return thread

    def hear_output(self, line: str) -> None:
        self._printed = True
        for event in self._agent.events(line):
            self._report(event)
            if event.kind == "said":
                self._said.append(event.text)
            elif event.kind == "error":
                self._reported = self._failure(event.text, event.trouble)
            elif event.kind == "over-budget":
                self._reported = Outcome("over-budget", event.text)

    def hear_complaint(self, line: str) -> None:
        if line.strip():
            self._complaints.append(line.strip())

    def outcome(self, code: int) -> Outcome:
        if self._reported:
            return self._reported
        if code == 0:
            return Outcome("finished", "\n".join(self._said))
        last_words = self._complaints or list(self._said)[-1:]
        text = ": ".join([f"exit code {code}", *last_words])
        return self._failure(text, self._agent.trouble_at_exit(code, self._printed))

    def _failure(self, text: str, trouble: Trouble | None) -> Outcome:
        """The text goes into the journal, and a service's error may quote the key that it refused."""
        text = without_secrets(text, self._agent.connection.secrets)[:_MAX_FAILURE_CHARS]
        return Outcome("unavailable" if trouble else "failed", text, trouble)


def run_agent(
    agent: Agent, task: AgentTask, watchdog: Watchdog, stopping: Callable[[], bool], report: Callable[[Event], None]
) -> Outcome:
    """Have the agent do the task. When this returns, no process of the agent's is left to change the draft."""
    private = Path(tempfile.mkdtemp(dir=task.draft.parent))  # beside the draft, where a confined agent cannot read
    launch = agent.launch(task, private)
    prompt_file = private / "prompt"
    prompt_file.write_bytes(task.prompt.encode(errors="replace"))
    variables = {"GROUNDVAULT_DRAFT": str(task.draft), "GROUNDVAULT_STEP": task.step, "PWD": str(launch.cwd)}
    optional = {
        "GROUNDVAULT_PAGE": task.page,
        "GROUNDVAULT_QUESTIONS": task.questions,
        "GROUNDVAULT_ANSWERS": task.answers,
    }
    variables |= {name: str(value) for name, value in optional.items() if value}
    keeper = subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "vault.agent.keeper", prompt_file, *launch.argv],
        cwd=launch.cwd,
        env={**agent.connection.environment, **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        start_new_session=True,  # so that it survives a kill of the run's whole process group
    )
    assert keeper.stdin and keeper.stdout and keeper.stderr
    listener = _Listener(agent, report)
    readers = [
        listener.follow(keeper.stdout, listener.hear_output),
        listener.follow(keeper.stderr, listener.hear_complaint),
    ]
    try:
        cut_short = _watch(keeper, listener, watchdog, stopping)
    finally:
        keeper.stdin.close()
        code = keeper.wait()
    for reader in readers:
        reader.join(timeout=10)
    return cut_short or listener.outcome(code)


def _watch(
    keeper: "subprocess.Popen[bytes]", listener: _Listener, watchdog: Watchdog, stopping: Callable[[], bool]
) -> Outcome | None:
    """Wait for the agent. None if it ended by itself, and else why it must be ended."""
    started = time.monotonic()
    while True:
        with suppress(subprocess.TimeoutExpired):
            keeper.wait(_POLL_SECONDS)
            return None
        if stopping():
            return Outcome("stopped")
        if time.monotonic() - listener.heard_at > watchdog.idle_seconds:
            return Outcome("failed", f"the agent was silent for {watchdog.idle_seconds:g} s (--idle-timeout)")
        if time.monotonic() - started > watchdog.step_seconds:
            return Outcome("failed", f"the step took over {watchdog.step_seconds:g} s (--step-timeout)")
