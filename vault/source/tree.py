"""The code at one moment (a commit, the index or the work tree), as paths and the ids of their content."""

import os
import stat
from collections.abc import Collection, Iterable
from functools import cached_property

from vault.git.blobs import BlobReader, MissingBlob
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry, Repository, fields

_FILE_MODE, _EXECUTABLE_MODE, _TREE_MODE = "100644", "100755", "40000"


class SourceTree:
    """`commit` is the commit that this is, or stems from. `diff_args` name this version to `git diff`.

    In the work tree, a file that differs from the index has an empty id in `entries` until `ids` is asked for it.
    """

    def __init__(
        self, repository: Repository, entries: dict[str, Entry], commit: str | None, diff_args: tuple[str, ...]
    ) -> None:
        self.repository = repository
        self.entries = entries
        self.commit = commit
        self.diff_args = diff_args
        self.on_disk = frozenset(path for path, entry in entries.items() if not entry.id)
        self._blobs = BlobReader(repository)

    @cached_property
    def files(self) -> dict[str, str]:
        """Every path with its id. In the work tree, this hashes each edited and untracked file."""
        return self.ids(self.entries)

    def ids(self, paths: Collection[str]) -> dict[str, str]:
        self._hash([path for path in paths if not self.entries[path].id])
        return {path: self.entries[path].id for path in paths}

    def keep(self, paths: Iterable[str]) -> None:
        """Store uncommitted content in git, so that it can be compared with later on even if it is never committed."""
        self._hash([path for path in paths if path in self.on_disk], "-w")

    def read(self, path: str, limit: int | None = None) -> bytes:
        """A submodule reads as its commit's id. Raises `MissingBlob`."""
        mode, content_id = self.entries[path]
        if mode == SUBMODULE_MODE:
            return content_id.encode()
        if path not in self.on_disk:
            return self._blobs.read(content_id, limit)
        file = self.repository.root / path
        try:
            if mode == SYMLINK_MODE:
                return os.fsencode(os.readlink(file))
            with file.open("rb") as stream:
                return stream.read(limit)
        except OSError as error:
            raise MissingBlob(f"{file} cannot be read: {error.strerror}", "check its permissions") from error

    def tree_id(self, paths: Collection[str], folder: str = "") -> str:
        """The id that git gives a tree of just these files, which lie under `folder`: empty, or ending in a slash."""
        import hashlib

        self.ids(paths)
        rows: dict[str, Entry] = {}
        below: dict[str, list[str]] = {}
        for path in paths:
            name, slash, _ = path[len(folder) :].partition("/")
            if slash:
                below.setdefault(name + slash, []).append(path)
            else:
                rows[name] = self.entries[path]
        rows |= {name: Entry(_TREE_MODE, self.tree_id(inner, folder + name)) for name, inner in below.items()}
        body = b"".join(
            os.fsencode(f"{rows[name].mode} {name.removesuffix('/')}\0") + bytes.fromhex(rows[name].id)
            for name in sorted(rows, key=os.fsencode)
        )
        return hashlib.new(self.repository.object_format, b"tree %d\0%b" % (len(body), body)).hexdigest()

    def _hash(self, paths: list[str], *options: str) -> None:
        links = [path for path in paths if self.entries[path].mode == SYMLINK_MODE]
        found = {path: self.repository.blob_id(self.read(path)) for path in links}
        found |= self.repository.hash_files([path for path in paths if path not in found], *options)
        self.entries.update({path: Entry(self.entries[path].mode, found[path]) for path in paths})


def source_tree(repository: Repository, commit: str | None = None) -> SourceTree:
    """A commit, or else the work tree, with untracked files and without ignored ones."""
    if commit is not None:
        commit = repository.commit_id(commit) or commit
        return SourceTree(repository, repository.tree_entries(commit), commit, (commit,))
    entries = repository.index_entries()
    options = ("-z", "--modified", "--others", "--exclude-standard")
    for path in fields(repository.run("ls-files", *options, env=repository.index_environment())):
        if entry := _on_disk(repository, path, entries.pop(path, None)):
            entries[path] = entry
    return SourceTree(repository, entries, repository.commit_id("HEAD"), ())


def staged_tree(repository: Repository) -> SourceTree:
    """The code as the next commit will hold it."""
    return SourceTree(repository, repository.index_entries(), repository.commit_id("HEAD"), ("--cached",))


def _on_disk(repository: Repository, path: str, indexed: Entry | None) -> Entry | None:
    try:
        mode = os.lstat(repository.root / path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return None
    if stat.S_ISLNK(mode):
        return Entry(SYMLINK_MODE, "")
    if stat.S_ISREG(mode):
        return Entry(_EXECUTABLE_MODE if mode & stat.S_IXUSR else _FILE_MODE, "")
    if indexed and indexed.mode == SUBMODULE_MODE:
        return Entry(SUBMODULE_MODE, repository.ask("-C", path, "rev-parse", "HEAD") or indexed.id)
    return None
