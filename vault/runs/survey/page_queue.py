"""Which of the pages that the indexes ask for a run takes on."""

from collections.abc import Collection

from vault.runs.survey.scope import SweepScope, paths_named
from vault.runs.survey.wanted import Wanted, wanted_pages
from vault.runs.workbench import Workbench


def queue_wanted(bench: Workbench, left_out: Collection[str] = ()) -> None:
    """Add the wanted pages to the queue, in the order of the indexes, up to the run's limit."""
    run = bench.run
    run.queue = with_wanted(bench, run.queue, left_out)[: run.page_limit]


def with_wanted(bench: Workbench, queue: list[str], left_out: Collection[str] = ()) -> list[str]:
    """The queue, and after it the wanted pages that are in the run's scope."""
    known = {*queue, *left_out}
    wanted = [page for page in wanted_pages(bench.workspace().graph) if bench.is_ours(page.path)]
    if bench.run.scope:
        wanted = _in_scope(bench, wanted)
    return [*queue, *(page.path for page in wanted if page.path not in known)]


def is_full(bench: Workbench, queue: Collection[str]) -> bool:
    limit = bench.run.page_limit
    return limit is not None and len(queue) >= limit


def _in_scope(bench: Workbench, wanted: list[Wanted]) -> list[Wanted]:
    """The paths in a page's line decide. A line that has none counts if this run wrote it."""
    workspace, start = bench.workspace(), bench.drafts.snapshot(bench.run.start)
    source = workspace.require_source()
    scope = SweepScope(source, bench.run.scope)

    def is_in_scope(page: Wanted) -> bool:
        line = workspace.text(page.index_page).split("\n")[page.line - 1]
        if named := paths_named(source, line):
            return any(map(scope.touches, named))
        return page.index_page not in start.files or line.encode() not in start.read(page.index_page)

    return list(filter(is_in_scope, wanted))
