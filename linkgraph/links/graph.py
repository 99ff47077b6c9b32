"""A vault's files with their links resolved. Pages are asked for, and links resolved, only as needed."""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from linkgraph.links.anchors import Anchors
from linkgraph.links.resolve import Resolver, name_key
from linkgraph.page import LINKING_SUFFIXES, Link, Page, is_base, is_page

if TYPE_CHECKING:
    import networkx as nx


class Edge(NamedTuple):
    """A link with the file that holds it and the file that it reaches, if any."""

    source: str
    link: Link
    resolved: str | None
    anchor_ok: bool | None  # None with no anchor, no file, or a file that has no headings to check


def link_names(page: Page) -> tuple[str, ...]:
    """The `name_key` of every link in a page."""
    return tuple({name_key(link.target): None for link in page.links})


class LinkGraph:
    """Answers where a vault's links lead, and which lead to a file.

    `page` gives the facts of a page, canvas or base. `names` gives its `link_names`, where that is cheaper.
    """

    def __init__(
        self,
        paths: Collection[str],
        page: Callable[[str], Page],
        names: Callable[[str], Iterable[str]] | None = None,
    ) -> None:
        self.paths = paths
        self.page = page
        self._names = names or (lambda path: link_names(page(path)))
        self._edges: dict[str, list[Edge]] = {}
        self._anchors: dict[str, Anchors] = {}

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.paths)

    @cached_property
    def sources(self) -> list[str]:
        """Pages, canvases and bases, sorted."""
        return sorted([path for path in self.paths if path.endswith(LINKING_SUFFIXES)])

    @cached_property
    def pages(self) -> list[str]:
        return [path for path in self.sources if path.endswith(".md")]

    def follow(self, source: str, link: Link) -> Edge:
        resolved = self.resolver.resolve(source, link.target)
        if link.anchor is None or resolved is None or not is_page(resolved) or self.page(resolved).opaque:
            return Edge(source, link, resolved, None)
        return Edge(source, link, resolved, self.anchor_line(resolved, link.anchor) is not None)

    def anchor_line(self, path: str, anchor: str) -> int | None:
        """The line of the heading or block that `anchor` names in the page at `path`."""
        if path not in self._anchors:
            self._anchors[path] = Anchors(self.page(path))
        return self._anchors[path].line(anchor)

    def links(self, source: str) -> list[Edge]:
        """The links that Obsidian records for a file."""
        return [edge for edge in self.references(source) if edge.link.recorded]

    def references(self, source: str) -> list[Edge]:
        """Every way in which a file names another: its links, and also its backgrounds and the names in formulas."""
        if source not in self._edges:
            self._edges[source] = [self.follow(source, link) for link in self.page(source).links]
        return self._edges[source]

    def linkers(self, paths: Iterable[str]) -> list[str]:
        """The sources with a link that names one of `paths`, whether or not it resolves to it."""
        keys = set(map(name_key, paths))
        return [source for source in self.sources if not keys.isdisjoint(self._names(source))] if keys else []

    def backlinks(self, path: str) -> list[Edge]:
        """The links to `path` from other pages."""
        edges = (edge for source in self.linkers([path]) if source != path for edge in self.links(source))
        return [edge for edge in edges if edge.resolved == path]

    def unlinked(self, paths: Collection[str]) -> list[str]:
        """Those of `paths` that no other page links to."""
        unseen = set(paths)
        if 2 * len(unseen) > len(self.paths):
            edges = (edge for source in self.sources for edge in self.links(source))
            linked = {edge.resolved for edge in edges if edge.resolved != edge.source}
            return [path for path in paths if path not in linked]
        # For a few pages, as in a hook, only the links that name one are followed, and only until each has one.
        keys = set(map(name_key, unseen))
        for source in self.sources:
            if keys and not keys.isdisjoint(self._names(source)):
                targets = (link.target for link in self.page(source).links if link.recorded)
                reached = {self.resolver.resolve(source, target) for target in targets if name_key(target) in keys}
                if found := unseen & (reached - {source}):
                    unseen -= found
                    keys = set(map(name_key, unseen))
        return [path for path in paths if path in unseen]

    def network(self) -> "nx.DiGraph[str]":
        """Pages and canvases as nodes. An edge's `weight` counts the links from one to the other."""
        import networkx as nx

        network: nx.DiGraph[str] = nx.DiGraph()
        network.add_nodes_from(source for source in self.sources if not is_base(source))
        for source in self.sources:
            for edge in self.links(source):
                if edge.resolved is not None and edge.resolved != source and edge.resolved in network:
                    known = network.get_edge_data(source, edge.resolved, {"weight": 0})
                    network.add_edge(source, edge.resolved, weight=known["weight"] + 1)
        return network
