"""The step that writes one page, or brings it up to date."""

from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import Resolver
from vault.freshness.judge import Judge
from vault.runs.steps.changes import change_values
from vault.runs.steps.prompting import excerpt, has_own_prompt, quoted
from vault.runs.steps.step import Step, Values, Written
from vault.runs.survey.scope import paths_named
from vault.runs.survey.source_map import source_map
from vault.runs.survey.wanted import indexes_of
from vault.runs.workbench import Workbench


def page_steps(bench: Workbench) -> list[Step]:
    """A step for each page in the run's queue."""
    existing = bench.workspace().snapshot.files
    return [page_step(bench, page, exists=page in existing) for page in bench.run.queue]


def page_step(bench: Workbench, page: str, *, exists: bool) -> Step:
    # A user's own `page.md` stands for both prompts, unless they have an `update.md` too.
    updates = exists and (has_own_prompt(bench, "update") or not has_own_prompt(bench, "page"))

    def values() -> Values:
        judge = bench.judge()
        return editing_values(bench, judge, page) if updates else _writing_values(bench, judge, page)

    return Step(
        name=page,
        kind="page",
        prompt="update" if updates else "page",
        values=values,
        may_write=lambda path: path == page,
        lacking=lambda written: _lacking(page, exists, written),
        vouched=[page],
        page=page,
    )


def editing_values(bench: Workbench, judge: Judge, path: str) -> Values:
    """What any step that edits a page must know."""
    anchors = quoted("\n".join(_anchors_into(judge.graph, path)))
    return {"page": path, "anchors": anchors, **change_values(bench, judge, path)}


def _writing_values(bench: Workbench, judge: Judge, path: str) -> Values:
    exists = path in judge.graph.paths
    indexes = {index: judge.workspace.text(index) for index in indexes_of(judge.graph, path)}
    entry = "\n".join(
        dict.fromkeys(
            text.split("\n")[line - 1]
            for index, text in indexes.items()
            for line, _ in _pointing_at(judge.graph, index, path)
        )
    )
    cited = [subject.citation.path for subject in judge.subjects.present(path)] if exists else []
    named = paths_named(judge.source, entry)
    files = dict.fromkeys(file for name in cited + named for file in judge.source.matches(name))
    start = [file for file in files if file in bench.readable] or list(bench.readable)
    evidence = judge.verdicts([path])[path].evidence if exists else ()
    return {
        **editing_values(bench, judge, path),
        "evidence": excerpt("".join(f"line {item.line or 1}: {item.reason}\n" for item in evidence)),
        "task": "Bring it up to date." if exists else "It does not exist yet. Write it.",
        "entry": quoted(entry),
        "tree": quoted(source_map(judge, start)),
        "index": excerpt("\n".join(f"--- {index}\n{text}" for index, text in indexes.items())),
    }


def _lacking(page: str, exists: bool, written: Written) -> str | None:
    if page in written:
        return None if written[page].strip() else "the agent left the page empty"
    return None if exists else "the agent did not write the page"


def _pointing_at(graph: LinkGraph, source: str, path: str) -> list[tuple[int, str | None]]:
    """The line and anchor of each link that reaches this page, or will once it is written."""
    resolver = Resolver({*graph.paths, path})
    links = graph.page(source).links
    return [(link.line, link.anchor) for link in links if link.target and resolver.resolve(source, link.target) == path]


def _anchors_into(graph: LinkGraph, path: str) -> list[str]:
    return sorted(
        {anchor for source in graph.linkers([path]) for _, anchor in _pointing_at(graph, source, path) if anchor}
    )
