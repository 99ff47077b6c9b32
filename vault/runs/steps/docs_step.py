"""The step that compiles chapters from the pages. It reads the source only if the code has outgrown a chapter."""

from collections.abc import Collection, Iterator

from linkgraph.conventions import DOCS as DOCS_FOLDER
from linkgraph.conventions import INDEX, indexes_among, is_topic
from linkgraph.markdown.properties import body_start
from linkgraph.page import decode
from vault.freshness.judge import Judge
from vault.freshness.pages.page_digest import page_digest
from vault.freshness.pages.subjects import linked_pages
from vault.freshness.stamps.grounding import awaits_a_person
from vault.git.diffs import hunks
from vault.runs.record.run import DOCS
from vault.runs.steps.prompting import excerpt, fitted, quoted
from vault.runs.steps.step import Step, Values
from vault.runs.workbench import Workbench


def docs_steps(bench: Workbench, *, whole_book: bool) -> list[Step]:
    """One step if a chapter is due, and else none.

    A chapter is due if it has drifted, or if the run reworded a page that it links to. With `whole_book`, so is one
    whose pages were reworded earlier, and chapters may be added.
    """
    run = bench.run
    if run.failed:
        return []  # chapters are compiled once, from all of the pages
    judge = bench.judge()
    chapters = [path for path in judge.graph.pages if path.startswith(DOCS_FOLDER) and bench.is_ours(path)]
    reworded = _reworded_pages(bench, judge)
    verdicts = judge.verdicts([path for path in chapters if path not in run.queue])
    drifted = {path for path, item in verdicts.items() if item.drifted and not awaits_a_person(judge, path)}
    lagging = {path for path, item in verdicts.items() if whole_book and (item.drifted or item.status == "touched")}
    following = {path for path in chapters if not reworded.isdisjoint(linked_pages(judge.graph, path))}
    due = sorted(drifted | lagging | following)
    pages_at_start = bench.drafts.snapshot(run.start).files
    has_new_pages = any(is_topic(path) and path not in pages_at_start for path in run.written)
    book_has_gaps = whole_book and (has_new_pages or not chapters)
    if not due and not book_has_gaps:
        return []

    def may_write(path: str) -> bool:
        if path in due or (path == INDEX and not reworded.isdisjoint(pages_at_start)):
            return True
        return whole_book and path.startswith(DOCS_FOLDER) and (has_new_pages or path not in chapters)

    step = Step(
        name=DOCS,
        kind="docs",
        prompt="docs",
        values=lambda: _values(bench, due, reworded, may_add=whole_book),
        may_write=may_write,
        vouched=due,
        reads_source=bool(drifted),
        quotes_pages=True,
    )
    return [step]


def _reworded_pages(bench: Workbench, judge: Judge) -> set[str]:
    """The pages that the run adds, deletes or rewords. One that only got a new stamp has nothing new to say."""
    start = bench.drafts.snapshot(bench.run.start)

    def is_reworded(page: str) -> bool:
        return page not in start.files or page_digest(start.read(page)) != judge.history.digest(page)

    written = [page for page in bench.run.written if page in judge.graph.paths]
    return {*bench.run.obsolete, *filter(is_reworded, written)}


def _values(bench: Workbench, due: Collection[str], reworded: Collection[str], may_add: bool) -> Values:
    judge = bench.judge()
    at_start = bench.drafts.snapshot(bench.run.start).files
    drawn_on = {page for chapter in due for page in linked_pages(judge.graph, chapter) if page in reworded}
    return {
        "index": excerpt(judge.workspace.text(INDEX)) if may_add and INDEX in judge.graph.paths else "",
        "chapters": quoted("\n".join(path for path in judge.graph.pages if path.startswith(DOCS_FOLDER))),
        "due": quoted("\n".join(due)),
        "written": excerpt("\n".join(path for path in bench.run.written if is_topic(path) and path not in at_start)),
        "diff": fitted(list(_page_diffs(bench, judge, sorted(drawn_on.intersection(at_start))))),
        "areas": quoted("\n".join(path for path in indexes_among(judge.graph.pages) if may_add and path != INDEX)),
        "scope": "Add any chapter that is missing." if may_add else "Add no chapter.",
    }


def _page_diffs(bench: Workbench, judge: Judge, pages: Collection[str]) -> Iterator[str]:
    """What the run did to the text of these pages. A page has long lines, so only those that changed are given."""
    start = bench.drafts.snapshot(bench.run.start)
    for page in pages:
        if page in bench.run.obsolete:
            yield f"--- {page}\n(its code is gone, so it will be deleted: drop what rests on it, and the links to it)\n"
            continue
        old, new = (text[body_start(text) :] for text in (decode(start.read(page)), judge.workspace.text(page)))
        found = hunks(old.encode(errors="replace"), new.encode(errors="replace"))
        lines = (line for hunk in found for line in hunk.text.split("\n") if line.startswith(("+", "-")))
        yield "\n".join([f"--- {page}", *lines, ""])
