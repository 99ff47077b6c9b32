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
from vault.freshness.ground import stamped
from vault.freshness.judge import Judge
from vault.workspace.source_link import record_grounded
from vault.workspace.writing import Rewrite, write_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="a page's path or name")
    parser.add_argument("--all", action="store_true", help="every page that cites source")
    add_source(parser)


def run(args: Namespace) -> int:
    if bool(args.pages) == args.all:
        raise GroundvaultError("name the pages that you have checked, or give --all", "try `vault ground PAGE`")
    workspace = open_workspace(args)
    location, judge = workspace.location, Judge(workspace)
    commit = judge.source.commit
    written = refused = False
    for path in [find_page(args, location, judge.graph.pages, text) for text in args.pages] or judge.graph.pages:
        try:
            content = stamped(judge, path)
            if content is None and not args.all:
                raise Refusal(f"{path} cites no source", "list the files that it describes under `files:`")
            if content is not None:
                write_files(location, {path: Rewrite(workspace.snapshot.read_exactly(path), content)}, "`vault ground`")
        except Refusal as refusal:
            tell(f"not grounded: {refusal.message}; {refusal.hint}")
            refused = True
            continue
        if content is not None:
            say(f"grounded {path}")
            written = True
    if written and commit:
        record_grounded(location, commit)
    return int(refused)
