"""Have your coding agent write the wiki, or bring all of it up to date. Fresh pages are not rewritten.

examples:
  vault sweep
  vault sweep --dry-run                      the queue, with no agent
  vault sweep --agent codex --max-steps 20
  vault sweep --max-cost 10 --sync
"""

from argparse import ArgumentParser, Namespace

from vault.cli.arguments import add_source, open_workspace
from vault.cli.run_options import add_run_options, carry_out
from vault.runs.kinds.interface import RunRequest
from vault.runs.kinds.sweep import Sweep


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location = workspace.location.require_marker()
    return carry_out(args, location, RunRequest(Sweep(), workspace.require_source().repository, review=args.draft))
