"""Only what a change introduces: `vault check --staged` and `--since`."""

import posixpath
from collections.abc import Sequence
from pathlib import Path

from linkgraph.findings import introduced
from linkgraph.rules.rule import Finding
from vault.claims.blaming import StampedAt
from vault.claims.checker import Checked, check
from vault.claims.documents import Document, chosen_documents
from vault.git.file_lists import INDEX, at_commit
from vault.git.past.renames import evident_renames, renames_between
from vault.workspace.workspace import Workspace


def check_change(workspace: Workspace, chosen: Sequence[Path], since: str | None, stamped_at: StampedAt) -> Checked:
    """The findings in the `chosen` files and folders: all, or those that came after the history left that of `since`.

    Of the index, they are those that the next commit introduces. In a merge, that is what none of its parents had.
    """
    documents = chosen_documents(workspace, chosen)
    checked = check(workspace, documents, stamped_at=stamped_at)
    for earlier in _earlier_versions(workspace, since):
        faulted = {item.finding.path for item in checked.objections}
        if not faulted:
            break
        before = chosen_documents(earlier, chosen)
        renames = _renames(before, documents, earlier, workspace)
        compared = [item for item in before if renames.get(item.path, item.path) in faulted]
        old = [item.finding for item in check(earlier, compared, stamped_at=stamped_at).objections]
        # A doubt that has become an error is news.
        errors = {(item.finding.rule, item.finding.subject) for item in checked.objections if _is_error(item.finding)}
        old = [item for item in old if _is_error(item) or (item.rule, item.subject) not in errors]
        new = set(introduced([item.finding for item in checked.objections], old, renames))
        checked = checked._replace(objections=[item for item in checked.objections if item.finding in new])
    workspace.caches.save()
    return checked


def _is_error(finding: Finding) -> bool:
    return finding.severity == "error"


def _earlier_versions(workspace: Workspace, since: str | None) -> list[Workspace]:
    if since is None and workspace.version != INDEX:
        return []
    repository, source = workspace.location.require_repository(), workspace.require_source()
    commits = [workspace.head, *repository.merge_heads()] if since is None else [repository.fork_point(since)]
    versions = [workspace.earlier(commit) for commit in commits if commit]
    if since is None and source.commit and not workspace.inside_source:
        return [version.against(at_commit(source.commit)) for version in versions]
    return versions


def _renames(before: list[Document], after: list[Document], earlier: Workspace, now: Workspace) -> dict[str, str]:
    """The documents that have another path now, known by their content, their name or their likeness."""
    old, new = ({document.path: document.blob for document in side} for side in (before, after))
    gone = {path: blob for path, blob in old.items() if path not in new}
    came = {path: blob for path, blob in new.items() if path not in old}
    renames = evident_renames(gone, came, by_name=True)
    if len(renames) < min(len(gone), len(came)) and earlier.version.commit:
        alike = renames_between(now.location.require_repository(), earlier.version.commit, now.version)
        from_root = {posixpath.normpath(now.location.prefix + path): path for path in (*gone, *came)}
        renames |= {from_root[was]: from_root[to] for was, to in alike.items() if was in from_root and to in from_root}
    return renames
