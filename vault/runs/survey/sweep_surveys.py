"""The surveys of a sweep: one for a small source, and for a large one the top survey and then one for each area."""

from linkgraph.conventions import INDEX, is_topic
from vault.freshness.coverage import uncovered
from vault.runs.record.run import SURVEY
from vault.runs.steps.step import Step, Written
from vault.runs.survey import prompt_values
from vault.runs.survey.area_records import AREA_KEY, with_record
from vault.runs.survey.areas import Area
from vault.runs.survey.page_queue import queue_wanted
from vault.runs.survey.scope import paths_named
from vault.runs.survey.survey_step import lacking
from vault.runs.survey.territory import Territory
from vault.runs.survey.wanted import unwritten
from vault.runs.workbench import Workbench
from vault.workspace.workspace import Workspace

TOP_SURVEY = "(top survey)"  # in levels, `SURVEY` is done only once the areas' surveys are


def first_survey(bench: Workbench, territory: Territory) -> Step:
    """The survey that writes the top index."""

    def values() -> dict[str, str]:
        if territory.areas:
            return prompt_values.top_values(bench, territory, due_areas(bench, territory))
        return prompt_values.survey_values(bench, territory)

    return Step(
        name=TOP_SURVEY if territory.areas else SURVEY,
        kind="survey",
        prompt="top" if territory.areas else "survey",
        values=values,
        may_write=lambda path: path == INDEX,
        lacking=lambda written: lacking(bench, bench.workspace(written).graph),
        finished=lambda said: queue_wanted(bench),
    )


def area_surveys(bench: Workbench, territory: Territory) -> list[Step]:
    """A step for each area that is due, in the order in which the top index has them."""
    due = due_areas(bench, territory)
    order = list(dict.fromkeys(page.path for page in unwritten(bench.workspace().graph)))
    due.sort(key=lambda area: order.index(area.index_page) if area.index_page in order else len(order))
    return [_area_survey(bench, territory, area, due) for area in due]


def due_areas(bench: Workbench, territory: Territory) -> list[Area]:
    """The areas in the run's scope that the top index wants, or that have code which the wiki does not account for."""
    workspace = bench.workspace()
    wanted = {page.path for page in unwritten(workspace.graph)}
    missed = set(uncovered(workspace, territory.code))

    def is_due(area: Area) -> bool:
        code = territory.code_by_area.get(area)
        if not code or not bench.is_ours(area.index_page):
            return False
        return area.index_page in wanted or bool(missed.intersection(code) - _named_in_index(workspace, area))

    return list(filter(is_due, territory.areas))


def _named_in_index(workspace: Workspace, area: Area) -> set[str]:
    """The files that an area's index has a page for, or leaves out on purpose. The area's own folder says nothing."""
    if area.index_page not in workspace.graph.paths:
        return set()
    source = workspace.require_source()
    named = paths_named(source, workspace.text(area.index_page), area.paths)
    whole = [path for path in named if any(f"{own}/".startswith(f"{path}/") for own in area.paths) or path == "."]
    return {file for path in named if path not in whole for file in source.matches(path)}


def _area_survey(bench: Workbench, territory: Territory, area: Area, due: list[Area]) -> Step:
    index = area.index_page

    def area_lacking(written: Written) -> str | None:
        graph = bench.workspace(written).graph
        if index not in graph.paths:
            is_wanted = any(page.path == index for page in unwritten(graph))
            return f"the agent did not write {index}, which {INDEX} links to" if is_wanted else None
        lists_a_page = any(edge.resolved is None or is_topic(edge.resolved) for edge in graph.links(index))
        if (
            index in written
            and not lists_a_page
            and not paths_named(territory.source, written[index].decode(errors="replace"))
        ):
            return f"{index} neither asks for a page nor names the code that it leaves out"
        return lacking(bench, graph, index)

    def finished(said: str) -> None:
        _record(bench, area)
        queue_wanted(bench)

    return Step(
        name=f"(survey of {area.name})",
        kind="survey",
        prompt="area",
        values=lambda: prompt_values.area_values(bench, territory, area, due),
        may_write=lambda path: path == index,
        lacking=area_lacking,
        finished=finished,
        page=index,
    )


def _record(bench: Workbench, area: Area) -> None:
    workspace, index = bench.workspace(), area.index_page
    if index in workspace.graph.paths and AREA_KEY not in map(str.lower, workspace.graph.page(index).properties):
        contents = {index: with_record(workspace.snapshot.read(index), area)}
        bench.run.tip = bench.drafts.extend(bench.run.tip, contents, f"Record the area {area.name}")
