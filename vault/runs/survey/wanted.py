"""The pages that the indexes ask for."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.conventions import CHAPTER, INDEX, area_index_for, indexes_among, is_topic
from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import fold, is_relative, joined, name_key
from linkgraph.rules.missing_attachment import names_attachment
from linkgraph.server_limits import path_problem

_UNPORTABLE = re.compile(r'[<>:"|?*\x00-\x1f]|[. ]/')


class Wanted(NamedTuple):
    """A page that is not written yet, and the line of an index that links to it."""

    path: str
    index_page: str
    line: int


def unwritten(graph: LinkGraph) -> Iterator[Wanted]:
    """Each link of an index to a page that does not exist, from the top index down."""
    for index in indexes_among(graph.pages):
        for _, link, resolved, _ in graph.links(index):
            is_to_page = link.place == "body" and not names_attachment(link) and not link.target.endswith("/")
            if resolved is None and is_to_page:
                yield Wanted(_place(index, link.target), index, link.line)


def wanted_pages(graph: LinkGraph) -> list[Wanted]:
    """The topic pages that the indexes link to and that are not written yet, each once."""
    wanted: dict[str, Wanted] = {}
    for page in unwritten(graph):
        path = page.path
        if is_topic(path) and not (CHAPTER.fullmatch(path) or path_problem(path) or _UNPORTABLE.search(path)):
            wanted.setdefault(fold(path), page)
    # `[[auth]]` beside `[[modules/auth]]` is the same page.
    endings = {key.split("/", depth)[-1] for key in wanted for depth in range(1, key.count("/") + 1)}
    return [page for key, page in wanted.items() if key not in endings]


def indexes_of(graph: LinkGraph, page: str) -> list[str]:
    """The indexes that the writer of a page needs: the top one, and that of the page's area."""
    indexes = indexes_among(graph.pages)
    if area_index_for(page) in indexes:
        return [index for index in indexes if index in (INDEX, area_index_for(page))]
    return [index for index in indexes if index == INDEX or _names(graph, index, page)][:2]


def _names(graph: LinkGraph, index: str, page: str) -> bool:
    return any(name_key(link.target) == name_key(page) for link in graph.page(index).links)


def _place(index: str, target: str) -> str:
    """A bare name is a page beside its index, and a path is from the top of the vault."""
    is_beside = is_relative(target) or "/" not in target
    path = joined(index, target) if is_beside else posixpath.normpath(target.lstrip("/"))
    return path.removesuffix(".md") + ".md"
