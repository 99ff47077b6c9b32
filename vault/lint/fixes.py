"""`vault lint --fix`: follow renamed pages in links, then renamed source and moved lines in citations."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from linkgraph.edit.retarget import rewritten
from linkgraph.edit.stray_links import mend_links
from linkgraph.errors import Refusal
from vault.freshness.judge import Judge, source_of
from vault.freshness.repairs import repaired
from vault.lint.linter import Linter, head_version
from vault.lint.renames import past_renames
from vault.lint.versions import commit_version, worktree_version
from vault.source.tree import source_tree
from vault.storage.files import write_page
from vault.workspace.config import load_config
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import Location
from vault.workspace.page_cache import load_graph


def fix_vault(
    location: Location, chosen: Callable[[str], bool], since: str | None, source: Path | None
) -> Iterator[tuple[str, Refusal | None]]:
    """Mend the `chosen` pages in the work tree. Gives each page as it is written, or with the reason why it is not."""
    config = load_config(location)
    ignored = config.ignored()
    now = worktree_version(location, source=source)
    if since is None:
        before = head_version(location, source)
    else:
        before = commit_version(location, location.require_repository().fork_point(since), source)
    scope = Linter(location, (), config._replace(rules={})).scope(now, lambda: before)
    for path, changes in mend_links(scope, lambda: past_renames(location)).items():
        if chosen(path) and not ignored(path):
            links = scope.graph.page(path).links
            yield from _written(location, path, partial(rewritten, path, now.snapshot.read(path), links, changes))

    snapshot = worktree_snapshot(location)
    graph = load_graph(location, snapshot)
    if repository := source_of(location, graph, source):
        judge = Judge(location, snapshot, graph, source_tree(repository))
        for path, verdict in judge.verdicts(
            [path for path in graph.pages if chosen(path) and not ignored(path)]
        ).items():
            yield from _written(location, path, partial(repaired, judge, verdict))


def _written(location: Location, path: str, mend: Callable[[], bytes | None]) -> Iterator[tuple[str, Refusal | None]]:
    try:
        content = mend()
    except Refusal as refusal:
        yield path, refusal
    else:
        if content is not None:
            write_page(location.root, path, content)
            yield path, None
