"""HTTP over one kept-alive connection. http.client follows no redirect, so the token goes to one place only."""

import base64
import http.client
import ssl
import time
from collections.abc import Mapping
from urllib.parse import SplitResult, unquote, urlsplit

from linkgraph.errors import GroundvaultError
from sync import protocol
from sync.address import is_loopback
from sync.protocol import Reply

MAX_REPLY_BYTES = 256_000_000  # above the list of a full hub whose every path is at the limit


class HttpTransport:
    """Sends to the routes at and beside `url`, which `address.normalize` has checked."""

    def __init__(self, url: str, token: str, user_agent: str, timeout: float = protocol.TIMEOUT_SECONDS) -> None:
        self._url = urlsplit(url)
        self._headers = {"authorization": f"Bearer {token}", "user-agent": user_agent, "accept": "application/json"}
        self._timeout = timeout
        self._origin = ""
        self._connection = self._connect()

    def send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        """Raises OSError if no whole reply came, in which case the server may or may not have acted."""
        deadline = time.monotonic() + self._timeout
        try:
            self._request(method, self._target(route), {**self._headers, **headers}, body)
            response = self._connection.getresponse()
            fields = {name.lower(): value for name, value in response.getheaders()}
            return Reply(response.status, fields, _read(response, deadline))
        except ssl.SSLCertVerificationError as error:
            raise GroundvaultError(
                f"the certificate of {self._url.hostname} is not trusted: {error.verify_message}",
                "For a private authority, point SSL_CERT_FILE at its certificate.",
            ) from None
        except (OSError, http.client.HTTPException) as error:
            self.close()
            raise OSError(getattr(error, "strerror", None) or type(error).__name__) from error

    def close(self) -> None:
        self._connection.close()

    def _request(self, method: str, target: str, headers: Mapping[str, str], body: bytes | None) -> None:
        try:
            self._connection.request(method, target, body, headers)
        except (BrokenPipeError, ConnectionResetError):
            # A server may answer 401 or 413 and hang up while the body is still going out. Its reply is the news.
            if self._connection.sock is None:
                raise

    def _target(self, route: str) -> str:
        path = self._url.path
        if route.startswith(protocol.VAULT_ROUTE):
            return self._origin + path + route.removeprefix(protocol.VAULT_ROUTE)
        return f"{self._origin}{path.rpartition('/')[0]}/{route}"

    def _connect(self) -> http.client.HTTPConnection:
        secure = self._url.scheme == "https"
        connection_type = http.client.HTTPSConnection if secure else http.client.HTTPConnection
        proxy = _proxy(self._url)
        if proxy is None:
            return connection_type(self._url.netloc, timeout=self._timeout)
        connection = connection_type(proxy.hostname or "", proxy.port or 80, timeout=self._timeout)
        if secure:
            connection.set_tunnel(self._url.netloc, headers=_proxy_login(proxy))
        else:
            self._origin = f"http://{self._url.netloc}"
            self._headers |= _proxy_login(proxy)
        return connection


def _proxy(url: SplitResult) -> SplitResult | None:
    if is_loopback(url.hostname or ""):
        return None
    from urllib.request import getproxies, proxy_bypass

    address = getproxies().get(url.scheme)
    if not address or proxy_bypass(url.netloc):
        return None
    try:
        proxy = urlsplit(address if "://" in address else f"http://{address}")
        if proxy.scheme == "http" and proxy.hostname and proxy.port != 0:
            return proxy
    except ValueError:
        pass
    raise GroundvaultError(
        f"{url.scheme}_proxy must look like http://HOST:PORT", "Mend it, or name the host in no_proxy."
    )


def _proxy_login(proxy: SplitResult) -> dict[str, str]:
    if proxy.username is None:
        return {}
    login = unquote(f"{proxy.username}:{proxy.password or ''}")
    return {"proxy-authorization": f"Basic {base64.b64encode(login.encode()).decode()}"}


def _read(response: http.client.HTTPResponse, deadline: float) -> bytes:
    body = bytearray()
    with response:
        while chunk := response.read1(1 << 20):
            body += chunk
            if len(body) > MAX_REPLY_BYTES or time.monotonic() > deadline:
                raise OSError(0, "the reply is too long or too slow")
        if response.length:  # read1 does not report a reply that was cut short
            raise OSError(0, "the reply was cut short")
    return bytes(body)
