"""What a client remembers of one server between syncs."""

import json
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from linkgraph.errors import GroundvaultError
from sync.protocol import Commit, Grounding

FORMAT = 1
# A version is a git blob id. Content that only the server has is known by its hash, after this prefix.
UNSEEN = "sha256:"

_NOTHING: Mapping[str, str] = MappingProxyType({})


class HubState(NamedTuple):
    """The hub's revision that a manifest mirrors. While `tag` stands, the hub need not send its list again."""

    tag: str
    revision: int
    max_pages: int
    commit: Commit | None
    verdicts: Mapping[str, str]  # page to the hash of its verdict
    basis: str = ""  # what the images and verdicts were worked out from


class Manifest(NamedTuple):
    """What one server is believed to hold. The server may hold any version of a path in `doubts`, or none."""

    files: Mapping[str, str] = _NOTHING  # path to version
    doubts: frozenset[str] = frozenset()
    kept: Mapping[str, str] = _NOTHING  # old names that stay, each with its held-back new name
    grounding: Grounding = Grounding()
    finalize_failed: bool = False
    hub: HubState | None = None
    pruned: bool = False  # a finalize has left a plain server with no page that this manifest does not know of
    restored: int | None = None  # the revision that a hub has gone back to since its last sync


def dump(manifest: Manifest) -> tuple[dict[str, str], str]:
    """Split a manifest for storing: its blobs, which make a git tree, and a line of JSON with the rest."""
    blobs = {path: version for path, version in manifest.files.items() if not version.startswith(UNSEEN)}
    rest = {
        "format": FORMAT,
        "unseen": {path: version for path, version in manifest.files.items() if path not in blobs},
        "doubts": sorted(manifest.doubts),
        "kept": dict(manifest.kept),
        "grounding": manifest.grounding,
        "finalize_failed": manifest.finalize_failed,
        "pruned": manifest.pruned,
        "restored": manifest.restored,
        "hub": manifest.hub._asdict() if manifest.hub else None,
    }
    return blobs, json.dumps(rest)


def load(blobs: Mapping[str, str], text: str) -> Manifest:
    """Put together what `dump` split."""
    rest: dict[str, Any] = json.loads(text)
    if rest["format"] > FORMAT:
        raise GroundvaultError("a newer groundvault wrote this vault's sync manifest", "Upgrade groundvault.")
    hub = HubState(**rest["hub"]) if rest["hub"] else None
    if hub and hub.commit:
        hub = hub._replace(commit=Commit(*hub.commit))
    return Manifest(
        {**blobs, **rest["unseen"]},
        frozenset(rest["doubts"]),
        rest["kept"],
        Grounding(*rest["grounding"]),
        rest["finalize_failed"],
        hub,
        rest["pruned"],
        rest.get("restored"),
    )
