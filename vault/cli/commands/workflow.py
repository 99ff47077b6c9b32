"""Run a workflow: a Markdown file whose frontmatter picks pages, and whose text tells the agent what to do with each.

examples:
  vault workflow --list
  vault workflow add-examples                   .vault/workflows/add-examples.md
  vault workflow add-examples sessions --draft
"""

from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from vault.cli.arguments import add_source, find_page, open_workspace
from vault.cli.output.terminal import print_json, say
from vault.cli.run_options import add_run_options, carry_out
from vault.runs.kinds.interface import RunRequest
from vault.runs.kinds.workflow import Verify, WorkflowRun
from vault.runs.workflows.library import VERIFY, WorkflowFile, find_workflow, workflow_files
from vault.workspace.location import locate


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME")
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="default: the pages that the workflow picks")
    parser.add_argument("--list", action="store_true", help="show the workflows, and where each is from")
    add_source(parser)
    add_run_options(parser)


def run(args: Namespace) -> int:
    if args.list:
        _list(workflow_files(locate(args.directory)), args.json)
        return 0
    if args.name is None:
        raise GroundvaultError("name a workflow", "`vault workflow --list` shows them")
    return run_workflow(args, args.name)


def run_workflow(args: Namespace, name: str) -> int:
    workspace = open_workspace(args)
    location = workspace.location
    definition = find_workflow(location, name)
    request = RunRequest(
        Verify() if definition.workflow.name == VERIFY else WorkflowRun(),
        workspace.require_source().repository,
        workflow=definition,
        pages=[find_page(args, location, workspace.graph.pages, text) for text in args.pages],
        review=args.draft,
    )
    return carry_out(args, location, request)


def _list(files: list[WorkflowFile], as_json: bool) -> None:
    """A file that cannot be read is listed with its fault, and one that another hides is said to be hidden."""
    first = {found.name: found for found in reversed(files)}
    rows = []
    for found in files:
        try:
            description = found.read().description
        except GroundvaultError as error:
            description = f"cannot be used: {error.message}"
        if first[found.name] != found:
            description = f"is not used, since the {first[found.name].origin} one has its name"
        rows.append({"name": found.name, "origin": found.origin, "file": str(found.file), "description": description})
    if as_json:
        print_json({"workflows": rows})
        return
    width = max(len(found.name) for found in files)
    for row in rows:
        say(f"{row['name']:<{width}}  {row['origin']:<8}  {row['description']}".rstrip())
