"""Pages whose text git does not hand over: in a submodule, behind a filter, or missing from a partial clone.

They exist, so links to them resolve. Nobody can tell what a change did to them, so it is never blamed for that.
"""

from collections.abc import Mapping, Sequence

from linkgraph.rules import orphan, unreadable
from linkgraph.rules.rule import Finding
from vault.git.file_lists import tracked_files
from vault.git.repository import find_repository
from vault.workspace.snapshot import SYMLINK, Snapshot
from vault.workspace.workspace import Workspace


def with_submodule_files(versions: Sequence[Workspace]) -> list[Workspace]:
    """The same versions of a vault, in which each submodule has every file that it is known to have in any."""
    folders = {folder for version in versions for folder in version.snapshot.submodules}
    if not folders:
        return list(versions)
    known = {path for version in versions for path in version.snapshot.files}
    for folder in folders:
        checkout = versions[0].location.root / folder
        if (checkout / ".git").exists() and (inner := find_repository(checkout)):
            known.update(folder + path for path in tracked_files(inner))
    return [version.at(version.version, snapshot=_filled_in(version.snapshot, known)) for version in versions]


def _filled_in(snapshot: Snapshot, known: set[str]) -> Snapshot:
    inner = [path for path in known if path.startswith(snapshot.submodules)]
    ids = snapshot.files | snapshot.hidden | dict.fromkeys(inner, "")
    reasons = {**snapshot.unreadable, **dict.fromkeys(inner, "is in a submodule")}
    return Snapshot(ids, snapshot.read, reasons, snapshot.prefetch)


def excused(findings: Sequence[Finding], old: Workspace, new: Workspace, renames: Mapping[str, str]) -> list[Finding]:
    """The findings that seem new. One that rests on a page that could not be seen becomes a note."""
    old_names = {new_name: old_name for old_name, new_name in renames.items()}

    def judged(finding: Finding) -> Finding:
        if finding.rule == unreadable.RULE.name and _is_unseen(new, finding.path):
            return finding._replace(severity="note", hint="`vault lint` checks the page as it is on disk")
        if finding.severity == "note":
            return finding
        if _is_unseen(old, old_names.get(finding.path, finding.path)):
            return _doubted(finding, "its earlier version cannot be read")
        if finding.rule == orphan.RULE.name and any(_is_unseen(new, path) for path in new.lazy_graph.pages):
            return _doubted(finding, "some pages cannot be read")
        return finding

    return [judged(finding) for finding in findings]


def _doubted(finding: Finding, reason: str) -> Finding:
    return finding._replace(severity="note", message=f"{finding.message} (this may not be new: {reason})")


def _is_unseen(workspace: Workspace, path: str) -> bool:
    """A symlink does not count: whoever commits one as a page has chosen to."""
    return workspace.is_unreadable(path) and workspace.snapshot.unreadable.get(path) != SYMLINK
