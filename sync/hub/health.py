"""Whether a hub could take a sync, for `/healthz`."""

import asyncio
import logging
import time
from collections.abc import Callable

from sync.hub.database import check_database
from sync.hub.failures import DAMAGED, DISK_ERROR, FULL, LOCKED, DatabaseFailure, Trouble
from sync.hub.store import Store

ANSWER_SECONDS = 5
MEMORY_SECONDS = 60

log = logging.getLogger("groundvault.hub")


class Health:
    """The state of the database, from a quick check and from what requests have met. Used from the event loop only."""

    def __init__(self, store: Store, clock: Callable[[], float] = time.monotonic) -> None:
        self._store = store
        self._clock = clock
        self._check: asyncio.Task[Trouble | None] | None = None
        self._met: Trouble | None = None
        self._met_at = 0.0

    def note_failure(self, failure: DatabaseFailure) -> None:
        """Log a request's failure, and remember it if it is of a kind that the quick check can miss."""
        log.error("%s. %s", failure.message, failure.hint)
        if failure.trouble in (FULL, DISK_ERROR, DAMAGED):
            self._met, self._met_at = failure.trouble, self._clock()

    def note_write(self) -> None:
        """A write that lands shows that there is room again, though not that damage elsewhere is gone."""
        if self._met is not DAMAGED:
            self._met = None

    async def trouble(self) -> Trouble | None:
        if self._met and self._clock() < self._met_at + MEMORY_SECONDS:
            return self._met
        # Anyone may ask, so those who ask together share one check.
        if self._check is None or self._check.done():
            self._check = asyncio.create_task(asyncio.to_thread(self._look))
        try:
            return await asyncio.wait_for(asyncio.shield(self._check), ANSWER_SECONDS)
        except TimeoutError:
            return LOCKED

    def _look(self) -> Trouble | None:
        try:
            check_database(self._store.engine)
        except DatabaseFailure as failure:
            log.error("%s. %s", failure.message, failure.hint)
            return failure.trouble
        return None
