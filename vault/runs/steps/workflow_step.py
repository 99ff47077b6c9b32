"""The step that applies a workflow's prompt to one page."""

from collections.abc import Iterable

from linkgraph.conventions import is_topic
from vault.runs.record.run import Workflow
from vault.runs.steps.page_step import editing_values
from vault.runs.steps.step import Step
from vault.runs.workbench import Workbench
from vault.runs.workflows.library import VERIFY


def workflow_steps(bench: Workbench, workflow: Workflow, pages: Iterable[str]) -> list[Step]:
    """A step for each of these pages, which the run has no other step for."""
    return [_step(bench, workflow, page, name=page) for page in pages]


def verify_new_pages(bench: Workbench) -> list[Step]:
    """For `sweep --verify`: a step for each page that the run has added. Without that option there are none."""
    run = bench.run
    if run.follow_up is None:
        return []
    at_start = bench.drafts.snapshot(run.start).files
    new = [page for page in run.finished_pages if is_topic(page) and page not in at_start]
    return [_step(bench, run.follow_up, page, name=f"({run.follow_up.name} {page})") for page in new]


def _step(bench: Workbench, workflow: Workflow, page: str, name: str) -> Step:
    return Step(
        name=name,
        kind=VERIFY if workflow.name == VERIFY else "workflow",
        prompt="workflow",
        values=lambda: editing_values(bench, bench.judge(), page),
        may_write=lambda path: path == page,
        vouched=[page],
        page=page,
        instructions=workflow.prompt,
        questions_everything=workflow.questions_everything,
    )
