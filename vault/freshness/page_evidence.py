"""Evidence that comes from the vault alone: a page that cannot be read, a doubted paragraph, a chapter that lags."""

from linkgraph.links.graph import LinkGraph
from vault.freshness.pages.page_history import PageHistory
from vault.freshness.pages.statements import statement_at
from vault.freshness.pages.subjects import linked_pages
from vault.freshness.stamps.store import StampStore
from vault.freshness.verdict import Evidence


def own_evidence(graph: LinkGraph, history: PageHistory, stamps: StampStore, path: str) -> list[Evidence]:
    return [
        *(_conflicted(graph, path) or _unreadable_citations(history, path)),
        *_doubted(history, stamps, path),
        *_rewritten_after(graph, history, stamps, path),
    ]


def _conflicted(graph: LinkGraph, path: str) -> list[Evidence]:
    """A conflict in the frontmatter hides the citations, and one in the text leaves two things said."""
    page = graph.page(path)
    lines = [flaw.line for flaw in page.flaws if flaw.kind == "conflict-marker" and not page.opts_out(flaw.kind)]
    return [Evidence("unknown", "the page has an unresolved merge conflict", "", "", line=line) for line in lines[:1]]


def _unreadable_citations(history: PageHistory, path: str) -> list[Evidence]:
    reason = "the page's citations cannot be read, since its frontmatter is not valid YAML"
    return [Evidence("unknown", reason, "", "")] if history.hides_citations(path) else []


def _doubted(history: PageHistory, stamps: StampStore, path: str) -> list[Evidence]:
    """Only an edit, or a stamp that covers it, settles a paragraph that an agent could not confirm."""
    unsure = stamps.unsure(path)
    doubted = [statement for statement in history.statements(path) if statement.digest in unsure] if unsure else []
    reason = "an agent was asked about this paragraph, and could not confirm it"
    return [Evidence("stale", reason, "", "").at(statement, statement.line) for statement in doubted]


def _rewritten_after(graph: LinkGraph, history: PageHistory, stamps: StampStore, path: str) -> list[Evidence]:
    linked = linked_pages(graph, path)
    if not linked:
        return []
    if stored := stamps.of(path):
        seen = {digest for item in stored for digest in item.stamp.pages}
        newer = [other for other in linked if history.digest(other) not in seen]
    else:
        newer = [other for other in linked if history.was_rewritten_after(other, path)]
    statements = history.statements(path)
    return [
        Evidence("touched", f"{other} was rewritten after this chapter", other, other).at(
            statement_at(statements, linked[other]), linked[other]
        )
        for other in sorted(newer)
    ]
