"""The stamps that a vault holds, and the page that each one belongs to."""

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from vault.freshness.pages.page_history import PageHistory
from vault.freshness.stamps.in_files import MAX_STAMP_BYTES, decode_stamp, is_stamp_file
from vault.freshness.stamps.in_frontmatter import read_stamp
from vault.freshness.stamps.stamp import Checker, Stamp
from vault.git.errors import MissingObject
from vault.workspace.workspace import Workspace


class StoredStamp(NamedTuple):
    """A stamp and its place. Its `paragraphs` are always known."""

    stamp: Stamp
    file: str | None  # None if it is in the page's frontmatter
    page: str  # the path that it was written for

    def covers(self, digest: str) -> bool:
        return digest in (self.stamp.paragraphs or ())

    def saw(self, digest: str) -> bool:
        """Whether the page had this paragraph when the stamp was written."""
        return self.covers(digest) or digest in self.stamp.skipped or digest in self.stamp.unsure


class StampStore:
    """The stamps in one workspace, whether they are in frontmatter or in files."""

    def __init__(self, workspace: Workspace, history: PageHistory) -> None:
        self._workspace = workspace
        self._history = history
        self._found: dict[str, list[StoredStamp]] = {}

    def of(self, path: str) -> list[StoredStamp]:
        """A page's stamps, the latest first. It has several after a merge, or when only a part was checked again."""
        if path not in self._found:
            found = [*self._in_frontmatter(path), *self._by_page.get(path, ())]
            self._found[path] = sorted(found, key=_age, reverse=True)
        return self._found[path]

    def unsure(self, path: str) -> frozenset[str]:
        """The paragraphs that an agent could not confirm. Grounding one deletes the stamp that says so."""
        return frozenset(digest for stored in self.of(path) for digest in stored.stamp.unsure)

    def orphans(self) -> list[str]:
        """The files of the stamps whose pages are gone."""
        return [stored.file for stored in self._by_page.get(None, ()) if stored.file]

    def _in_frontmatter(self, path: str) -> list[StoredStamp]:
        """Such a stamp covers the paragraphs that the page had in the commit that brought the stamp."""
        stamp = read_stamp(self._workspace.graph.page(path))
        if stamp is None:
            return []
        now = self._history.now(path)
        origin = self._history.origins(path).get(now.stamp)
        paragraphs = self._history.at(origin.blob).paragraphs if origin else now.paragraphs
        checker = stamp.checker or Checker("person", date=origin.commit.date if origin else "")
        return [
            StoredStamp(stamp._replace(paragraphs=paragraphs, checker=None if stamp.inferred else checker), None, path)
        ]

    @cached_property
    def _by_page(self) -> dict[str | None, list[StoredStamp]]:
        snapshot = self._workspace.snapshot
        files = sorted(filter(is_stamp_file, snapshot.hidden))
        snapshot.prefetch(snapshot.hidden[file] for file in files)
        found: dict[str | None, list[StoredStamp]] = {}
        for file in files:
            try:
                decoded = decode_stamp(snapshot.read(file, MAX_STAMP_BYTES))
            except (OSError, MissingObject):  # it vouches for nothing
                continue
            if decoded:
                stored = StoredStamp(decoded[1], file, decoded[0])
                found.setdefault(self._owner(stored), []).append(stored)
        return found

    def _owner(self, stored: StoredStamp) -> str | None:
        """A page may have been renamed, in Obsidian or on another branch. It is then known by its paragraphs."""
        digests = (stored.stamp.paragraphs or frozenset()) | stored.stamp.skipped
        exists = stored.page in self._pages
        if exists and 2 * len(digests & self._history.now(stored.page).paragraphs) >= len(digests):
            return stored.page
        shares = Counter(path for digest in digests for path in self._holders.get(digest, ()))
        best = min(shares, key=lambda path: (-shares[path], path != stored.page, path), default=None)
        needed = 0.75 if exists else 0.5  # pages share headings, so one that is still there is not lightly passed over
        if best and shares[best] >= needed * len(digests):
            return best
        return stored.page if exists else None

    @cached_property
    def _pages(self) -> set[str]:
        return set(self._workspace.graph.pages)

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders: dict[str, list[str]] = {}
        for path in self._workspace.graph.pages:
            for digest in self._history.now(path).paragraphs:
                holders.setdefault(digest, []).append(path)
        return holders


def _age(stored: StoredStamp) -> tuple[str, bool]:
    """Sorts older stamps first. Of those of one day, only the latest says which paragraphs it left out."""
    stamp = stored.stamp
    return stamp.checker.date if stamp.checker else "", bool(stamp.skipped or stamp.unsure)
