"""From a draft into the user's vault. Nothing that the user wrote meanwhile is overwritten."""

import os
from typing import NamedTuple

from linkgraph.errors import Refusal
from linkgraph.page import is_page
from sync.plan import FREE_DELETIONS
from vault.git.committing import Uncommitted, commit_changes, operation_under_way, read_head
from vault.git.repository import SYMLINK_MODE, Entry
from vault.publish.pending import gather
from vault.runs.drafts import Drafts
from vault.runs.journal import Journal, Run
from vault.storage.files import inside, write_page
from vault.workspace.location import Location
from vault.workspace.source_link import record_grounded

_FEW_DELETIONS = 2


class Delivered(NamedTuple):
    paths: list[str]
    skipped: list[str]  # pages whose own version the user keeps


def mass_deletion(drafts: Drafts, run: Run) -> str | None:
    deleted = sum(change.new is None for change in drafts.changes(run.base, run.tip))
    total = sum(map(is_page, drafts.snapshot(run.base).files))
    many = deleted > FREE_DELETIONS or (deleted > _FEW_DELETIONS and 3 * deleted > total)
    return f"it deletes {deleted:,} of the {total:,} pages" if many else None


def deliver(location: Location, run: Run, *, keep_mine: bool = False) -> Delivered:
    """Write the pending changes, and commit them if the vault is its own repository. Raises `Refusal`."""
    drafts, repository = Drafts(location), location.require_repository()
    if operation := operation_under_way(repository):
        raise Refusal(f"a {operation} is under way", f"finish it, then run `vault runs accept {run.id}`")
    paths = [change.path for change in drafts.changes(run.base, run.tip)]
    seen = {path: _signature(location, path) for path in paths}
    contents, conflicts = drafts.merge(run.base, run.tip, _on_disk(location, [path for path in paths if seen[path]]))
    conflicts += [path for path in contents if _signature(location, path) != seen[path]]
    if conflicts and not keep_mine:
        raise Refusal(
            f"you changed {', '.join(conflicts)} too, in the same place",
            f"`vault runs accept {run.id} --keep-mine` takes the other pages and leaves yours",
        )
    for path, content in contents.items():
        if path in conflicts:
            continue
        if content is None:
            inside(location.root, path).unlink()
        else:
            write_page(location.root, path, content)
    taken = [path for path in paths if path not in conflicts]
    if not location.prefix:
        run.applied = _commit(location, run, taken) or run.applied
        record_grounded(location, run.commit)
    run.base, run.waits = run.tip, ""
    Journal(location).save(run)
    return Delivered(taken, conflicts)


def _signature(location: Location, path: str) -> tuple[int, ...] | None:
    if not os.path.lexists(location.root / path):
        return None
    status = os.lstat(location.root / path)
    return status.st_ctime_ns, status.st_size, status.st_ino


def _on_disk(location: Location, paths: list[str]) -> dict[str, Entry]:
    root = location.root
    plain = [path for path in paths if (root / path).is_file() and (root / path).resolve() == root / path]
    ids = location.require_repository().hash_files([location.prefix + path for path in plain], "-w").values()
    found = dict.fromkeys(paths, Entry(SYMLINK_MODE, ""))
    return found | {path: Entry("100644", blob) for path, blob in zip(plain, ids, strict=True)}


def _commit(location: Location, run: Run, paths: list[str]) -> str | None:
    repository = location.require_repository()
    head = read_head(repository)
    changes = gather(location, repository.tree_entries(head.id) if head else {}, Uncommitted(paths, {})).changes
    verb = "sweep" if run.kind == "sweep" and run.state == "complete" else "update"
    return commit_changes(repository, head, changes, f"{verb} @ {run.commit[:7]}").id if changes else None
