"""The parts of a page (its paragraphs, citations and stamp), and when the vault's history says each was written."""

import re
from functools import cached_property
from typing import NamedTuple

from linkgraph.conventions import CITATION_KEYS
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import Page, decode, is_page
from vault.freshness.pages.page_digest import page_digest
from vault.freshness.pages.statements import Statement, digests_of, places_of, statements_of
from vault.freshness.stamps.in_frontmatter import read_stamp
from vault.git.archive import Archive
from vault.git.file_lists import tree_entries
from vault.git.past.blame import Blame, Origin
from vault.source.citations import possible_citations
from vault.source.listing import Listing
from vault.workspace.workspace import Workspace

_CITING_KEY = re.compile(rf"\s*+(?:{'|'.join(CITATION_KEYS)})\s*+:", re.IGNORECASE)


class PageVersion(NamedTuple):
    """The parts of one version of a page, whose origins can be asked for."""

    paragraphs: frozenset[str]  # by digest
    citations: tuple[str, ...]  # those of the frontmatter and then those of the body, as they are written
    stamp: str  # what the stamp in its frontmatter saw, which stays when a repair respells it; empty with none

    @property
    def parts(self) -> frozenset[str]:
        return self.paragraphs.union(self.citations, filter(None, [self.stamp]))


class PageHistory:
    """The pages of one workspace, as they are and as they were."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._snapshot = workspace.snapshot
        self._cache = workspace.caches.answers
        self._origins: dict[str, dict[str, Origin]] = {}

    def digest(self, path: str) -> str:
        """A digest of all that the page says now."""
        key = "page digest", self._snapshot.files[path], self._workspace.graph.page(path).opaque
        return self._cache.remember(key, lambda: page_digest(self._snapshot.read_exactly(path, MAX_PARSED_BYTES)))

    def statements(self, path: str) -> list[Statement]:
        """The page's paragraphs as they are now."""
        page = self._workspace.graph.page(path)
        key = "statements", self._snapshot.files[path], page.opaque
        return self._cache.remember(key, lambda: statements_of(page, self._workspace.text(path)))

    def now(self, path: str) -> PageVersion:
        page = self._workspace.graph.page(path)
        key = "page version", self._snapshot.files[path], page.opaque
        return self._cache.remember(key, lambda: _version(page, self._workspace.text(path)))

    def hides_citations(self, path: str) -> bool:
        """Whether the page's frontmatter seems to cite code, and cannot be parsed."""
        page = self._workspace.graph.page(path)
        if not any(flaw.kind == "invalid-yaml" for flaw in page.flaws):
            return False
        frontmatter = self._workspace.text(path).split("\n")[: page.body_line - 1]
        return any(map(_CITING_KEY.match, frontmatter))

    def at(self, blob: str) -> PageVersion:
        """An earlier version of a page. Raises `MissingObject`."""

        def read() -> PageVersion:
            from linkgraph.markdown.read_page import parse_page

            data = self._archive.objects.read(blob, MAX_PARSED_BYTES + 1)
            return _version(parse_page("page.md", data), decode(data))

        return self._cache.remember(("page version", blob, False), read)

    def origins(self, path: str) -> dict[str, Origin]:
        """The commit that wrote each part of the page. A part that is not committed has none."""
        if path not in self._origins:
            self._origins[path] = self._trace(path) if self._workspace.head else {}
        return self._origins[path]

    def is_committed(self, path: str) -> bool:
        """Whether git has every paragraph of the page."""
        return self.now(path).paragraphs <= self.origins(path).keys()

    def was_rewritten_after(self, path: str, other: str) -> bool:
        """Whether a paragraph of one page is newer than all of another's."""
        if not self.is_committed(other):
            return False
        return not self.is_committed(path) or self._last_written(path) > self._last_written(other)

    def _last_written(self, path: str) -> tuple[int, str]:
        return max(self.origins(path)[digest].order for digest in self.now(path).paragraphs)

    def _trace(self, path: str) -> dict[str, Origin]:
        blame = Blame(self._archive, self._workspace.head, lambda blob: self.at(blob).parts)
        removed = () if path in self._committed else self._removed
        return blame.origins(self._workspace.location.prefix + path, self.now(path).parts, removed)

    @cached_property
    def _archive(self) -> Archive:
        return self._workspace.caches.archive(self._workspace.location.require_repository())

    @cached_property
    def _committed(self) -> set[str]:
        entries = tree_entries(
            self._archive.repository, self._workspace.head or "HEAD", self._workspace.location.prefix
        )
        return set(filter(is_page, entries))

    @cached_property
    def _removed(self) -> list[str]:
        """The committed pages that are gone from this version, from the repository's root."""
        return [
            self._workspace.location.prefix + path for path in sorted(self._committed - self._snapshot.files.keys())
        ]


def _version(page: Page, text: str) -> PageVersion:
    cited = [citation.entry.written for citation in possible_citations(page, Listing(()))]
    stamp = read_stamp(page)
    seen = " ".join(["stamp", stamp.commit or "", *sorted(stamp.ids.values()), *stamp.pages]) if stamp else ""
    return PageVersion(digests_of(page, text), (*cited, *places_of(page, text)), seen)
