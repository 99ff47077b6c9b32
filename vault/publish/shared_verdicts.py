"""Verdicts as a hub is sent them: names and commits, and never source text."""

from collections.abc import Mapping
from typing import Any

from vault.freshness.judge import Judge
from vault.git.repository import Repository
from vault.source.tree import source_tree
from vault.workspace.location import Location
from vault.workspace.page_cache import load_graph
from vault.workspace.snapshot import Snapshot

_MAX_EVIDENCE = 30
_MAX_CITATIONS = 100


def published_verdicts(
    location: Location, snapshot: Snapshot, source: Repository, commit: str, forge: Mapping[str, str] | None
) -> dict[str, dict[str, Any]]:
    """`forge` and `prefix` let the hub's reader link to the code."""
    judge = Judge(location, snapshot, load_graph(location, snapshot), source_tree(source, commit))
    return {
        path: verdict._replace(
            citations=verdict.citations[:_MAX_CITATIONS], evidence=verdict.evidence[:_MAX_EVIDENCE]
        ).as_json()
        | {"forge": forge, "prefix": location.prefix}
        for path, verdict in judge.verdicts(commits=True).items()
        if verdict.status != "uncited"
    }
