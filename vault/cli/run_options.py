"""What the commands that start or resume a run share: their options, and how they report."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AbstractContextManager
from dataclasses import dataclass

from vault.agent.settings import AgentSettings, setting_changes
from vault.cli.arguments import add_json
from vault.cli.commands import sync
from vault.cli.output import run_formats
from vault.cli.output.terminal import print_json, say, tell
from vault.publish.remotes import choose_remote
from vault.publish.syncing import Synced
from vault.runs.decisions import needs_user
from vault.runs.kinds.interface import RunRequest
from vault.runs.lifecycle import RunOptions, preview_run, publish, start_run
from vault.runs.record.journal import Journal
from vault.runs.record.run import Run
from vault.runs.run_progress import RunProgress
from vault.runs.steps.agent_pool import Budget
from vault.workspace.location import Location


def add_agent_options(parser: ArgumentParser) -> None:
    add, default = parser.add_argument_group("the agent").add_argument, AgentSettings()
    add("--agent", metavar="NAME", help="claude (the default) or codex")
    add("--agent-command", metavar="CMD", help="any other program; it gets the prompt on standard input")
    add("--model", help="default: GROUNDVAULT_MODEL, or the agent's pinned one")
    add("--codex-profile", metavar="NAME", help="take the provider from this profile of your Codex")
    add("--fallback-agent", metavar="NAME|CMD", help="takes over if the agent is down, out of credit or logged out")
    add("--use-api-key", action="store_const", const=True, help="pay by an API key, gateway token or cloud account")
    add("--jobs", metavar="N", help=f"agents at a time (default: {default.jobs})")
    add("--step-timeout", metavar="SECONDS", help=f"default: {default.step_timeout:g}")
    add("--idle-timeout", metavar="SECONDS", help=f"of silence (default: {default.idle_timeout:g})")
    add("--max-cost", type=_amount, metavar="DOLLARS", help="stop, resumably, once this is spent")
    add("--max-steps", type=lambda text: int(_amount(text)), metavar="N", help="stop after N steps")


def add_run_options(parser: ArgumentParser) -> None:
    parser.add_argument("--draft", action="store_true", help="leave the result for `vault runs diff` and `accept`")
    parser.add_argument("--dry-run", action="store_true", help="count the steps and prompt bytes; start no agent")
    parser.add_argument("--sync", action="store_true", help="then publish; only a complete sweep finalizes")
    add_json(parser)
    add_agent_options(parser)


def _amount(text: str) -> float:
    number = text.removeprefix("$")
    if not number.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a number such as 5 or 2.50")
    return float(number[:15])


@dataclass(frozen=True)
class TerminalDisplay:
    """Shows runs on the terminal. With `as_json`, standard output gets the run as JSON and nothing else."""

    location: Location
    as_json: bool

    def note(self, line: str) -> None:
        tell(line)

    def following(self, progress: RunProgress) -> AbstractContextManager[None]:
        return run_formats.live_panel(progress)

    def show_run(self, run: Run) -> None:
        if self.as_json:
            print_json(run_formats.as_json(run))
        show = tell if self.as_json else say
        for line in run_formats.describe(run):
            show(line)
        sys.stdout.flush()  # `watch` goes on, perhaps into a log file

    def show_sync(self, synced: Synced) -> None:
        sync.report(self.location, synced, quiet=True)


def given_options(args: Namespace, location: Location) -> RunOptions:
    """The values of the options that `add_agent_options` added."""
    display = TerminalDisplay(location, as_json=getattr(args, "json", False))
    return RunOptions(setting_changes(vars(args), args.directory), Budget(args.max_cost, args.max_steps), display)


def carry_out(args: Namespace, location: Location, request: RunRequest) -> int:
    """The whole of a command that has `add_run_options`: preview or start the run, and report. Gives the exit code."""
    if args.dry_run:
        _show_preview(args, location, request)
        return 0
    if args.sync:
        choose_remote(location)  # a mistake here should cost no quota
    options = given_options(args, location)
    run = start_run(location, request, options)
    if run is None:
        tell(request.kind.idle_note)
        for waiting in (old for old in Journal(location).runs() if old.awaits_review):
            tell(
                f"The draft of run {waiting.id} is not in the vault yet: `vault runs accept {waiting.id}` brings it in."
            )
    return conclude(args, location, run, options)


def conclude(args: Namespace, location: Location, run: Run | None, options: RunOptions) -> int:
    """Report the run, or that none was needed, and publish if `--sync` asks. Gives the exit code."""
    if run:
        options.display.show_run(run)
    elif args.json:
        print_json(run_formats.NO_RUN)
    held_back = args.sync and publish(location, run, options.display)
    return 1 if held_back or (run and needs_user(run)) else 0


def _show_preview(args: Namespace, location: Location, request: RunRequest) -> None:
    preview = preview_run(location, request)
    for note in preview.notes:
        tell(note)
    if args.json:
        print_json(run_formats.preview_as_json(preview))
        return
    for line in run_formats.describe_preview(preview):
        say(line)
