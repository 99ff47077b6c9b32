"""Search the vault. The best pages come first, each with whether the code has outgrown it.

examples:
  vault search sync vault           also finds syncVault and sync_vault
  vault search '"retry budget"'     these very words, in a row
  vault search 内部链接
  vault search session --json
"""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from typing import TYPE_CHECKING

from linkgraph.errors import GroundvaultError
from linkgraph.wording import count
from vault.cli.arguments import add_json, add_source, open_workspace
from vault.cli.output.terminal import paint, print_json, printable, tell
from vault.cli.output.verdict_formats import COLOURS
from vault.freshness.verdict import Verdict

if TYPE_CHECKING:
    from vault.search.passages import Passage


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY", help="the words to find")
    parser.add_argument("-n", "--limit", type=int, default=10, metavar="N", help="at most N pages (default: 10)")
    add_source(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    from vault.search.index import SearchIndex, index_file
    from vault.search.results import search_vault

    if args.limit < 1:
        raise GroundvaultError("--limit starts at 1", "give a larger number")
    workspace = open_workspace(args)
    location = workspace.location
    with closing(SearchIndex(index_file(location))) as index:
        results = search_vault(workspace, index, " ".join(args.query), args.limit)
    if not results:
        tell(f"Nothing found in {count(len(workspace.graph.pages), 'page')} of {location.root}.")
    elif all(passage.partial for passage, _ in results):
        tell("No page has all of the words. These have some.")
    if args.json:
        print_json({"results": [_as_json(*result) for result in results]})
    else:
        for result in results:
            _print(*result)
    return 0


def _as_json(passage: "Passage", verdict: Verdict) -> dict[str, object]:
    return {
        "path": passage.path,
        "line": passage.line,
        "snippet": passage.snippet,
        "status": verdict.status,
        "title": passage.title,
        "heading": passage.heading,
        "partial": passage.partial,
    }


def _print(passage: "Passage", verdict: Verdict) -> None:
    place = paint(f"{passage.path}:{passage.line}", "cyan")
    if verdict.status == "uncited":
        print(f"{place}: {printable(passage.title)}")
    else:
        status = paint(f"[{verdict.status}]", COLOURS[verdict.status])
        print(f"{place}: {status} {printable(passage.title)}")
    if passage.snippet:
        print("  " + "".join(paint(text, "bold") if match else printable(text) for text, match in passage.pieces()))
