"""When each page was last written, by the vault's history. Renames, stamps and mechanical repairs do not count."""

import posixpath
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import is_page
from vault.freshness.page_digest import Substance, substance
from vault.git.archive import Archive
from vault.git.errors import MissingObject
from vault.git.file_lists import tree_entries
from vault.git.history import Commit, Write
from vault.workspace.workspace import Workspace

Order = tuple[int, str]  # sorts commits, the oldest first
UNCOMMITTED: Order = (1 << 62, "")


class PageVersion(NamedTuple):
    """A page as one commit wrote it."""

    commit: Commit
    order: Order
    citations: tuple[str, ...]
    cut_off: bool  # a shallow clone ends here, so the page may be older


class PageHistory:
    """The past of the pages in one workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._cache = workspace.caches.answers
        self._versions: dict[str, list[PageVersion]] = {}

    def substance(self, path: str) -> Substance:
        """What the page says now."""
        key = "substance", self._snapshot.files[path]
        return self._cache.remember(key, lambda: substance(self._snapshot.read_exactly(path, MAX_PARSED_BYTES)))

    def versions(self, path: str) -> list[PageVersion]:
        """The commit that last changed what the page says, and each later one that wrote it, oldest first."""
        if path not in self._versions:
            name = path if path in self._committed else self._former_name(path)
            self._versions[path] = list(self._trace(name))[::-1] if name else []
        return self._versions[path]

    def written(self, path: str) -> Order | None:
        """When the page came to say what it says. None if history does not tell."""
        if not self._committed:
            return None
        if path in self._committed and self._old(self._committed[path]).digest != self.substance(path).digest:
            return UNCOMMITTED
        versions = self.versions(path)
        return versions[0].order if versions else UNCOMMITTED

    @cached_property
    def _archive(self) -> Archive:
        return self._workspace.caches.archive(self._workspace.location.require_repository())

    @cached_property
    def _committed(self) -> dict[str, str]:
        if self._workspace.head is None:
            return {}
        entries = tree_entries(self._archive.repository, self._workspace.head, self._workspace.location.prefix)
        return {path: entry.id for path, entry in entries.items() if is_page(path)}

    def _former_name(self, path: str) -> str | None:
        digest = self.substance(path).digest
        gone = sorted(self._committed.keys() - self._snapshot.files.keys())
        return next((old for old in gone if self._old(self._committed[old]).digest == digest), None)

    def _old(self, blob: str) -> Substance:
        try:
            read = self._archive.objects.read
            return self._cache.remember(("substance", blob), lambda: substance(read(blob, MAX_PARSED_BYTES)))
        except MissingObject:
            return Substance(blob, ())

    def _trace(self, name: str) -> Iterator[PageVersion]:
        history = self._archive.history(self._workspace.head)
        place: tuple[str, str] | None = self._workspace.location.prefix + name, self._committed[name]
        order = UNCOMMITTED
        while place:
            path, blob = place
            older = (write for write in history.writes(path) if history.order(write.commit.id) < order)
            if (write := next((write for write in older if write.blob == blob), None)) is None:
                return
            said, order = self._old(blob), history.order(write.commit.id)
            yield PageVersion(write.commit, order, said.citations, write.commit.id in history.shallow)
            place = next((old for old in self._forerunners(write) if self._old(old[1]).digest == said.digest), None)

    def _forerunners(self, write: Write) -> list[tuple[str, str]]:
        """The path and content of each page that this one may stem from: itself, or else those that the commit removed.

        git would miss the rename of a short page whose links were rewritten with it.
        """
        if write.before:
            return [(write.path, blob) for blob in write.before]
        others = self._archive.history(self._workspace.head).written_by(write.commit.id)
        removed = [
            (other.path, blob) for other in others if not other.blob and is_page(other.path) for blob in other.before
        ]
        return sorted(removed, key=lambda old: posixpath.basename(old[0]) != posixpath.basename(write.path))
