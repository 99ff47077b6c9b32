"""A sweep writes the wiki, or brings all of it up to date."""

from collections.abc import Iterator, Mapping

from linkgraph.conventions import is_topic
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.runs import planning
from vault.runs.kinds.interface import Phase, RunKind, RunRequest, Work
from vault.runs.record.run import SURVEY, Run
from vault.runs.steps.docs_step import docs_steps
from vault.runs.steps.page_step import page_steps
from vault.runs.survey.survey_step import survey_of_source
from vault.runs.workbench import Workbench


class Sweep(RunKind):
    name = "sweep"
    coverage = "vault"

    def find_work(self, bench: Workbench, request: RunRequest, judge: Judge, verdicts: Mapping[str, Verdict]) -> Work:
        pages, obsolete = planning.sweep_pages(judge, verdicts)
        return Work(pages, survey=True, obsolete=obsolete)

    def phases(self, bench: Workbench) -> Iterator[Phase]:
        yield Phase("survey", [survey_of_source(bench)])
        if SURVEY in bench.run.done:
            yield Phase("pages", page_steps(bench))
            yield Phase("docs", docs_steps(bench, whole_book=True))

    def foreseen_pages(self, bench: Workbench) -> list[str]:
        return [*bench.run.queue, *planning.wanted_pages(bench.workspace().graph)]

    def log_title(self, run: Run) -> str | None:
        pages = [path for path in run.written if is_topic(path)]
        deletes = run.completed and run.obsolete
        return f"sweep: pages written: {len(pages)}" if pages or deletes else None
