"""A reground updates only the pages that a change made drift, and logs what shipped."""

from collections.abc import Iterator, Mapping, Sequence

from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.manage.index_and_log import last_logged_commit
from vault.runs import planning
from vault.runs.decisions import last_covering
from vault.runs.draft.closing import harmless
from vault.runs.kinds.interface import Phase, RunKind, RunRequest, Work
from vault.runs.record.run import Run
from vault.runs.steps.docs_step import docs_steps
from vault.runs.steps.page_step import page_steps
from vault.runs.survey.change_survey import survey_of_change
from vault.runs.workbench import Workbench


class Reground(RunKind):
    name = "reground"
    coverage = "change"

    def prepare(self, bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> None:
        run = bench.run
        run.since = run.since or _covered_so_far(bench, request, earlier)
        run.title = request.title or planning.shipped_title(request.source, run.commit)

    def find_work(self, bench: Workbench, request: RunRequest, judge: Judge, verdicts: Mapping[str, Verdict]) -> Work:
        since = bench.run.since
        pages = planning.reground_pages(judge, verdicts, since, request.touched)
        if since is None:
            return Work(pages)  # there is no change to survey
        return Work(pages, survey=bool(pages or planning.new_areas(judge, since, lambda path: path in bench.readable)))

    def phases(self, bench: Workbench) -> Iterator[Phase]:
        yield Phase("survey", [survey_of_change(bench)])
        yield Phase("pages", page_steps(bench))  # the drifted pages are known even if the survey failed
        yield Phase("docs", docs_steps(bench, whole_book=False))

    def log_title(self, run: Run) -> str:
        return f"shipped: {harmless(run.title)}"


def _covered_so_far(bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> str | None:
    """The source commit that the wiki last caught up with, if that is known."""
    covering = last_covering(earlier, request.unattended)
    if covering and not request.unattended:
        since, _ = planning.read_range(request.source, covering.commit)  # a person is told if it has gone
        return since
    # The log comes with a clone, though after a squash its commit may not.
    commit = covering.commit if covering else last_logged_commit(bench.workspace().graph)
    return request.source.commit_id(commit) if commit else None
