"""Have an agent that did not write a page question each of its paragraphs, drifted or not, and mend what is false.

examples:
  vault verify                        every page that cites code, and the chapters
  vault verify sessions --draft
  vault verify --agent codex          a second opinion from another model
"""

from argparse import ArgumentParser, Namespace

from vault.cli.arguments import add_source
from vault.cli.commands.workflow import run_workflow
from vault.cli.run_options import add_run_options
from vault.runs.workflows.library import VERIFY


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="a page's path or name")
    add_source(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    return run_workflow(args, VERIFY)
