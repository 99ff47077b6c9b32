"""List the links that lead to a page or attachment from other pages.

examples:
  vault backlinks modules/auth.md
  vault backlinks auth --json
"""

from argparse import ArgumentParser, Namespace

from vault.cli.arguments import add_json, find_page, open_workspace
from vault.cli.commands.links import print_edges


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("page", metavar="PAGE", help="a page's path or name")
    add_json(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location, graph = workspace.location, workspace.graph
    print_edges(graph.backlinks(find_page(args, location, graph.paths, args.page)), args.json)
    return 0
