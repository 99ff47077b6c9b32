"""`vault lint --fix`: follow renamed pages in links, then renamed source and moved lines in citations."""

from collections.abc import Callable, Iterator
from functools import partial

from linkgraph.edit.retarget import rewritten
from linkgraph.edit.stray_links import mend_links
from linkgraph.errors import Refusal
from vault.freshness.judge import Judge
from vault.freshness.repairs import repaired
from vault.git.file_lists import WORK_TREE
from vault.lint.linter import Linter, fork_of, head_of
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, write_files

Outcomes = Iterator[tuple[str, Refusal | None]]


def fix_vault(workspace: Workspace, chosen: Callable[[str], bool], since: str | None) -> Outcomes:
    """Mend the `chosen` pages in the work tree. Gives each page as it is written, or with the reason why it is not."""
    ignored = workspace.config.ignored()

    def wanted(path: str) -> bool:
        return chosen(path) and not ignored(path)

    yield from _fix_links(workspace, wanted, since)
    yield from _fix_citations(workspace.at(WORK_TREE), wanted)


def _fix_links(workspace: Workspace, wanted: Callable[[str], bool], since: str | None) -> Outcomes:
    def past_renames() -> list[tuple[str, str]]:
        repository = workspace.location.repository
        if repository is None:
            return []
        return workspace.caches.archive(repository).renames(workspace.head).under(workspace.location.prefix)

    before = head_of(workspace) if since is None else fork_of(workspace, since)
    for path, changes in mend_links(Linter(workspace).whole_scope(lambda: before), past_renames).items():
        if wanted(path):
            links = workspace.graph.page(path).links
            yield from _write(workspace, path, partial(rewritten, path, links=links, changes=changes))


def _fix_citations(workspace: Workspace, wanted: Callable[[str], bool]) -> Outcomes:
    if workspace.source:
        judge = Judge(workspace)
        for path, verdict in judge.verdicts(list(filter(wanted, workspace.graph.pages))).items():
            if any(cited.moved_to for cited in verdict.citations):
                yield from _write(workspace, path, partial(repaired, judge, verdict))


def _write(workspace: Workspace, path: str, mend: Callable[[bytes], bytes | None]) -> Outcomes:
    try:
        before = workspace.snapshot.read_exactly(path)
        if (after := mend(before)) is not None:
            write_files(workspace.location, {path: Rewrite(before, after)}, "`vault lint --fix`")
            yield path, None
    except Refusal as refusal:
        yield path, refusal
