"""When each page was last written, by the vault's history. Renames, stamps and mechanical repairs do not count."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import is_page
from vault.freshness.memo import Memo
from vault.freshness.page_digest import Substance, substance
from vault.git import history
from vault.git.blobs import BlobReader, MissingBlob
from vault.git.history import Commit, Write
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot


class Version(NamedTuple):
    """`age` orders commits: a parent is older than its child, and what is not committed has age 0."""

    commit: Commit
    age: int
    citations: tuple[str, ...]
    cut_off: bool  # a shallow clone ends here, so the page may be older


class Origins:
    """`head` is the vault's commit that `snapshot` is, or stems from."""

    def __init__(self, location: Location, snapshot: Snapshot, head: str | None, memo: Memo) -> None:
        self._location = location
        self._snapshot = snapshot
        self._head = head
        self._memo = memo
        self._logs: set[tuple[str, str]] = set()
        self._writes: dict[tuple[str, str], list[tuple[int, Write]]] = {}  # by path and blob, each with its age
        # By commit: git misses the rename of a short page whose links were rewritten with it.
        self._deleted: dict[str, list[tuple[str, str]]] = {}

    def substance(self, path: str) -> Substance:
        """Of the page as it is now."""
        key = "substance", self._snapshot.files[path]
        return Substance._make(self._memo(key, lambda: tuple(substance(self._snapshot.read(path, MAX_PARSED_BYTES)))))

    def versions(self, path: str) -> list[Version]:
        """The commit that last changed what the page says, and each later one that wrote it, oldest first."""
        name = path if path in self._committed else self._former_name(path)
        if name is None:
            return []
        key = "versions", self._head, self._shallow, self._location.prefix + name
        found: list[tuple[Any, ...]] = self._memo(
            key, lambda: [(tuple(item.commit), *item[1:]) for item in self._trace(name)]
        )
        return [Version._make((Commit._make(commit), *rest)) for commit, *rest in reversed(found)]

    def age(self, path: str) -> int | None:
        """Of what the page says. None if history does not tell."""
        if path in self._committed and self._old(self._committed[path]).digest != self.substance(path).digest:
            return 0
        versions = self.versions(path)
        return versions[0].age if versions else 0 if self._committed else None

    @cached_property
    def _committed(self) -> dict[str, str]:
        if self._head is None:
            return {}
        entries = self._location.require_repository().tree_entries(self._head, self._location.prefix)
        return {path: entry.id for path, entry in entries.items() if is_page(path)}

    @cached_property
    def _shallow(self) -> frozenset[str]:
        return self._location.require_repository().shallow_commits()

    @cached_property
    def _blobs(self) -> BlobReader:
        return BlobReader(self._location.require_repository())

    def _read_log(self, revision: str, folder: str, age: int) -> None:
        """Learn what the history of `revision` wrote in a folder. All of it is older than `age`."""
        if (revision, folder) in self._logs:
            return
        self._logs.add((revision, folder))
        ages: dict[str, int] = {}
        for write in history.writes(self._location.require_repository(), [revision], folder):
            older = ages.setdefault(write.commit.id, age + len(ages) + 1)
            self._writes.setdefault((write.path, write.blob), []).append((older, write))
            if not write.blob and is_page(write.path):
                self._deleted.setdefault(write.commit.id, []).extend(write.before)

    def _former_name(self, path: str) -> str | None:
        gone = sorted(self._committed.keys() - self._snapshot.files.keys())
        return next(
            (old for old in gone if self._old(self._committed[old]).digest == self.substance(path).digest), None
        )

    def _old(self, blob: str) -> Substance:
        try:
            return Substance._make(
                self._memo(("substance", blob), lambda: tuple(substance(self._blobs.read(blob, MAX_PARSED_BYTES))))
            )
        except MissingBlob:
            return Substance(blob, ())

    def _trace(self, name: str) -> Iterator[Version]:
        place: tuple[str, str] | None = self._location.prefix + name, self._committed[name]
        age, folder = 0, self._location.prefix
        self._read_log(self._head or "", folder, age)
        while place and (found := next((item for item in self._writes.get(place, ()) if item[0] > age), None)):
            age, write = found
            said = self._old(write.blob)
            yield Version(write.commit, age, said.citations, write.commit.id in self._shallow)
            parents = write.before or [*self._deleted.get(write.commit.id, ()), *self._moved_in(write)]
            place = next((parent for parent in parents if self._old(parent[1]).digest == said.digest), None)
            if place and not place[0].startswith(folder):
                below = write.path.removeprefix(folder)
                folder = place[0].removesuffix(below) if place[0].endswith("/" + below) else place[0]
                self._read_log(f"{write.commit.id}^", folder, age)

    def _moved_in(self, write: Write) -> list[tuple[str, str]]:
        """A page that seems new may have come from outside the folder, as when the whole wiki was moved."""
        repository = self._location.require_repository()
        commit = write.commit.id
        if not self._location.prefix or commit in self._shallow:
            return []
        renames = self._memo(("renames", commit), lambda: history.renamed_in(repository, commit))
        olds = [old for old, new in renames.items() if new == write.path]
        return [(old, blob) for old in olds if (blob := repository.ask("rev-parse", f"{commit}^:{old}"))]
