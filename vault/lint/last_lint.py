"""Linting a whole vault again, with the rules run only where the edits since the last time can matter.

A page's findings rest on the vault's files, which `linkgraph.findings` follows from page to page, and on what lies
around the vault. All of that is kept with the findings. If any of it is in doubt, the whole vault is linted.
"""

from collections.abc import Callable, Collection
from typing import NamedTuple

from linkgraph.conventions import LOG
from linkgraph.findings import changes_hints, in_order, outdated
from linkgraph.links.graph import LinkGraph
from linkgraph.page import Page, has_links
from linkgraph.rules.rule import Finding
from linkgraph.rules.scope import Scope, State
from vault.lint.all_rules import ALL_RULES
from vault.workspace.workspace import Workspace

# Runs the rules on these paths of a state of the vault. Gives their scope too.
Check = Callable[[State, Collection[str]], tuple[list[Finding], Scope]]

_WHOLE_VAULT_RULES = {rule.name for rule in ALL_RULES if rule.whole_vault}


class LastLint(NamedTuple):
    """The findings of a whole vault, with all that they rest on. A cache file holds it, so its parts are built-in."""

    settings: str  # all that bears on every page
    head: str | None
    files: dict[str, str]
    exists: dict[str, bool | None]  # what the rules asked about the repository, with the answers
    sources: list[str | None]  # the list of source files, if the rules asked for it
    with_dead_ends: set[str]  # what is said of a dead link also rests on HEAD, and on every page's names
    findings: list[tuple[object, ...]]


def lint_again(workspace: Workspace, state: State, settings: str, check: Check) -> list[Finding]:
    """The same as `check` finds in the whole of `state`, which is the work tree of `workspace`."""
    file, files = workspace.caches.file("lint"), workspace.snapshot.files
    stored = file.load()
    last = LastLint(**stored) if stored else None
    paths = _to_check(last, workspace, state) if last and last.settings == settings else None
    if last is None or paths is None:
        last, paths = LastLint(settings, None, {}, {}, [], set(), []), set(files)

    exists, sources = {path: state.exists(path) for path in last.exists}, list(last.sources)
    fresh, scope = check(_noting_questions(state, exists, sources), [path for path in files if path in paths])
    settled = files.keys() - paths
    findings = [item for item in fresh if item.path not in settled or item.rule in _WHOLE_VAULT_RULES]
    kept = map(Finding._make, last.findings)
    findings = in_order(
        findings + [item for item in kept if item.path in settled and item.rule not in _WHOLE_VAULT_RULES]
    )

    if (paths or last.head != workspace.head or last.files != files) and workspace.caches.pages.is_trustworthy:
        with_dead_ends = (last.with_dead_ends & settled) | {edge.source for edge in scope.dead_ends}
        rows: list[tuple[object, ...]] = list(map(tuple, findings))
        file.save(LastLint(settings, workspace.head, files, exists, sources, with_dead_ends, rows)._asdict())
    return findings


def _to_check(last: LastLint, workspace: Workspace, state: State) -> set[str] | None:
    """The paths whose findings may no longer be those of the last lint. None if that cannot be told."""
    files, graph = workspace.snapshot.files, state.graph
    came_or_went = files.keys() ^ last.files.keys()
    old_pages: dict[str, Page] = {}
    for path, content_id in last.files.items():
        if files.get(path) != content_id and has_links(path):
            if (page := workspace.caches.pages.recall(path, content_id)) is None:
                return None
            old_pages[path] = page
    # Only a dead link makes the rules ask after a page, and those are all checked again if a page came or went.
    asked = (path for path in last.exists if not (path in came_or_went and has_links(path)))
    if any(state.exists(path) != last.exists[path] for path in asked):
        return None
    if last.sources and last.sources != [_as_text(state.sources())]:
        return None
    before = LinkGraph(last.files, lambda path: old_pages.get(path) or graph.page(path), habitat=graph.habitat)
    if not came_or_went:
        before.resolver = graph.resolver
    edited = old_pages.keys() - came_or_went
    paths = outdated(before, graph, edited)
    if came_or_went or last.head != workspace.head or changes_hints(before, graph, edited):
        paths |= {*last.with_dead_ends, LOG}
    return paths & files.keys()


def _noting_questions(state: State, exists: dict[str, bool | None], sources: list[str | None]) -> State:
    """The same state, which adds to `exists` and `sources` what the rules learn of its surroundings."""

    def noting_exists(path: str) -> bool | None:
        if path not in exists:
            exists[path] = state.exists(path)
        return exists[path]

    def noting_sources() -> Collection[str] | None:
        files = state.sources()
        sources[:] = [_as_text(files)]
        return files

    return state._replace(exists=noting_exists, sources=noting_sources)


def _as_text(paths: Collection[str] | None) -> str | None:
    return None if paths is None else "\0".join(paths)
