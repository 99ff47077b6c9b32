"""A read-only view of a vault's files, the same for the work tree, the index, a commit or a hub's revision."""

from collections.abc import Callable, Mapping

from vault.git.blobs import BlobReader
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry, Repository, blob_id
from vault.workspace.location import Location

SYMLINK = "is a symlink"


class Snapshot:
    """Paths are relative to the vault.

    `files` maps each file that Obsidian sees to an id of its content, and `hidden` does so for dot-files. In the work
    tree only pages and canvases are hashed; other ids are empty. `unreadable` gives the reason for each file, or
    folder with a trailing slash, whose content is unknown. Such a file is still in `files`.
    """

    def __init__(
        self,
        ids: Mapping[str, str],
        read: Callable[[str, int | None], bytes],
        unreadable: Mapping[str, str] | None = None,
    ) -> None:
        self.files = dict(ids)
        self.hidden = {path: self.files.pop(path) for path in ids if path[0] == "." or "/." in path}
        self.unreadable = unreadable or {}
        self.torn = False  # a file was seen to differ from its id, so nothing worked out from this may be kept
        self._read = read

    def read(self, path: str, limit: int | None = None) -> bytes:
        """A file's content, cut off after `limit` bytes. Raises `KeyError` for a path that is not in the snapshot."""
        if path not in self.files and path not in self.hidden:
            raise KeyError(path)
        return self._read(path, limit)


def memory_snapshot(contents: Mapping[str, bytes]) -> Snapshot:
    return Snapshot(
        {path: blob_id(data) for path, data in contents.items()}, lambda path, limit: contents[path][:limit]
    )


def commit_snapshot(location: Location, revision: str) -> Snapshot:
    """The vault in a commit, or in a tree of the whole repository."""
    repository = location.require_repository()
    return entries_snapshot(repository, repository.tree_entries(revision, location.prefix))


def index_snapshot(location: Location) -> Snapshot:
    """The vault as the next commit will hold it."""
    repository = location.require_repository()
    return entries_snapshot(repository, repository.index_entries(location.prefix))


def entries_snapshot(repository: Repository, entries: Mapping[str, Entry]) -> Snapshot:
    blobs = BlobReader(repository)
    ids = {path: entry.id for path, entry in entries.items() if entry.mode != SUBMODULE_MODE}
    unreadable = {path: SYMLINK for path, entry in entries.items() if entry.mode == SYMLINK_MODE}
    return Snapshot(ids, lambda path, limit: blobs.read(ids[path], limit), unreadable)
