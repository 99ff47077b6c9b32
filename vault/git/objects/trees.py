"""Looking into the trees of any commit, with no process for each. Importing dulwich costs 40 ms, so do it late.

dulwich parses and compares the trees, and git reads them. dulwich never opens the repository: it misreads ordinary
settings, and some formats.
"""

import os
from collections.abc import Iterator, Mapping
from functools import lru_cache
from stat import S_IFDIR, S_ISDIR
from typing import Any, NamedTuple, cast

from dulwich.object_format import get_object_format
from dulwich.objects import ObjectID, ShaFile, Tree

from vault.git.errors import MissingObject
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import Entry

_KEPT_TREES = 20_000


class PathChange(NamedTuple):
    """A path's blob ids in two trees, with None where it is absent."""

    path: str
    old: str | None
    new: str | None


class Trees:
    """The trees of one repository. A `revision` is the id of a commit or of a tree. Methods raise `MissingObject`."""

    def __init__(self, reader: ObjectReader) -> None:
        self.format = get_object_format(reader.repository.object_format)
        self._reader = reader
        self.tree = lru_cache(_KEPT_TREES)(self._read)
        self.root = lru_cache(None)(self._root)

    def __getitem__(self, tree_id: bytes) -> Tree:
        """This makes it the store that dulwich's comparison reads from."""
        return self.tree(tree_id.decode())

    def files(self, revision: str, path: str = "") -> dict[str, Entry]:
        """The files at or under `path`. A submodule or symlink on the way stands for all that is in it."""
        mode, object_id, reached = S_IFDIR, self.root(revision), ""
        for name in path.split("/") if path else ():
            if not S_ISDIR(mode):
                break
            tree = self.tree(object_id)
            if os.fsencode(name) not in tree:
                return {}
            mode, found = tree[os.fsencode(name)]
            object_id, reached = found.decode(), f"{reached}/{name}".removeprefix("/")
        return dict(self._walk(mode, object_id, reached))

    def changes(self, old: str | None, new: str | None) -> list[PathChange]:
        """What differs between two revisions. Folders that are the same in both are not read."""
        from dulwich.diff_tree import tree_changes

        before, after = (ObjectID(self.root(side).encode()) if side else None for side in (old, new))
        return [
            PathChange(
                os.fsdecode(either.path),
                change.old.sha.decode() if change.old else None,
                change.new.sha.decode() if change.new else None,
            )
            for change in tree_changes(cast(Any, self), before, after, change_type_same=True)
            if (either := change.new or change.old)
        ]

    def edited(self, revision: str | None, changes: Mapping[str, Entry | None]) -> list[Tree]:
        """The new trees that result when these files are set, or removed where the entry is None. The root is last."""
        made: list[Tree] = []
        encoded = {os.fsencode(path): entry for path, entry in changes.items()}
        made.append(self._edit(self.root(revision) if revision else None, encoded, made))
        return made

    def id_of(self, item: ShaFile) -> str:
        return item.get_id(self.format).decode()

    def _edit(self, tree_id: str | None, changes: Mapping[bytes, Entry | None], made: list[Tree]) -> Tree:
        old = self.tree(tree_id).iteritems(name_order=True) if tree_id else ()
        rows = {name: (mode, sha) for name, mode, sha in old}
        folders = {name: sha.decode() for name, (mode, sha) in rows.items() if S_ISDIR(mode)}
        below: dict[bytes, dict[bytes, Entry | None]] = {}
        for path, entry in changes.items():
            name, slash, rest = path.partition(b"/")
            if slash:
                below.setdefault(name, {})[rest] = entry
            elif entry:
                rows[name] = int(entry.mode, 8), ObjectID(entry.id.encode())
                folders.pop(name, None)
            elif name not in folders:
                rows.pop(name, None)
        for name, inner in below.items():
            if len(folder := self._edit(folders.get(name), inner, made)):
                made.append(folder)
                rows[name] = S_IFDIR, ObjectID(folder.get_id(self.format))
            elif name in folders:
                del rows[name]
        new = Tree()
        new.object_format = self.format
        for name, (mode, sha) in rows.items():
            new.add(name, mode, sha)
        return new

    def _walk(self, mode: int, object_id: str, path: str) -> Iterator[tuple[str, Entry]]:
        pending = [(mode, object_id, path)]
        while pending:
            mode, object_id, path = pending.pop()
            if S_ISDIR(mode):
                folder = f"{path}/" if path else ""
                rows = self.tree(object_id).iteritems(name_order=True)
                pending += [(inner, sha.decode(), folder + os.fsdecode(name)) for name, inner, sha in rows]
            else:
                yield path, Entry(f"{mode:06o}", object_id)

    def _root(self, revision: str) -> str:
        found = self._reader.find(f"{revision}^{{tree}}", 0) if revision.isalnum() else None
        if found is None:
            raise MissingObject(f"{self._reader.repository.root} lacks the commit {revision}", "run `git fetch`")
        return found.id

    def _read(self, tree_id: str) -> Tree:
        return cast(Tree, ShaFile.from_raw_string(Tree.type_num, self._reader.read(tree_id), object_format=self.format))
