"""Have your coding agent update only the pages that a change made drift, and log what shipped.

examples:
  vault reground                      since the last completed run
  vault reground main~1..main --title "Passkey sign-in"
  vault reground --touched --dry-run
  vault reground --staged             mend and stage the pages before you commit the code
"""

from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from vault.cli.arguments import add_source, open_workspace
from vault.cli.run_options import add_run_options, carry_out
from vault.runs.kinds.interface import RunRequest
from vault.runs.kinds.reground import Reground


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("range", nargs="?", metavar="RANGE", help="source commits, as A..B")
    parser.add_argument("--title", help="for the log; default: the pull request's title, or the commit's subject")
    parser.add_argument("--touched", action="store_true", help="also the pages whose files changed elsewhere")
    parser.add_argument("--staged", action="store_true", help="for the staged change; stages pages, commits nothing")
    add_source(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    if args.staged and (args.range or args.title or args.sync):
        raise GroundvaultError("--staged takes no range, --title or --sync", "use those once the change is committed")
    workspace = open_workspace(args)
    source = workspace.require_source().repository
    request = RunRequest(
        Reground(),
        source,
        range=args.range,
        title=args.title,
        touched=args.touched,
        review=args.draft,
        staged=args.staged,
    )
    return carry_out(args, workspace.location, request)
