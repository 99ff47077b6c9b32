"""A workflow gives each of some pages to an agent, with a named prompt. `verify` is one."""

from collections.abc import Iterator, Mapping, Sequence

from linkgraph.conventions import DOCS
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.runs.kinds.interface import Phase, RunKind, RunRequest, Work
from vault.runs.planning import awaits_code
from vault.runs.record.run import Run
from vault.runs.steps.workflow_step import workflow_steps
from vault.runs.workbench import Workbench
from vault.runs.workflows.library import VERIFY


class WorkflowRun(RunKind):
    name = "workflow"
    coverage = "pages"
    idle_note = "The workflow picks no page, so no agent was started."

    def prepare(self, bench: Workbench, request: RunRequest, earlier: Sequence[Run]) -> None:
        assert request.workflow
        bench.run.workflow = request.workflow.workflow

    def find_work(self, bench: Workbench, request: RunRequest, judge: Judge, verdicts: Mapping[str, Verdict]) -> Work:
        assert request.workflow
        pages = dict.fromkeys(request.pages or request.workflow.picks(verdicts))
        known = judge.verdicts([path for path in pages if path in judge.graph.paths])
        return Work([path for path, verdict in known.items() if not awaits_code(judge, verdict)])

    def phases(self, bench: Workbench) -> Iterator[Phase]:
        """Chapters come last, so that they are stamped against their pages as those end up."""
        run = bench.run
        assert run.workflow
        chapters = [path for path in run.queue if path.startswith(DOCS)]
        for pages in ([path for path in run.queue if not path.startswith(DOCS)], chapters):
            yield Phase(self.name, workflow_steps(bench, run.workflow, pages))


class Verify(WorkflowRun):
    name = VERIFY
    idle_note = "No page cites code, so no agent was started."
