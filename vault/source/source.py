"""The code repository as verdicts need it: its files now and at a baseline, and where a file or a name went."""

import hashlib
from collections.abc import Collection
from functools import cached_property, lru_cache

from vault.freshness.memo import Memo
from vault.git import history
from vault.git.blobs import BlobReader
from vault.git.repository import SUBMODULE_MODE, Entry, GitError
from vault.source.definitions import MAX_SOURCE_BYTES, Definition, definitions
from vault.source.grammars import suffix_of
from vault.source.path_list import Listing
from vault.source.source_file import SourceFile
from vault.source.tree import SourceTree

_MAX_RENAMES = 20  # of one file
_MAX_HOMES = 20  # files in which to look for a definition that left its own
MAX_COMPARED_BYTES = 4 * MAX_SOURCE_BYTES


class Code:
    """`vault` is the wiki's folder in this repository, if it is in it. A folder or glob never takes in its files."""

    def __init__(self, tree: SourceTree, vault: str, memo: Memo) -> None:
        self.tree = tree
        self.vault = vault
        self.memo = memo
        self.repository = tree.repository
        self.listing = Listing(tree.entries)
        self._blobs = BlobReader(tree.repository)
        self.read = lru_cache(16)(self._read)
        self.file = lru_cache(64)(self._file)
        self.commit_id = lru_cache(None)(tree.repository.commit_id)
        self._old_tree = lru_cache(8)(self._listed)

    @cached_property
    def state(self) -> str:
        """Differs whenever any file outside the vault does."""
        ids = self.tree.ids([path for path in self.tree.entries if not self._in_vault(path)])
        return hashlib.sha256(repr(sorted(ids.items())).encode()).hexdigest()

    def matches(self, path: str, listing: Listing | None = None) -> list[str]:
        found = (listing or self.listing).matches(path)
        return found if self._in_vault(path + "/") else [file for file in found if not self._in_vault(file)]

    def now(self, path: str) -> dict[str, str]:
        """The id of each file that a cited path takes in."""
        return self.tree.ids(self.matches(path))

    def then(self, commit: str, path: str) -> dict[str, str]:
        def look() -> dict[str, str]:
            tree, listing = self._old_tree(commit)
            return tree.ids(self.matches(path, listing))

        return self.memo(("files", commit, path), look)

    def content_id(self, path: str, commit: str | None = None) -> str | None:
        """What a stamp records: a file's blob id, or the id of a tree of the files that a folder or glob takes in."""
        tree, listing = self._old_tree(commit) if commit else (self.tree, self.listing)
        files = self.matches(path, listing)
        if len(files) == 1 and (path + "/").startswith(files[0] + "/"):
            return tree.ids(files)[files[0]]
        return tree.tree_id(files, path + "/" if listing.has(path) else "") if files else None

    def stored(self, content_id: str, path: str) -> dict[str, str] | None:
        """The files behind a stamp's id, if git still has it."""
        kind = self.repository.ask("cat-file", "-t", content_id)
        if kind == "tree":
            entries = self.repository.tree_entries(content_id)
            return {f"{path}/{name}": entry.id for name, entry in entries.items()}
        return {path: content_id} if kind == "blob" else None

    def successor(self, path: str, content_id: str | None, commit: str | None) -> str | None:
        """The present name of a file that is gone. `commit` is one that had it."""
        return self.memo(
            ("successor", self.state, self.tree.commit, path, content_id, commit),
            lambda: self._renamed(path) or self._twin(content_id, commit),
        )

    def predecessor(self, path: str, commit: str) -> str | None:
        """The name that a file had in `commit`, if that was another."""

        def look() -> str | None:
            gone = self._old_tree(commit)[0].files.items()
            return next(
                (
                    old
                    for old, blob in gone
                    if old not in self.tree.entries and self.successor(old, blob, commit) == path
                ),
                None,
            )

        return self.memo(("predecessor", self.state, self.tree.commit, path, commit), look)

    def holders(self, words: Collection[str]) -> dict[str, list[str]]:
        """The first few files outside the vault that hold each word."""
        new = [word for word in words if ("word", self.state, word) not in self.memo]
        found = history.words_present(self.tree, new, self.vault) if new else {}

        def known(word: str) -> list[str]:
            return self.memo(("word", self.state, word), lambda: sorted(found[word])[: 5 * _MAX_HOMES])

        return {word: known(word) for word in words}

    def home_of(self, definition: Definition, left: SourceFile, commit: str | None) -> SourceFile | None:
        """The file that has gained a definition of this name."""
        name = definition.name.rpartition(".")[2]
        paths = self.holders([name])[name] if name.isidentifier() else []
        for path in [path for path in paths if path != left.path and suffix_of(path) == suffix_of(left.path)][
            :_MAX_HOMES
        ]:
            blob = self.tree.ids([path])[path]
            before = self.then(commit, path).get(path) if commit else None
            if before == blob or not self.file(path, blob).named(definition.name):
                continue
            if before is None or not self.file(path, before).named(definition.name):
                return self.file(path, blob)
        return None

    def _file(self, path: str, content_id: str) -> SourceFile:
        def outline() -> list[Definition] | None:
            found = self.memo(("outline", suffix_of(path), content_id), lambda: plain_outline())
            return None if found is None else list(map(Definition._make, found))

        def plain_outline() -> list[tuple[object, ...]] | None:
            found = definitions(path, self.read(path, content_id))
            return None if found is None else list(map(tuple, found))

        return SourceFile(path, lambda: self.read(path, content_id), outline)

    def _read(self, path: str, content_id: str) -> bytes:
        entry = self.tree.entries.get(path, Entry("", ""))
        if entry.mode == SUBMODULE_MODE:
            return content_id.encode()
        if entry.id == content_id:
            data = self.tree.read(path, MAX_COMPARED_BYTES)
        else:
            data = self._blobs.read(content_id, MAX_COMPARED_BYTES)
        return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")

    def _listed(self, commit: str) -> tuple[SourceTree, Listing]:
        entries = self.repository.tree_entries(commit)
        return SourceTree(self.repository, entries, commit, (commit,)), Listing(entries)

    def _in_vault(self, path: str) -> bool:
        return bool(self.vault) and path.startswith(self.vault)

    def _renamed(self, path: str) -> str | None:
        """Commit by commit, which follows a file that was renamed and then changed beyond recognition."""
        head = self.tree.commit
        for _ in range(_MAX_RENAMES):
            if path in self.tree.entries:
                return path
            if path in self._uncommitted_renames:
                path = self._uncommitted_renames[path]
            elif head and (removal := history.last_removal(self.repository, head, path)):
                renames = self.memo(("renames", removal), lambda: history.renamed_in(self.repository, removal or ""))
                if path not in renames:
                    return None
                path = renames[path]
            else:
                return None
        return None

    @cached_property
    def _uncommitted_renames(self) -> dict[str, str]:
        if self.tree.commit is None or self.tree.diff_args == (self.tree.commit,):
            return {}
        try:
            return self.repository.renames(*self.tree.diff_args, self.tree.commit, "--")
        except GitError:  # a partial clone that cannot fetch
            return {}

    def _twin(self, content_id: str | None, commit: str | None) -> str | None:
        """The one new file with the very same content: git has not seen it yet, or has lost the history."""
        if content_id is None or content_id == self.repository.blob_id(b""):
            return None
        older = self._old_tree(commit)[0].entries if commit else {}
        twins = [path for path, blob in self.tree.files.items() if blob == content_id and path not in older]
        return twins[0] if len(twins) == 1 else None
