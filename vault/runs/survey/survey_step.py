"""The step that decides which pages the wiki needs, by writing the index."""

from collections.abc import Callable, Collection

from linkgraph.conventions import INDEX, is_topic
from vault.runs.draft.closing import harmless
from vault.runs.planning import wanted_pages
from vault.runs.record.run import SURVEY
from vault.runs.steps.step import Step, Written
from vault.runs.survey.prompt_values import change_values, survey_values
from vault.runs.workbench import Workbench


def survey_of_source(bench: Workbench) -> Step:
    """A survey of all the code. Every page that the index then wants joins the queue."""
    return _survey(bench, "survey", survey_values, lambda said: _queue_wanted(bench, ()))


def survey_of_change(bench: Workbench) -> Step:
    """A survey of one change. Only the pages that it asks for itself join the queue, and its summary is logged."""
    wanted_before = set(wanted_pages(bench.workspace().graph))

    def finished(said: str) -> None:
        _queue_wanted(bench, wanted_before)
        bench.run.summary = harmless(said)

    return _survey(bench, "change", change_values, finished)


def _survey(
    bench: Workbench, prompt: str, values: Callable[[Workbench], dict[str, str]], finished: Callable[[str], None]
) -> Step:
    return Step(
        name=SURVEY,
        kind="survey",
        prompt=prompt,
        values=lambda: values(bench),
        may_write=lambda path: path == INDEX,
        lacking=lambda written: _lacking(bench, written),
        finished=finished,
    )


def _lacking(bench: Workbench, written: Written) -> str | None:
    graph = bench.workspace(written).graph
    wanted = wanted_pages(graph)
    if not wanted and not any(map(is_topic, graph.pages)):
        return f"{INDEX} asks for no page"
    if wanted and len(graph.pages) + len(wanted) > bench.config.max_pages:
        return f"{INDEX} asks for {len(wanted):,} more pages, which is over `max-pages`"
    return None


def _queue_wanted(bench: Workbench, left_out: Collection[str]) -> None:
    known = {*bench.run.queue, *left_out}
    wanted = filter(bench.is_ours, wanted_pages(bench.workspace().graph))
    bench.run.queue += [path for path in wanted if path not in known]
