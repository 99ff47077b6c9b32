"""What the rules look at: a link graph, the part of it to report on, and what it was before this change."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from linkgraph.links.graph import Edge, LinkGraph
from linkgraph.links.resolve import is_relative, joined, name_key
from linkgraph.links.suggest import Suggestions
from linkgraph.page import Flaw, FlawKind, Page, has_links, is_page
from linkgraph.server_limits import MAX_PAGES


class State(NamedTuple):
    """The vault at one moment.

    `exists` says whether the enclosing repository has a file or folder at a path that is
    relative to the vault and may start with `..`; it gives None where that cannot be known. `sources` gives the paths
    of the files in the code repository, or None if there is none. `front_text` gives the text of the README and its
    like at the top of the enclosing repository.
    """

    graph: LinkGraph
    exists: Callable[[str], bool | None] = lambda path: None
    sources: Callable[[], Collection[str] | None] = lambda: None
    unreadable_folders: Mapping[str, str] = {}
    front_text: Callable[[], str] = lambda: ""


class Past(NamedTuple):
    """The vault before the change that is being linted."""

    state: State
    renames: Mapping[str, str]  # old path to new


class Failure(NamedTuple):
    """A link that leads nowhere. `was` is the same link before this change, if it worked better then."""

    edge: Edge
    outside: str | None  # the path that it names, if that is outside the vault
    was: Edge | None


def works_on_github(graph: LinkGraph, edge: Edge) -> bool:
    """Whether a link's anchor is one that GitHub has for the page that it reaches."""
    return bool(edge.resolved and is_page(edge.resolved) and graph.web_place(edge.resolved, edge.link.anchor or ""))


class Scope:
    """What a rule is given, with the questions that several rules ask, each answered once.

    Rules report on `paths` alone, but may look at the whole of `state`. `past` is computed only if it is needed.
    """

    def __init__(
        self,
        state: State,
        paths: Collection[str],
        past: Callable[[], Past | None] = lambda: None,
        page_limit: int = MAX_PAGES,
        published: Callable[[str], bool] = lambda path: True,
    ) -> None:
        self.state = state
        self.graph = state.graph
        self.paths = paths
        self.page_limit = page_limit
        self._published = published
        self._past = past

    def published(self, path: str) -> bool:
        """Whether a page goes to a server: neither the settings nor its own `publish: false` keep it private."""
        return self._published(path) and not self.graph.page(path).private

    @cached_property
    def past(self) -> Past | None:
        return self._past()

    @cached_property
    def sources(self) -> dict[str, Page]:
        """The pages, canvases and bases in scope."""
        return {path: self.graph.page(path) for path in self.paths if has_links(path)}

    @cached_property
    def pages(self) -> dict[str, Page]:
        return {path: page for path, page in self.sources.items() if is_page(path)}

    @cached_property
    def suggestions(self) -> Suggestions:
        return Suggestions(self.graph)

    def flaws(self, kind: FlawKind) -> Iterator[tuple[str, Flaw]]:
        return ((path, flaw) for path, flaw in self._flaws if flaw.kind == kind)

    @cached_property
    def _flaws(self) -> list[tuple[str, Flaw]]:
        return [(path, flaw) for path, page in self.sources.items() for flaw in page.flaws]

    @cached_property
    def edges(self) -> list[Edge]:
        """The links in scope, but for those that no reader meets."""
        unmet = ("comment", "dormant", "after-wikilink") if self.graph.habitat.obsidian else ("comment", "dormant")
        return [edge for path in self.sources for edge in self.graph.references(path) if edge.link.place not in unmet]

    @cached_property
    def dead_ends(self) -> list[Edge]:
        """The links that reach no file of the vault, or not the place that they name in it."""
        return [edge for edge in self.edges if edge.resolved is None or edge.anchor_ok is False]

    @cached_property
    def failures(self) -> list[Failure]:
        return [failure for edge in self.dead_ends if (failure := self._diagnose(edge))]

    @cached_property
    def diverted(self) -> list[tuple[Edge, Edge, str]]:
        """Links that a rename turned to a namesake: each as it is, as it was, and the present path of its page."""
        if self.past is None or not self.past.renames:
            return []
        before, renames = self.past.state.graph, self.past.renames
        names = set(map(name_key, renames))
        found = []
        for edge in self.edges:
            source = self._old_names.get(edge.source, edge.source)
            if edge.resolved and name_key(edge.link.target) in names and source in before.paths:
                was = before.follow(source, edge.link)
                meant = renames.get(was.resolved or "", edge.resolved)
                if meant != edge.resolved and any(old.target == edge.link.target for old in before.page(source).links):
                    found.append((edge, was, meant))
        return found

    def _diagnose(self, edge: Edge) -> Failure | None:
        """None for a link that Obsidian cannot follow, but that does name a file or folder of the repository."""
        outside = None
        if edge.resolved is None and edge.link.is_address and self._is_on_github(edge):
            return None
        if edge.resolved is None and (is_relative(edge.link.target) or not edge.link.wiki):
            path = joined(edge.source, edge.link.target.lstrip("/"))
            leaves = path.partition("/")[0] == ".."
            exists = self.state.exists(path)
            if exists or (leaves and exists is None):
                return None
            outside = path if leaves else None
        was = self._worked_before(edge, outside)
        if was is None and edge.link.is_label and not self.graph.habitat.obsidian:
            return None  # the address that GitHub follows in its place is checked as a link of its own
        return Failure(edge, outside, was)

    def _is_on_github(self, edge: Edge) -> bool:
        """Whether an address names a file or folder of the repository, as GitHub reads it."""
        paths = [path for _, path in self.graph.addresses.named(edge.source, edge.link.target)]
        if not self.graph.goes_by_github(edge.link):
            paths = [path for path in paths if path.startswith("..")]  # a file in the vault is Obsidian's to find
        return any(self.state.exists(path) for path in paths)

    def _worked_before(self, edge: Edge, outside: str | None) -> Edge | None:
        if self.past is None:
            return None
        source = self._old_names.get(edge.source, edge.source)
        if outside:
            old = joined(source, edge.link.target)
            if self.past.state.exists(old):
                return Edge(source, edge.link, old, None)
        if not edge.link.target and source not in self.past.state.graph.paths:
            return None
        was = self.past.state.graph.follow(source, edge.link)
        if was.resolved is None:
            return None
        if edge.resolved is None or was.anchor_ok:
            return was
        lost_on_github = works_on_github(self.past.state.graph, was) and not works_on_github(self.graph, edge)
        return was if lost_on_github else None

    @cached_property
    def _old_names(self) -> dict[str, str]:
        return {new: old for old, new in self.past.renames.items()} if self.past else {}
