"""The code that a page is about: what its frontmatter cites, what its text links to, and what its linked pages cite."""

import os
import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple
from urllib.parse import unquote

from linkgraph.conventions import DOCS, INDEX, LOG, declares_sources, is_topic
from linkgraph.links.graph import LinkGraph
from linkgraph.page import ATTACHMENT_SUFFIXES, Link, is_page
from vault.freshness.pages.page_history import PageHistory
from vault.freshness.pages.statements import number_at
from vault.git.forge import forge_of
from vault.source.citations import Citation, CitationEntry, page_citations, parse_citation, possible_citations
from vault.workspace.workspace import Workspace

_ON_A_FORGE = re.compile(r"https?://[^/]+/(?P<name>.+?)(?:/-)?/(?:blob|src(?:/branch|/commit)?)/[^/]+/(?P<path>[^#?]+)")


class Subject(NamedTuple):
    """Some code that a page is about.

    A citation that is `inherited` from a linked page only says where to look for the names that this page mentions.
    """

    citation: Citation
    kind: Literal["frontmatter", "body", "inherited"]
    statements: frozenset[int] = frozenset()  # the numbers of the paragraphs that cite it, or link to its page


class Subjects:
    """Finds the subjects of the pages in one workspace."""

    def __init__(self, workspace: Workspace, history: PageHistory) -> None:
        self._history = history
        self._workspace = workspace
        self._graph = workspace.graph
        self._source = workspace.require_source()
        self._found: dict[str, list[Subject]] = {}

    def of(self, path: str) -> list[Subject]:
        """Those of the frontmatter first. A doubtful citation may name nothing now, since it may have before."""
        if path not in self._found:
            found = {subject.citation.text: subject for subject in self._in_frontmatter(path)}
            for subject in [*self._in_body(path), *self._inherited(path)] if path.lower() != LOG else ():
                known = found.setdefault(subject.citation.text, subject)
                if subject.kind == "body" or known.kind == "inherited":
                    found[subject.citation.text] = known._replace(statements=known.statements | subject.statements)
            self._found[path] = list(found.values())
        return self._found[path]

    def present(self, path: str) -> list[Subject]:
        """Without the doubtful ones that name nothing now."""
        return [
            item
            for item in self.of(path)
            if not item.citation.entry.doubtful or self._source.matches(item.citation.path)
        ]

    def own(self, path: str) -> list[Subject]:
        """Those of `present` that the page itself cites."""
        return [item for item in self.present(path) if item.kind != "inherited"]

    def _in_frontmatter(self, path: str) -> list[Subject]:
        page = self._graph.page(path)
        citations = possible_citations(page, self._source.listing) if declares_sources(page) else []
        return [Subject(citation, "frontmatter") for citation in citations]

    def _in_body(self, path: str) -> Iterator[Subject]:
        statements = self._history.statements(path)
        written = [(number, self._placed(path, text)) for number, item in enumerate(statements) for text in item.places]
        for edge in self._graph.links(path):
            if edge.link.place == "body" and not edge.link.wiki and not (edge.resolved and is_page(edge.resolved)):
                written.append((number_at(statements, edge.link.line), self._linked(path, edge.link)))
        for number, text in written:
            citation = (
                parse_citation(CitationEntry("files", text, doubtful=True), self._source.listing) if text else None
            )
            if citation and self._is_source_file(citation.path):
                yield Subject(citation, "body", frozenset([number]))

    def _inherited(self, path: str) -> Iterator[Subject]:
        """A chapter draws on all of its pages, and a line of the index only on the one that it links to."""
        is_chapter = path.startswith(DOCS)
        if not is_chapter and posixpath.basename(path).lower() != INDEX:
            return
        statements = self._history.statements(path)
        naming = {number for number, item in enumerate(statements) if item.mentions}
        for _, link, target, _ in self._graph.links(path):
            scope = naming if is_chapter else naming & {number_at(statements, link.line)}
            if scope and target and is_page(target) and is_topic(target):
                for citation in page_citations(self._graph.page(target), self._source.listing):
                    whole = Citation(citation.entry._replace(doubtful=True), citation.path)
                    yield Subject(whole, "inherited", frozenset(scope))

    def _placed(self, page: str, text: str) -> str | None:
        """A `file:line` or a forge's address, with its path from the root. A short path must fit one file."""
        if address := _ON_A_FORGE.match(text):  # its lines may be those of any commit
            return unquote(address["path"]) if address["name"].lower() == self._forge_name else None
        path, lines = re.split(r"(?=[:#])", text, maxsplit=1)
        if self._source.listing.has(path):
            return text
        cited = (file for subject in self._in_frontmatter(page) for file in self._source.matches(subject.citation.path))
        for candidates in (cited, self._by_name.get(posixpath.basename(path), ())):
            fits = {file for file in candidates if file.endswith("/" + path)}
            if len(fits) == 1:
                return fits.pop() + lines
        return text

    def _linked(self, page: str, link: Link) -> str | None:
        """A link's path is from its page. In a wiki that was written elsewhere, it may be from the code's root."""
        file = os.path.normpath(self._workspace.location.root / posixpath.dirname(page) / link.target)
        from_page = file.removeprefix(f"{self._source.repository.root}{os.sep}").replace(os.sep, "/")
        from_root = link.target.lstrip("/")
        path = (
            from_root
            if from_page not in self._source.listing.files and from_root in self._source.listing.files
            else from_page
        )
        return f"{path}#{link.anchor}" if re.match(r"L\d", link.anchor or "") else path

    def _is_source_file(self, path: str) -> bool:
        is_folder = self._source.listing.has(path) and path not in self._source.listing.files
        return not (
            is_folder
            or path == "."
            or self._source.in_vault(path)
            or path.lower().endswith((".md", *ATTACHMENT_SUFFIXES))
        )

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths: dict[str, list[str]] = {}
        for path in self._source.listing.files:
            paths.setdefault(posixpath.basename(path), []).append(path)
        return paths

    @cached_property
    def _forge_name(self) -> str | None:
        forge = forge_of(self._source.repository.setting("remote.origin.url"))
        return forge.name.lower() if forge else None


def linked_pages(graph: LinkGraph, path: str) -> dict[str, int]:
    """For a chapter: the pages that it is compiled from, each with the line of its first link."""
    edges = reversed(graph.links(path)) if path.startswith(DOCS) else ()
    return {to: link.line for _, link, to, _ in edges if to and is_page(to) and is_topic(to)}
