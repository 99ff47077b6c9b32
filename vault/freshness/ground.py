"""Stamping pages as true of the code as it is."""

from linkgraph.errors import Refusal
from vault.claims.citations import page_citations
from vault.freshness.judge import Judge
from vault.freshness.stamps import Stamp, with_stamp


def stamped(judge: Judge, path: str) -> bytes | None:
    """The page with a new stamp, or None if it has nothing to be true of. Raises `Refusal`."""
    code = judge.code
    assert code
    ids = {}
    for citation in page_citations(judge.graph.page(path), code.listing):
        if (content_id := code.content_id(citation.path)) is None:
            raise Refusal(
                f"{path} cites {citation.path}, which is not in the code repository",
                "correct the citation; `vault lint --fix` follows a rename",
            )
        ids[citation.text] = content_id
        code.tree.keep(code.matches(citation.path))
    pages = tuple(sorted({judge.origins.substance(other).digest for other in judge.linked_pages(path)}))
    data, page = judge.snapshot.read(path), judge.graph.page(path)
    if not (ids or pages or page.opaque or any(flaw.kind == "invalid-yaml" for flaw in page.flaws)):
        return None
    return with_stamp(path, data, Stamp(code.tree.commit, ids, pages))
