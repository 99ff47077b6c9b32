"""List the links that lead to a page or attachment from other pages.

examples:
  vault backlinks modules/auth.md
  vault backlinks auth --json
"""

from argparse import ArgumentParser, Namespace

from vault.cli.arguments import add_json, find_page
from vault.cli.commands.links import print_edges
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import locate
from vault.workspace.page_cache import load_graph


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("page", metavar="PAGE", help="a page's path or name")
    add_json(parser)


def run(args: Namespace) -> int:
    location = locate(args.directory)
    graph = load_graph(location, worktree_snapshot(location))
    print_edges(graph.backlinks(find_page(args, location, graph.paths, args.page)), args.json)
    return 0
