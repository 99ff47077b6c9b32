"""Links that a rename left behind, and anchors that Obsidian cannot follow, each with what it should become."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from linkgraph.edit.retarget import Hop, relative_target, retarget
from linkgraph.links.addresses import Addresses, Reading
from linkgraph.links.graph import Edge
from linkgraph.links.resolve import Resolver
from linkgraph.page import Link
from linkgraph.rules.scope import Scope


def mend_links(scope: Scope, history: Callable[[], Sequence[tuple[str, str]]]) -> dict[str, dict[Link, Link]]:
    """The changes to each page. `history` gives the renames that are already committed, oldest first."""
    changes: dict[str, dict[Link, Link]] = {}
    for edge, was, path in _strays(scope, history):
        now = Hop(edge.source, path)
        if path in scope.graph.paths and (reading := _old_reading(scope, edge.link, was)):
            target = scope.graph.addresses.spell(edge.source, path, edge.link.target, reading)
        elif path in scope.graph.paths:
            target = retarget(edge.link, was, now, scope.graph)
        else:
            target = relative_target(edge.link, now)
        if target != edge.link.target:
            changes.setdefault(edge.source, {})[edge.link] = edge.link._replace(target=target)
    for edge in scope.edges if scope.graph.habitat.obsidian else ():
        link = changes.get(edge.source, {}).get(edge.link, edge.link)
        if anchor := _anchor_for_obsidian(scope, scope.graph.follow(edge.source, link)):
            changes.setdefault(edge.source, {})[edge.link] = link._replace(anchor=anchor)
    return changes


def _old_reading(scope: Scope, link: Link, was: Hop) -> Reading | None:
    """How a link reached its file as on GitHub, before the rename."""
    if not scope.graph.goes_by_github(link):
        return None
    return Addresses({was.path}, scope.graph.habitat.prefix).read(was.source, link.target, link.place == "html")


def _anchor_for_obsidian(scope: Scope, edge: Edge) -> str | None:
    if edge.anchor_ok is False and edge.resolved and edge.link.anchor:
        return scope.suggestions.for_slug(edge.resolved, edge.link.anchor)
    return None


def _strays(scope: Scope, history: Callable[[], Sequence[tuple[str, str]]]) -> Iterator[tuple[Edge, Hop, str]]:
    """Each link with the hop that it used to make, and the present path of what it reached."""
    past = cache(lambda: _History([*history(), *(scope.past.renames.items() if scope.past else ())], scope))
    for edge, _, was in scope.failures:
        if was and was.resolved and scope.past:
            path = scope.past.renames.get(was.resolved, was.resolved)
            if path != edge.resolved and (path in scope.graph.paths or scope.state.exists(path)):
                yield edge, Hop(was.source, was.resolved), path
        elif edge.resolved is None and (found := past().trace(edge)):
            yield edge, *found
    for edge in scope.dead_ends if not scope.graph.habitat.obsidian else ():
        if edge.link.is_label and edge.resolved is None and (found := past().trace(edge)):
            yield edge, *found  # it raises no finding, but should keep the name of its page
    for edge, was, path in scope.diverted:
        yield edge, Hop(was.source, was.resolved or ""), path


class _History:
    """Every name that the files have had, to follow a link that was written for an earlier one."""

    def __init__(self, renames: Sequence[tuple[str, str]], scope: Scope) -> None:
        files = scope.graph.paths
        self._former: dict[str, list[str]] = {}  # of each file, newest first
        for old, new in renames:
            self._former[new] = [old, *self._former.pop(old, [])]
        self._present = {old: path for path, names in self._former.items() if path in files for old in names}
        self._present.update({path: path for path in files})
        self._graph = scope.graph
        self._resolver = Resolver(self._present)
        self._addresses = Addresses(self._present, scope.graph.habitat.prefix)

    def trace(self, edge: Edge) -> tuple[Hop, str] | None:
        for source in (edge.source, *self._former.get(edge.source, ())):
            reading = self._addresses.read(source, edge.link.target, edge.link.place == "html")
            on_github = [reading.path] if reading and self._graph.goes_by_github(edge.link) else []
            fits = on_github or self._resolver.best(source, edge.link.target)
            if len({self._present[path] for path in fits}) == 1:
                return Hop(source, fits[0]), self._present[fits[0]]
        return None
