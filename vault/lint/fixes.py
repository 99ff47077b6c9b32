"""`vault lint --fix`: follow renamed pages in links, then renamed source and moved lines in text and citations."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from linkgraph.edit.retarget import rewritten
from linkgraph.edit.stray_links import mend_links
from linkgraph.errors import Refusal
from linkgraph.page import Link
from vault.claims.documents import page_documents
from vault.claims.repairs import repair
from vault.freshness.judge import Judge
from vault.freshness.repairs import repaired
from vault.freshness.stamps.grounding import Contents
from vault.freshness.stamps.saving import save_contents
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.git.file_lists import WORK_TREE
from vault.lint.linter import Linter, fork_of, head_of
from vault.workspace.workspace import Workspace

Outcomes = Iterator[tuple[str, Refusal | None]]


def fix_vault(workspace: Workspace, chosen: Callable[[str], bool], since: str | None) -> Outcomes:
    """Mend the `chosen` pages in the work tree. Gives each page as it is written, or with the reason why it is not."""
    ignored = workspace.config.ignored()

    def wanted(path: str) -> bool:
        return chosen(path) and not ignored(path)

    yield from _fix_links(workspace, wanted, since)
    yield from _fix_text(workspace.at(WORK_TREE), wanted)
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
            yield from _write(workspace, path, partial(_relinked, workspace, path, changes))


def _relinked(workspace: Workspace, path: str, changes: Mapping[Link, Link]) -> Contents:
    return {path: rewritten(path, workspace.snapshot.read_exactly(path), workspace.graph.page(path).links, changes)}


def _fix_text(workspace: Workspace, wanted: Callable[[str], bool]) -> Outcomes:
    if workspace.source:
        pages = page_documents(workspace, filter(wanted, workspace.graph.pages))
        yield from repair(workspace, pages, stamped_commits(workspace))


def _fix_citations(workspace: Workspace, wanted: Callable[[str], bool]) -> Outcomes:
    if workspace.source:
        judge = Judge(workspace)
        for path, verdict in judge.verdicts(list(filter(wanted, workspace.graph.pages))).items():
            yield from _write(workspace, path, partial(repaired, judge, verdict))


def _write(workspace: Workspace, path: str, mend: Callable[[], Contents]) -> Outcomes:
    try:
        if contents := mend():
            save_contents(workspace, contents, "`vault lint --fix`")
            yield path, None
    except Refusal as refusal:
        yield path, refusal
