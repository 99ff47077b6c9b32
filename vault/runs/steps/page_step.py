"""The step that writes one page, or brings it up to date."""

from vault.runs.steps import prompting
from vault.runs.steps.step import Step, Written
from vault.runs.workbench import Workbench


def page_steps(bench: Workbench) -> list[Step]:
    """A step for each page in the run's queue."""
    return [_page_step(bench, page) for page in bench.run.queue]


def _page_step(bench: Workbench, page: str) -> Step:
    return Step(
        name=page,
        kind="page",
        prompt="page",
        values=lambda: prompting.page_values(bench, page),
        may_write=lambda path: path == page,
        lacking=lambda written: _lacking(bench, page, written),
        vouched=[page],
        page=page,
    )


def _lacking(bench: Workbench, page: str, written: Written) -> str | None:
    if page in written:
        return None if written[page].strip() else "the agent left the page empty"
    judge = bench.judge()
    if page not in judge.graph.paths:
        return "the agent did not write the page"
    if judge.verdicts([page])[page].status == "broken":
        return "the agent left a broken page as it was"
    return None
