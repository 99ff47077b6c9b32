"""Linting a vault as it is on disk, a change to it, or any snapshot of it."""

from collections.abc import Callable, Collection, Sequence
from functools import cache
from pathlib import Path

from linkgraph.findings import affected, introduced, run_rules
from linkgraph.rules.rule import Finding, Rule
from linkgraph.rules.scope import Past, Scope, State
from vault.lint.renames import find_renames
from vault.lint.reports import Report, remembered_report
from vault.lint.versions import (
    Version,
    commit_version,
    edited_pages,
    git_ignored,
    index_version,
    removes_outside,
    worktree_version,
)
from vault.workspace.config import Config, choose, load_config
from vault.workspace.location import Location
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import Snapshot, memory_snapshot


def lint_worktree(
    location: Location,
    rules: Sequence[Rule],
    *,
    since: str | None = None,
    use_cache: bool = True,
    source: Path | None = None,
) -> Report:
    """Every finding, or with `since` those that came after the work tree left that revision's history."""
    now = worktree_version(location, use_cache=use_cache, source=source)
    config, untracked = load_config(location), git_ignored(location)

    def linter() -> Linter:
        return Linter(location, rules, config, use_cache, untracked)

    if since is not None:
        return linter().change(now, [commit_version(location, location.require_repository().fork_point(since), source)])

    def work(watched: Version) -> Report:
        return linter().whole(watched, lambda: head_version(location, source))

    inputs = config, [rule.name for rule in rules], untracked.paths, str(source)
    return remembered_report(location, now, inputs, work) if use_cache else work(now)


def lint_staged(
    location: Location, rules: Sequence[Rule], *, use_cache: bool = True, source: Path | None = None
) -> Report:
    """What the next commit introduces. In a merge, that is what none of its parents had."""
    repository = location.require_repository()
    now = index_version(location, source)
    linter = Linter(location, rules, load_config(location, now.snapshot), use_cache)
    merge_head = repository.git_dir / "MERGE_HEAD"
    merged = merge_head.read_text().split() if merge_head.exists() else []
    head = head_version(location, source) or Version(memory_snapshot({}), lambda path: None, lambda: None)
    return linter.change(now, [head, *(commit_version(location, commit, source) for commit in merged)])


def lint_snapshot(
    location: Location, snapshot: Snapshot, rules: Sequence[Rule], sources: Collection[str] | None = None
) -> Report:
    """Every finding in a snapshot, such as a draft. `sources` are the paths of the source commit's files."""
    now = Version(snapshot, lambda path: None, lambda: sources)
    return Linter(location, rules, load_config(location)).whole(now, lambda: None)


def head_version(location: Location, source: Path | None = None) -> Version | None:
    head = location.repository and location.repository.commit_id("HEAD")
    return commit_version(location, head, source) if head else None


class Linter:
    """Rules and settings, applied to versions of one vault. `untracked` tests for paths that git ignores."""

    def __init__(
        self,
        location: Location,
        rules: Sequence[Rule],
        config: Config,
        use_cache: bool = True,
        untracked: Callable[[str], bool] = lambda path: False,
    ) -> None:
        for name in config.rules:
            choose(name, [rule.name for rule in rules], "rule")
        self._location = location
        self._rules = rules
        self._config = config
        self._pages = PageCache(location if use_cache else None)
        ignored, private = config.ignored(), config.kept_private()
        self._reported = cache(lambda path: not (ignored(path) or untracked(path)))
        self._published = lambda path: not (private(path) or untracked(path))

    def whole(self, now: Version, head: Callable[[], Version | None]) -> Report:
        scope = self.scope(now, head)
        findings = self._findings(scope)
        self._pages.save()
        return Report(len(scope.graph.pages), findings)

    def scope(self, now: Version, head: Callable[[], Version | None]) -> Scope:
        """All of `now`, with `head` as its past."""
        return self._scope(self._state(now), now.snapshot.files, lambda: (old := head()) and self._past(old, now))

    def change(self, now: Version, parents: list[Version]) -> Report:
        """Only the pages that the change can have affected are looked at, in both versions."""
        state = self._state(now, parse=False)
        found = [self._introduced(parent, now, state) for parent in parents]
        self._pages.save()
        elsewhere = [{(finding.path, finding.line, finding.column) for finding in other} for other in found[1:]]
        new = [item for item in found[0] if all((item.path, item.line, item.column) in other for other in elsewhere)]
        return Report(len(state.graph.pages), new)

    def _introduced(self, old: Version, now: Version, state: State) -> list[Finding]:
        edited = edited_pages(old.snapshot, now.snapshot)
        everything = not old.diff_args or removes_outside(self._location, old, now)
        if not (everything or edited or old.snapshot.files.keys() != now.snapshot.files.keys()):
            return []
        self._pages.parse(now.snapshot)
        past = self._past(old, now)
        if old.snapshot.files.keys() == now.snapshot.files.keys():
            past.state.graph.resolver = state.graph.resolver
        if everything:
            paths = {*old.snapshot.files, *now.snapshot.files}
        else:
            paths = affected(past.state.graph, state.graph, edited)
        after = self._findings(self._scope(state, paths & now.snapshot.files.keys(), lambda: past))
        if not after:
            return []
        before = self._findings(self._scope(past.state, paths & old.snapshot.files.keys(), lambda: None))
        return introduced(after, before, past.renames)

    def _past(self, old: Version, now: Version) -> Past:
        return Past(self._state(old, parse=False), find_renames(self._location, old, now))

    def _state(self, version: Version, parse: bool = True) -> State:
        snapshot = version.snapshot
        graph = self._pages.graph(snapshot, None if parse else ())
        folders = {path: reason for path, reason in snapshot.unreadable.items() if not path or path.endswith("/")}
        return State(graph, version.exists, version.sources, folders)

    def _scope(self, state: State, paths: Collection[str], past: Callable[[], Past | None]) -> Scope:
        return Scope(state, paths, past, self._config.max_pages, self._published)

    def _findings(self, scope: Scope) -> list[Finding]:
        return run_rules(self._rules, self._config.preset, self._config.rules, scope, self._reported)
