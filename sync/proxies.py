"""Choose the proxy for a server, from the variables that curl and git read, or from the system's settings."""

import ipaddress
import socket
from fnmatch import fnmatchcase
from typing import NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit
from urllib.request import getproxies, proxy_bypass

from urllib3.util import parse_url

from linkgraph.errors import GroundvaultError
from sync.address import DEFAULT_PORTS

_Address = ipaddress.IPv4Address | ipaddress.IPv6Address


class Proxy(NamedTuple):
    """A proxy, and the variable that named it. `url` holds no password, so it can be shown."""

    url: str
    login: bytes | None
    variable: str


def proxy_for(url: str) -> Proxy | None:
    """The proxy to reach `url` through; None to connect directly."""
    server, settings = urlsplit(url), getproxies()
    host, port = server.hostname or "", server.port or DEFAULT_PORTS[server.scheme]
    kind = server.scheme if server.scheme in settings else "all"
    if kind not in settings or _is_this_computer(host) or proxy_bypass(f"{host}:{port}"):
        return None
    if any(_covers(entry, host) for entry in settings.get("no", "").lower().replace(",", " ").split()):
        return None
    return _parse(settings[kind].strip(), f"{kind.upper()}_PROXY")


def _is_this_computer(host: str) -> bool:
    """Any spelling counts, since a proxy would get the token in clear, and then send it to its own computer."""
    address = _address(host)
    if address is None:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified


def _covers(entry: str, host: str) -> bool:
    """The entries of `no_proxy` that the standard library passes over: `10.0.0.0/8` and `*.example.com`."""
    try:
        network = ipaddress.ip_network(entry.strip("[]"), strict=False)
    except ValueError:
        return "*" in entry and fnmatchcase(host, entry)
    address = _address(host)
    return address is not None and address in network


def _address(host: str) -> _Address | None:
    """The address that a host is written as, in any form that the system takes, such as `127.1`."""
    try:
        if ":" not in host:
            return ipaddress.IPv4Address(socket.inet_aton(host))
        address = ipaddress.IPv6Address(host)
    except (OSError, ValueError):
        return None
    return address.ipv4_mapped or address


def _parse(setting: str, variable: str) -> Proxy:
    # The setting may hold a password, so no message quotes it.
    unreadable = GroundvaultError(
        f"{variable} must look like http://[USER:PASSWORD@]HOST:PORT",
        "Mend it, with any / ? or # in the password percent-encoded, or name the server in NO_PROXY.",
    )
    try:
        proxy = parse_url(setting if "://" in setting else f"http://{setting}")
    except ValueError:
        raise unreadable from None
    if not proxy.host or " " in proxy.host or ("@" in setting and proxy.auth is None):
        raise unreadable
    if proxy.scheme not in DEFAULT_PORTS:
        raise GroundvaultError(
            f"{variable} names a {proxy.scheme}:// proxy, and only http:// and https:// proxies are supported",
            "Name an HTTP proxy in HTTPS_PROXY, or name the server in NO_PROXY to connect to it directly.",
        )
    user, _, password = (proxy.auth or "").partition(":")
    login = unquote_to_bytes(f"{user}:{password}") if proxy.auth else None
    return Proxy(f"{proxy.scheme}://{proxy.netloc}", login, variable)
