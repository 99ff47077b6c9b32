"""The code that a vault describes: its files now and at any commit, and where a file or a name went."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple

from vault.git.archive import Archive
from vault.git.diffs import differing_files
from vault.git.errors import MissingObject
from vault.git.file_lists import INDEX, WORK_TREE, Version, tree_entries
from vault.git.past.history import History, Write
from vault.git.past.renames import evident_renames, renames_between
from vault.git.repository import SUBMODULE_MODE, Entry
from vault.source import submodules
from vault.source.listing import Listing, fixed_folder
from vault.source.roles import is_binary
from vault.source.syntax.definitions import Definition
from vault.source.syntax.dialects import suffix_of
from vault.source.syntax.outline import LARGE_BYTES, MAX_SOURCE_BYTES, Outlined, outline
from vault.source.syntax.source_file import SourceFile
from vault.source.tree import SourceTree
from vault.source.word_index import WordIndex
from vault.storage.tracker import Tracker, untracked

_MAX_HOMES = 20  # files in which to look for a definition that left its own
_KEPT_BYTES = 40 << 20
MAX_COMPARED_BYTES = 4 * MAX_SOURCE_BYTES


class FileAt(NamedTuple):
    """One version of a file."""

    path: str
    blob: str


class Source:
    """One version of a code repository, with its history.

    `vault` is the wiki's folder in this repository, if it is in it. A cited folder or glob never takes in its files.
    """

    def __init__(
        self, archive: Archive, version: Version, vault: str, word_index: Callable[[], WordIndex], vault_root: Path
    ) -> None:
        self.archive = archive
        self.repository = archive.repository
        self.cache = archive.cache
        self.vault = vault
        self.tree = SourceTree(archive.objects, version, vault_root)
        self.listing = Listing(self.tree.entries)
        self.track: Tracker = untracked  # a command may put a display here
        self.incomplete: dict[str, MissingObject] = {}  # the commits that turned out to lack a file's content
        self._word_index = word_index
        self._contents: dict[str, bytes] = {}  # by id, the least recently read first
        self._kept_bytes = 0
        self.file = lru_cache(512)(self._file)
        self.commit_id = lru_cache(None)(archive.objects.commit_id)

    @property
    def commit(self) -> str | None:
        """The commit that this version is, or stems from."""
        return self.tree.commit

    @cached_property
    def history(self) -> History:
        return self.archive.history(self.commit)

    def in_vault(self, path: str) -> bool:
        return bool(self.vault) and path.startswith(self.vault)

    def matches(self, cited: str) -> list[str]:
        """The files that a cited file, folder or glob takes in. A glob from above a submodule stays out of it."""
        found = self._taken_in(cited, self.listing)
        if self.tree.submodules:
            reached = {None, *self._recorded.matches(cited)}
            return [file for file in found if self.tree.submodule_of(file) in reached]
        return found

    def now(self, cited: str) -> dict[str, str]:
        """The id of each file that a cited path takes in."""
        return self.tree.ids(self.matches(cited))

    def then(self, commit: str, cited: str) -> dict[str, str]:
        """Like `now`, at a commit. Raises `MissingObject`."""
        return {path: entry.id for path, entry in self._opened(cited, self._recorded_then(commit, cited)).items()}

    def writes_since(self, path: str, base: str) -> list[Write]:
        """What the commits since `base` did to a file, the newest first. Raises `MissingObject`."""
        return submodules.writes_since(self.tree, self.history, path, base)

    def prefetch(self, files: Iterable[FileAt]) -> None:
        """In a partial clone, fetch these contents with one request."""
        tree = self.tree
        self.archive.objects.prefetch(
            blob for path, blob in files if path not in tree.on_disk and not tree.submodule_of(path)
        )

    def changed_since(self, commit: str) -> set[str]:
        """The files that are new, gone or different since a commit."""
        tree = self.tree
        stored = INDEX if tree.version == WORK_TREE else tree.version  # or git would look at every file again
        changed = {*differing_files(self.repository, commit, stored), *tree.unstaged, *tree.on_disk}
        for folder in changed & self.tree.submodules.keys():
            changed.update(self.matches(folder))
            with suppress(MissingObject):
                changed.update(self.then(commit, folder))
        return changed

    def content_id(self, cited: str, commit: str | None = None) -> str | None:
        """What a stamp records: a file's blob id, or the id of a tree of the files that a folder or glob takes in.

        For code in a submodule it is the submodule's commit, so that a clone which lacks the submodule can compare it.
        """
        entries = self._recorded_then(commit, cited) if commit else self._recorded_now(cited)
        if not entries:
            return None
        first = next(iter(entries))
        if len(entries) == 1 and (cited + "/").startswith(first + "/"):
            return entries[first].id
        trees = self.archive.trees
        return trees.id_of(trees.edited(None, {path.removeprefix(cited + "/"): entries[path] for path in entries})[-1])

    def stored(self, content_id: str, cited: str) -> dict[str, str] | None:
        """The files behind a stamp's id, if git still has it."""
        holder, _ = self.tree.holding(cited + "/")
        found = holder.objects.find(content_id, 0)
        if found is None or found.kind == "blob":
            return {cited: content_id} if found else None
        if found.kind == "tree":
            entries = {f"{cited}/{name}": entry for name, entry in holder.trees.files(content_id).items()}
        elif folder := self.tree.submodule_of(cited + "/"):
            entries = {folder: Entry(SUBMODULE_MODE, content_id)}
        else:
            return None
        return {path: entry.id for path, entry in self._opened(cited, entries).items()}

    def successor(self, path: str, content_id: str | None, commit: str | None) -> str | None:
        """The present name of a file that is gone. `content_id` is what it held in `commit`, where that is known."""
        renamed = self.archive.renames(self.commit).later_name(path, self.tree.entries, self._uncommitted_renames)
        if renamed or content_id in (None, self.repository.blob_id(b"")):
            return renamed
        # git has not seen the new file yet, or has lost the history.
        twins = [
            twin for twin in self._paths_by_id.get(content_id or "", ()) if not (commit and self.then(commit, twin))
        ]
        return twins[0] if len(twins) == 1 else None

    def predecessor(self, path: str, commit: str) -> str | None:
        """The name that a file had in `commit`, if that was another."""
        committed = next((old for old, new in self._uncommitted_renames.items() if new == path), path)
        names = [committed, *self.archive.renames(self.commit).earlier_names(committed)]
        return next((name for name in names if name not in self.tree.entries and name in self.then(commit, name)), None)

    def holders(self, words: Collection[str]) -> dict[str, list[str]]:
        """The files outside the vault that hold each word. Raises `MissingObject`."""
        return {
            word: sorted({file.path for file in self.files_with(word) if not self.in_vault(file.path)})
            for word in words
        }

    def files_with(self, word: str) -> Iterator[FileAt]:
        """The files that hold a word, comments included, in no fixed order. Raises `MissingObject`."""
        texts = self._texts
        return (file for blob in self.words.blobs_with(word) for file in texts.get(blob, ()))

    @cached_property
    def words(self) -> WordIndex:
        """An index that has the words of all files of this version. Raises `MissingObject`."""

        def read(blobs: list[str]) -> Iterator[tuple[str, bytes]]:
            files = [self._texts[blob][0] for blob in blobs]
            self.prefetch(files)
            return ((file.blob, self.read(*file)) for file in self.track(files, "Reading the code"))

        index = self._word_index()
        index.cover(self._texts, read)
        return index

    @cached_property
    def _texts(self) -> dict[str, list[FileAt]]:
        """The files that can hold words, by their content."""
        texts: dict[str, list[FileAt]] = {}
        for path, blob in self.tree.ids([path for path in self.tree.entries if not is_binary(path)]).items():
            texts.setdefault(blob, []).append(FileAt(path, blob))
        return texts

    def home_of(self, definition: Definition, left: SourceFile, commit: str | None) -> SourceFile | None:
        """The file that has gained a definition of this name since `commit`."""
        name = definition.name.rpartition(".")[2]
        holders = self.holders([name])[name] if name.isidentifier() else []
        alike = [path for path in holders if path != left.path and suffix_of(path) == suffix_of(left.path)]
        for path, blob in self.tree.ids(alike[:_MAX_HOMES]).items():
            before = self.then(commit, path).get(path) if commit else None
            if before == blob or not self.file(path, blob).named(definition.name):
                continue
            if before is None or not self.file(path, before).named(definition.name):
                return self.file(path, blob)
        return None

    @cached_property
    def _recorded(self) -> Listing:
        """The files as git lists them, with each submodule as one."""
        return Listing(self.tree.recorded) if self.tree.submodules else self.listing

    def _recorded_now(self, cited: str) -> dict[str, Entry]:
        """A submodule stands for its files, unless the cited ones differ from its commit."""
        files = self.now(cited)
        entries = {path: self.tree.entries[path] for path in files if not self.tree.submodule_of(path)}
        for folder in self.tree.submodules.keys() & self._taken_in(cited, self._recorded):
            link = {folder: self.tree.recorded[folder]}
            present = {path: self.tree.entries[path] for path in files if self.tree.submodule_of(path) == folder}
            entries |= link if present and present == self._opened(cited, link) else present
        return entries

    def _opened(self, cited: str, recorded: Mapping[str, Entry]) -> Mapping[str, Entry]:
        """The entries that a cited path took in, with the cited files of each checked-out submodule in its place."""
        if self.tree.submodules.keys().isdisjoint(recorded):
            return recorded
        files = submodules.expanded(self.tree, recorded)
        return {path: files[path] for path in Listing(files).matches(cited)}

    def _taken_in(self, cited: str, listing: Listing) -> list[str]:
        found = listing.matches(cited)
        return found if self.in_vault(cited + "/") else [file for file in found if not self.in_vault(file)]

    def _recorded_then(self, commit: str, cited: str) -> Mapping[str, Entry]:
        def look() -> dict[str, Entry]:
            files = self.archive.trees.files(commit, cited) or self.archive.trees.files(commit, fixed_folder(cited))
            return {path: files[path] for path in self._taken_in(cited, Listing(files))}

        return self.cache.remember(("files", commit, cited, self.vault), look)

    def _file(self, path: str, content_id: str) -> SourceFile:
        def kept_outline() -> list[Definition] | None:
            return self.cache.remember(("outline", path, content_id), lambda: self._outline(path, content_id))

        return SourceFile(path, lambda: self.read(path, content_id), kept_outline)

    def _outline(self, path: str, content_id: str) -> list[Definition] | None:
        """A large file is outlined from another version of it, if there is one, which only saves time."""
        data, like = self.read(path, content_id), None
        other = self.cache.remember(("last outlined", path), str) if len(data) > LARGE_BYTES else ""
        if ("outline", path, other) in self.cache:
            with suppress(MissingObject):
                like = Outlined(self.read(path, other), self.file(path, other).definitions or ())
        found = outline(path, data, like)
        is_committed = path not in self.tree.on_disk or self.tree.entries[path].id != content_id
        if len(data) > LARGE_BYTES and is_committed:
            self.cache.keep(("last outlined", path), content_id)
        return found

    def read(self, path: str, content_id: str) -> bytes:
        """A version of a file, with no BOM and with LF line ends. Raises `MissingObject`."""
        data = self._contents.pop(content_id, None)
        if data is None:
            data = self._read(path, content_id)
            self._kept_bytes += len(data)
        while self._kept_bytes > _KEPT_BYTES and self._contents:
            self._kept_bytes -= len(self._contents.pop(next(iter(self._contents))))
        self._contents[content_id] = data
        return data

    def _read(self, path: str, content_id: str) -> bytes:
        entry = self.tree.entries.get(path, Entry("", ""))
        if entry.mode == SUBMODULE_MODE:
            return content_id.encode()
        if entry.id == content_id:
            data = self.tree.read(path, MAX_COMPARED_BYTES)
        else:
            holder, _ = self.tree.holding(path)
            data = holder.objects.read(content_id, MAX_COMPARED_BYTES)
        return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")

    @cached_property
    def _paths_by_id(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path, blob in self.tree.files.items():
            paths.setdefault(blob, []).append(path)
        return paths

    def _has_lost_a_file(self, commit: str) -> bool:
        return any(path not in self.tree.entries for path in self.changed_since(commit))

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        if self.commit is None or self.tree.version.commit or not self._has_lost_a_file(self.commit):
            return {}
        renames = renames_between(self.repository, self.commit, self.tree.version)
        if self.tree.on_disk:  # among them may be a file that git has not seen yet
            committed = tree_entries(self.repository, self.commit)
            gone = {path: entry.id for path, entry in committed.items() if path not in self.tree.entries}
            came = self.tree.ids([path for path in self.tree.on_disk if path not in committed]) if gone else {}
            renames = evident_renames(gone, came) | renames
        return renames
