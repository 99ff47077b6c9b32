"""Listening, for the commands that run a server."""

import socket
from collections.abc import Callable
from contextlib import suppress

from starlette.types import ASGIApp

from linkgraph.errors import GroundvaultError


def serve(app: ASGIApp, host: str, port: int, ready: Callable[[str], None]) -> None:
    """Run until a signal. `ready` is given the URL, once connections are accepted. Port 0 is any free one."""
    import uvicorn

    from sync.hub.connections import WatchedConnection, connection_limit

    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        reason = getattr(error, "strerror", None) or error
        raise GroundvaultError(f"cannot listen on {host}:{port}: {reason}", "choose another with --port") from error
    # A reply's head and body are two writes, and the second would otherwise wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if hasattr(socket, "TCP_NOTSENT_LOWAT"):
        # The system would otherwise take megabytes of a reply at once, and a slow reader would look like a stalled one.
        with suppress(OSError):
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, 16_384)
    shown_host = f"[{host}]" if ":" in host else host
    _, bound_port, *_ = listener.getsockname()
    ready(f"http://{shown_host}:{bound_port}")
    config = uvicorn.Config(
        app,
        http=WatchedConnection,
        # This many are accepted at a stroke, a few times over, before any stalled one has made room.
        backlog=connection_limit() // 8,
        lifespan="off",
        ws="none",
        access_log=False,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=5,
    )
    uvicorn.Server(config).run([listener])
