"""Limit how often each client may ask, with a token bucket for each, within one process."""

import time
from collections import OrderedDict
from collections.abc import Callable

BURST_SECONDS = 10
_MAX_CLIENTS = 10_000


class RateLimit:
    """Allows `rate` requests a second, and a burst of ten seconds' worth. Used from the event loop only."""

    def __init__(self, rate: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate = rate
        self._burst = float(rate * BURST_SECONDS)
        self._clock = clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def allows(self, client: str) -> bool:
        now = self._clock()
        level, then = self._buckets.pop(client, (self._burst, now))
        level = min(self._burst, level + (now - then) * self._rate)
        allowed = level >= 1
        self._buckets[client] = (level - 1 if allowed else level, now)
        if len(self._buckets) > _MAX_CLIENTS:
            self._buckets.popitem(last=False)
        return allowed
