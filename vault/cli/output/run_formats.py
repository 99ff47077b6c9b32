"""A run as the terminal and JSON show it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

from linkgraph.wording import count
from vault.cli.output.terminal import is_fancy, printable
from vault.freshness.stamps.questions import ROUTINE
from vault.runs.lifecycle import Preview
from vault.runs.record.exchanges import Exchange
from vault.runs.record.reasons import remedy
from vault.runs.record.run import RESUMABLE, Doubt, Run
from vault.runs.run_progress import RunProgress

NO_RUN: dict[str, object] = {"run": None, "state": "complete", "commit": None, "pages": [], "unsure": []}
_DOUBTS_PER_PAGE = 5


def as_json(run: Run) -> dict[str, object]:
    reason = run.halt or run.waits
    return {
        "id": run.id,
        "run": run.id,
        "kind": run.kind,
        "state": run.state,
        "commit": run.applied if run.applied and not run.pending else run.tip,
        "pages": run.finished_pages,
        "unsure": sorted(run.unsure),
        "doubts": [{"path": path, **asdict(doubt)} for path, doubts in sorted(run.unsure.items()) for doubt in doubts],
        "queue": run.queue,
        "written": run.written,
        "failed": [{"step": step, "reason": problem} for step, problem in run.failed.items()],
        "pending": run.pending,
        "reason": reason.sentence if reason else None,
        "cause": _cause(run),
        "source_commit": run.commit,
        "cost": round(run.cost, 4),
    }


def exchange_as_json(exchange: Exchange) -> dict[str, object]:
    return asdict(exchange) | {"quotes": [{"path": path, "quote": text} for path, text in exchange.quotes]}


def _cause(run: Run) -> str | None:
    """The reason in one word, for programs."""
    if run.halt:
        return run.halt.trouble or run.halt.cause
    return run.waits.cause if run.waits else None


def describe(run: Run) -> Iterator[str]:
    """How the run stands, and what the user can do next."""
    headline = f"{run.kind} {run.id} is {run.state}: {_pages_done(run)}"
    if run.cost:
        headline += f", ${run.cost:.2f}"
    yield f"{headline}; {run.halt.sentence}" if run.halt else headline
    if run.halt and remedy(run.halt):
        yield f"  fix: {remedy(run.halt)}"
    for step, problem in run.failed.items():
        yield f"  failed: {step}: {problem}"
    yield from _doubts(run)
    if run.awaits_review:
        yield f"Its pages are not applied, since {run.waits.sentence}." if run.waits else "Its pages are not applied."
        yield f"  vault runs diff {run.id}      then `accept` or `discard`"
    elif run.staged and run.tip != run.start and run.base == run.tip:
        yield "Its pages and stamps are staged, and nothing is committed."
    elif run.applied:
        yield f"Its pages are in the vault, as commit {run.applied[:7]}."
    if run.state in RESUMABLE:
        yield f"  vault runs resume {run.id}    takes the steps that are left"


def _doubts(run: Run) -> Iterator[str]:
    for path, doubts in sorted(run.unsure.items()):
        lines = [f"{path}:{doubt.line}: {_explained(doubt)}" for doubt in doubts]
        yield from (f"  unsure: {line}" for line in lines[:_DOUBTS_PER_PAGE])
        if len(lines) > _DOUBTS_PER_PAGE:
            yield f"  unsure: {path}: {len(lines) - _DOUBTS_PER_PAGE} more, which `vault runs show --json` lists"
    if run.unsure:
        yield "Those paragraphs are not stamped. `vault review` takes you through the drifted ones."


def _explained(doubt: Doubt) -> str:
    return doubt.why if doubt.reason == ROUTINE else f"{doubt.reason} ({doubt.why})"


def describe_steps(run: Run) -> Iterator[str]:
    yield f"Source: {run.source} at {run.commit[:7]}. Draft: {run.ref}"
    states = dict.fromkeys(run.queue, "to do") | dict.fromkeys(run.done, "done") | dict.fromkeys(run.failed, "failed")
    for step, state in states.items():
        yield f"  {state:<7}{step}"


def list_row(run: Run) -> str:
    row = f"{run.id}  {run.kind:<8}  {run.state:<11}  @ {run.commit[:7]}  {_pages_done(run)}"
    return f"{row}, awaits review" if run.awaits_review else row


def _pages_done(run: Run) -> str:
    return f"{len(run.finished_pages)} of {count(len(run.queue), 'page')}"


def preview_as_json(preview: Preview) -> dict[str, object]:
    return {
        **NO_RUN,
        "state": "dry-run",
        "pages": preview.pages,
        "deleted": preview.deleted,
        "steps": len(preview.steps),
        "prompt_bytes": sum(step.prompt_bytes for step in preview.steps),
    }


def describe_preview(preview: Preview) -> list[str]:
    lines = ["survey, which may ask for more pages"] if preview.survey else []
    lines += [f"page {path}" for path in preview.pages]
    if preview.may_add_steps:
        lines.append("docs, if a chapter is missing or due")
    lines += [f"delete {path}" for path in preview.deleted]
    if preview.steps:
        size = count(sum(step.prompt_bytes for step in preview.steps), "byte")
        bound = "at least " if preview.may_add_steps else ""
        lines.append(f"That is {bound}{count(len(preview.steps), 'step')} and {size} of prompt, before any repair.")
    return lines or ["nothing to do"]


@contextmanager
def live_panel(progress: RunProgress) -> Iterator[None]:
    """On a terminal, keep what each agent is doing in view below the lines."""
    if not is_fancy(sys.stderr):
        yield
        return
    from rich.console import Console, Group
    from rich.live import Live
    from rich.text import Text

    def draw() -> Group:
        rows = (printable(f"  {step}: {doing}") for step, doing in progress.agents.copy().items())
        return Group(Text(progress.headline, "bold"), *(Text(row, no_wrap=True, overflow="ellipsis") for row in rows))

    with Live(get_renderable=draw, console=Console(stderr=True), transient=True):
        yield
