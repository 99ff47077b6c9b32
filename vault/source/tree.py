"""The code at one moment (a commit, the index or the work tree), as paths and the ids of their content."""

import os
import stat
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from vault.git import file_lists
from vault.git.errors import MissingObject
from vault.git.file_lists import WORK_TREE, Version
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import (
    EXECUTABLE_MODE,
    FILE_MODE,
    SUBMODULE_MODE,
    SYMLINK_MODE,
    Entry,
    Repository,
    find_repository,
    has_id,
)

if TYPE_CHECKING:
    from vault.git.objects.trees import Trees


class SourceTree:
    """The files of one version of a repository. The work tree has its untracked files, and no ignored ones.

    `commit` is the commit that this is, or stems from. A file that differs from the index has an empty id in `entries`
    until `ids` is asked for it, since hashing every untracked file could take long.

    The files of a submodule that is checked out are among the `entries`. `recorded` has the submodule itself in their
    place, as git does. The repository at `left_out` is never looked into: it is the vault.
    """

    def __init__(self, objects: ObjectReader, version: Version, left_out: Path | None = None) -> None:
        self.repository = objects.repository
        self.version = version
        self.objects = objects
        self.unstaged = file_lists.unstaged_files(self.repository) if version == WORK_TREE else []
        self.recorded = _entries(self.repository, version, self.unstaged)
        self.submodules = _checked_out(self.repository, version, self.recorded, left_out)
        self.entries = dict(self.recorded) if self.submodules else self.recorded
        for folder, inner in self.submodules.items():
            del self.entries[folder]
            self.entries |= {f"{folder}/{path}": entry for path, entry in inner.entries.items()}
        self.on_disk = frozenset(path for path, entry in self.entries.items() if not entry.id)

    @cached_property
    def trees(self) -> "Trees":
        from vault.git.objects.trees import Trees

        return Trees(self.objects)

    def submodule_of(self, path: str) -> str | None:
        """The folder of the checked-out submodule that a path is in."""
        return next((folder for folder in self.submodules if path.startswith(folder + "/")), None)

    def holding(self, path: str) -> tuple["SourceTree", str]:
        """The innermost repository that a path is in, and the path from its root."""
        folder = self.submodule_of(path)
        return self.submodules[folder].holding(path.removeprefix(folder + "/")) if folder else (self, path)

    @cached_property
    def commit(self) -> str | None:
        return self.repository.commit_id(self.version.commit or "HEAD")

    @cached_property
    def files(self) -> dict[str, str]:
        """Every path with its id. In the work tree, this hashes each edited and untracked file."""
        return self.ids(self.entries)

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        self._hash([path for path in paths if not self.entries[path].id], store=False)
        return {path: self.entries[path].id for path in paths}

    def keep(self, paths: Iterable[str]) -> None:
        """Store uncommitted content in git, so that it can be compared with later on even if it is never committed."""
        self._hash([path for path in paths if path in self.on_disk], store=True)

    def read(self, path: str, limit: int | None = None) -> bytes:
        """The content that a file's id names. A submodule reads as its commit's id. Raises `MissingObject`."""
        if self.submodule_of(path):
            inner, name = self.holding(path)
            return inner.read(name, limit)
        content_id = self.ids([path])[path]
        if self.entries[path].mode == SUBMODULE_MODE:
            return content_id.encode()
        if path not in self.on_disk:
            return self.objects.read(content_id, limit)
        data = self._read_from_disk(path, limit)
        if len(data) == limit or has_id(data, content_id) or has_id(data.replace(b"\r\n", b"\n"), content_id):
            return data
        # Either a filter stands between the file and its blob, or the file was saved since it was hashed.
        file_lists.hash_content(self.repository, path, data, store=True)
        return self.objects.read(content_id, limit)

    def _read_from_disk(self, path: str, limit: int | None = None) -> bytes:
        file = self.repository.root / path
        try:
            if self.entries[path].mode == SYMLINK_MODE:
                return os.fsencode(os.readlink(file))
            with file.open("rb") as stream:
                return stream.read(limit)
        except OSError as error:
            raise MissingObject(f"{file} cannot be read: {error.strerror}", "check its permissions") from error

    def _hash(self, paths: list[str], *, store: bool) -> None:
        for folder, inner in self.submodules.items():
            names = {path: path.removeprefix(folder + "/") for path in paths if path.startswith(folder + "/")}
            inner._hash(list(names.values()), store=store)
            self.entries.update({path: inner.entries[name] for path, name in names.items()})
            paths = [path for path in paths if path not in names]
        links = [path for path in paths if self.entries[path].mode == SYMLINK_MODE]
        found = {path: self.repository.blob_id(self._read_from_disk(path)) for path in links}
        found |= file_lists.hash_files(self.repository, [path for path in paths if path not in found], store=store)
        self.entries.update({path: Entry(self.entries[path].mode, found[path]) for path in paths})


def _entries(repository: Repository, version: Version, unstaged: list[str]) -> dict[str, Entry]:
    if version.commit:
        return file_lists.tree_entries(repository, version.commit)
    entries = file_lists.index_entries(repository)
    for path in dict.fromkeys(unstaged):
        if entry := _on_disk(repository, path, entries.pop(path, None)):
            entries[path] = entry
    return entries


def _checked_out(
    repository: Repository, version: Version, entries: Mapping[str, Entry], left_out: Path | None
) -> dict[str, SourceTree]:
    """The submodules whose files can be read: from disk for the work tree, and else at the recorded commit."""
    found = {}
    for folder in [path for path, entry in entries.items() if entry.mode == SUBMODULE_MODE]:
        root = repository.root / folder
        inner = find_repository(root) if root != left_out and (root / ".git").exists() else None
        if inner and inner.root == root and (objects := ObjectReader(inner)).commit_id(entries[folder].id):
            wanted = WORK_TREE if version == WORK_TREE else file_lists.at_commit(entries[folder].id)
            found[folder] = SourceTree(objects, wanted, left_out)
    return found


def _on_disk(repository: Repository, path: str, indexed: Entry | None) -> Entry | None:
    try:
        mode = os.lstat(repository.root / path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Entry(SYMLINK_MODE, "")
    if stat.S_ISREG(mode):
        return Entry(EXECUTABLE_MODE if mode & stat.S_IXUSR else FILE_MODE, "")
    if indexed and indexed.mode == SUBMODULE_MODE:
        inner = find_repository(repository.root / path)
        checked_out = inner.commit_id("HEAD") if inner and inner.root != repository.root else None
        return Entry(SUBMODULE_MODE, checked_out or indexed.id)
    return None
