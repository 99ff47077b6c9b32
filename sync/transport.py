"""Send one request over HTTP, with no retry and no redirect, so that the token goes to one place only."""

import base64
import os
import re
import ssl
import time
from collections.abc import Mapping
from http.client import HTTPException
from typing import Any

import urllib3

from linkgraph.errors import GroundvaultError
from sync import protocol
from sync.protocol import Reply
from sync.proxies import Proxy, proxy_for

MAX_REPLY_BYTES = 256_000_000  # above the list of a full hub whose every path is at the limit
_TUNNEL_REFUSED = re.compile(r"Tunnel connection failed: (\d+)")  # http.client gives the status in no other form


class HttpTransport:
    """A kept-alive connection to the routes at and beside `url`, which `address.normalize` has checked."""

    def __init__(self, url: str, token: str, user_agent: str, timeout: float = protocol.TIMEOUT_SECONDS) -> None:
        self._url = url
        self._headers = {"authorization": f"Bearer {token}", "user-agent": user_agent, "accept": "application/json"}
        self._timeout = timeout
        self._proxy = proxy_for(url)
        self._pool = _pool(url, self._proxy, user_agent)

    def send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        """Raises OSError if no whole reply came, in which case the server may or may not have acted."""
        deadline = time.monotonic() + self._timeout
        try:
            response = self._pool.urlopen(
                method,
                self._address_of(route),
                body=body,
                headers={**self._headers, **headers},
                timeout=self._timeout,
                redirect=False,
                retries=False,
                preload_content=False,
            )
            fields = {name.lower(): value for name, value in response.headers.items()}
            reply = Reply(response.status, fields, _read(response, deadline))
        except urllib3.exceptions.HTTPError as error:
            raise self._explained(error) from error
        if self._proxy and self._url.startswith("http:"):
            _check_forwarded(self._proxy, reply)
        return reply

    def _address_of(self, route: str) -> str:
        if route.startswith(protocol.VAULT_ROUTE):
            return self._url + route.removeprefix(protocol.VAULT_ROUTE)
        return f"{self._url.rpartition('/')[0]}/{route}"

    def _explained(self, error: Exception) -> Exception:
        """An OSError for a failure that may pass, and a `GroundvaultError` for one that will not."""
        cause = _first_cause(error)
        if isinstance(cause, ssl.SSLCertVerificationError):
            of_proxy = isinstance(error, urllib3.exceptions.ProxyError)
            owner = f"the proxy {self._proxy.url}" if self._proxy and of_proxy else self._url
            return GroundvaultError(
                f"the certificate of {owner} is not trusted: {cause.verify_message}",
                "For a private authority, add its certificate to the system's, or point SSL_CERT_FILE at it.",
            )
        reason = getattr(cause, "strerror", None) or str(cause)[:200] or type(cause).__name__
        if self._proxy is None:
            return OSError(reason)
        refused = _TUNNEL_REFUSED.match(reason)
        if refused and not protocol.may_pass(int(refused[1])):
            return _refusal(self._proxy, int(refused[1]))
        return OSError(f"through the proxy {self._proxy.url}: {reason}")


def _pool(url: str, proxy: Proxy | None, user_agent: str) -> urllib3.PoolManager:
    options: dict[str, Any] = {"ssl_context": _system_trust()} if url.startswith("https:") else {}
    if proxy is None:
        return urllib3.PoolManager(**options)
    if proxy.url.startswith("https:"):
        options["proxy_ssl_context"] = _system_trust()
    headers = {"user-agent": user_agent}
    if proxy.login:
        headers["proxy-authorization"] = f"Basic {base64.b64encode(proxy.login).decode()}"
    return urllib3.ProxyManager(proxy.url, proxy_headers=headers, **options)


def _system_trust() -> ssl.SSLContext:
    """Trust what the system trusts. Python's own default is stricter from 3.13, and fails many company authorities."""
    import truststore

    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # a company may install its issuing authority with no root
    if "SSL_CERT_FILE" in os.environ:  # which the stores of macOS and Windows know nothing of
        context.set_default_verify_paths()
    return context


def _read(response: urllib3.BaseHTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    while chunk := response.read1(1 << 20, decode_content=False):
        body += chunk
        if len(body) > MAX_REPLY_BYTES or time.monotonic() > deadline:
            response.close()
            raise OSError("the reply is too long or too slow")
    response.release_conn()
    return bytes(body)


def _first_cause(error: BaseException) -> BaseException:
    """The error of the socket, of TLS or of HTTP that urllib3 has wrapped."""
    while not isinstance(error, OSError | HTTPException) and error.__context__:
        error = error.__context__
    return error


def _check_forwarded(proxy: Proxy, reply: Reply) -> None:
    """With no tunnel, a proxy's refusal arrives like a server's. A hub explains its own 403 in JSON."""
    if reply.status == 407:
        raise _refusal(proxy, reply.status)
    if reply.status == 403 and protocol.decode(reply.body) is None:
        raise GroundvaultError(
            f"the proxy {proxy.url}, or the server behind it, refuses the request (403)",
            "Name the server in NO_PROXY or have the proxy allow it, and check that the token may write.",
        )


def _refusal(proxy: Proxy, status: int) -> GroundvaultError:
    if status == 407:
        problem = "does not accept the login" if proxy.login else "wants a login"
        hint = f"Write it in {proxy.variable}, as in http://USER:PASSWORD@HOST:PORT. Only Basic logins are supported."
    else:
        problem = "refuses to reach the server"
        hint = "Ask whoever runs the proxy to allow the server, or name the server in NO_PROXY."
    return GroundvaultError(f"the proxy {proxy.url} {problem} ({status})", hint)
