"""What the graph and the search box are given."""

from collections.abc import Iterable

from vault.search.document import read_document
from vault.search.passages import Passage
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


def search_data(vault: ShownVault) -> list[dict[str, object]]:
    """The text of every page, for an export, which has no server to search it."""
    pages: list[dict[str, object]] = []
    for path, title in vault.titles.items():
        document = read_document(path, vault.graph.page(path), vault.text(path))
        pages.append(
            {
                "id": len(pages),
                "title": title,
                "path": path,
                "href": url("", page_address(path)),
                "status": vault.status(path),
                "names": " ".join(document.names),
                "text": " ".join(text for _, text, _ in document.rows),
            }
        )
    return pages


def search_results(vault: ShownVault, passages: Iterable[Passage]) -> list[dict[str, object]]:
    """A server's answer to the search box."""

    def href(passage: Passage) -> str:
        heading = section_line(vault.graph.page(passage.path), passage.line)
        return url("", page_address(passage.path), vault.ids(passage.path).get(heading))

    return [
        {
            "title": vault.titles[found.path],
            "path": found.path,
            "href": href(found),
            "status": vault.status(found.path),
            "pieces": found.pieces(),
        }
        for found in passages
        if found.path in vault.titles
    ]
