"""What a run is doing at this moment, for whoever shows it."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

from sync.protocol import MAX_RECENT_LINES
from vault.agent.adapters.interface import Event
from vault.runs.record.journal import Run


class RunProgress:
    """`say` gets each line worth keeping, and `changed` is called after every change. Threads may share it."""

    def __init__(self, run: Run, say: Callable[[str], None], changed: Callable[["RunProgress"], None]) -> None:
        self.run = run
        self.phase = "survey"
        self.agents: dict[str, str] = {}  # by step, what its agent is doing
        self._say = say
        self._changed = changed
        self._recent: deque[str] = deque(maxlen=MAX_RECENT_LINES)
        self._read: set[str] = set()
        self._writing = False
        self._started = time.monotonic()

    @property
    def headline(self) -> str:
        run, (minutes, seconds) = self.run, divmod(round(time.monotonic() - self._started), 60)
        pages = f"{len(run.finished_pages)} of {len(run.queue)} pages"
        return f"{self.phase}, {pages}, {minutes}:{seconds:02}" + f", ${run.cost:.2f}" * bool(run.cost)

    def note(self, line: str) -> None:
        self._recent.append(line)
        self._say(f"[{self.headline}] {line}")
        self._changed(self)

    def heard(self, step: str, event: Event) -> None:
        """`event.text` is a path without the scratch folders, or a pattern."""
        self.agents[step], self._writing = f"{event.kind} {event.text}", event.kind == "writing"
        if event.kind == "reading":
            self._read.add(event.text)
        self._recent.append(self.agents[step])
        self._changed(self)

    def frame(self) -> dict[str, Any]:
        """As the `wiki-progress` route takes it."""
        recent = list(self._recent.copy())
        return {
            "mode": self.run.kind,
            "phase": "writing" if self._writing or self.phase != "survey" else "reading",
            "activity": f"{self.headline}: {recent[-1]}" if recent else self.headline,
            "recent": recent,
            "filesRead": len(self._read),
        }
