"""What the graph and the search box are given."""

from collections.abc import Iterable

from vault.search.document import IndexedPage, read_document
from vault.search.passages import Passage
from vault.search.query import query_rules
from vault.search.words import word_rules
from vault.web.contents.addresses import page_address, url
from vault.web.contents.headings import section_line
from vault.web.contents.shown_vault import ShownVault


def graph_data(vault: ShownVault) -> dict[str, object]:
    """What the graph draws. Each node is a title, an address and a status, and each link two places in that list."""
    network = vault.graph.network().subgraph(vault.titles)
    numbers = {path: number for number, path in enumerate(vault.titles)}
    return {
        "nodes": [(title, url("", page_address(path)), vault.status(path)) for path, title in vault.titles.items()],
        "links": sorted((numbers[source], numbers[target]) for source, target in network.edges),
    }


def search_data(vault: ShownVault) -> dict[str, object]:
    """For an export, which has no server to search it: the rules of search, and the pages in the index's order."""
    return {
        "words": word_rules(),
        "query": query_rules(),
        "pages": [_page(vault, path) for path in sorted(vault.titles)],
    }


def search_results(vault: ShownVault, passages: Iterable[Passage]) -> list[dict[str, object]]:
    """A server's answer to the search box."""
    return [
        {
            "title": vault.titles[found.path],
            "path": found.path,
            "href": url("", page_address(found.path), _section_id(vault, found.path, found.line)),
            "status": vault.status(found.path),
            "pieces": found.pieces(),
            "partial": found.partial,
        }
        for found in passages
        if found.path in vault.titles
    ]


def _page(vault: ShownVault, path: str) -> dict[str, object]:
    """Each row is its text, its kind, and its place in `sections`, which has the fragment that leads to each."""
    document = read_document(path, vault.graph.page(path), vault.text(path))
    starts = [0, *(line for _, _, line in document.headings)]
    return {
        "title": vault.titles[path],
        "path": path,
        "href": url("", page_address(path)),
        "status": vault.status(path),
        "names": document.names,
        "sections": [url("", "", _section_id(vault, path, line)) for line in starts],
        "introduction": document.introduction(),
        "rows": [(text, _kind(document, at), heading + 1) for at, (_, text, heading) in enumerate(document.rows)],
    }


def _kind(document: IndexedPage, row: int) -> str:
    if document.is_heading(row):
        return "heading"
    return "property" if document.is_property(row) else ""


def _section_id(vault: ShownVault, path: str, line: int) -> str | None:
    return vault.ids(path).get(section_line(vault.graph.page(path), line))
