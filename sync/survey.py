"""Gather what the planner needs, from the server and from the vault. Nothing here changes either."""

from collections.abc import Mapping, Set
from typing import NamedTuple

from linkgraph import server_limits
from linkgraph.errors import GroundvaultError, Refusal
from sync import protocol
from sync.client import Client
from sync.hub_listing import Listing
from sync.interfaces import ManifestStore, Publishable
from sync.manifest import UNSEEN, HubState, Manifest
from sync.plan import Limits, Situation, differing
from sync.renames import find_renames


class Survey(NamedTuple):
    """Both sides of a sync, as they are before it is planned."""

    stored: Manifest | None
    manifest: Manifest  # brought up to date with the server
    situation: Situation
    notes: list[str]


def survey(vault: Publishable, manifests: ManifestStore, client: Client, *, finalize: bool) -> Survey:
    stored = manifests.load()
    manifest = _ask_server(vault, manifests, client, stored)
    notes = []
    if manifest.finalize_failed and not finalize:
        notes.append("the last --finalize did not finish; `vault sync --finalize` completes it")
    blind = finalize and not manifest.hub and not manifest.pruned
    if blind and not manifest.files:
        notes.append(f"{client.name} is a plain server and has no manifest here, so its prune cannot be previewed")
    return Survey(stored, manifest, _situation(vault, manifest, stored or Manifest(), blind), notes)


def check_descent(vault: Publishable, client: Client, hub: HubState) -> None:
    """Refuse what a push would: a commit that does not build on the published one."""
    head, published = vault.head, hub.commit
    if published is None or (head and head.id == published.id):
        return
    descends = vault.descends_from(published.id) if head else False
    if head and descends is None:
        descends = head.time >= published.time and not client.is_superseded(head.id)
    if not descends:
        raise Refusal(
            f"{client.name} holds commit {published.id[:7]}, which this vault does not descend from (non-fast-forward)",
            "Pull that commit first, or replace it with --force. The hub keeps every revision.",
        )


def _ask_server(vault: Publishable, manifests: ManifestStore, client: Client, stored: Manifest | None) -> Manifest:
    manifest = stored or Manifest()
    answer = client.listing(manifest.hub.tag if manifest.hub else "")
    if isinstance(answer, Listing):
        files = _recognise(answer.files, vault, manifest.files)
        return manifest._replace(files=files, grounding=answer.grounding, hub=answer.state, restored=answer.restored)
    if not answer and manifests.seen_hub():
        raise GroundvaultError(
            f"{client.name} was a hub, and now answers like a plain server, so nothing was sent",
            "Check the hub and its proxy. If the server was replaced, remove the remote and add it again.",
        )
    if stored is None and (inherited := manifests.inherited()):
        return Manifest(_recognise(inherited, vault, {}))
    return manifest


def _recognise(hashes: Mapping[str, str], vault: Publishable, before: Mapping[str, str]) -> dict[str, str]:
    """Turn the server's sha256 hashes into versions: the blob with that content, where this vault has it."""

    def version(path: str, sha: str) -> str:
        for blob in dict.fromkeys((vault.pages.get(path), before.get(path))):
            if blob and not blob.startswith(UNSEEN) and protocol.digest(vault.read(blob)) == sha:
                return blob
        return UNSEEN + sha

    return {path: version(path, sha) for path, sha in hashes.items()}


def _situation(vault: Publishable, manifest: Manifest, stored: Manifest, blind: bool) -> Situation:
    pages, server, hub = vault.pages, manifest.files, manifest.hub
    doubts = frozenset() if hub else manifest.doubts  # a hub's list leaves no doubt
    there = server.keys() | doubts
    held = _held_with_contents(vault, pages.keys() | there)
    changed = differing(pages, server, doubts) - held.keys()
    blob_sizes = vault.sizes(pages[path] for path in changed)
    sizes = {path: blob_sizes[pages[path]] for path in changed}
    for path in sorted(changed):
        if server_limits.size_problem(sizes[path]) is None and (flaw := vault.flaw(pages[path])):
            held[path] = flaw

    gone = {path for path in there - pages.keys() - held.keys() if not protocol.is_image(path)}
    unknown = {path for path in gone if server.get(path, UNSEEN).startswith(UNSEEN)}
    unsendable = any(server_limits.size_problem(sizes[path]) or server_limits.path_problem(path) for path in changed)
    blind = blind and (bool(held) or unsendable)  # only a held-back page can have an old name to keep
    former = vault.former_files() if unknown or blind else {}
    if blind:  # the server may hold any page that this vault ever had
        earlier = {path for path in former.keys() - pages.keys() if server_limits.path_problem(path) is None}
        held = _held_with_contents(vault, earlier) | held
        gone |= earlier - held.keys()
    renames = _renames(vault, manifest, {path for path in gone if not vault.is_private(path)}, former)
    if not hub:
        return Situation(pages, server, sizes, held, renames, doubts)
    ours = {path for path, version in stored.files.items() if not version.startswith(UNSEEN)} | stored.doubts
    foreign = unknown - ours - former.keys()
    limits = Limits(hub.max_pages, protocol.MAX_BATCH_FILES)
    # The images stand as they are, until `with_images` has looked.
    tree = {**pages, **{path: version for path, version in server.items() if protocol.is_image(path)}}
    return Situation(tree, server, sizes, held, renames, doubts, foreign, limits)


def _held_with_contents(vault: Publishable, paths: Set[str]) -> dict[str, str]:
    """The held paths, with each page under a held folder named too."""
    inside = {
        path: f"is under {folder}, which {reason}"
        for folder, reason in vault.held.items()
        if folder.endswith("/")
        for path in paths
        if path.startswith(folder) and not vault.is_private(path)
    }
    return {**inside, **vault.held}


def _renames(vault: Publishable, manifest: Manifest, gone: Set[str], former: Mapping[str, str]) -> dict[str, str]:
    """Where each page that is gone went, as far as that can be told: old name to new."""
    if not gone:
        return {}
    new = (vault.pages.keys() | vault.held.keys()) - manifest.files.keys()
    unreadable = sorted(path for path in new & vault.held.keys() if vault.peek(path) is None)

    def read_old(path: str) -> bytes:
        version = manifest.files.get(path, UNSEEN)
        blob = former.get(path) if version.startswith(UNSEEN) else version
        return vault.read(blob) if blob else b""

    def old_hash(path: str) -> str:
        version = manifest.files.get(path, "")
        return version.removeprefix(UNSEEN) if version.startswith(UNSEEN) else protocol.digest(read_old(path))

    found = {}
    if new:
        found = find_renames(
            {path: old_hash(path) for path in gone}, new, read_old, lambda path: vault.peek(path) or b""
        )
    # Any page that is gone may have moved to where nothing can be read.
    hidden = dict.fromkeys(gone, unreadable[0]) if unreadable else {}
    # A held-back page may since have been edited past recognition.
    remembered = {old: name for old, name in manifest.kept.items() if old in gone and name in new}
    return hidden | found | remembered
