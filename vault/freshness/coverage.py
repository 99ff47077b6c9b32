"""Which pages describe which source, and which source none describes."""

import re
from collections.abc import Iterable

from linkgraph.conventions import declares_sources
from linkgraph.links.graph import LinkGraph
from vault.source.citations import Citation, page_citations
from vault.source.grammars import grammar_of, suffix_of
from vault.source.listing import Listing

_OTHER_CODE = (
    "clj cljs dart elm erl ex exs fs groovy hs jl kt kts lua m ml mm nim php pl r scala sh sql svelte swift vue zig"
)
_NOT_DESCRIBED = re.compile(
    r"(?:^|/)(?:\.[^/]*|tests?|__tests__|testdata|spec|e2e|fixtures?|benches|benchmarks?|examples?|vendor|third_party"
    r"|node_modules|dist|build|generated|migrations)/|(?:^|/)(?:test_|conftest\.)|[._-](?:tests?|spec|min|d|config|pb)\.\w+$",
    re.IGNORECASE,
)


def is_code(path: str) -> bool:
    """Whether a wiki would be expected to describe this file. Tests, examples and vendored code are not."""
    return bool(grammar_of(path) or suffix_of(path) in _OTHER_CODE.split()) and not _NOT_DESCRIBED.search(path)


def _citations(graph: LinkGraph, listing: Listing) -> dict[str, list[Citation]]:
    pages = ((path, graph.page(path)) for path in graph.pages)
    return {path: page_citations(page, listing) for path, page in pages if declares_sources(page)}


def cited_files(graph: LinkGraph, listing: Listing) -> dict[str, set[str]]:
    """For each page, the files that its citations take in."""
    found = _citations(graph, listing).items()
    return {page: {file for item in citations for file in listing.matches(item.path)} for page, citations in found}


def covering(graph: LinkGraph, listing: Listing, path: str) -> dict[str, list[Citation]]:
    """The pages that cite a file, or any file in a folder, with those citations. The most specific come first."""
    files = set(listing.matches(listing.spelling(path)))
    found = {
        page: matching
        for page, citations in _citations(graph, listing).items()
        if (
            matching := [
                item for item in citations if item.path == path or files.intersection(listing.matches(item.path))
            ]
        )
    }
    return dict(sorted(found.items(), key=lambda row: min(len(listing.matches(item.path)) for item in row[1])))


def uncovered(graph: LinkGraph, listing: Listing, among: Iterable[str]) -> list[str]:
    """The files in `among` that no page cites."""
    covered = set().union(*cited_files(graph, listing).values())
    return [path for path in among if path not in covered]
