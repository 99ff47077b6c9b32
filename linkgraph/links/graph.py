"""A vault's files with their links resolved. Pages are asked for, and links resolved, only as needed."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from linkgraph.links.addresses import Addresses, Reading, address_key, address_keys
from linkgraph.links.anchors import Anchors, WebPlace, web_places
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


class Habitat(NamedTuple):
    """Where a vault is read: in Obsidian or else on GitHub, and as which folder of its repository."""

    obsidian: bool
    prefix: str = ""  # empty, or ending in a slash


IN_OBSIDIAN = Habitat(obsidian=True)


def link_names(page: Page) -> tuple[str, ...]:
    """The `name_key` of every link in a page, and the `address_key` of those that GitHub follows."""
    names = [name_key(link.target) for link in page.links]
    return tuple(dict.fromkeys(names + [address_key(link.target) for link in page.links if not link.wiki]))


class LinkGraph:
    """Answers where a vault's links lead, and which lead to a file.

    `page` gives the facts of a page, canvas or base. `names` gives its `link_names`, where that is cheaper.
    """

    def __init__(
        self,
        paths: Collection[str],
        page: Callable[[str], Page],
        names: Callable[[str], Iterable[str]] | None = None,
        habitat: Habitat = IN_OBSIDIAN,
    ) -> None:
        self.habitat = habitat
        self.paths = paths
        self.page = page
        self._names = names or (lambda path: link_names(page(path)))
        self._edges: dict[str, list[Edge]] = {}
        self._anchors: dict[str, Anchors] = {}
        self._web_places: dict[str, dict[str, WebPlace]] = {}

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

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.paths, self.habitat.prefix)

    def follow(self, source: str, link: Link) -> Edge:
        """Where a link leads by this vault's conventions."""
        if not self.goes_by_github(link):
            return self._follow_as_obsidian(source, link)
        reading = self.reading(source, link)
        resolved = reading.path if reading else self.resolver.resolve(source, link.target)
        if link.anchor is None or resolved is None or not self._has_places(resolved):
            return Edge(source, link, resolved, None)
        if self.anchor_line(resolved, link.anchor) is not None:
            return Edge(source, link, resolved, True)
        if self.habitat.obsidian and link.place == "definition":
            return Edge(source, link, resolved, False)  # Obsidian shows it as a link, and follows it in its own way
        found = self.web_place(resolved, link.anchor) is not None
        return Edge(source, link, resolved, None if not found and self.page(resolved).includes_text else found)

    def goes_by_github(self, link: Link) -> bool:
        """Whether a link is followed as on GitHub first, and as in Obsidian only if that leads nowhere."""
        return not link.wiki and link.is_address and not (self.habitat.obsidian and link.recorded)

    def reading(self, source: str, link: Link) -> Reading | None:
        """How a link reaches its file, if it does so as on GitHub."""
        return self.addresses.read(source, link.target, link.place == "html") if self.goes_by_github(link) else None

    def _follow_as_obsidian(self, source: str, link: Link) -> Edge:
        resolved = self.resolver.resolve(source, link.target)
        if link.anchor is None or resolved is None or not self._has_places(resolved):
            return Edge(source, link, resolved, None)
        return Edge(source, link, resolved, self.anchor_line(resolved, link.anchor) is not None)

    def _has_places(self, path: str) -> bool:
        return is_page(path) and not self.page(path).opaque

    def anchor_line(self, path: str, anchor: str) -> int | None:
        """The line of the heading or block that `anchor` names in the page at `path`."""
        if path not in self._anchors:
            self._anchors[path] = Anchors(self.page(path))
        return self._anchors[path].line(anchor)

    def web_places(self, path: str) -> dict[str, WebPlace]:
        if path not in self._web_places:
            self._web_places[path] = web_places(self.page(path))
        return self._web_places[path]

    def web_place(self, path: str, anchor: str) -> WebPlace | None:
        """The place that `anchor` names on GitHub in the page at `path`. A line's number counts as the page's top."""
        name = anchor.lower().removeprefix("user-content-")
        top = WebPlace(0) if re.fullmatch(r"top|readme|l\d+(?:-l\d+)?", name) else None
        return self.web_places(path).get(name, top)

    def links(self, source: str) -> list[Edge]:
        """The links that Obsidian records for a file, as Obsidian resolves them."""
        recorded = [edge for edge in self.references(source) if edge.link.recorded]
        if self.habitat.obsidian:
            return recorded
        return [edge if edge.link.wiki else self._follow_as_obsidian(source, edge.link) for edge in recorded]

    def ways_out(self, source: str) -> list[Edge]:
        """The links by which a reader can leave a file: those that Obsidian records, and those that GitHub follows."""
        return [edge for edge in self.references(source) if _is_way_out(edge.link)]

    def references(self, source: str) -> list[Edge]:
        """Every way in which a file names another: its links, and also its backgrounds and the names in formulas."""
        if source not in self._edges:
            self._edges[source] = [self.follow(source, link) for link in self.page(source).links]
        return self._edges[source]

    def linkers(self, paths: Iterable[str]) -> list[str]:
        """The sources with a link that names one of `paths`, whether or not it resolves to it."""
        keys = self._keys(paths)
        return [source for source in self.sources if not keys.isdisjoint(self._names(source))] if keys else []

    def _keys(self, paths: Iterable[str]) -> set[str]:
        """The `link_names` of any link that could lead to one of `paths`."""
        return {key for path in paths for key in (name_key(path), *address_keys(path, self.habitat.prefix))}

    def backlinks(self, path: str) -> list[Edge]:
        """The links to `path` from other pages."""
        edges = (edge for source in self.linkers([path]) if source != path for edge in self.links(source))
        return [edge for edge in edges if edge.resolved == path]

    def unlinked(self, paths: Collection[str]) -> list[str]:
        """Those of `paths` that no other page links to."""
        unseen = set(paths)
        if 2 * len(unseen) > len(self.paths):
            edges = (edge for source in self.sources for edge in self.ways_out(source))
            linked = {edge.resolved for edge in edges if edge.resolved != edge.source}
            return [path for path in paths if path not in linked]
        # For a few pages, as in a hook, only the links that name one are followed, and only until each has one.
        keys = self._keys(unseen)
        for source in self.sources:
            if keys and not keys.isdisjoint(self._names(source)):
                links = (link for link in self.page(source).links if not link.wiki or name_key(link.target) in keys)
                reached = {self.follow(source, link).resolved for link in links if _is_way_out(link)}
                if found := unseen & (reached - {source}):
                    unseen -= found
                    keys = self._keys(unseen)
        return [path for path in paths if path in unseen]

    def network(self) -> "nx.DiGraph[str]":
        """Pages and canvases as nodes. An edge's `weight` counts the links from one to the other."""
        import networkx as nx

        network: nx.DiGraph[str] = nx.DiGraph()
        network.add_nodes_from(source for source in self.sources if not is_base(source))
        for source in self.sources:
            for edge in self.ways_out(source):
                if edge.resolved is not None and edge.resolved != source and edge.resolved in network:
                    known = network.get_edge_data(source, edge.resolved, {"weight": 0})
                    network.add_edge(source, edge.resolved, weight=known["weight"] + 1)
        return network


def _is_way_out(link: Link) -> bool:
    return link.place not in ("background", "formula", "dormant")
