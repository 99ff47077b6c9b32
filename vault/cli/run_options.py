"""What `sweep`, `reground`, `watch` and `runs resume` share: their options, the live panel and the closing report."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from linkgraph.errors import GroundvaultError
from linkgraph.wording import count
from sync.plan import Flags
from vault.agent.adapters.interface import Agent
from vault.agent.settings import AgentSettings, configured_settings, connect_agents, describe_agents
from vault.cli.arguments import add_json
from vault.cli.commands import sync
from vault.cli.output.terminal import is_fancy, print_json, printable, say, tell
from vault.publish.remotes import choose_remote
from vault.publish.syncing import progress_sender, sync_vault
from vault.runs import planning
from vault.runs.steps.agent_pool import Budget
from vault.runs.execution import execute
from vault.runs.record.journal import RESUMABLE, SURVEY, Journal, Run
from vault.runs.record.reasons import WaitCause, remedy
from vault.runs.run_progress import RunProgress
from vault.runs.starting import Order, begin, needs_agent, plan_run
from vault.runs.workbench import Workbench
from vault.storage.locks import locked
from vault.workspace.location import Location


def add_agent_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("the agent")
    group.add_argument("--agent", metavar="NAME", help="claude (the default) or codex")
    group.add_argument("--agent-command", metavar="CMD", help="any other program; it gets the prompt on standard input")
    group.add_argument("--model", help="default: GROUNDVAULT_MODEL, or the agent's pinned one")
    group.add_argument("--codex-profile", metavar="NAME", help="take the provider from this profile of your Codex")
    group.add_argument("--fallback-agent", metavar="NAME|CMD", help="takes over when the agent's service is down")
    group.add_argument(
        "--use-api-key",
        action="store_const",
        const=True,
        help="pay by an API key, a gateway's token or a cloud account",
    )
    group.add_argument("--jobs", metavar="N", help=f"agents at a time (default: {AgentSettings.jobs})")
    group.add_argument("--step-timeout", metavar="SECONDS", help=f"default: {AgentSettings.step_timeout:g}")
    group.add_argument(
        "--idle-timeout", metavar="SECONDS", help=f"of silence (default: {AgentSettings.idle_timeout:g})"
    )
    group.add_argument("--max-cost", type=_amount, metavar="DOLLARS", help="stop, resumably, once this is spent")
    group.add_argument("--max-steps", type=lambda text: int(_amount(text)), metavar="N", help="stop after N steps")


def add_run_options(parser: ArgumentParser) -> None:
    parser.add_argument("--draft", action="store_true", help="leave the result for `vault runs diff` and `accept`")
    parser.add_argument("--dry-run", action="store_true", help="show the queue, and start no agent")
    parser.add_argument("--sync", action="store_true", help="then publish; only a complete sweep finalizes")
    add_json(parser)
    add_agent_options(parser)


def _amount(text: str) -> float:
    if not text.removeprefix("$").replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(f"`{text}` is not a number such as 5 or 2.50")
    return float(text.removeprefix("$")[:15])


def start(args: Namespace, location: Location, order: Order) -> Run | None:
    """None if there was nothing to do."""
    settings = configured_settings(location).overridden(vars(args), args.directory)
    with locked(Journal(location).lock, f"a {order.kind}"):
        bench, notes = plan_run(location, order, settings)
        run = bench.run
        agents = []
        if needs_agent(run):
            agents = connect_agents(settings)
        elif not bench.drafts.changes(run.base, run.tip) or any(old.pending for old in bench.journal.runs()):
            return None
        bench.readable  # noqa: B018 - a source past the limits is refused before anything is journalled
        for note in notes:
            tell(note)
        begin(bench)
        _execute(args, bench, agents)
    return run


def resume(args: Namespace, location: Location, name: str) -> Run:
    journal = Journal(location)
    with locked(journal.lock, "a resumed run"):
        run = journal.find(name)
        if run.state not in RESUMABLE:
            raise GroundvaultError(f"run {run.id} is {run.state}, so there is nothing to resume", "start a new run")
        run.settings = run.settings.overridden(vars(args), args.directory)
        _execute(args, Workbench(location, run), connect_agents(run.settings))
    return run


def carry_out(args: Namespace, location: Location, order: Order) -> int:
    if args.dry_run:
        return _show_queue(args, plan_run(location, order, AgentSettings())[0])
    if args.sync:
        choose_remote(location)  # a mistake here should cost no quota
    run = start(args, location, order)
    if run is None:
        tell("No page drifted and no new code lacks one, so no agent was started.")
        if args.json:
            print_json({"run": None, "state": "complete", "commit": None, "pages": []})
        return publish(location, None) if args.sync else 0
    return conclude(args, location, run)


def conclude(args: Namespace, location: Location, run: Run) -> int:
    if args.json:
        print_json(as_json(run))
    for line in describe(run):
        (tell if args.json else say)(line)
    blocked = run.pending and not (
        location.prefix or getattr(args, "draft", False) or (run.waits and run.waits.cause is WaitCause.DRAFT)
    )
    return max(int(run.state != "complete" or bool(blocked)), publish(location, run) if args.sync else 0)


def publish(location: Location, run: Run | None) -> int:
    if run and run.pending:
        tell("Nothing was published, since the result is not applied yet.")
        return 0
    flags = Flags(finalize=bool(run and run.kind == "sweep" and run.state == "complete"))
    return sync.report(location, sync_vault(location, choose_remote(location), flags, waiting=tell), quiet=True)


def as_json(run: Run) -> dict[str, object]:
    return {
        "id": run.id,
        "run": run.id,
        "kind": run.kind,
        "state": run.state,
        "commit": run.tip if run.pending else run.applied or run.tip,
        "pages": run.finished_pages,
        "queue": run.queue,
        "written": run.written,
        "failed": [{"step": step, "reason": reason} for step, reason in run.failed.items()],
        "pending": run.pending,
        "reason": reason.sentence if (reason := run.halt or run.waits) else None,
        "cause": (run.halt.trouble or run.halt.cause) if run.halt else None,
        "source_commit": run.commit,
        "cost": round(run.cost, 4),
    }


def describe(run: Run) -> Iterator[str]:
    done = f"{len(run.finished_pages)} of {count(len(run.queue), 'page')}"
    yield (
        f"{run.kind} {run.id} is {run.state}: {done}"
        + f", ${run.cost:.2f}" * bool(run.cost)
        + (f"; {run.halt.sentence}" if run.halt else "")
    )
    yield from (f"  failed: {step}: {reason}" for step, reason in run.failed.items())
    if run.pending and run.state != "running":
        yield "Its pages are not applied" + (f", since {run.waits.sentence}" if run.waits else "") + "."
        yield f"  vault runs diff {run.id}      then `accept` or `discard`"
    elif run.applied:
        yield f"Its pages are in the vault, as commit {run.applied[:7]}."
    if run.halt and (advice := remedy(run.halt)):
        yield f"  fix: {advice}"
    if run.state in RESUMABLE:
        yield f"  vault runs resume {run.id}    takes the steps that are left"


def _show_queue(args: Namespace, bench: Workbench) -> int:
    run = bench.run
    queue = run.queue + (planning.wanted_pages(bench.look()[1]) if run.kind == "sweep" else [])
    if args.json:
        print_json({"run": None, "state": "dry-run", "commit": None, "pages": queue, "deleted": run.obsolete})
        return 0
    steps = ["survey, which may ask for more pages"] * (SURVEY not in run.done) + [f"page {path}" for path in queue]
    steps += ["docs, if a chapter is missing or due"] * bool(steps) + [f"delete {path}" for path in run.obsolete]
    for line in steps or ["nothing to do"]:
        say(line)
    return 0


def _execute(args: Namespace, bench: Workbench, agents: list[Agent]) -> None:
    run = bench.run
    tell(f"{run.kind} {run.id}: {bench.source.root} at {run.commit[:7]}, with {describe_agents(agents) or 'no agent'}")
    with progress_sender(bench.location) as sender:
        board = RunProgress(bench.run, tell, lambda board: sender.show(board.frame()))
        with _panel(board):
            execute(bench, agents, Budget(args.max_cost, args.max_steps), board)


@contextmanager
def _panel(board: RunProgress) -> Iterator[None]:
    """On a terminal, what each agent is doing stays below the lines."""
    with ExitStack() as stack:
        if is_fancy(sys.stderr):
            from rich.console import Console, Group
            from rich.live import Live
            from rich.text import Text

            def draw() -> Group:
                rows = (printable(f"  {step}: {doing}") for step, doing in board.agents.copy().items())
                return Group(
                    Text(board.headline, "bold"), *(Text(row, no_wrap=True, overflow="ellipsis") for row in rows)
                )

            stack.enter_context(Live(get_renderable=draw, console=Console(stderr=True), transient=True))
        yield
