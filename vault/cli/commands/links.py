"""List every internal link, with the file that Obsidian resolves it to.

examples:
  vault links                  the whole vault
  vault links modules/auth.md  one page
  vault links --json
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from linkgraph.links.graph import Edge
from vault.cli.arguments import add_json, find_page, open_workspace
from vault.cli.output.terminal import print_json, say


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("page", nargs="?", metavar="PAGE", help="a page's path or name")
    add_json(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location, graph = workspace.location, workspace.graph
    sources = [find_page(args, location, graph.sources, args.page)] if args.page else graph.sources
    print_edges((edge for source in sources for edge in graph.links(source)), args.json)
    return 0


def print_edges(edges: Iterable[Edge], as_json: bool) -> None:
    if as_json:
        print_json({"links": [_as_json(edge) for edge in edges]})
        return
    for source, link, resolved, anchor_ok in edges:
        remark = " (no such anchor)" if anchor_ok is False else ""
        say(f"{source}:{link.line}:{link.column}: {link} -> {resolved or '(unresolved)'}{remark}")


def _as_json(edge: Edge) -> dict[str, object]:
    return {
        "source": edge.source,
        "line": edge.link.line,
        "column": edge.link.column,
        "target": edge.link.target,
        "anchor": edge.link.anchor,
        "resolved": edge.resolved,
        "anchor_ok": edge.anchor_ok,
        "embed": edge.link.embed,
    }
