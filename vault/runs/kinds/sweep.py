"""A sweep writes the wiki, or brings it up to date: all of it, or a part."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from linkgraph.conventions import is_index, is_topic
from linkgraph.wording import count, listed
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.manage.index_and_log import IN_PART, entry_lines
from vault.runs import planning
from vault.runs.kinds.interface import Phase, RunKind, RunRequest, Work
from vault.runs.record.run import SURVEY, Run
from vault.runs.steps.docs_step import docs_steps
from vault.runs.steps.page_step import page_steps
from vault.runs.steps.step import Step
from vault.runs.steps.workflow_step import verify_new_pages
from vault.runs.survey.page_queue import is_full, with_wanted
from vault.runs.survey.sweep_surveys import area_surveys, due_areas, first_survey
from vault.runs.survey.territory import Territory
from vault.runs.survey.wanted import wanted_pages
from vault.runs.workbench import Workbench

_territory = lru_cache(1)(Territory)  # it takes a reading of all the code, which the parts of one run share


class Sweep(RunKind):
    name = "sweep"
    coverage = "vault"

    def prepare(self, bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> None:
        run = bench.run
        run.scope, run.page_limit = list(request.scope), request.page_limit
        if _is_limited(run):
            run.coverage = "pages"  # so it finalizes no sync, and no reground starts from its commit
        _territory(bench).require_readable_scope()

    def find_work(self, bench: Workbench, request: RunRequest, judge: Judge, verdicts: Mapping[str, Verdict]) -> Work:
        run, scope = bench.run, _territory(bench).scope
        pages, obsolete = planning.sweep_pages(judge, verdicts)
        if run.scope:
            pages = [page for page in pages if any(scope.touches(cited.path) for cited in verdicts[page].citations)]
            obsolete = [page for page in obsolete if all(scope.holds(cited.path) for cited in verdicts[page].citations)]
        if run.page_limit is None:
            pages = [page for page in pages if not _is_mended_by_deleting(judge, verdicts[page], obsolete)]
            return Work(pages, survey=True, obsolete=obsolete)
        planned = with_wanted(bench, pages)
        if is_full(bench, planned):
            return Work(planned[: run.page_limit])  # a survey could only plan pages that this run will not write
        return Work(pages, survey=True)

    def phases(self, bench: Workbench) -> Iterator[Phase]:
        run = bench.run
        if SURVEY not in run.done:
            first = first_survey(bench, _territory(bench))
            yield Phase("survey", [first])
            if first.name not in run.done:
                return
        if SURVEY not in run.done:
            yield from _area_phases(bench)
        yield Phase("pages", page_steps(bench))
        yield Phase("verify", verify_new_pages(bench))
        yield Phase("docs", docs_steps(bench, whole_book=not _is_limited(run)))

    def foreseen_pages(self, bench: Workbench) -> list[str]:
        return with_wanted(bench, bench.run.queue)[: bench.run.page_limit]

    def foreseen_steps(self, bench: Workbench) -> list[Step]:
        steps = super().foreseen_steps(bench)
        if SURVEY in bench.run.done:
            return steps
        first, *pages = steps
        return [first, *area_surveys(bench, _territory(bench)), *pages]

    def opening_notes(self, bench: Workbench) -> list[str]:
        territory = _territory(bench)
        notes = [f"left out: {row.describe(3)}" for row in territory.left_out(territory.scope.files)]
        if SURVEY not in bench.run.done and (due := due_areas(bench, territory)):
            notes.append(f"{count(len(due), 'area')} to survey: {listed([area.name for area in due], 20)}")
        return notes

    def closing_notes(self, bench: Workbench) -> list[str]:
        run, territory = bench.run, _territory(bench)
        graph, notes = bench.workspace().graph, []
        waiting = [page.path for page in wanted_pages(graph) if page.path not in run.queue and bench.is_ours(page.path)]
        if waiting:
            notes.append(f"planned, and left for a later sweep: {listed(waiting, 5)}")
        if bare := [area.name for area in due_areas(bench, territory) if area.index_page not in graph.paths]:
            notes.append(f"areas with no plan yet: {listed(bare)}")
        return notes

    def log_title(self, run: Run) -> str | None:
        pages = [path for path in run.written if is_topic(path)]
        if not pages and not (run.completed and run.obsolete):
            return None
        title = f"sweep: pages written: {len(pages)}"
        return f"{title} {IN_PART}" if _is_limited(run) else title


def _is_limited(run: Run) -> bool:
    return bool(run.scope) or run.page_limit is not None


def _is_mended_by_deleting(judge: Judge, verdict: Verdict, obsolete: Sequence[str]) -> bool:
    """Whether this is an index that has drifted only in lines that will go with their pages."""
    if not is_index(verdict.path):
        return False
    doomed = entry_lines(judge.graph, judge.workspace.text(verdict.path), obsolete, verdict.path)
    return bool(doomed) and all(item.line in doomed for item in verdict.evidence if item.status in ("broken", "stale"))


def _area_phases(bench: Workbench) -> Iterator[Phase]:
    """With a limit on pages the areas take turns, so that none is surveyed once the queue is full."""
    run, steps = bench.run, area_surveys(bench, _territory(bench))
    for together in [steps] if run.page_limit is None else [[step] for step in steps]:
        if not is_full(bench, run.queue):
            yield Phase("survey", together)
    if not any(step.name in run.failed for step in steps):
        run.done.append(SURVEY)
        bench.record()
