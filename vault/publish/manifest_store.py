"""Manifests as git refs: one for each vault, server and token, whose tree is what that server holds."""

import os
from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from linkgraph.errors import Refusal
from sync import manifest as manifests
from sync import protocol
from sync.hub_listing import page_hashes
from sync.manifest import Manifest
from vault.git.committing import TRAILER
from vault.git.repository import Entry
from vault.workspace.location import LEGACY_STATE_FILE, Location


class _Stored(NamedTuple):
    commit: str
    tree: str
    text: str

    @property
    def is_hub(self) -> bool:
        return manifests.load({}, self.text).hub is not None


class GitLedger:
    """`sync.interfaces.Ledger` says what each method is."""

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
        self._blobs = {path: entry.id for path, entry in self._repository.tree_entries(stored.tree).items()}
        return manifests.load(self._blobs, stored.text)

    def save(self, manifest: Manifest) -> None:
        from vault.git.objects import ObjectStore

        blobs, text = manifests.dump(manifest)
        changes: dict[str, Entry | None] = dict.fromkeys(self._blobs.keys() - blobs.keys())
        changes |= {path: Entry("100644", blob) for path, blob in blobs.items() - self._blobs.items()}
        old = self._stored.get(self._ref)
        with ObjectStore(self._repository) as objects:
            tree = old.tree if old and not changes else objects.edit_tree(old and old.tree, changes)
            commit = objects.write_commit(tree, [], f"groundvault manifest\n\n{text}\n")
            # This process holds the sync lock, so git's own lock on the ref can only be a dead one's.
            (self._repository.common_dir / f"{self._ref}.lock").unlink(missing_ok=True)
            if not objects.move_ref(self._ref, old and old.commit, commit):
                raise Refusal(f"something else moved {self._ref} during this sync", "run `vault sync` again")
        self._stored[self._ref], self._blobs = _Stored(commit, tree, text), blobs

    def seen_hub(self) -> bool:
        return any(stored.is_hub for ref, stored in self._stored.items() if ref.startswith(self._server))

    def forget_hub(self) -> None:
        """A hub's own list makes its manifest expendable. A plain server's is kept."""
        for ref, stored in self._stored.items():
            if ref.startswith(self._server) and stored.is_hub:
                self._repository.run("update-ref", "-d", ref)

    def inherited(self) -> Mapping[str, str] | None:
        file = self._location.root / LEGACY_STATE_FILE
        if not file.is_file() or not all(stored.is_hub for stored in self._stored.values()):
            return None
        if self._repository.ask("log", "-1", "--format=%H", "--fixed-strings", f"--grep={TRAILER}"):
            return None
        return page_hashes(protocol.decode(file.read_bytes()))

    @cached_property
    def _stored(self) -> dict[str, _Stored]:
        listing = self._repository.run("for-each-ref", "--format=%(refname) %(objectname) %(tree) %(body)", self._vault)
        rows = (line.split(" ", 3) for line in listing.decode().splitlines() if line)
        return {ref: _Stored(*rest) for ref, *rest in rows}


def _name(text: str) -> str:
    return protocol.digest(os.fsencode(text))[:16]
