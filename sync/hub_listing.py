"""Read a hub's answer to GET. A server's words are checked like any other input."""

from typing import NamedTuple

from linkgraph import server_limits
from sync import protocol
from sync.manifest import HubState
from sync.protocol import Commit, Grounding


class Listing(NamedTuple):
    """What a hub says that a project holds."""

    files: dict[str, str]  # pages and images, each with its sha256
    grounding: Grounding
    state: HubState
    writable: bool
    restored: int | None  # the revision that was restored, if no sync has followed


def parse_listing(body: bytes) -> Listing | None:
    """Read the answer to a GET. None if it has another shape, which marks a plain server."""
    document = protocol.decode(body) or {}
    match document:
        case {"revision": int(revision), "files": dict(files), "limits": {"pages": int(max_pages)}}:
            pass
        case _:
            return None
    images = {path: sha for path, sha in _hashes(document.get("images")).items() if protocol.is_image(path)}
    tag = _text(document.get("tag")) or ""
    state = HubState(
        tag if protocol.TAG.fullmatch(tag) else "",
        revision,
        max_pages,
        _commit(document.get("commit")),
        page_hashes(document.get("verdicts")),
    )
    grounding = Grounding(_text(document.get("groundedAtSha")), _text(document.get("repoFullName")))
    restored = document.get("restored")
    writable = document.get("scope") != "read"
    return Listing(page_hashes(files) | images, grounding, state, writable, restored if type(restored) is int else None)


def page_hashes(value: object) -> dict[str, str]:
    """The usable part of a `{path: sha256}` object."""
    return {path: sha for path, sha in _hashes(value).items() if path.endswith(".md")}


def _hashes(value: object) -> dict[str, str]:
    if not isinstance(value, dict):
        return {}
    return {
        path: sha for path, sha in value.items() if isinstance(sha, str) and server_limits.name_problem(path) is None
    }


def _commit(value: object) -> Commit | None:
    match value:
        case {"id": str(commit), "time": int(time)} if protocol.COMMIT_ID.fullmatch(commit):
            return Commit(commit, time)
    return None


def _text(value: object) -> str | None:
    return value if isinstance(value, str) else None
