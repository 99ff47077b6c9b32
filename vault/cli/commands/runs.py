"""List, review and control runs. Without an ID, an action is for the newest run.

examples:
  vault runs
  vault runs diff 3f9a          any start or end of an id will do
  vault runs accept
  vault runs pause              running steps end first; `stop` ends them now
  vault runs resume --max-cost 5
"""

import time
from argparse import SUPPRESS, ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.wording import count
from vault.cli import run_options
from vault.cli.arguments import add_json
from vault.cli.output.terminal import print_json, printable_block, say, tell
from vault.git.diffs import patch
from vault.git.file_lists import at_commit
from vault.runs.draft.delivery import deliver, mass_deletion
from vault.runs.draft.drafts import Drafts
from vault.runs.record.journal import Journal, Run
from vault.storage.locks import locked
from vault.workspace.location import Location, locate

_ACTIONS = {
    "show": "its steps, and what became of it",
    "diff": "what accepting it would change",
    "accept": "apply its pages to the vault",
    "discard": "give up its pending pages",
    "pause": "start no more steps",
    "stop": "end its steps now; finished pages are kept",
    "resume": "take the steps that are left, failed ones too",
}
_STOP_SECONDS = 30


def configure(parser: ArgumentParser) -> None:
    add_json(parser)
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    parsers = {name: actions.add_parser(name, help=purpose) for name, purpose in _ACTIONS.items()}
    for action in parsers.values():
        action.add_argument("id", nargs="?", metavar="ID")
        action.add_argument("--json", action="store_true", default=SUPPRESS, help="print one JSON document")
    parsers["accept"].add_argument("--keep-mine", action="store_true", help="skip the pages that conflict with yours")
    parsers["resume"].add_argument("--sync", action="store_true", help="then publish")
    run_options.add_agent_options(parsers["resume"])


def run(args: Namespace) -> int:
    location = locate(args.directory)
    journal = Journal(location)
    if args.action is None:
        return _list(journal.runs(), args.json)
    if not (args.id or journal.runs()):
        raise GroundvaultError("there are no runs", "start one with `vault sweep`")
    chosen = journal.find(args.id) if args.id else journal.runs()[-1]
    if args.action == "resume":
        return run_options.conclude(args, location, run_options.resume(args, location, chosen.id))
    if args.action in ("accept", "discard"):
        with locked(journal.lock, f"`vault runs {args.action}`"):
            lines = (_accept if args.action == "accept" else _discard)(args, location, journal.find(chosen.id))
    elif args.action in ("pause", "stop"):
        lines = _halt(args, journal, chosen)
    else:
        lines = _show(chosen) if args.action == "show" else _diff(location, chosen)
    if args.json:
        print_json(
            run_options.as_json(journal.find(chosen.id)) | ({"diff": "\n".join(lines)} if args.action == "diff" else {})
        )
    elif lines:
        print(printable_block("\n".join(lines)))
    return 0


def _list(runs: list[Run], as_json: bool) -> int:
    if as_json:
        print_json({"runs": [run_options.as_json(item) for item in reversed(runs)]})
    elif not runs:
        tell("There are no runs. Start one with `vault sweep`.")
    for item in () if as_json else reversed(runs):
        pages = f"{len(item.finished_pages)} of {count(len(item.queue), 'page')}"
        waits = ", awaits review" * (item.pending and item.state != "running")
        say(f"{item.id}  {item.kind:<8}  {item.state:<11}  @ {item.commit[:7]}  {pages}{waits}")
    return 0


def _show(chosen: Run) -> list[str]:
    states = (
        dict.fromkeys(chosen.queue, "to do")
        | dict.fromkeys(chosen.done, "done")
        | dict.fromkeys(chosen.failed, "failed")
    )
    steps = [f"  {state:<7}{step}" for step, state in states.items()]
    return [
        *run_options.describe(chosen),
        f"Source: {chosen.source} at {chosen.commit[:7]}. Draft: {chosen.ref}",
        *steps,
    ]


def _diff(location: Location, chosen: Run) -> list[str]:
    if warning := mass_deletion(Drafts(location), chosen):
        tell(f"warning: {warning}")
    old = chosen.base if chosen.base != chosen.tip else chosen.start
    return patch(location.require_repository(), old, at_commit(chosen.tip)).replace("\r\n", "\n").splitlines()


def _accept(args: Namespace, location: Location, chosen: Run) -> list[str]:
    if not chosen.pending:
        raise Refusal(f"run {chosen.id} is {chosen.state}, and has nothing to apply", "`vault runs` shows which has")
    if warning := mass_deletion(Drafts(location), chosen):
        tell(f"warning: {warning}")
    paths, skipped = deliver(location, chosen, keep_mine=args.keep_mine)
    ending = "Commit them as you would code." if location.prefix else "They are committed."
    return [
        f"Applied the changes to {count(len(paths), 'page')}. {ending}",
        *(f"  kept your {path}" for path in skipped),
    ]


def _discard(args: Namespace, location: Location, chosen: Run) -> list[str]:
    if chosen.state == "complete" and not chosen.pending:
        raise Refusal(f"run {chosen.id} is already applied", "undo it with `git revert` or `git restore`")
    chosen.state, chosen.halt = "discarded", None
    Journal(location).save(chosen)
    Drafts(location).point(chosen.ref, None)
    return [f"Discarded run {chosen.id}. Until git clears it away, its draft is the commit {chosen.tip[:12]}."]


def _halt(args: Namespace, journal: Journal, chosen: Run) -> list[str]:
    if chosen.state != "running":
        raise Refusal(f"run {chosen.id} is {chosen.state}, not running", "`vault runs` lists them")
    journal.ask(chosen, args.action)
    if args.action == "pause":
        return [f"Run {chosen.id} will pause once its running steps end."]
    deadline = time.monotonic() + _STOP_SECONDS
    while journal.find(chosen.id).state == "running" and time.monotonic() < deadline:
        time.sleep(0.1)
    return [f"Run {chosen.id} is {journal.find(chosen.id).state}."]
