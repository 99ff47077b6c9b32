"""What a run is doing at this moment, for whoever shows it."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

from linkgraph.wording import count, listed
from sync.protocol import MAX_RECENT_LINES
from vault.agent.adapters.interface import Event
from vault.runs.record.run import Run

Frame = dict[str, Any]  # as the `wiki-progress` route takes it


class RunProgress:
    """The live state of a run, which threads may share.

    `say` gets each line that is worth keeping, and `send` gets a frame after every change.
    """

    def __init__(self, run: Run, say: Callable[[str], None], send: Callable[[Frame], None]) -> None:
        self.run = run
        self.phase = "starting"
        self.agents: dict[str, str] = {}  # by step, what its agent is doing
        self._say = say
        self._send = send
        self._recent: deque[str] = deque(maxlen=MAX_RECENT_LINES)
        self._files_read: set[str] = set()
        self._writing = False
        self._started = time.monotonic()

    @property
    def headline(self) -> str:
        minutes, seconds = divmod(round(time.monotonic() - self._started), 60)
        parts = [
            self.phase,
            f"{len(self.run.finished_pages)} of {len(self.run.queue)} pages",
            f"{minutes}:{seconds:02}",
        ]
        if self.run.cost:
            parts.append(f"${self.run.cost:.2f}")
        return ", ".join(parts)

    def note(self, line: str) -> None:
        self._recent.append(line)
        self._say(f"[{self.headline}] {line}")
        self._send(self._frame())

    def heard(self, step: str, event: Event) -> None:
        """An agent reads, searches or writes. `event.text` is a path without the scratch folders, or a pattern."""
        doing = f"{event.kind} {event.text}"
        self.agents[step] = doing
        self._writing = event.kind == "writing"
        if event.kind == "reading":
            self._files_read.add(event.text)
        self._recent.append(doing)
        self._send(self._frame())

    def end(self) -> None:
        """Send the last frame, which says how the run came out."""
        self._send(self._frame() | {"activity": self._outcome()})

    def _frame(self) -> Frame:
        return {
            "mode": "sweep" if self.run.kind == "sweep" else "reground",  # the protocol knows no other
            "phase": "writing" if self._writing or self.phase != "survey" else "reading",
            "activity": self._activity(),
            "recent": list(self._recent.copy()),  # copied in one step, since another thread may add to it
            "filesRead": len(self._files_read),
        }

    def _activity(self) -> str:
        if self.phase in ("starting", "survey"):
            return "reading the code to plan the pages"
        if self.phase == "docs":
            return "compiling the chapters"
        pages = [step for step in self.agents.copy() if step in self.run.queue]
        verb = "checking" if self.phase == "verify" else "writing"
        return f"{verb} {listed(pages, 3) or 'pages'} ({self._share_done()} done)"

    def _outcome(self) -> str:
        """In fixed words, since a halt's own sentence may quote an agent or name a local path."""
        run = self.run
        if run.state == "complete":
            written = count(len(run.finished_pages), "page")
            return f"complete, with {written} for review" if run.pending else f"complete, with {written} done"
        state = "interrupted" if run.state == "running" else run.state
        cause = f" ({run.halt.trouble})" if run.halt and run.halt.trouble else ""
        return f"{state} after {self._share_done()}{cause}"

    def _share_done(self) -> str:
        return f"{len(self.run.finished_pages)} of {count(len(self.run.queue), 'page')}"
