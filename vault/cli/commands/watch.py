"""Fetch the source, reground each time its default branch moves, and sync. It runs until it is stopped.

examples:
  vault watch --max-cost 5            the limit is for each run
  vault watch --once                  one pass, for cron or CI

A wiki inside its code repository is not synced: one pending draft grows until you accept it.
"""

from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from vault.cli.arguments import add_source, open_workspace
from vault.cli.run_options import add_agent_options, given_options
from vault.runs.watch import Watcher

_INTERRUPTED = 130


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--interval", type=float, default=60, metavar="SECONDS", help="between fetches (default: 60)")
    parser.add_argument("--once", action="store_true", help="make one pass, and exit")
    parser.add_argument("--branch", metavar="REV", help="default: the source's default branch")
    add_source(parser)
    add_agent_options(parser)


def run(args: Namespace) -> int:
    if not 0 < args.interval < 1e6:
        raise GroundvaultError("--interval is a number of seconds above zero", "try --interval 60")
    workspace = open_workspace(args)
    location, source = workspace.location, workspace.require_source().repository
    watcher = Watcher(location, source, args.branch, given_options(args, location))
    if args.once:
        return 0 if watcher.make_pass() else 1
    watcher.keep_watching(args.interval)
    return _INTERRUPTED
