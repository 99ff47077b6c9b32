"""The hub as an ASGI app: the guards that every request passes, then the API or the reader."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from urllib.parse import quote

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sync import protocol
from sync.address import is_own_host
from sync.hub.access import authenticate
from sync.hub.api import ProjectApi, error_reply, json_reply
from sync.hub.failures import DatabaseFailure, Trouble
from sync.hub.health import Health
from sync.hub.messages import Rejected
from sync.hub.rate import RateLimit
from sync.hub.shares import Share
from sync.hub.store import Store
from sync.protocol import Reply

MAX_BODY_BYTES = 8_000_000
DEFAULT_RATE = 200  # requests a second from one address
HEALTH_ROUTES = ("/healthz", "/health")
_SOON = {"retry-after": "1"}

log = logging.getLogger("groundvault.hub")


class Hub:
    """A store, served over HTTP.

    `hosts` are the names that it answers to besides loopback's. `reader` takes every path outside the API.
    """

    def __init__(
        self, store: Store, hosts: Collection[str] = (), rate: int = DEFAULT_RATE, reader: Starlette | None = None
    ) -> None:
        self._store = store
        self._hosts = hosts
        self._rate = RateLimit(rate)
        self._health = Health(store)
        self._shares: defaultdict[str, Share] = defaultdict(Share)
        self._reader = reader
        if reader:
            reader.add_exception_handler(DatabaseFailure, self._tell_reader)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return
        request, started, status = Request(scope, receive), time.monotonic(), 0

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with suppress(ClientDisconnect):
            answer = await self._answer(request)
            app = Response(answer.body, answer.status, answer.headers) if isinstance(answer, Reply) else answer
            await app(scope, receive, noting)
        # Neither headers nor the query are logged, and a token that strays into the path is cut off.
        path = quote(scope["path"][:300], errors="replace").partition("gv_")[0]
        project, elapsed = scope.get("groundvault.project", "-"), 1000 * (time.monotonic() - started)
        log.info("%s %s %s %s %d %.0f ms", _address(request), project, request.method, path, status, elapsed)

    async def _answer(self, request: Request) -> Reply | ASGIApp:
        path = request.scope["path"]
        if not self._rate.allows(_address(request)):
            return error_reply(429, "too many requests", _SOON)
        if path in HEALTH_ROUTES:  # a load balancer asks by any name
            trouble = await self._health.trouble()
            return _trouble_reply(trouble) if trouble else json_reply({"status": "ok"})
        if not is_own_host(request.headers.get("host", ""), self._hosts):
            return error_reply(421, "this hub does not answer to that host name; start it with --allow-host NAME")
        for base in protocol.API_BASES:
            if path.startswith(base + "/"):
                try:
                    return await self._api(request, path.removeprefix(base + "/"))
                except Rejected as rejected:
                    return error_reply(rejected.status, str(rejected), {"connection": "close"})
                except DatabaseFailure as failure:
                    self._health.note_failure(failure)
                    return _trouble_reply(failure.trouble)
        return self._reader or error_reply(404, "no such route; to read the wiki here, install groundvault[web]")

    async def _api(self, request: Request, route: str) -> Reply:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        grant = await run_in_threadpool(authenticate, self._store, token.strip())
        if grant is None or scheme.lower() != "bearer":
            return error_reply(401, "the token is missing, unknown or revoked", {"www-authenticate": "Bearer"})
        request.scope["groundvault.project"] = grant.project
        api, share = ProjectApi(self._store, grant.project, grant.scope), self._shares[grant.project]
        if request.method not in ("GET", "POST"):
            return error_reply(405, "use GET or POST", {"allow": "GET, POST"})
        if request.method == "GET" or grant.scope != "write":
            async with share.turn_to_read:
                return await run_in_threadpool(api.send, request.method, route, request.headers)
        with share.upload() as hold:
            body = await read_body(request, hold=hold)
            async with share.turn_to_write:
                reply = await run_in_threadpool(api.send, "POST", route, request.headers, body)
        if reply.status == 200 and route == protocol.VAULT_ROUTE:
            self._health.note_write()
        return reply

    async def _tell_reader(self, _request: Request, failure: Exception) -> Response:
        assert isinstance(failure, DatabaseFailure)
        self._health.note_failure(failure)
        return PlainTextResponse(f"The hub's database {failure.trouble.state}. {failure.trouble.fix}\n", 503, _SOON)


async def read_body(
    request: Request, limit: int = MAX_BODY_BYTES, hold: Callable[[int], None] = lambda size: None
) -> bytes:
    """A request's whole body. `hold` hears the size of each piece as it arrives.

    Raises `Rejected` if the body is too slow, or past the limit whatever length it declares.
    """
    too_large = Rejected(f"the body is over the limit of {limit:,} bytes", 413)
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    try:
        async with asyncio.timeout(protocol.TIMEOUT_SECONDS):
            async for chunk in request.stream():
                if len(body) + len(chunk) > limit:
                    raise too_large
                hold(len(chunk))
                body += chunk
    except TimeoutError:
        raise Rejected(f"the body took over {protocol.TIMEOUT_SECONDS} s to arrive", 408) from None
    return bytes(body)


def _trouble_reply(trouble: Trouble) -> Reply:
    return json_reply({"error": f"the hub's database {trouble.state}", "fix": trouble.fix}, 503, _SOON)


def _address(request: Request) -> str:
    return request.client.host if request.client else "-"
