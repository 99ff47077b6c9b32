"""The commit of the code that each page was last stamped against, which `vault check` can take for a witness."""

from functools import cache
from typing import TYPE_CHECKING

from vault.workspace.workspace import Workspace

if TYPE_CHECKING:
    from vault.claims.blaming import StampedAt
    from vault.freshness.stamps.store import StampStore


def stamped_commits(workspace: Workspace) -> "StampedAt":
    """The stamps are read only if one is asked for, which is never in a vault that shares the code's history."""

    @cache
    def store() -> "StampStore":
        from vault.freshness.pages.page_history import PageHistory
        from vault.freshness.stamps.store import StampStore

        return StampStore(workspace, PageHistory(workspace))

    return lambda page: next((stored.stamp.commit for stored in store().of(page)), None)
