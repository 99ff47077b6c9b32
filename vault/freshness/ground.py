"""Stamping pages as true of the code as it is."""

from linkgraph.errors import Refusal
from vault.freshness.judge import Judge, linked_pages
from vault.freshness.stamps import Stamp, with_stamp
from vault.source.citations import page_citations


def stamped(judge: Judge, path: str) -> bytes | None:
    """The page with a new stamp, or None if it has nothing to be true of. Raises `Refusal`."""
    source = judge.source
    ids = {}
    for citation in page_citations(judge.graph.page(path), source.listing):
        if (content_id := source.content_id(citation.path)) is None:
            raise Refusal(
                f"{path} cites {citation.path}, which is not in the code repository",
                "correct the citation; `vault lint --fix` follows a rename",
            )
        ids[citation.text] = content_id
        source.tree.keep(source.matches(citation.path))
    pages = tuple(sorted({judge.history.substance(other).digest for other in linked_pages(judge.graph, path)}))
    data, page = judge.workspace.snapshot.read_exactly(path), judge.graph.page(path)
    if not (ids or pages or page.opaque or any(flaw.kind == "invalid-yaml" for flaw in page.flaws)):
        return None
    return with_stamp(path, data, Stamp(source.commit, ids, pages))
