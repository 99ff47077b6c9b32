"""Show the vault's hubs, orphans, clusters and most wanted pages, or export its link graph.

examples:
  vault graph
  vault graph --json
  vault graph --format graphml > vault.graphml      for Gephi, yEd or Cytoscape
  vault graph auth --depth 2 --format mermaid       the pages within two links of one
"""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.wording import count, shortened
from vault.cli.arguments import find_page, open_workspace
from vault.cli.output.terminal import paint, print_json, say, tell

if TYPE_CHECKING:
    import networkx as nx


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("page", nargs="?", metavar="PAGE", help="look only at the pages near this one")
    parser.add_argument("--depth", type=int, default=1, metavar="N", help="how many links from PAGE (default: 1)")
    parser.add_argument("--limit", type=int, default=10, metavar="N", help="lines in each list (default: 10)")
    output = parser.add_mutually_exclusive_group()
    output.add_argument("--format", type=str.lower, choices=("text", "json", "mermaid", "graphml"), default="text")
    output.add_argument("--json", dest="format", action="store_const", const="json", help="print one JSON document")


def run(args: Namespace) -> int:
    from linkgraph.links import graph_formats, shape

    if min(args.depth, args.limit) < 1:
        raise GroundvaultError("--depth and --limit start at 1", "give a larger number")
    workspace = open_workspace(args)
    location, graph = workspace.location, workspace.graph
    centre = find_page(args, location, graph.sources, args.page) if args.page else None
    ignored = workspace.config.ignored()
    network = graph.network()
    network.remove_nodes_from([path for path in network if path != centre and ignored(path)])
    if centre:
        network.remove_nodes_from(set(network) - shape.neighbourhood(network, centre, args.depth))
    if args.format == "graphml":
        sys.stdout.buffer.write(graph_formats.graphml(network, shape.clusters(network)).encode())
    elif args.format == "mermaid":
        chart, drawn = graph_formats.mermaid(network)
        sys.stdout.buffer.write(chart.encode())
        if drawn < len(network):
            tell(f"Mermaid has room for the {drawn:,} best-connected of {count(len(network), 'page')}.")
            tell("Name a PAGE to draw its neighbours, or use --format graphml for everything.")
    else:
        _report(graph, network, args)
    return 0


def _report(graph: LinkGraph, network: "nx.DiGraph[str]", args: Namespace) -> None:
    from linkgraph.links import shape

    pages, links = len(network), int(network.size("weight"))
    hubs, clusters = shape.hubs(network), shape.clusters(network)
    orphans, wanted = shape.orphans(graph, network), shape.wanted(graph, network)
    if args.format == "json":
        print_json(
            {
                "pages": pages,
                "links": links,
                "hubs": [asdict(hub) for hub in hubs],
                "orphans": orphans,
                "clusters": [{"pages": cluster} for cluster in clusters],
                "wanted": [asdict(page) for page in wanted],
            }
        )
        return
    say(f"{count(pages, 'page')}, with {count(links, 'link')} between them")
    lists = {
        "Hubs": [f"{hub.incoming:>5,} in {hub.outgoing:>4,} out  {hub.path}" for hub in hubs],
        "Orphans, which no page links to": orphans,
        "Clusters": [f"{len(cluster):>5,} pages around {cluster[0]}" for cluster in clusters],
        "Most wanted, by the pages that link to them": [f"{len(page.sources):>5,}  {page.name}" for page in wanted],
    }
    for title, lines in lists.items():
        _print_list(title, lines, args.limit)


def _print_list(title: str, lines: Sequence[str], limit: int) -> None:
    print(f"\n{paint(title, 'bold')}")
    for line in shortened(lines, limit) or ["none"]:
        say(f"  {line}")
