"""Tell a server how a run is going. Best effort: a run never waits for this, and never fails by it."""

import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, Self

from linkgraph.errors import GroundvaultError
from sync import protocol
from sync.client import Transport

SHORTEST_GAP = 0.6
LONGEST_GAP = 4.5  # under the 5 s after which a server takes a run for dead
TIMEOUT_SECONDS = 3


class ProgressSender:
    """Sends the newest frame from a thread of its own, and on leaving the `with` block a last one with `done`.

    With no transport it does nothing.
    """

    def __init__(self, transport: Transport | None) -> None:
        self._transport = transport
        self._frame: Mapping[str, Any] = {}
        self._started = time.monotonic()
        self._news = threading.Event()
        self._done = False
        self._thread = threading.Thread(target=self._run, daemon=True)

    def show(self, frame: Mapping[str, Any]) -> None:
        """Make this the frame to send. It has `mode`, `phase`, `activity`, `recent` and `filesRead`."""
        self._frame = {**frame, "recent": list(frame.get("recent", ()))[-protocol.MAX_RECENT_LINES :]}
        self._news.set()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._done = True
        self._news.set()
        self._thread.join(2 * TIMEOUT_SECONDS + SHORTEST_GAP)

    def _run(self) -> None:
        while self._transport:
            self._news.wait(LONGEST_GAP - SHORTEST_GAP)
            self._news.clear()
            done = self._done
            if self._frame:
                self._send(self._transport, done)
            if done:
                return
            time.sleep(SHORTEST_GAP)

    def _send(self, transport: Transport, done: bool) -> None:
        frame = {**self._frame, "elapsedSec": round(time.monotonic() - self._started)}
        if done:
            frame["done"] = True
        # A kept-alive connection that the server has closed fails once, and no frame follows the last.
        for _ in range(2 if done else 1):
            with suppress(OSError, GroundvaultError):
                transport.send(
                    "POST", protocol.PROGRESS_ROUTE, {"content-type": "application/json"}, protocol.encode(frame)
                )
                return
