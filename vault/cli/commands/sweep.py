"""Have your coding agent write the wiki, or bring all of it up to date. Fresh pages are not rewritten.

examples:
  vault sweep
  vault sweep src/billing                    only this part; a later sweep extends the wiki
  vault sweep --max-pages 10                 write ten pages, and leave the rest of the plan for later
  vault sweep --dry-run                      the queue and what is left out, with no agent
  vault sweep --agent codex --max-steps 20
  vault sweep --max-cost 10 --sync
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from vault.cli.arguments import add_source, open_workspace
from vault.cli.run_options import add_run_options, carry_out
from vault.runs.kinds.interface import RunRequest
from vault.runs.kinds.sweep import Sweep
from vault.runs.survey.scope import read_scope


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="SOURCE_PATH", help="cover only this code; from here, or from the code's root"
    )
    parser.add_argument("--max-pages", type=_page_count, metavar="N", help="write at most N pages, and delete none")
    parser.add_argument("--verify", action="store_true", help="have a second agent question each new page")
    add_source(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location, source = workspace.location.require_marker(), workspace.require_source()
    request = RunRequest(
        Sweep(),
        source.repository,
        scope=read_scope(source, args.paths, args.directory),
        page_limit=args.max_pages,
        review=args.draft,
        verify=args.verify,
    )
    return carry_out(args, location, request)


def _page_count(text: str) -> int:
    if not text.isdecimal() or len(text) > 9 or int(text) < 1:
        raise ArgumentTypeError(f"`{text}` is not a whole number from 1 up")
    return int(text)
