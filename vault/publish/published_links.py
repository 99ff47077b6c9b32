"""Where the links of the pages on a hub lead: to images that it needs, or to files that it will never have."""

from collections.abc import Set

from linkgraph.links.graph import LinkGraph
from vault.publish.redaction import may_be_commented


def embedded_images(graph: LinkGraph, offered: Set[str]) -> set[str]:
    """Those of the `offered` images that a page embeds outside its comments, or defines a reference for."""
    return {
        resolved
        for source in graph.linkers(offered)
        for _, link, resolved, _ in graph.ways_out(source)
        if resolved and resolved in offered and (link.embed or link.place == "definition")
        if not may_be_commented(graph.page(source), link)
    }


def targets_leading_to(graph: LinkGraph, absent: Set[str]) -> dict[str, set[str]]:
    """For each page, the targets of its links to the `absent` files, as it writes them outside its comments."""
    found = {
        source: {
            edge.link.target
            for edge in graph.references(source)
            if edge.resolved in absent and not may_be_commented(graph.page(source), edge.link)
        }
        for source in graph.linkers(absent)
    }
    return {source: targets for source, targets in found.items() if targets}
