"""Trees, commits and refs under `refs/vault/`, through dulwich. Importing this module costs about 100 ms.

Only the object store and compare-and-set on refs are used. dulwich's own commit functions may run a garbage
collection that ignores stashes and the index, and they conclude a merge that the user has under way.
"""

import os
import time
from collections.abc import Mapping
from stat import S_IFDIR, S_ISDIR
from types import TracebackType
from typing import NamedTuple, Self

from dulwich.diff_tree import tree_changes
from dulwich.file import FileLocked
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tree
from dulwich.refs import Ref
from dulwich.repo import Repo

from vault.git.repository import Entry, Repository

REF_PREFIX = "refs/vault/"
IDENTITY = b"groundvault <groundvault@localhost>"


class Change(NamedTuple):
    """A path's blob ids in two trees, with None where it is absent."""

    path: str
    old: str | None
    new: str | None


class ObjectStore:
    def __init__(self, repository: Repository) -> None:
        self._repo = Repo(str(repository.root))
        self._repo.object_store.fsync_object_files = True  # a ref must never outlive its objects in a power cut

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self._repo.close()

    def write_blob(self, content: bytes) -> str:
        return self._add(Blob.from_string(content))

    def edit_tree(self, tree: str | None, changes: Mapping[str, Entry | None]) -> str:
        """`tree` with these files set, or removed where the entry is None. Only the folders that change are read."""
        return self._add(self._edited(tree, {os.fsencode(path): entry for path, entry in changes.items()}))

    def _edited(self, tree: str | None, changes: Mapping[bytes, Entry | None]) -> Tree:
        old = self._repo.object_store[_id(tree)] if tree else Tree()
        assert isinstance(old, Tree)
        rows = {name: (mode, sha) for name, mode, sha in old.iteritems(name_order=True)}
        below: dict[bytes, dict[bytes, Entry | None]] = {}
        for path, entry in changes.items():
            name, slash, rest = path.partition(b"/")
            if slash:
                below.setdefault(name, {})[rest] = entry
            elif entry:
                rows[name] = int(entry.mode, 8), _id(entry.id)
            elif name in rows and not S_ISDIR(rows[name][0]):
                del rows[name]
        for name, inner in below.items():
            is_folder = name in rows and S_ISDIR(rows[name][0])
            if len(folder := self._edited(rows[name][1].decode() if is_folder else None, inner)):
                rows[name] = S_IFDIR, _id(self._add(folder))
            elif is_folder:
                del rows[name]
        new = Tree()
        new.object_format = self._repo.object_format
        for name, (mode, sha) in rows.items():
            new.add(name, mode, sha)
        return new

    def write_commit(self, tree: str, parents: list[str], message: str) -> str:
        commit = Commit()
        commit.tree = _id(tree)
        commit.parents = list(map(_id, parents))
        commit.author = commit.committer = IDENTITY
        commit.author_time = commit.commit_time = int(time.time())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = message.encode(errors="replace")
        return self._add(commit)

    def changes(self, old_tree: str | None, new_tree: str | None) -> list[Change]:
        """What differs between two trees. Subtrees that are the same are not read."""
        old, new = (_id(tree) if tree else None for tree in (old_tree, new_tree))
        return [
            Change(
                os.fsdecode(either.path),
                change.old.sha.decode() if change.old else None,
                change.new.sha.decode() if change.new else None,
            )
            for change in tree_changes(self._repo.object_store, old, new, change_type_same=True)
            if (either := change.new or change.old)
        ]

    def move_ref(self, name: str, old: str | None, new: str | None) -> bool:
        """Set a ref, or delete it if `new` is None, provided that it is at `old`, or absent if that is None."""
        assert name.startswith(REF_PREFIX)
        ref, refs = Ref(name.encode()), self._repo.refs
        try:
            if old is None:
                return ref not in refs if new is None else refs.add_if_new(ref, _id(new))
            if new is None:
                return refs.remove_if_equals(ref, _id(old))
            return refs.set_if_equals(ref, _id(old), _id(new))
        except FileLocked:
            return False

    def _add(self, item: ShaFile) -> str:
        self._repo.object_store.add_object(item)
        return item.get_id(self._repo.object_format).decode()


def _id(text: str) -> ObjectID:
    return ObjectID(text.encode())
