"""Linting a vault: all of it, or only what a change introduces."""

import os
import posixpath
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from linkgraph.findings import affected, introduced, run_rules
from linkgraph.links.resolve import folders_of
from linkgraph.page import has_links
from linkgraph.rules import unreadable
from linkgraph.rules.rule import Finding, Rule
from linkgraph.rules.scope import Past, Scope, State
from vault.claims.catalog import KIND_NAMES
from vault.git.diffs import removed_files
from vault.git.file_lists import INDEX, WORK_TREE, index_entries, not_checked_out, tree_entries
from vault.git.repository import SUBMODULE_MODE, Entry
from vault.lint import missing_source
from vault.lint.all_rules import ALL_RULES
from vault.lint.front_pages import front_text
from vault.lint.unseen_pages import excused, with_submodule_files
from vault.workspace.config import Config, choose
from vault.workspace.snapshot import memory_snapshot
from vault.workspace.workspace import Workspace


class Report(NamedTuple):
    """The outcome of a lint: how many pages the vault has, and what is wrong with them."""

    pages: int
    findings: list[Finding]


def lint(workspace: Workspace, since: str | None = None) -> Report:
    """The findings in the work tree or in a draft: all, or those that came after it left the history of `since`.

    Of the index, they are what the next commit introduces. In a merge, that is what none of its parents had.
    """
    if workspace.version == INDEX:
        findings = _introduced(workspace, parents_of(workspace))
    elif since is not None:
        findings = _introduced(workspace, [fork_of(workspace, since)])
    elif workspace.version == WORK_TREE:
        findings = Linter(workspace).all_findings(head_of(workspace))
    else:
        linter = Linter(workspace)
        findings = linter.findings(linter.whole_scope(lambda: head_of(workspace)))
    workspace.caches.save()
    return Report(len(workspace.lazy_graph.pages), findings)


def _introduced(workspace: Workspace, earlier: list[Workspace]) -> list[Finding]:
    now, *parents = with_submodule_files([workspace, *earlier])
    return Linter(now).introduced(parents)


def parents_of(staged: Workspace) -> list[Workspace]:
    """The vault in each parent of the next commit: none for the first commit, and several for a merge."""
    merged = staged.location.require_repository().merge_heads()
    return [staged.earlier(commit) for commit in (staged.head, *merged) if commit]


def head_of(workspace: Workspace) -> Workspace | None:
    """The commit that the work tree or the index stems from. A draft has no past to compare with."""
    return workspace.earlier(workspace.head) if workspace.head and not workspace.version.commit else None


def fork_of(workspace: Workspace, revision: str) -> Workspace:
    """The vault where its history leaves that of `revision`."""
    return workspace.earlier(workspace.location.require_repository().fork_point(revision))


def check_rule_names(config: Config) -> None:
    """Raises an error if the settings give a level to a rule that does not exist."""
    for name in config.rules:
        choose(name, [*(rule.name for rule in ALL_RULES), *KIND_NAMES], "rule")


