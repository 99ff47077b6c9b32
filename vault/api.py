"""The public Python API. docs/api.md describes it."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from linkgraph.errors import GroundvaultError
from linkgraph.rules.rule import Finding
from sync.plan import Flags
from vault.claims.changes import check_change
from vault.claims.documents import with_code
from vault.freshness.judge import judge_pages
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.freshness.verdict import Verdict
from vault.git.file_lists import INDEX, WORK_TREE, Version
from vault.lint.linter import lint
from vault.publish.remotes import choose_remote
from vault.publish.syncing import Synced, sync_vault
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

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
        return lint(self._open(INDEX if staged else WORK_TREE), since).findings

    def check(self, *, staged: bool = False, since: str | None = None) -> list[Finding]:
        workspace = with_code(self._open(INDEX if staged else WORK_TREE))
        return [item.finding for item in check_change(workspace, (), since, stamped_commits(workspace)).objections]

    def links(self) -> list[Link]:
        graph = self._open().graph
        return [
            Link(source, link.line, link.target, link.anchor, resolved, anchor_ok, link.embed)
            for page in graph.sources
            for source, link, resolved, anchor_ok in graph.links(page)
        ]

    def graph(self) -> "nx.DiGraph[str]":
        return self._open().graph.network()

    def verdicts(self) -> dict[str, Verdict]:
        return judge_pages(self._open(), commits=True)

    def sync(self, *, remote: str | None = None, finalize: bool = False, dry_run: bool = False) -> Synced:
        return sync_vault(self._location, choose_remote(self._location, remote), Flags(finalize), dry_run=dry_run)

    def _open(self, version: Version = WORK_TREE) -> Workspace:
        return Workspace(self._location, version, source=self._source)
