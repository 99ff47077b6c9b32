"""What became of a project's pages from one revision to the next, across renames and deletions.

A hub is not told of renames. It finds them in the texts, so it knows them for every client and for old revisions too.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from linkgraph.page import decode
from sync.hub.history import PageVersion, changed_pages, page_versions
from sync.hub.store import Store
from sync.protocol import digest
from sync.renames import find_renames
from vault.publish.redaction import without_any_comment
from vault.web.hub.word_diff import words

_KEPT_REVISIONS = 100
_MAX_COMPARED_PAGES = 500  # where a revision deletes and adds more than these, only an unedited page counts as renamed
_COMPARED_CHARS = 10_000


class Change(NamedTuple):
    """What revision `number` did to one page. A page that is added has no `before`, and a deleted one no `after`."""

    number: int
    before: PageVersion | None
    after: PageVersion | None

    @property
    def kind(self) -> Literal["added", "changed", "renamed", "deleted"]:
        if self.before and self.after:
            return "changed" if self.before.path == self.after.path else "renamed"
        return "added" if self.after else "deleted"

    @property
    def version(self) -> PageVersion:
        """The text that the revision wrote, or else the one that it deleted."""
        version = self.after or self.before
        assert version
        return version


class Past:
    """The history of one project. A revision never changes, so what is found of it is kept."""

    def __init__(self, store: Store, project: str) -> None:
        self._store = store
        self._project = project
        self._renames = lru_cache(_KEPT_REVISIONS)(self._find_renames)

    def changes_in(self, number: int) -> list[Change]:
        """What a revision did, in the order of the paths."""
        changed, renames = changed_pages(self._store, self._project, number), self._renames(number)
        old_names = {new.path: old.path for old, new in renames.items()}
        changes = [
            Change(number, changed.retired.get(old_names.get(path, path)), version)
            for path, version in changed.written.items()
        ]
        renamed = set(old_names.values())
        changes += [Change(number, version, None) for path, version in changed.deleted.items() if path not in renamed]
        return sorted(changes, key=lambda change: change.version.path)

    def life(self, path: str, number: int) -> list[Change]:
        """Every change, oldest first, to the page that last had this path as of a revision. Empty if none had."""
        versions = cache(lambda path: page_versions(self._store, self._project, path))
        known = [version for version in versions(path) if version.since <= number]
        if not known:
            return []
        line = known[-1:]
        while earlier := self._earlier(line[-1], versions(line[-1].path)):
            line.append(earlier)
        line.reverse()
        while later := self._later(line[-1], versions(line[-1].path)):
            line.append(later)
        return list(_changes(line))

    def text(self, version: PageVersion | None) -> str:
        """A version as a reader may see it, which is without its comments."""
        return decode(without_any_comment(self._store.content(self._project, version.hash))) if version else ""

    def _earlier(self, version: PageVersion, namesakes: list[PageVersion]) -> PageVersion | None:
        last = next((other for other in reversed(namesakes) if other.since < version.since), None)
        if last and last.until == version.since:
            return last
        if old := next((old for old, new in self._renames(version.since).items() if new.path == version.path), None):
            return old
        return None if last is None or self._new_name(last) else last  # a deleted page may come back

    def _later(self, version: PageVersion, namesakes: list[PageVersion]) -> PageVersion | None:
        following = next((other for other in namesakes if other.since > version.since), None)
        if following and following.since == version.until:
            return following
        if path := self._new_name(version):
            return next(new for new in page_versions(self._store, self._project, path) if new.since == version.until)
        return following if following and self._earlier(following, namesakes) == version else None

    def _new_name(self, version: PageVersion) -> str | None:
        new = self._renames(version.until).get(version) if version.until else None
        return new.path if new else None

    def _find_renames(self, number: int) -> dict[PageVersion, PageVersion]:
        """From each version that a revision deleted to the one that it added in its place. No two share a new one."""
        changed = changed_pages(self._store, self._project, number)
        deleted, added = changed.deleted, changed.added
        copies: dict[str, list[str]] = defaultdict(list)
        for path in sorted(added, reverse=True):
            copies[added[path].hash].append(path)
        renames = {}
        for path, old in sorted(deleted.items()):
            if copies[old.hash]:
                renames[deleted.pop(path)] = added.pop(copies[old.hash].pop())
        if deleted and added and len(deleted) + len(added) <= _MAX_COMPARED_PAGES:
            gone = {path: self._word_pairs(version) for path, version in deleted.items()}
            hashes = {path: digest(pairs) for path, pairs in gone.items()}
            found = find_renames(hashes, added, gone.__getitem__, lambda path: self._word_pairs(added[path]))
            old_names = {new: old for old, new in found.items()}
            renames |= {deleted[old]: added[new] for new, old in old_names.items()}
        return renames

    def _word_pairs(self, version: PageVersion) -> bytes:
        """A text as a pair of words on each line. `find_renames` compares lines, and one edit spoils a paragraph's."""
        found = (word.strip() for word in words(self.text(version)[:_COMPARED_CHARS]) if word[0].isalnum())
        return "\n".join(map(" ".join, pairwise(found))).encode(errors="replace")


def _changes(line: list[PageVersion]) -> Iterator[Change]:
    """The changes that lead through the versions of one page."""
    standing: PageVersion | None = None
    for version in line:
        if standing and standing.until and standing.until < version.since:
            yield Change(standing.until, standing, None)
            standing = None
        yield Change(version.since, standing, version)
        standing = version
    if standing and standing.until:
        yield Change(standing.until, standing, None)


def version_at(life: list[Change], number: int) -> PageVersion | None:
    """The text that a page had in a revision. None if it was not there."""
    return next((change.after for change in reversed(life) if change.number <= number), None)
