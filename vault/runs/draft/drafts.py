"""Drafts: versions of the vault as commits that are on no branch."""

from collections.abc import Mapping
from typing import NamedTuple

from linkgraph.conventions import LOG, is_index
from linkgraph.page import is_hidden
from vault.freshness.stamps.in_files import is_stamp_file
from vault.git.committing import read_head, uncommitted
from vault.git.diffs import merged
from vault.git.file_lists import at_commit, tree_entries
from vault.git.objects.object_reader import ObjectReader
from vault.git.objects.object_writer import ObjectWriter
from vault.git.objects.trees import PathChange
from vault.git.refs import move_ref
from vault.git.repository import FILE_MODE, SUBMODULE_MODE, SYMLINK_MODE, Entry
from vault.publish.auto_commit import gather
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot, stored_snapshot

Contents = Mapping[str, bytes | None]  # None deletes


class Merge(NamedTuple):
    """What to write so that both sides' changes hold, and the paths where that cannot be."""

    contents: dict[str, bytes | None]
    conflicts: list[str]


class Drafts:
    """Paths are the vault's. A draft's tree is the whole repository's, so git's own commands work on it."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.repository = location.require_repository()
        self._objects = ObjectReader(self.repository)
        self._writer = ObjectWriter(self.repository)
        self.read = self._objects.read

    def branch(self) -> str:
        """The vault's at this moment, as a run records it."""
        return self.repository.current_branch() or "HEAD"

    def worktree(self) -> str:
        """A commit of the vault as it is on disk, less what a sync would not commit."""
        head, prefix = read_head(self.repository), self.location.prefix
        committed = tree_entries(self.repository, head.id, prefix) if head else {}
        changes = gather(self.location, committed, uncommitted(self.repository, prefix)).changes
        return head.id if head and not changes else self._commit(head and head.id, changes, "Uncommitted edits")

    def snapshot(self, commit: str, contents: Contents | None = None) -> Snapshot:
        """With `contents` laid over it, in memory only."""
        under, over = stored_snapshot(self.location, at_commit(commit), self._objects), contents or {}
        ids = {path: blob for path, blob in (under.files | under.hidden).items() if path not in over}
        ids |= {path: self.repository.blob_id(data) for path, data in over.items() if data is not None}

        def read(path: str, limit: int | None) -> bytes:
            return (over[path] or b"")[:limit] if path in over else under.read(path, limit)

        unreadable = {path: why for path, why in under.unreadable.items() if path not in over}
        return Snapshot(
            ids, read, unreadable, lambda blobs: under.prefetch(set(under.files.values()).intersection(blobs))
        )

    def extend(self, commit: str, contents: Contents, message: str) -> str:
        """`commit` itself if nothing changes."""
        blobs = self._writer.write_blobs({path: data for path, data in contents.items() if data is not None})
        changes = {path: Entry(FILE_MODE, blobs[path]) if path in blobs else None for path in contents}
        return self._commit(commit, changes, message)

    def changes(self, old: str, new: str) -> list[PathChange]:
        prefix, found = self.location.prefix, self._writer.trees.changes(old, new)
        return [item._replace(path=item.path[len(prefix) :]) for item in found if item.path.startswith(prefix)]

    def merge(self, base: str, tip: str, theirs: Mapping[str, Entry]) -> Merge:
        """What to write for the changes from `base` to `tip` to hold among the files `theirs` too."""
        result = Merge({}, [])
        for path, old, new in self.changes(base, tip):
            mode, there = theirs.get(path, ("", None))
            if (is_hidden(path) and not is_stamp_file(path)) or there == new:
                continue
            if mode in (SYMLINK_MODE, SUBMODULE_MODE):
                result.conflicts.append(path)
            elif there == old:
                result.contents[path] = None if new is None else self.read(new)
            elif there and new and (both := self._merged(path, old, there, new)):
                result.contents[path] = both
            else:
                result.conflicts.append(path)
        return result

    def point(self, ref: str, commit: str | None) -> None:
        """Move a run's ref. This is only for the holder of the lock on runs."""
        move_ref(self.repository, ref, self.repository.commit_id(ref), commit)

    def _merged(self, path: str, base: str | None, theirs: str, ours: str) -> bytes | None:
        old = self.read(base) if base else b""
        return merged(old, self.read(theirs), self.read(ours), union=is_index(path) or path.lower() == LOG)

    def _commit(self, parent: str | None, changes: Mapping[str, Entry | None], message: str) -> str:
        if parent and not changes:
            return parent
        tree = self._writer.write_tree(parent, {self.location.prefix + path: entry for path, entry in changes.items()})
        if parent and tree == self._writer.trees.root(parent):
            return parent
        return self._writer.write_commit(tree, [parent] if parent else [], message + "\n")
