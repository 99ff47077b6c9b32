"""A read-only view of a vault's files, the same for the work tree, the index, a commit or a hub's revision."""

from collections.abc import Callable, Iterable, Mapping

from linkgraph.errors import Refusal
from linkgraph.page import has_links
from vault.git.file_lists import Version, filtered_files, index_entries, tree_entries
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry, blob_id, has_id
from vault.workspace.location import MAX_SETTINGS_BYTES, SETTINGS_FILES, Location

SYMLINK = "is a symlink"
DEPENDENCIES = "node_modules"  # a folder of this name is never part of a vault


class ChangedMeanwhile(Refusal):
    """Another program saved a file between two of our looks at it."""

    def __init__(self, path: str) -> None:
        super().__init__(f"{path} changed while this command was at work on it", "run the command again")
        self.path = path


class Snapshot:
    """The files of a vault at one moment, by their paths in it.

    `files` maps each file that Obsidian sees to an id of its content, and `hidden` does so for dot-files. In the work
    tree only pages and canvases are hashed; other ids are empty. `unreadable` gives the reason for each file, or
    folder with a trailing slash, whose content is unknown. Such a file is still in `files`, and reads as empty.
    `prefetch` may be told of the ids that are about to be read. `submodules` are the folders, each with a trailing
    slash, whose files another repository holds.
    """

    def __init__(
        self,
        ids: Mapping[str, str],
        read: Callable[[str, int | None], bytes],
        unreadable: Mapping[str, str] | None = None,
        prefetch: Callable[[Iterable[str]], None] = lambda ids: None,
        submodules: tuple[str, ...] = (),
    ) -> None:
        # These tests are written out, since a call for each file of a large vault would slow the hook.
        self.files = {path: blob for path, blob in ids.items() if DEPENDENCIES not in path or not is_dependency(path)}
        self.hidden = {path: blob for path, blob in self.files.items() if path.startswith(".") or "/." in path}
        for path in self.hidden:
            del self.files[path]
        self.unreadable = unreadable or {}
        self.prefetch = prefetch
        self.submodules = submodules
        self._read = read

    def read(self, path: str, limit: int | None = None) -> bytes:
        """A file's content, cut off after `limit` bytes. Raises `KeyError` for a path that is not in the snapshot."""
        if path not in self.files and path not in self.hidden:
            raise KeyError(path)
        return b"" if path in self.unreadable else self._read(path, limit)

    def read_exactly(self, path: str, limit: int | None = None) -> bytes:
        """Like `read`, for an edit or for an answer that is kept under the file's id. Raises `ChangedMeanwhile`."""
        data = self.read(path, limit)
        can_be_checked = self.files.get(path) and path not in self.unreadable and len(data) != limit
        if can_be_checked and not has_id(data, self.files[path]):
            raise ChangedMeanwhile(path)
        return data

    def renamed(self, old: str, new: str) -> "Snapshot":
        """The same files, with one of them under another path."""
        ids = {new if path == old else path: blob for path, blob in (self.files | self.hidden).items()}
        unreadable = {new if path == old else path: reason for path, reason in self.unreadable.items()}

        def read(path: str, limit: int | None) -> bytes:
            return self.read(old if path == new else path, limit)

        return Snapshot(ids, read, unreadable, self.prefetch, self.submodules)

    def settings_file(self, name: str) -> bytes | None:
        """The content of one of the `SETTINGS_FILES`, if this snapshot has it as the user sees it."""
        if name not in self.hidden or name in self.unreadable:
            return None
        return self.read(name, MAX_SETTINGS_BYTES + 1)


def is_dependency(path: str) -> bool:
    """Whether a path is in a folder of installed packages, whose Markdown files are not pages."""
    return f"/{DEPENDENCIES}/" in f"/{path}"


def memory_snapshot(contents: Mapping[str, bytes]) -> Snapshot:
    """A vault that is on no disk."""
    ids = {path: blob_id(data) for path, data in contents.items()}
    return Snapshot(ids, lambda path, limit: contents[path][:limit])


def stored_snapshot(location: Location, version: Version, objects: ObjectReader | None = None) -> Snapshot:
    """The vault in a commit, or as the next commit will hold it."""
    repository = location.require_repository()
    if version.commit:
        return entries_snapshot(location, tree_entries(repository, version.commit, location.prefix), objects)
    return entries_snapshot(location, index_entries(repository, location.prefix), objects)


def entries_snapshot(location: Location, entries: Mapping[str, Entry], objects: ObjectReader | None = None) -> Snapshot:
    """The vault that consists of these files of its repository."""
    repository, prefix = location.require_repository(), location.prefix
    reader = objects or ObjectReader(repository)
    ids = {path: entry.id for path, entry in entries.items() if entry.mode != SUBMODULE_MODE}
    unreadable = {path: SYMLINK for path, entry in entries.items() if entry.mode == SYMLINK_MODE}
    if reader.has_filters:
        parsed = [prefix + path for path in ids if has_links(path) or path in SETTINGS_FILES]
        for path, name in filtered_files(repository, parsed).items():
            unreadable[path.removeprefix(prefix)] = f"is stored through the git filter `{name}`"
    submodules = tuple(f"{path}/" for path in entries.keys() - ids.keys() if path)
    return Snapshot(ids, lambda path, limit: reader.read(ids[path], limit), unreadable, reader.prefetch, submodules)
