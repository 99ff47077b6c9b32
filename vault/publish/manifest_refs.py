"""Manifests as git refs: one for each vault, server and token, whose tree is what that server holds."""

import os
from collections.abc import Mapping
from functools import cached_property

from sync import manifest as manifests
from sync import protocol
from sync.hub_listing import page_hashes
from sync.manifest import Manifest
from vault.git.committing import has_our_commit
from vault.git.file_lists import tree_entries
from vault.git.refs import RefCommit, move_ref, read_refs
from vault.git.repository import FILE_MODE, Entry
from vault.workspace.location import LEGACY_STATE_FILE, Location


class ManifestRefs:
    """Keeps the manifest of one server. `sync.interfaces.ManifestStore` describes its methods."""

    def __init__(self, location: Location, url: str, token: str) -> None:
        self._location = location
        self._repository = location.require_repository()
        self._vault = f"refs/vault/manifests/{_name(location.prefix)}/"
        self._server = f"{self._vault}{_name(url)}/"
        self._ref = self._server + _name(token)
        self._blobs: dict[str, str] = {}

    def load(self) -> Manifest | None:
        stored = self._stored.get(self._ref)
        if stored is None:
            return None
        self._blobs = {path: entry.id for path, entry in tree_entries(self._repository, stored.tree).items()}
        return manifests.load(self._blobs, stored.body)

    def save(self, manifest: Manifest) -> None:
        from vault.git.objects.object_writer import ObjectWriter

        blobs, text = manifests.dump(manifest)
        changes: dict[str, Entry | None] = dict.fromkeys(self._blobs.keys() - blobs.keys())
        changes |= {path: Entry(FILE_MODE, blob) for path, blob in blobs.items() - self._blobs.items()}
        old = self._stored.get(self._ref)
        writer = ObjectWriter(self._repository)
        tree = old.tree if old and not changes else writer.write_tree(old.tree if old else None, changes)
        commit = writer.write_commit(tree, [], f"groundvault manifest\n\n{text}\n")
        move_ref(self._repository, self._ref, old.id if old else None, commit)
        self._stored[self._ref], self._blobs = RefCommit(commit, tree, text), blobs

    def seen_hub(self) -> bool:
        return any(_is_hub(stored) for ref, stored in self._stored.items() if ref.startswith(self._server))

    def forget_hub(self) -> None:
        """A hub's own list makes its manifest expendable. A plain server's is kept."""
        for ref, stored in self._stored.items():
            if ref.startswith(self._server) and _is_hub(stored):
                move_ref(self._repository, ref, stored.id, None)

    def inherited(self) -> Mapping[str, str] | None:
        file = self._location.root / LEGACY_STATE_FILE
        if not file.is_file() or not all(_is_hub(stored) for stored in self._stored.values()):
            return None
        if has_our_commit(self._repository):
            return None
        return page_hashes(protocol.decode(file.read_bytes()))

    @cached_property
    def _stored(self) -> dict[str, RefCommit]:
        return read_refs(self._repository, self._vault)


def _is_hub(stored: RefCommit) -> bool:
    return manifests.load({}, stored.body).hub is not None


def _name(text: str) -> str:
    return protocol.digest(os.fsencode(text))[:16]
