"""What the graph and the search box are given."""

from collections.abc import Iterable

from vault.search.document import read_document
from vault.search.passages import Passage
from vault.web.addresses import page_address, url
from vault.web.places import heading_above
from vault.web.wiki import Wiki


def graph_data(wiki: Wiki) -> dict[str, object]:
    """Each node is a title, an address and a status, and each link two places in that list."""
    network = wiki.graph.network().subgraph(wiki.titles)
    numbers = {path: number for number, path in enumerate(wiki.titles)}
    return {
        "nodes": [(title, url("", page_address(path)), wiki.status(path)) for path, title in wiki.titles.items()],
        "links": sorted((numbers[source], numbers[target]) for source, target in network.edges),
    }


def search_data(wiki: Wiki) -> list[dict[str, object]]:
    """For an export, which has no server to search it."""
    pages: list[dict[str, object]] = []
    for path, title in wiki.titles.items():
        document = read_document(path, wiki.graph.page(path), wiki.text(path))
        pages.append(
            {
                "id": len(pages),
                "title": title,
                "path": path,
                "href": url("", page_address(path)),
                "status": wiki.status(path),
                "names": " ".join(document.names),
                "text": " ".join(text for _, text, _ in document.rows),
            }
        )
    return pages


def search_results(wiki: Wiki, passages: Iterable[Passage]) -> list[dict[str, object]]:
    def href(passage: Passage) -> str:
        heading = heading_above(wiki.graph.page(passage.path), passage.line)
        return url("", page_address(passage.path), wiki.ids(passage.path)[heading[2]] if heading else None)

    return [
        {
            "title": wiki.titles[found.path],
            "path": found.path,
            "href": href(found),
            "status": wiki.status(found.path),
            "pieces": found.pieces(),
        }
        for found in passages
        if found.path in wiki.titles
    ]
