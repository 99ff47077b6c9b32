"""The servers that a vault publishes to. URLs are in local git config, and tokens in the user's own files."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from sync.address import normalize
from vault.storage.files import write_atomically
from vault.workspace.location import Location

LOCAL = "local"
_NAME = re.compile(r"[A-Za-z0-9][\w.-]{0,63}", re.ASCII)
_TOKEN = re.compile(r"[!-~]+")


class Remote(NamedTuple):
    """A server to publish to. The embedded hub has no URL. `credential` names the file of a stored token."""

    name: str
    url: str = ""
    credential: str = ""

    def token(self) -> str:
        """The token for this server. A stored one comes first: the environment's may be meant for another server."""
        token = os.environ.get("GROUNDVAULT_TOKEN", "")
        if self.credential.isalnum() and _token_file(self.credential).is_file():
            url, _, stored = _token_file(self.credential).read_text().partition("\n")
            token = stored if url == self.url else token
        if token.strip():
            return _checked(token.strip())
        raise GroundvaultError(
            f"there is no token for {self.name}",
            "set GROUNDVAULT_TOKEN, or store one with `vault remote add NAME URL --token-stdin`",
        )


def list_remotes(location: Location) -> dict[str, Remote]:
    values = location.require_repository().settings_matching(r"^groundvault\.remote\.")
    start = _section(location, "")
    names = (key[len(start) : -len(".url")] for key in values if key.startswith(start) and key.endswith(".url"))
    return {
        name: Remote(name, values[f"{start}{name}.url"], values.get(f"{start}{name}.credential", ""))
        for name in names
        if _NAME.fullmatch(name)
    }


def add_remote(location: Location, name: str, url: str, token: str | None = None, allow_http: bool = False) -> Remote:
    """Remember a server. Adding it again with the same URL replaces its token."""
    if name == LOCAL or not _NAME.fullmatch(name):
        raise GroundvaultError(f"`{name}` cannot name a remote", "use letters, digits and dashes, as in `origin`")
    repository, section = location.require_repository(), _section(location, name)
    remote = Remote(name, normalize(url, allow_http=allow_http))
    old = list_remotes(location).get(name, remote)
    if old.url != remote.url:
        raise GroundvaultError(f"the remote {name} is already {old.url}", f"run `vault remote remove {name}` first")
    if token is not None:
        remote = remote._replace(credential=old.credential if old.credential.isalnum() else os.urandom(8).hex())
        write_atomically(
            _token_file(remote.credential), f"{remote.url}\n{_checked(token.strip())}".encode(), mode=0o600
        )
        repository.set_setting(f"{section}.credential", remote.credential)
    repository.set_setting(f"{section}.url", remote.url)
    if allow_http:
        repository.set_setting(f"{section}.allowHttp", "true")
    return remote


def remove_remote(location: Location, name: str) -> None:
    from vault.publish.manifest_refs import ManifestRefs

    remote = _named(list_remotes(location), name)
    location.require_repository().remove_settings(_section(location, name))
    ManifestRefs(location, remote.url, "").forget_hub()
    if remote.credential.isalnum():
        _token_file(remote.credential).unlink(missing_ok=True)


def choose_remote(location: Location, given: str | None = None, allow_http: bool = False) -> Remote:
    """The server for a sync: `given`, else GROUNDVAULT_URL, else `origin` or the only remote, else the embedded hub."""
    given = given or os.environ.get("GROUNDVAULT_URL", "").strip()
    if given == LOCAL:
        return Remote(LOCAL)
    remotes = list_remotes(location)
    if ":" in given or "/" in given:
        url = normalize(given, allow_http=allow_http)
        return Remote(url, url)
    if not (given or remotes):
        if os.environ.get("CI"):
            raise GroundvaultError(
                "no remote is configured, and in CI nobody would see the embedded hub",
                "set GROUNDVAULT_URL and GROUNDVAULT_TOKEN, or pass --remote local",
            )
        return Remote(LOCAL)
    if not given and len(remotes) > 1 and "origin" not in remotes:
        raise GroundvaultError(f"there are several remotes: {', '.join(remotes)}", "choose one with --remote NAME")
    remote = _named(remotes, given or ("origin" if "origin" in remotes else next(iter(remotes))))
    try:
        return remote._replace(url=normalize(remote.url, allow_http=allow_http))
    except GroundvaultError:
        allowed = location.require_repository().setting(f"{_section(location, remote.name)}.allowHttp") == "true"
        return remote._replace(url=normalize(remote.url, allow_http=allowed))


def has_remote(location: Location) -> bool:
    return bool(os.environ.get("GROUNDVAULT_URL") or list_remotes(location))


def _named(remotes: dict[str, Remote], name: str) -> Remote:
    if name not in remotes:
        hint = f"use {' or '.join(remotes)}" if remotes else "add it with `vault remote add NAME URL`"
        raise GroundvaultError(f"there is no remote named `{name}`", hint)
    return remotes[name]


def _section(location: Location, name: str) -> str:
    """Two vaults in one repository must not share a server's project, so each has its own remotes."""
    return f"groundvault.remote.{location.prefix}{name}"


def _token_file(credential: str) -> Path:
    from platformdirs import user_config_path

    return user_config_path("groundvault") / "tokens" / credential


def _checked(token: str) -> str:
    if not _TOKEN.fullmatch(token):
        raise GroundvaultError("the token is empty, or holds a space or a character that no token has", "copy it again")
    return token
