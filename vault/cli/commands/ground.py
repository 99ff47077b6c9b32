"""Stamp pages that you have checked as true of the code in the work tree. Code and page can then go in one commit.

examples:
  vault ground modules/auth.md
  vault ground auth session --source ../app
  vault ground --all
"""

from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError, Refusal
from vault.cli.arguments import add_source, find_page, open_workspace
from vault.cli.output.terminal import say, tell
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import ground
from vault.freshness.stamps.saving import save_contents
from vault.workspace.source_link import record_grounded


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="a page's path or name")
    parser.add_argument("--all", action="store_true", help="every page that cites source")
    add_source(parser)


def run(args: Namespace) -> int:
    if bool(args.pages) == args.all:
        raise GroundvaultError("name the pages that you have checked, or give --all", "try `vault ground PAGE`")
    workspace = open_workspace(args)
    judge, pages = Judge(workspace), workspace.graph.pages
    grounded, refused = [], False
    for path in dict.fromkeys(find_page(args, workspace.location, pages, text) for text in args.pages) or pages:
        try:
            contents = ground(judge, path)
            if contents is not None:
                save_contents(workspace, contents, "`vault ground`")
                say(f"grounded {path}")
                grounded.append(path)
            elif not args.all:
                raise Refusal(f"{path} cites no source", "list the files that it describes under `files:`")
        except Refusal as refusal:
            tell(f"not grounded: {refusal.message}; {refusal.hint}")
            refused = True
    if grounded and judge.source.commit:
        record_grounded(workspace.location, judge.source.commit)
    return int(refused)
