"""List, review and control runs. Without an ID, an action is for the newest run.

examples:
  vault runs
  vault runs diff 3f9a          any start or end of an id will do
  vault runs accept
  vault runs pause              running steps end first; `stop` ends them now
  vault runs resume --max-cost 5
"""

from argparse import SUPPRESS, ArgumentParser, Namespace

from linkgraph.wording import count
from vault.cli.arguments import add_json
from vault.cli.output import run_formats
from vault.cli.output.draft_formats import describe_changes
from vault.cli.output.terminal import print_json, printable_block, say, tell
from vault.cli.run_options import add_agent_options, conclude, given_options
from vault.runs import control
from vault.runs.lifecycle import resume_run
from vault.runs.record.journal import Journal
from vault.runs.record.run import Run
from vault.workspace.location import Location, locate

_ACTIONS = {
    "show": "its steps, and what became of it",
    "diff": "what accepting it would change, with the evidence and the quotes",
    "accept": "apply its pages to the vault",
    "discard": "give up its pending pages",
    "pause": "start no more steps",
    "stop": "end its steps now; finished pages are kept",
    "resume": "take the steps that are left, failed ones too",
}


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    parsers = {name: actions.add_parser(name, help=purpose) for name, purpose in _ACTIONS.items()}
    for action in parsers.values():
        action.add_argument("id", nargs="?", metavar="ID")
        action.add_argument("--json", action="store_true", default=SUPPRESS, help="print one JSON document")
    parsers["diff"].add_argument("--patch", action="store_true", help="a plain patch, with stamps and no reasons")
    parsers["accept"].add_argument("--keep-mine", action="store_true", help="skip the pages that conflict with yours")
    parsers["resume"].add_argument("--sync", action="store_true", help="then publish")
    add_agent_options(parsers["resume"])


def run(args: Namespace) -> int:
    location = locate(args.directory)
    if args.action is None:
        _list(Journal(location).runs(), args.json)
        return 0
    chosen = control.choose_run(location, args.id)
    if args.action == "resume":
        options = given_options(args, location)
        return conclude(args, location, resume_run(location, chosen.id, options), options)
    actions = {"show": _show, "diff": _diff, "accept": _accept, "discard": _discard, "pause": _pause, "stop": _stop}
    text = "\n".join(actions[args.action](args, location, chosen))
    if args.json:
        document = run_formats.as_json(control.choose_run(location, chosen.id))
        if args.action == "diff":
            exchanges = control.draft_exchanges(location, chosen)
            document |= {"diff": text, "questions": list(map(run_formats.exchange_as_json, exchanges))}
        print_json(document)
    elif text:
        print(printable_block(text))
    return 0


def _list(runs: list[Run], as_json: bool) -> None:
    if as_json:
        print_json({"runs": [run_formats.as_json(item) for item in reversed(runs)]})
        return
    if not runs:
        tell("There are no runs. Start one with `vault sweep`.")
    for item in reversed(runs):
        say(run_formats.list_row(item))


def _show(args: Namespace, location: Location, chosen: Run) -> list[str]:
    return [*run_formats.describe(chosen), *run_formats.describe_steps(chosen)]


def _diff(args: Namespace, location: Location, chosen: Run) -> list[str]:
    if args.patch or args.json:
        return control.draft_diff(location, chosen, _warn).splitlines()
    return list(describe_changes(control.explained_draft(location, chosen, _warn)))


def _accept(args: Namespace, location: Location, chosen: Run) -> list[str]:
    applied, skipped = control.accept_run(location, chosen.id, args.keep_mine, _warn)
    next_step = "Commit them as you would code." if location.prefix or chosen.staged else "They are committed."
    what = f"the changes to {count(len(applied), 'page')}" if applied or skipped else "the stamps; no page changed"
    return [
        f"Applied {what}. {next_step}",
        *(f"  kept your {path}" for path in skipped),
    ]


def _discard(args: Namespace, location: Location, chosen: Run) -> list[str]:
    discarded = control.discard_run(location, chosen.id)
    return [f"Discarded run {discarded.id}. Until git clears it away, its draft is the commit {discarded.tip[:12]}."]


def _pause(args: Namespace, location: Location, chosen: Run) -> list[str]:
    control.halt_run(location, chosen, "pause")
    return [f"Run {chosen.id} will pause once its running steps end."]


def _stop(args: Namespace, location: Location, chosen: Run) -> list[str]:
    stopped = control.halt_run(location, chosen, "stop")
    return [f"Run {stopped.id} is {stopped.state}."]


def _warn(warning: str) -> None:
    tell(f"warning: {warning}")
