"""The shape of a link graph: its hubs, orphans, clusters and most wanted pages."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

import networkx as nx

from linkgraph.conventions import is_entry_point
from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import fold, folders_of, is_relative, joined
from linkgraph.page import is_page
from linkgraph.rules.missing_attachment import names_attachment
from linkgraph.rules.scope import Scope, State


@dataclass(frozen=True)
class LinkedPage:
    """A page with the number of others that link to it, and that it links to."""

    path: str
    incoming: int  # pages, however many links each has
    outgoing: int


@dataclass(frozen=True)
class Wanted:
    """A page that is not written yet, and the pages that link to it."""

    name: str
    sources: list[str]


def neighbourhood(network: "nx.DiGraph[str]", path: str, depth: int) -> set[str]:
    """The pages within `depth` links of `path`, either way. No way leads through the index, which is next to all."""
    if path not in network:
        return set()  # a base, which Obsidian records no links for
    view = network.subgraph(node for node in network if node == path or not is_entry_point(node))
    return set(nx.single_source_shortest_path_length(view.to_undirected(as_view=True), path, depth))


def hubs(network: "nx.DiGraph[str]") -> list[LinkedPage]:
    """The pages that others link to, the most linked first."""
    found = (
        LinkedPage(path, len(network.pred[path]), len(network.succ[path])) for path in network if network.pred[path]
    )
    return sorted(found, key=lambda hub: (-hub.incoming, -hub.outgoing, hub.path))


def orphans(graph: LinkGraph, paths: Collection[str]) -> list[str]:
    return graph.unlinked([path for path in sorted(paths) if is_page(path) and not is_entry_point(path)])


def clusters(network: "nx.DiGraph[str]") -> list[list[str]]:
    """Groups of pages that link mostly to each other: the largest first, and in each its best-connected page first.

    The index and the log link to everything, so they belong to no group.
    """
    paths = sorted(path for path in network if not is_entry_point(path))
    # Louvain iterates over sets, and the order of a set of strings differs from run to run.
    numbers = {path: number for number, path in enumerate(paths)}
    ties: nx.Graph[int] = nx.Graph(
        sorted((numbers[a], numbers[b]) for a, b in network.edges if a in numbers and b in numbers)
    )
    groups = [
        [paths[number] for number in sorted(group, key=lambda number: (-len(group.intersection(ties[number])), number))]
        for group in nx.community.louvain_communities(ties, seed=0)
    ]
    return sorted((group for group in groups if len(group) > 1), key=lambda group: (-len(group), group[0]))


def wanted(graph: LinkGraph, paths: Collection[str]) -> list[Wanted]:
    """The unwritten pages that `paths` link to, the one that most pages ask for first."""
    folders = {".", *folders_of(graph.paths)}
    spellings: dict[str, Counter[str]] = {}
    sources: dict[str, set[str]] = {}
    for edge, _, _ in Scope(State(graph, lambda path: path in folders or None), sorted(paths)).failures:
        if edge.resolved is None and edge.link.recorded and not names_attachment(edge.link):
            target = edge.link.target
            name = (joined(edge.source, target) if is_relative(target) else target.lstrip("/")).removesuffix(".md")
            spellings.setdefault(fold(name), Counter())[name] += 1
            sources.setdefault(fold(name), set()).add(edge.source)
    found = (Wanted(names.most_common(1)[0][0], sorted(sources[key])) for key, names in spellings.items())
    return sorted(found, key=lambda page: (-len(page.sources), page.name))
