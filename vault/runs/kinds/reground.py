"""A reground updates only the pages that a change made drift, and logs what shipped."""

from collections.abc import Iterator, Mapping, Sequence

from linkgraph.conventions import DOCS
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.manage.index_and_log import last_logged_commit
from vault.runs import planning
from vault.runs.decisions import last_covering
from vault.runs.draft.closing import harmless
from vault.runs.kinds.interface import Phase, RunKind, RunRequest, Work
from vault.runs.record.run import SURVEY, Run
from vault.runs.steps.docs_step import docs_steps
from vault.runs.steps.page_step import page_steps
from vault.runs.survey.change_survey import new_code, survey_of_change
from vault.runs.workbench import Workbench


class Reground(RunKind):
    name = "reground"
    coverage = "change"
    idle_note = "No page needs an agent and no new code lacks a page, so no agent was started."

    def prepare(self, bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> None:
        run = bench.run
        if not run.staged:
            run.since = run.since or _covered_so_far(bench, request, earlier)
            run.title = request.title or planning.shipped_title(request.source, run.commit)

    def find_work(self, bench: Workbench, request: RunRequest, judge: Judge, verdicts: Mapping[str, Verdict]) -> Work:
        run = bench.run
        outgrown = planning.outgrown_pages(judge, verdicts, run.since, request.touched)
        if run.staged:
            return Work(planning.ready_pages(judge, verdicts, outgrown))
        # Unattended, a page that no run could mend would be paid for again at each commit.
        earlier = bench.journal.runs() if request.unattended else []
        failed = {page for old in earlier for page in old.failed}
        tried = failed.union(*(old.unsure for old in earlier))
        broken = {path for path, verdict in verdicts.items() if verdict.status == "broken" and path not in tried}
        doubted = {path for path, verdict in verdicts.items() if verdict.drifted and judge.stamps.unsure(path)}
        pages = planning.ready_pages(judge, verdicts, outgrown | broken | (doubted - failed))
        # The docs step takes up a chapter that has drifted, and is only reached after some other step.
        others = [path for path in pages if not path.startswith(DOCS)]
        return Work(others or pages, survey=bool(new_code(bench, judge)))

    def phases(self, bench: Workbench) -> Iterator[Phase]:
        if SURVEY not in bench.run.done:
            yield Phase("survey", [survey_of_change(bench)])
        yield Phase("pages", page_steps(bench))  # the drifted pages are known even if the survey failed
        if not bench.run.staged:
            yield Phase("docs", docs_steps(bench, whole_book=False))

    def log_title(self, run: Run) -> str | None:
        return None if run.staged else f"shipped: {harmless(run.title)}"


def _covered_so_far(bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> str | None:
    """The source commit that the wiki last caught up with, if that is known."""
    covering = last_covering(earlier, request.unattended)
    if covering and not request.unattended:
        since, _ = planning.read_range(request.source, covering.commit)  # a person is told if it has gone
        return since
    # The log comes with a clone, though after a squash its commit may not.
    commit = covering.commit if covering else last_logged_commit(bench.workspace().graph)
    return request.source.commit_id(commit) if commit else None
