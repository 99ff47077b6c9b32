"""A link graph in the formats of other tools. Pages are numbered, so a name is only ever a label."""

import re
from collections.abc import Sequence

import networkx as nx

# Past either of these, Mermaid's default settings draw an error in place of the diagram.
MERMAID_MAX_EDGES = 500
MERMAID_MAX_CHARS = 50_000

# Mermaid reads Markdown, HTML, icons and formulas in a label, and `direction LR` anywhere in a line.
_MERMAID_SYNTAX = re.compile(r"[^\w /-]|_|^[ -]|(?<=direction) ")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")  # XML or a terminal cannot take these


def mermaid(network: "nx.DiGraph[str]") -> tuple[str, int]:
    """A flowchart of as many of the best-connected pages as Mermaid will draw, and their number."""
    ids: dict[str, str] = {}
    nodes, edges = ["flowchart LR\n"], list[str]()
    size = len(nodes[0])
    for path in sorted(network, key=lambda path: (-len(network.pred[path]) - len(network.succ[path]), path)):
        ids[path] = f"p{len(ids)}"
        label = _MERMAID_SYNTAX.sub(lambda match: f"#{ord(match[0])};", _label(path))
        node = f'  {ids[path]}["{label}"]\n'
        pairs = (*network.in_edges(path), *network.out_edges(path))
        arrows = [f"  {ids[a]} --> {ids[b]}\n" for a, b in pairs if a in ids and b in ids]
        size += len("".join([node, *arrows]).encode("utf-16-le")) // 2  # as JavaScript counts
        if size > MERMAID_MAX_CHARS or len(edges) + len(arrows) > MERMAID_MAX_EDGES:
            break
        nodes.append(node)
        edges += arrows
    return "".join(nodes + edges), len(nodes) - 1


def graphml(network: "nx.DiGraph[str]", clusters: Sequence[Sequence[str]]) -> str:
    """Each node has a `label`, `path`, `folder` and `cluster` (0 for none), and each edge a `weight`."""
    cluster_of = {path: number for number, cluster in enumerate(clusters, 1) for path in cluster}
    ids = {path: f"p{number}" for number, path in enumerate(sorted(network))}
    numbered: nx.DiGraph[str] = nx.DiGraph()
    for path, node in ids.items():
        folder, _, name = _label(path).rpartition("/")
        numbered.add_node(node, label=name, path=_writable(path), folder=folder, cluster=cluster_of.get(path, 0))
    numbered.add_edges_from((ids[a], ids[b], data) for a, b, data in network.edges(data=True))
    lines = nx.generate_graphml(numbered, named_key_ids=True)
    return "\n".join(['<?xml version="1.0" encoding="UTF-8"?>', *lines, ""])


def _label(path: str) -> str:
    return _writable(path.removesuffix(".md"))


def _writable(text: str) -> str:
    return _UNWRITABLE.sub("\ufffd", text)
