"""What must change in a vault's pages for every link to mean the same after a move."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from linkgraph.edit.retarget import Hop, relative_target, retarget, rewritten
from linkgraph.links.anchors import Anchors, as_anchor
from linkgraph.links.graph import Edge, LinkGraph
from linkgraph.links.resolve import is_relative, joined
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import Link


class Move(NamedTuple):
    """A change of path for one file, or for a folder with all that is in it."""

    old: str
    new: str

    def apply(self, path: str) -> str:
        return self.new + path[len(self.old) :] if (path + "/").startswith(self.old + "/") else path


class Relinked(NamedTuple):
    """The pages that a move changes, and what it does to their links."""

    pages: dict[str, bytes]  # by their new paths
    links: int
    captured: list[Edge]  # links that led nowhere, and that the new name answers


def relink(graph: LinkGraph, move: Move, read: Callable[[str], bytes], exists: Callable[[str], bool]) -> Relinked:
    """The pages as they must be after a move.

    `graph`, `read` and `exists` are of the vault before it. `exists` also knows paths around the vault.
    """
    old_names = {move.apply(path): path for path in graph.paths}
    after = LinkGraph(old_names, lambda path: graph.page(old_names[path]), habitat=graph.habitat)
    changes: dict[str, dict[Link, Link]] = {}
    captured = []
    for source in graph.sources:
        for edge in graph.references(source):
            target = _new_target(graph, edge, move, after, exists)
            if target != edge.link.target:
                changes.setdefault(source, {})[edge.link] = edge.link._replace(target=target)
            if edge.resolved is None and edge.link.place != "dormant":
                found = after.follow(move.apply(source), edge.link._replace(target=target)).resolved
                if found:
                    captured.append(edge._replace(source=move.apply(source), resolved=found))

    def content(source: str) -> bytes:
        return rewritten(source, read(source), graph.page(source).links, changes[source])

    retitled = [path for path in changes if _in_headings(graph, path, changes[path])]
    for edge, anchor in [found for path in retitled for found in _lost_anchors(graph, path, content(path))]:
        links = changes.setdefault(edge.source, {})
        links[edge.link] = links.get(edge.link, edge.link)._replace(anchor=anchor)
    pages = {move.apply(source): content(source) for source in changes}
    return Relinked(pages, sum(map(len, changes.values())), captured)


def _new_target(graph: LinkGraph, edge: Edge, move: Move, after: LinkGraph, exists: Callable[[str], bool]) -> str:
    source, link, resolved, _ = edge
    if not link.target:
        return ""
    if resolved is None:
        return _new_path(graph, edge, move, exists)
    was, now = Hop(source, resolved), Hop(move.apply(source), move.apply(resolved))
    still_works = after.follow(now.source, link).resolved == now.path
    if reading := graph.reading(source, link):
        if still_works and after.reading(now.source, link):
            return link.target
        return after.addresses.spell(now.source, now.path, link.target, reading)
    fits = after.resolver.best(now.source, link.target)
    if was == now and still_works and fits == graph.resolver.best(source, link.target):
        return link.target
    target = retarget(link, was, now, after)
    # A link that still works is respelled only to keep it a path, which other programs can follow.
    same = still_works and fits == [now.path] and target.lower() == link.target.lower()
    return link.target if same else target


def _new_path(graph: LinkGraph, edge: Edge, move: Move, exists: Callable[[str], bool]) -> str:
    """The target of a link that reaches no file of the vault, but may name a folder or something outside."""
    source, link, _, _ = edge
    if link.is_address and link.target.startswith("/"):
        for base, path in graph.addresses.named(source, link.target):
            if move.apply(path) != path and exists(path):
                top = "/" + graph.habitat.prefix if base == "repository" else "/"
                return top + move.apply(path) + ("/" if link.target.endswith("/") else "")
        return link.target
    path = joined(source, link.target)
    by_path = is_relative(link.target) or (not link.wiki and not link.target.startswith("/") and exists(path))
    now = Hop(move.apply(source), move.apply(path))
    return relative_target(link, now) if by_path and joined(now.source, link.target) != now.path else link.target


def _in_headings(graph: LinkGraph, path: str, links: dict[Link, Link]) -> bool:
    return not {line for _, _, line in graph.page(path).headings}.isdisjoint(link.line for link in links)


def _lost_anchors(graph: LinkGraph, path: str, content: bytes) -> Iterator[tuple[Edge, str]]:
    """Each link to a heading that holds a changed link, which is part of its name, with the new anchor."""
    page = parse_page(path, content)
    anchors, headings = Anchors(page), {line: text for _, text, line in page.headings}
    sources = dict.fromkeys([*graph.linkers([path]), path])
    for edge in (edge for source in sources for edge in graph.references(source)):
        if edge.resolved == path and edge.anchor_ok and (anchor := edge.link.anchor):
            line = graph.anchor_line(path, anchor)
            if line in headings and anchors.line(anchor) != line and not edge.link.is_path:
                yield edge, as_anchor(headings[line])