class Linter:
    """The rules, at the levels that a vault's settings give them, applied to one version of it."""

    def __init__(self, workspace: Workspace) -> None:
        config = workspace.config
        check_rule_names(config)
        self._now = workspace
        self._state = _state_of(workspace)
        ignored, private, git_ignored = config.ignored(), config.kept_private(), workspace.is_git_ignored
        self._reported = cache(lambda path: not (ignored(path) or git_ignored(path)))
        self._published = lambda path: not (private(path) or git_ignored(path))

    def whole_scope(self, before: Callable[[], Workspace | None]) -> Scope:
        """The whole vault. `before` gives the version to compare with, if a rule asks for it."""

        def past() -> Past | None:
            old = before()
            return None if old is None else self._past(old)

        return self._scope(self._state, self._now.graph.paths, past)

    def findings(self, scope: Scope, rules: Sequence[Rule] = ALL_RULES) -> list[Finding]:
        config = self._now.config
        return run_rules(rules, config.preset, config.rules, scope, self._reported)

    def all_findings(self, head: Workspace | None) -> list[Finding]:
        """The findings of the whole work tree. Those that no edit since the last lint can have changed are reused."""
        from vault.lint.last_lint import lint_again

        now = self._now
        past = self._past(head) if head else None
        settings = (
            now.config,
            now.graph.habitat,
            now.snapshot.unreadable,
            now.graph.habitat.obsidian or self._state.front_text(),
            sorted(filter(now.is_git_ignored, now.snapshot.files)),
            head and (head.location.prefix, head.snapshot.unreadable),
            past and past.renames and (now.head, sorted(past.renames.items())),
        )

        def check(state: State, paths: Collection[str]) -> tuple[list[Finding], Scope]:
            scope = self._scope(state, paths, lambda: past)
            return self.findings(scope), scope

        return lint_again(now, self._state, repr(settings), check)

    def introduced(self, parents: list[Workspace]) -> list[Finding]:
        """The findings that are new against each of these earlier versions. With none, all are."""
        first, *others = parents or [self._now.at(INDEX, snapshot=memory_snapshot({}))]
        findings = self._new_since(first)
        for other in others:
            new_there = {_place(finding) for finding in self._new_since(other)}
            findings = [finding for finding in findings if _place(finding) in new_there]
        return findings

    def _new_since(self, old: Workspace) -> list[Finding]:
        """Only the pages that the change can have affected are looked at, in both versions."""
        old_files, new_files = old.snapshot.files, self._now.snapshot.files
        edited = {path for path, _ in new_files.items() - old_files.items() if path in old_files and has_links(path)}
        same_paths = old_files.keys() == new_files.keys()
        everything = not old.version.commit or _loses_outside_file(old, self._now)
        if same_paths and not (everything or edited):
            return []
        old.snapshot.prefetch(blob for path, blob in old_files.items() - new_files.items() if has_links(path))
        graph, past = self._now.graph, self._past(old)
        if same_paths:
            past.state.graph.resolver = graph.resolver
        paths = {*old_files, *new_files} if everything else affected(past.state.graph, graph, edited)
        rules: Sequence[Rule] = ALL_RULES
        same_properties = all(past.state.graph.page(path).properties == graph.page(path).properties for path in edited)
        if same_paths and same_properties and not everything:
            # No file is gone and no citation is new, so the code's files need not be listed.
            rules = [rule for rule in ALL_RULES if rule is not missing_source.RULE]
        after = self.findings(self._scope(self._state, paths & new_files.keys(), lambda: past), rules)
        if not after:
            return []
        before = self.findings(self._scope(past.state, paths & old_files.keys(), lambda: None), rules)
        # That an edited page could not be checked is news each time.
        before = [item for item in before if not (item.rule == unreadable.RULE.name and item.path in edited)]
        return excused(introduced(after, before, past.renames), old, self._now, past.renames)

    def _past(self, old: Workspace) -> Past:
        """Both versions are read by today's conventions, or a first canvas would seem to break links."""
        habitat = self._state.graph.habitat._replace(prefix=old.location.prefix)
        graph = old.caches.pages.graph(old.snapshot, habitat)
        return Past(_state_of(old)._replace(graph=graph), renamed_files(old, self._now))

    def _scope(self, state: State, paths: Collection[str], past: Callable[[], Past | None]) -> Scope:
        return Scope(state, paths, past, self._now.config.max_pages, self._published)


def _place(finding: Finding) -> tuple[str, int, int, str]:
    return finding.path, finding.line, finding.column, finding.severity


def renamed_files(old: Workspace, new: Workspace) -> dict[str, str]:
    """The vault's files that have another path in the newer version. One that git has not seen yet is matched too."""
    before, after = old.snapshot.files, new.snapshot.files
    gone = {path: before[path] for path in before.keys() - after.keys()}
    came = {path: after[path] for path in after.keys() - before.keys()}
    if not gone or not came:
        return {}
    from vault.git.past.renames import evident_renames, renames_between

    old_prefix, new_prefix = old.location.prefix, new.location.prefix
    folder = new_prefix if old_prefix == new_prefix else ""
    found = renames_between(new.location.require_repository(), old.version.commit, new.version, folder)
    pairs = ((source.removeprefix(old_prefix), target.removeprefix(new_prefix)) for source, target in found.items())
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
    location = workspace.location

    stored_files = cache(lambda: _stored_files(workspace))

    @cache
    def stored() -> tuple[set[str], tuple[str, ...]]:
        """Every file and folder, and then the submodules, in which any path may exist."""
        files = stored_files()
        submodules = tuple(f"{path}/" for path, entry in files.items() if entry.mode == SUBMODULE_MODE)
        return {".", *files, *folders_of(files)}, submodules

    def exists(path: str) -> bool | None:
        whole = posixpath.normpath(location.prefix + path)
        if whole.partition("/")[0] == "..":
            return None
        if workspace.version == WORK_TREE and os.path.lexists(location.root / path):
            return True
        paths, submodules = stored()
        return whole in paths or whole.startswith(submodules)

    def source_files() -> Collection[str] | None:
        return workspace.source.tree.entries if workspace.source else None

    folders = {path: why for path, why in workspace.snapshot.unreadable.items() if not path or path.endswith("/")}
    return State(
        workspace.lazy_graph, exists, source_files, folders, cache(lambda: front_text(workspace, stored_files))
    )


def _stored_files(workspace: Workspace) -> Mapping[str, Entry]:
    """The repository's files in this version that are not to be looked for on disk."""
    repository, version = workspace.location.repository, workspace.version
    if repository is None:
        return {}
    if version == WORK_TREE:
        return not_checked_out(repository)
    return tree_entries(repository, version.commit) if version.commit else index_entries(repository)
