"""The step that compiles chapters from the pages. It does not read the source."""

from linkgraph.conventions import DOCS as DOCS_FOLDER
from linkgraph.conventions import is_topic
from vault.freshness.judge import Judge
from vault.freshness.page_digest import page_digest
from vault.freshness.subjects import linked_pages
from vault.runs.record.run import DOCS
from vault.runs.steps import prompting
from vault.runs.steps.step import Step
from vault.runs.workbench import Workbench


def docs_steps(bench: Workbench, *, whole_book: bool) -> list[Step]:
    """One step if a chapter is due, and else none.

    A chapter is due if the run reworded a page that it links to. With `whole_book`, so is one that drifted earlier,
    and chapters may be added.
    """
    run = bench.run
    if run.failed:
        return []  # chapters are compiled once, from all of the pages
    judge = bench.judge()
    chapters = [path for path in judge.graph.pages if path.startswith(DOCS_FOLDER) and bench.is_ours(path)]
    reworded = _reworded_pages(bench, judge)
    verdicts = judge.verdicts(chapters) if whole_book else {}
    drifted = {path for path, verdict in verdicts.items() if verdict.status in ("broken", "stale", "touched")}
    due = [path for path in chapters if path in drifted or not reworded.isdisjoint(linked_pages(judge.graph, path))]
    pages_at_start = bench.drafts.snapshot(run.start).files
    has_new_pages = any(is_topic(path) and path not in pages_at_start for path in run.written)
    book_has_gaps = whole_book and (has_new_pages or not chapters)
    if not due and not book_has_gaps:
        return []

    def may_write(path: str) -> bool:
        if path in due:
            return True
        return whole_book and path.startswith(DOCS_FOLDER) and (has_new_pages or path not in chapters)

    step = Step(
        name=DOCS,
        kind="docs",
        prompt="docs",
        values=lambda: prompting.docs_values(bench, due, may_add=whole_book),
        may_write=may_write,
        vouched=due,
        reads_source=False,
    )
    return [step]


def _reworded_pages(bench: Workbench, judge: Judge) -> set[str]:
    """The pages that the run adds, deletes or rewords. One that only got a new stamp has nothing new to say."""
    start = bench.drafts.snapshot(bench.run.start)

    def is_reworded(page: str) -> bool:
        return page not in start.files or page_digest(start.read(page)) != judge.history.digest(page)

    written = [page for page in bench.run.written if page in judge.graph.paths]
    return {*bench.run.obsolete, *filter(is_reworded, written)}
