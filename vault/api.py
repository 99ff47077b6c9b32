"""The public Python API. docs/api.md describes it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.rules.rule import Finding
from sync.plan import Flags
from vault.freshness.judge import worktree_judge
from vault.freshness.verdict import Verdict
from vault.lint.all_rules import ALL_RULES
from vault.lint.linter import lint_staged, lint_worktree
from vault.publish.remotes import choose_remote
from vault.publish.syncing import Synced, sync_vault
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import locate
from vault.workspace.page_cache import load_graph

if TYPE_CHECKING:
    import networkx as nx

__all__ = ["Finding", "GroundvaultError", "Link", "Synced", "Vault", "Verdict"]


class Link(NamedTuple):
    source: str
    line: int
    target: str
    anchor: str | None
    resolved: str | None
    anchor_ok: bool | None
    embed: bool


class Vault:
    """The vault that `vault -C path` would find. Each call looks at the files afresh."""

    def __init__(self, path: str | os.PathLike[str] = ".", *, source: str | os.PathLike[str] | None = None) -> None:
        self._location = locate(Path(path))
        self._source = None if source is None else Path(source).resolve()
        self.root = self._location.root

    def lint(self, *, staged: bool = False, since: str | None = None) -> list[Finding]:
        if staged:
            return lint_staged(self._location, ALL_RULES, source=self._source).findings
        return lint_worktree(self._location, ALL_RULES, since=since, source=self._source).findings

    def links(self) -> list[Link]:
        graph = self._graph()
        return [
            Link(source, link.line, link.target, link.anchor, resolved, anchor_ok, link.embed)
            for page in graph.sources
            for source, link, resolved, anchor_ok in graph.links(page)
        ]

    def graph(self) -> "nx.DiGraph[str]":
        return self._graph().network()

    def verdicts(self) -> dict[str, Verdict]:
        return worktree_judge(self._location, self._source).verdicts(commits=True)

    def sync(self, *, remote: str | None = None, finalize: bool = False, dry_run: bool = False) -> Synced:
        return sync_vault(self._location, choose_remote(self._location, remote), Flags(finalize), dry_run=dry_run)

    def _graph(self) -> LinkGraph:
        return load_graph(self._location, worktree_snapshot(self._location))
