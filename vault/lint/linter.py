"""Linting a vault: all of it, or only what a change introduces."""

import os
import posixpath
from collections.abc import Callable, Collection
from functools import cache
from typing import NamedTuple

from linkgraph.findings import affected, introduced, run_rules
from linkgraph.links.resolve import folders_of
from linkgraph.page import has_links
from linkgraph.rules.rule import Finding
from linkgraph.rules.scope import Past, Scope, State
from vault.git.diffs import removed_files
from vault.git.file_lists import INDEX, WORK_TREE, at_commit, index_entries, not_checked_out, tree_entries
from vault.lint.all_rules import ALL_RULES
from vault.workspace.config import choose
from vault.workspace.snapshot import memory_snapshot
from vault.workspace.workspace import Workspace


class Report(NamedTuple):
    pages: int
    findings: list[Finding]


def lint(workspace: Workspace, since: str | None = None) -> Report:
    """The findings in the work tree or in a draft: all, or those that came after it left the history of `since`.

    Of the index, they are what the next commit introduces. In a merge, that is what none of its parents had.
    """
    linter = Linter(workspace)
    if workspace.version == INDEX:
        repository = workspace.location.require_repository()
        findings = linter.introduced([head_of(workspace), *map(workspace.at, map(at_commit, repository.merge_heads()))])
    elif since is not None:
        findings = linter.introduced([fork_of(workspace, since)])
    else:
        findings = linter.findings(linter.whole_scope(lambda: head_of(workspace)))
    workspace.caches.save()
    return Report(len(workspace.lazy_graph.pages), findings)


def head_of(workspace: Workspace) -> Workspace | None:
    """The commit that the work tree or the index stems from. A draft has no past to compare with."""
    return workspace.at(at_commit(workspace.head)) if workspace.head and not workspace.version.commit else None


def fork_of(workspace: Workspace, revision: str) -> Workspace:
    return workspace.at(at_commit(workspace.location.require_repository().fork_point(revision)))


class Linter:
    """The rules, at the levels that a vault's settings give them, applied to one version of it."""

    def __init__(self, workspace: Workspace) -> None:
        config = workspace.config
        for name in config.rules:
            choose(name, [rule.name for rule in ALL_RULES], "rule")
        self._now = workspace
        self._state = _state_of(workspace)
        ignored, private, git_ignored = config.ignored(), config.kept_private(), workspace.is_git_ignored
        self._reported = cache(lambda path: not (ignored(path) or git_ignored(path)))
        self._published = lambda path: not (private(path) or git_ignored(path))

    def whole_scope(self, before: Callable[[], Workspace | None]) -> Scope:
        """The whole vault. `before` gives the version to compare with, if a rule asks for it."""

        def past() -> Past | None:
            old = before()
            return None if old is None else Past(_state_of(old), renamed_files(old, self._now))

        return self._scope(self._state, self._now.graph.paths, past)

    def findings(self, scope: Scope) -> list[Finding]:
        config = self._now.config
        return run_rules(ALL_RULES, config.preset, config.rules, scope, self._reported)

    def introduced(self, parents: list[Workspace | None]) -> list[Finding]:
        """The findings that are new against each of these earlier versions. None stands for an empty vault."""
        first, *others = [
            self._new_since(parent or self._now.at(INDEX, snapshot=memory_snapshot({}))) for parent in parents
        ]
        places = [{(finding.path, finding.line, finding.column) for finding in other} for other in others]
        return [item for item in first if all((item.path, item.line, item.column) in other for other in places)]

    def _new_since(self, old: Workspace) -> list[Finding]:
        """Only the pages that the change can have affected are looked at, in both versions."""
        old_files, new_files = old.snapshot.files, self._now.snapshot.files
        edited = [path for path, _ in new_files.items() - old_files.items() if path in old_files and has_links(path)]
        same_paths = old_files.keys() == new_files.keys()
        everything = not old.version.commit or _loses_outside_file(old, self._now)
        if same_paths and not (everything or edited):
            return []
        graph, past = self._now.graph, Past(_state_of(old), renamed_files(old, self._now))
        if same_paths:
            past.state.graph.resolver = graph.resolver
        paths = {*old_files, *new_files} if everything else affected(past.state.graph, graph, edited)
        after = self.findings(self._scope(self._state, paths & new_files.keys(), lambda: past))
        if not after:
            return []
        before = self.findings(self._scope(past.state, paths & old_files.keys(), lambda: None))
        return introduced(after, before, past.renames)

    def _scope(self, state: State, paths: Collection[str], past: Callable[[], Past | None]) -> Scope:
        return Scope(state, paths, past, self._now.config.max_pages, self._published)


def renamed_files(old: Workspace, new: Workspace) -> dict[str, str]:
    """The vault's files that have another path in the newer version. One that git has not seen yet is matched too."""
    before, after, prefix = old.snapshot.files, new.snapshot.files, new.location.prefix
    gone = {path: before[path] for path in before.keys() - after.keys()}
    came = {path: after[path] for path in after.keys() - before.keys()}
    if not gone or not came:
        return {}
    from vault.git.renames import evident_renames, renames_between

    found = renames_between(new.location.require_repository(), old.version.commit, new.version, prefix)
    pairs = ((source.removeprefix(prefix), target.removeprefix(prefix)) for source, target in found.items())
    by_git = {source: target for source, target in pairs if source in gone and target in came}
    taken = set(by_git.values())
    evident = evident_renames(gone, came, by_name=True)
    return {source: target for source, target in evident.items() if target not in taken} | by_git


def _loses_outside_file(old: Workspace, new: Workspace) -> bool:
    """Whether the repository lost a file that is no part of the vault, but that a page may link to or cite."""
    if not new.location.prefix:
        return new.version != WORK_TREE and bool(old.snapshot.hidden.keys() - new.snapshot.hidden.keys())
    return bool(removed_files(new.location.require_repository(), old.version.commit, new.version))


def _state_of(workspace: Workspace) -> State:
    """A version of the vault as the rules see it. They know nothing of git, so they ask for what lies around it."""
    location, unreadable = workspace.location, workspace.snapshot.unreadable

    @cache
    def stored_paths() -> set[str]:
        files = _stored_files(workspace)
        return {".", *files, *folders_of(files)}

    def exists(path: str) -> bool | None:
        whole = posixpath.normpath(location.prefix + path)
        if whole.partition("/")[0] == "..":
            return None
        return (workspace.version == WORK_TREE and os.path.lexists(location.root / path)) or whole in stored_paths()

    def source_files() -> Collection[str] | None:
        return workspace.source.tree.entries if workspace.source else None

    folders = {path: reason for path, reason in unreadable.items() if not path or path.endswith("/")}
    return State(workspace.lazy_graph, exists, source_files, folders)


def _stored_files(workspace: Workspace) -> Collection[str]:
    """The repository's files in this version that are not to be looked for on disk."""
    repository, version = workspace.location.repository, workspace.version
    if repository is None:
        return ()
    if version == WORK_TREE:
        return not_checked_out(repository)
    return tree_entries(repository, version.commit) if version.commit else index_entries(repository)
