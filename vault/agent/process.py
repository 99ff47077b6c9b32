"""One start of an agent, under a keeper process and a watchdog."""

import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import IO, Literal

from vault.agent.adapters.interface import Agent, Event, Job

_TEMPORARY_FAILURE = 75  # EX_TEMPFAIL: how a command says that its service is down
_MAX_LINE_BYTES = 4 << 20
_POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Watchdog:
    step_seconds: float
    idle_seconds: float


@dataclass(frozen=True)
class Ending:
    """`text` is the agent's answer if it finished, and else what went wrong."""

    kind: Literal["finished", "failed", "outage", "over-budget", "stopped"]
    text: str = ""


class _Listener:
    def __init__(self, agent: Agent, report: Callable[[Event], None]) -> None:
        self.heard_at = time.monotonic()
        self.said: deque[str] = deque(maxlen=20)
        self.complaints: deque[str] = deque(maxlen=3)
        self.trouble: Ending | None = None
        self._agent = agent
        self._report = report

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
        for event in self._agent.events(line):
            self._report(event)
            if event.kind == "said":
                self.said.append(event.text)
            elif event.kind == "error":
                self.trouble = Ending("failed", event.text)
            elif event.kind == "outage" or event.kind == "over-budget":
                self.trouble = Ending(event.kind, event.text)

    def hear_complaint(self, line: str) -> None:
        if line.strip():
            self.complaints.append(line.strip()[:300])

    def ending(self, code: int) -> Ending:
        if self.trouble:
            return self.trouble
        if code == 0:
            return Ending("finished", "\n".join(self.said))
        text = ": ".join([f"exit code {code}", *(self.complaints or list(self.said)[-1:])])
        return Ending("outage" if code == _TEMPORARY_FAILURE else "failed", text)


def run_agent(
    agent: Agent,
    job: Job,
    environment: Mapping[str, str],
    watchdog: Watchdog,
    stopping: Callable[[], bool],
    report: Callable[[Event], None],
) -> Ending:
    """When this returns, no process of the agent's is left to change the draft."""
    launch = agent.launch(job)
    prompt_file = job.draft.with_suffix(".prompt")
    prompt_file.write_bytes(job.prompt.encode(errors="replace"))
    variables = {"GROUNDVAULT_DRAFT": str(job.draft), "GROUNDVAULT_STEP": job.step, "PWD": str(launch.cwd)}
    keeper = subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "vault.agent.keeper", prompt_file, *launch.argv],
        cwd=launch.cwd,
        env={**environment, **variables, **({"GROUNDVAULT_PAGE": job.page} if job.page else {})},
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
    return cut_short or listener.ending(code)


def _watch(
    keeper: "subprocess.Popen[bytes]", listener: _Listener, watchdog: Watchdog, stopping: Callable[[], bool]
) -> Ending | None:
    started = time.monotonic()
    while True:
        with suppress(subprocess.TimeoutExpired):
            keeper.wait(_POLL_SECONDS)
            return None
        if stopping():
            return Ending("stopped")
        if time.monotonic() - listener.heard_at > watchdog.idle_seconds:
            return Ending("failed", f"the agent was silent for {watchdog.idle_seconds:g} s (--idle-timeout)")
        if time.monotonic() - started > watchdog.step_seconds:
            return Ending("failed", f"the step took over {watchdog.step_seconds:g} s (--step-timeout)")
