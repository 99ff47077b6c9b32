"""A server's URL, checked before a token is sent to it."""

import ipaddress
from collections.abc import Collection
from urllib.parse import quote, urlsplit

from linkgraph.errors import GroundvaultError
from sync.protocol import API_BASES, VAULT_ROUTE

DEFAULT_PORTS = {"http": 80, "https": 443}


def normalize(url: str, *, allow_http: bool = False) -> str:
    """Check a remote's URL, and give it one spelling, since a manifest is filed under it."""
    try:
        parts = urlsplit(url.strip())
        default_port, port = DEFAULT_PORTS[parts.scheme], parts.port
        host = (parts.hostname or "").encode("idna").decode()
        path = quote(parts.path.rstrip("/"), safe="/%:@!$&'()*+,;=") or f"{API_BASES[0]}/{VAULT_ROUTE}"
        if not host or not host.isprintable() or " " in host:
            raise ValueError
    except (ValueError, KeyError):
        raise GroundvaultError("the remote's URL cannot be read", "Write it as https://HOST[:PORT][/PATH].") from None
    if "@" in parts.netloc or parts.query:
        raise GroundvaultError(
            "a remote's URL may hold no password and no query, since it is stored and shown",
            "Put the token in GROUNDVAULT_TOKEN, or use `vault remote add --token-stdin`.",
        )
    if parts.scheme == "http" and not allow_http and not is_loopback(host):
        raise GroundvaultError(
            f"http:// would send the token and the pages to {host} unencrypted",
            "Use https://. On a network that you trust, add --allow-http.",
        )
    netloc = f"[{host}]" if ":" in host else host
    if port not in (None, default_port):
        netloc += f":{port}"
    return f"{parts.scheme}://{netloc}{path}"


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def is_own_host(header: str, names: Collection[str]) -> bool:
    """Whether a request's Host is an address, localhost or one of `names`. Only a foreign name can be rebound to us."""
    try:
        host = (urlsplit(f"//{header}").hostname or "").removesuffix(".")
        return host == "localhost" or host in names or bool(ipaddress.ip_address(host))
    except ValueError:
        return False
