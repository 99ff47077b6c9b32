"""Close the connections of clients that have stalled. Uvicorn alone closes only those that are idle after a reply."""

import asyncio
import sys
from collections.abc import Iterable
from functools import cache

from uvicorn.protocols.http.h11_impl import H11Protocol

PATIENCE_SECONDS = 15.0
SLOWEST_BYTES_A_SECOND = 1_000
MAX_UNREAD_BYTES = 256_000_000
_MOST_FILES = 4_096


@cache
def connection_limit() -> int:
    """How many connections to keep: half of the files that this process may open, which leaves it room to work.

    It first raises that allowance where it may, since systems start it as low as 256.
    """
    if sys.platform == "win32":
        return _MOST_FILES // 2
    import resource

    _, ceiling = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = _MOST_FILES if ceiling == resource.RLIM_INFINITY else min(ceiling, _MOST_FILES)
    resource.setrlimit(resource.RLIMIT_NOFILE, (files, ceiling))
    return files // 2


class WatchedConnection(H11Protocol):
    """An HTTP connection whose client may keep the server waiting only for so long.

    One rule covers silence, half a header, a stalled body and an unread reply. The client starts with
    `PATIENCE_SECONDS`, spends them while the server waits for it, and earns them back with the bytes that it sends or
    reads. When there are too many connections or unread replies, the clients with the least time left go first.
    """

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._renew()
        self._next_look = self.loop.call_later(PATIENCE_SECONDS / 10, self._look)
        if len(self.connections) > connection_limit():
            _most_stalled(self._waited_for()).transport.abort()

    def connection_lost(self, exc: Exception | None) -> None:
        self._next_look.cancel()
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._earn(len(data))
        super().data_received(data)

    def on_response_complete(self) -> None:
        self._renew()
        if self._unread:
            self._shed_unread_replies()
        super().on_response_complete()

    def _renew(self) -> None:
        self._closes_at = self.loop.time() + PATIENCE_SECONDS
        self._unread = self.transport.get_write_buffer_size()

    def _earn(self, moved: int) -> None:
        self._closes_at = min(self._closes_at + moved / SLOWEST_BYTES_A_SECOND, self.loop.time() + PATIENCE_SECONDS)

    def _look(self) -> None:
        unread = self.transport.get_write_buffer_size()
        self._earn(max(self._unread - unread, 0))
        self._unread = unread
        if not self._is_waited_for():
            self._renew()
        if self.loop.time() > self._closes_at:
            self.transport.abort()  # `close` would wait for the reply to be read
        else:
            self._next_look = self.loop.call_later(PATIENCE_SECONDS / 10, self._look)

    def _is_waited_for(self) -> bool:
        """Whether the next move is the client's, and not the server's."""
        answering = self.cycle is not None and not self.cycle.more_body and not self.cycle.response_complete
        return self._unread > 0 or not answering

    def _waited_for(self) -> list["WatchedConnection"]:
        watched = (other for other in self.connections if isinstance(other, WatchedConnection))
        return [other for other in watched if other._is_waited_for() and not other._is_aborted()]

    def _is_aborted(self) -> bool:
        return self.transport.is_closing() and not self.transport.get_write_buffer_size()

    def _shed_unread_replies(self) -> None:
        readers = {other for other in self._waited_for() if other._unread and other is not self}
        while sum(other._unread for other in readers) > MAX_UNREAD_BYTES:
            slowest = _most_stalled(readers)
            readers.remove(slowest)
            slowest.transport.abort()


def _most_stalled(connections: Iterable[WatchedConnection]) -> WatchedConnection:
    return min(connections, key=lambda connection: connection._closes_at)
