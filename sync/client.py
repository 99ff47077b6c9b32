"""Speak the protocol to one server: retry what may pass, and explain what will not."""

import time
from collections.abc import Callable, Mapping
from typing import Any, Protocol

from linkgraph.errors import GroundvaultError, Refusal
from sync import protocol
from sync.hub_listing import Listing, parse_listing
from sync.protocol import Reply

BACKOFF_SECONDS = (0.25, 0.5, 1, 2)
MAX_WAIT_SECONDS = 120

_AGAIN = "Nothing is lost: run `vault sync` again."
_CAUSES = {
    400: ("refused the request", "`vault lint` finds pages that break the protocol's limits."),
    401: ("does not accept the token", "Set GROUNDVAULT_TOKEN to a live one. A hub makes them: `vault hub token add`."),
    403: ("does not let this token publish", "Use a write token of this project, and check any proxy in between."),
    404: ("has no such route", "Check the remote's URL with `vault remote list`."),
    407: ("is behind a proxy that wants a login", "Set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT."),
    413: ("finds the request too large", "Raise the body limit of the server, or of its proxy, to 8 MB."),
    421: ("does not answer to this host name", "Start the hub with --allow-host NAME."),
}


class Transport(Protocol):
    """What carries one request to a server: HTTP, or a call to a hub in this process."""

    def send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply: ...


class Overtaken(Refusal):
    """The hub no longer stands where this sync was planned from, and applied none of it."""


class Client:
    """The requests that a sync makes of one server, which messages call `name`."""

    def __init__(self, transport: Transport, name: str, sleep: Callable[[float], None] = time.sleep) -> None:
        self.transport = transport
        self.name = name
        self._sleep = sleep

    def listing(self, known_tag: str = "") -> Listing | bool:
        """Ask what the server holds: a hub's list, True if `known_tag` still stands, or False from a plain server."""
        headers = {"if-none-match": f'"{known_tag}"'} if known_tag else {}
        reply = self._send("GET", protocol.VAULT_ROUTE, headers)
        if reply.status == 304 and known_tag:
            return True
        if reply.status in (404, 405, 501):
            return False
        self._check(reply)
        return parse_listing(reply.body) or False

    def is_superseded(self, commit: str) -> bool:
        """Whether the hub knows this commit as older than the one that it holds."""
        reply = self._send("GET", f"{protocol.VAULT_ROUTE}/commits/{commit}", {})
        self._check(reply)
        return (protocol.decode(reply.body) or {}).get("superseded") is not False

    def post(self, document: Mapping[str, Any]) -> dict[str, Any]:
        reply = self._send(
            "POST", protocol.VAULT_ROUTE, {"content-type": "application/json"}, protocol.encode(document)
        )
        if reply.status == 409 and "batch" in document:
            raise Overtaken(f"{self.name} kept changing during this sync, and took none of it", _AGAIN)
        self._check(reply)
        if _is_html(reply):
            raise GroundvaultError(
                f"{self.name} answered with a web page, perhaps a login page, so the sync did not land",
                "Check the remote's URL, and let its /api/ paths past any sign-in proxy.",
            )
        return protocol.decode(reply.body) or {}

    def _send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        for backoff in (*BACKOFF_SECONDS, None):
            try:
                reply = self.transport.send(method, route, headers, body)
            except OSError as error:
                problem, asked, hint = f"cannot be reached ({error})", 0.0, _AGAIN
            else:
                if not protocol.may_pass(reply.status):
                    return reply
                problem, asked, hint = f"answered {reply.status}{_reason(reply)}", _retry_after(reply), _AGAIN
                if fix := _said(reply, "fix"):
                    hint = f"Nothing is lost. For whoever runs the server: {fix}"
            if asked > MAX_WAIT_SECONDS:
                raise GroundvaultError(f"{self.name} {problem}, and asks for a wait of {asked:.0f} s", hint)
            if backoff:
                self._sleep(max(backoff, asked))
        raise GroundvaultError(f"{self.name} {problem}, after {len(BACKOFF_SECONDS) + 1} tries", hint)

    def _check(self, reply: Reply) -> None:
        if 200 <= reply.status < 300:
            return
        if 300 <= reply.status < 400:
            target = reply.headers.get("location", "another address").partition("?")[0][:200]
            raise GroundvaultError(
                f"{self.name} redirects ({reply.status}) to {target}, and the token never follows a redirect",
                "If that is your server, make it the remote's URL. If it is a login page, let /api/ paths past it.",
            )
        cause, hint = _CAUSES.get(reply.status, ("gave an unexpected answer", "Check the remote's URL."))
        raise GroundvaultError(f"{self.name} {cause} ({reply.status}){_reason(reply)}", hint)


def _reason(reply: Reply) -> str:
    """The server's own words on a failure, to follow ours."""
    said = _said(reply, "error")
    may_quote_token = reply.status in (401, 403)
    return f": {said}" if said and not may_quote_token else ""


def _said(reply: Reply, field: str) -> str:
    value = (protocol.decode(reply.body) or {}).get(field)
    return value[:400] if isinstance(value, str) else ""


def _is_html(reply: Reply) -> bool:
    # The type alone proves nothing: some frameworks label a bare "ok" as HTML.
    start = reply.body[:1024].lstrip(b"\xef\xbb\xbf \t\r\n")
    labelled = "html" in reply.headers.get("content-type", "").lower()
    return start.startswith(b"<") or (labelled and b"<" in start and protocol.decode(reply.body) is None)


def _retry_after(reply: Reply) -> float:
    """How many seconds the server asks us to wait. Its header holds either those or a date."""
    from email.utils import mktime_tz, parsedate_tz

    value = reply.headers.get("retry-after", "")
    try:
        date = parsedate_tz(value)
        return mktime_tz(date) - time.time() if date else float(value)
    except (ValueError, OverflowError):
        return 0
