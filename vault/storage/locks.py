"""One holder at a time. The system frees a lock when its holder dies, however it dies."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from linkgraph.errors import Refusal

_POLL_SECONDS = 0.1


class Busy(Refusal):
    """Another process holds the lock."""


@contextmanager
def locked(file: Path, doing: str, patience: float = 0, waiting: Callable[[str], None] | None = None) -> Iterator[None]:
    """`doing` tells others what this process holds the lock for. Raises `Busy` after `patience` seconds."""
    file.parent.mkdir(parents=True, exist_ok=True)
    note = file.with_suffix(".holder")
    deadline = time.monotonic() + patience
    with file.open("ab") as lock:
        while not _take(lock.fileno()):
            holder = _holder(note)
            if time.monotonic() >= deadline:
                raise Busy(f"{holder} is at work on this vault", "wait for it to end, then try again")
            if waiting:
                waiting(f"waiting for {holder}")
                waiting = None
            time.sleep(_POLL_SECONDS)
        note.write_text(f"{doing} (process {os.getpid()})")
        yield


def _holder(note: Path) -> str:
    named = note.read_text() if note.exists() else ""
    return named or "another command"


def _take(descriptor: int) -> bool:
    # filelock does this too, but it imports asyncio, which would be a third of a small sync's time.
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
