"""Drafts: versions of the vault as commits that are on no branch."""

from collections.abc import Mapping
from typing import NamedTuple

from linkgraph.conventions import INDEX, LOG
from linkgraph.errors import Refusal
from linkgraph.page import is_hidden
from vault.git.blobs import BlobReader
from vault.git.committing import read_head, uncommitted
from vault.git.diffs import merged
from vault.git.objects import Change, ObjectStore
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry
from vault.publish.pending import gather
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot, commit_snapshot

Contents = Mapping[str, bytes | None]  # None deletes


class Merge(NamedTuple):
    contents: dict[str, bytes | None]
    conflicts: list[str]


class Drafts:
    """Paths are the vault's. A draft's tree is the whole repository's, so git's own commands work on it."""

    def __init__(self, location: Location) -> None:
        self.location = location
        self.repository = location.require_repository()
        self.read = BlobReader(self.repository).read

    def worktree(self) -> str:
        """A commit of the vault as it is on disk, less what a sync would not commit."""
        head, prefix = read_head(self.repository), self.location.prefix
        committed = self.repository.tree_entries(head.id, prefix) if head else {}
        changes = gather(self.location, committed, uncommitted(self.repository, prefix)).changes
        return head.id if head and not changes else self._commit(head and head.id, changes, "Uncommitted edits")

    def snapshot(self, commit: str, contents: Contents | None = None) -> Snapshot:
        """With `contents` laid over it, in memory only."""
        under, over = commit_snapshot(self.location, commit), contents or {}
        ids = {path: blob for path, blob in under.files.items() if path not in over}
        ids |= {path: self.repository.blob_id(data) for path, data in over.items() if data is not None}

        def read(path: str, limit: int | None) -> bytes:
            return (over[path] or b"")[:limit] if path in over else under.read(path, limit)

        return Snapshot(ids, read, {path: why for path, why in under.unreadable.items() if path not in over})

    def extend(self, commit: str, contents: Contents, message: str) -> str:
        """`commit` itself if nothing changes."""
        with ObjectStore(self.repository) as objects:
            changes = {
                path: None if data is None else Entry("100644", objects.write_blob(data))
                for path, data in contents.items()
            }
        return self._commit(commit, changes, message)

    def changes(self, old: str, new: str) -> list[Change]:
        prefix = self.location.prefix
        with ObjectStore(self.repository) as objects:
            found = objects.changes(self._tree(old), self._tree(new))
        return [item._replace(path=item.path[len(prefix) :]) for item in found if item.path.startswith(prefix)]

    def merge(self, base: str, tip: str, theirs: Mapping[str, Entry]) -> Merge:
        """What to write for the changes from `base` to `tip` to hold among the files `theirs` too."""
        result = Merge({}, [])
        for path, old, new in self.changes(base, tip):
            mode, there = theirs.get(path, ("", None))
            if is_hidden(path) or there == new:
                continue
            if mode in (SYMLINK_MODE, SUBMODULE_MODE):
                result.conflicts.append(path)
            elif there == old:
                result.contents[path] = None if new is None else self.read(new)
            elif (
                there
                and new
                and (
                    both := merged(
                        self.read(old) if old else b"", self.read(there), self.read(new), union=path in (INDEX, LOG)
                    )
                )
            ):
                result.contents[path] = both
            else:
                result.conflicts.append(path)
        return result

    def point(self, ref: str, commit: str | None) -> None:
        """Only for the holder of the vault's writer lock, to whom git's own lock on the ref can only be a dead one."""
        (self.repository.common_dir / f"{ref}.lock").unlink(missing_ok=True)
        with ObjectStore(self.repository) as objects:
            if not objects.move_ref(ref, self.repository.commit_id(ref), commit):
                raise Refusal(f"something else moved {ref}", "try again")

    def _tree(self, commit: str) -> str:
        return self.repository.run("rev-parse", f"{commit}^{{tree}}").decode().strip()

    def _commit(self, parent: str | None, changes: Mapping[str, Entry | None], message: str) -> str:
        old = parent and self._tree(parent)
        with ObjectStore(self.repository) as objects:
            tree = objects.edit_tree(old, {self.location.prefix + path: entry for path, entry in changes.items()})
            return (
                parent
                if parent and tree == old
                else objects.write_commit(tree, [parent] if parent else [], message + "\n")
            )
