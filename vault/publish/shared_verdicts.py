"""Verdicts as a hub is sent them: names and commits, and never source text."""

from collections.abc import Mapping
from typing import Any

from vault.freshness.judge import judge_pages
from vault.workspace.workspace import Workspace

_MAX_EVIDENCE = 30
_MAX_CITATIONS = 100


def published_verdicts(workspace: Workspace, forge: Mapping[str, str] | None) -> dict[str, dict[str, Any]]:
    """`forge` and `prefix` let the hub's reader link to the code."""
    return {
        path: verdict._replace(
            citations=verdict.citations[:_MAX_CITATIONS], evidence=verdict.evidence[:_MAX_EVIDENCE]
        ).as_json()
        | {"forge": forge, "prefix": workspace.location.prefix}
        for path, verdict in judge_pages(workspace, commits=True).items()
        if verdict.status != "uncited"
    }
