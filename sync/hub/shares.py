"""Each project's share of a hub's memory and threads, so that none can use up another's."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sync.hub.messages import Rejected

MAX_HELD_BYTES = 64_000_000
_READS_AT_ONCE = 4


class Share:
    """What one project may use at a time. Used from the event loop only.

    An upload counts for the bytes that have arrived, and takes its turn to write only once it is whole. So one that
    stalls delays nobody, not even its own project.
    """

    def __init__(self) -> None:
        self.turn_to_read = asyncio.Semaphore(_READS_AT_ONCE)
        self.turn_to_write = asyncio.Lock()  # the database takes a project's writes one at a time anyway
        self._held = 0

    @contextmanager
    def upload(self) -> Iterator[Callable[[int], None]]:
        """Gives a function that counts the bytes of one upload as they arrive, and refuses those past the share."""
        own = 0

        def hold(size: int) -> None:
            nonlocal own
            if self._held + size > MAX_HELD_BYTES:
                raise Rejected("this project has too many uploads under way", 429)
            self._held += size
            own += size

        try:
            yield hold
        finally:
            self._held -= own
