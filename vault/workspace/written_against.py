"""Which commit of the code a page's writer had before them, going by the commit that wrote the page."""

from vault.git.past.blame import Origin
from vault.workspace.source_link import subject_commit
from vault.workspace.workspace import Workspace


def written_against(workspace: Workspace, origin: Origin) -> str | None:
    """The same commit, where pages and code share a history. Else the one that its subject names, as a run's does."""
    if origin.cut_off:
        return None
    if workspace.inside_source:
        return origin.commit.id
    named = subject_commit(origin.commit.subject)
    return workspace.require_source().commit_id(named) if named else None


def current_when_written(workspace: Workspace, origin: Origin) -> str | None:
    """The code's newest commit at that time. For a wiki in its own repository this is a guess, from the clocks."""
    if origin.cut_off or workspace.inside_source:
        return written_against(workspace, origin)
    history = workspace.require_source().history
    commit = history.head or ""
    while commit in history and history.order(commit)[0] > origin.order[0]:
        commit = next(iter(history.parents(commit)), "")
    return commit if commit in history else None
