"""From a draft into the user's vault. Nothing that exists only in the work tree is overwritten."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.page import is_page
from linkgraph.wording import count, listed
from sync.plan import FREE_DELETIONS
from vault.freshness.stamps.in_files import decode_stamp, is_stamp_file
from vault.git.committing import Uncommitted, commit_changes, operation_under_way, read_head, stage
from vault.git.file_lists import hash_content, tree_entries
from vault.git.repository import FILE_MODE, SYMLINK_MODE, Entry
from vault.manage.mending.note import refresh_note
from vault.publish.auto_commit import gather
from vault.runs.draft.drafts import Drafts
from vault.runs.draft.staging import stage_mended
from vault.runs.draft.unsaved_text import loses_text
from vault.runs.record.journal import Journal
from vault.runs.record.run import Run
from vault.workspace.location import Location
from vault.workspace.source_link import record_grounded
from vault.workspace.writing import Rewrite, changing_files, read_file

_FEW_DELETIONS = 2
_NOT_PLAIN = Entry(SYMLINK_MODE, "")


class Delivered(NamedTuple):
    paths: list[str]
    skipped: list[str]  # pages whose own version the user keeps


class _OnDisk(NamedTuple):
    """The user's files: their bytes, and their entries as git would store them."""

    contents: dict[str, bytes]
    entries: dict[str, Entry]


def mass_deletion(drafts: Drafts, run: Run) -> str | None:
    """Why a draft deletes too much to be applied unasked, if it does."""
    deleted = sum(change.new is None and is_page(change.path) for change in drafts.changes(run.base, run.tip))
    total = sum(map(is_page, drafts.snapshot(run.base).files))
    many = deleted > FREE_DELETIONS or (deleted > _FEW_DELETIONS and 3 * deleted > total)
    return f"it deletes {deleted:,} of the {total:,} pages" if many else None


def deliver(location: Location, run: Run, *, keep_mine: bool = False) -> Delivered:
    """Write the pending changes, and commit them if the vault is its own repository.

    Raises `Refusal`, and then leaves every file as it was. With `keep_mine`, a page that is in the way is skipped.
    """
    drafts, repository = Drafts(location), location.require_repository()
    if operation := operation_under_way(repository):
        raise Refusal(f"a {operation} is under way", f"finish it, then run `vault runs accept {run.id}`")
    paths = [change.path for change in drafts.changes(run.base, run.tip)]
    on_disk = _look(drafts, paths)
    contents, conflicts = drafts.merge(run.base, run.tip, on_disk.entries)
    unsaved = _losing_unsaved_text(drafts, run, on_disk, contents)
    keep_hint = f"`vault runs accept {run.id} --keep-mine` takes the other pages and leaves yours"
    if conflicts and not keep_mine:
        raise Refusal(f"you changed {listed(conflicts)} too, in the same place", keep_hint)
    if unsaved and not keep_mine:
        raise Refusal(
            f"it would replace text in {listed(unsaved)} that you have not committed",
            f"commit that text, then run `vault runs accept {run.id}`; or {keep_hint}",
        )
    skipped = [*conflicts, *unsaved]
    left_out = {*skipped, *_stamps_of(drafts, run, skipped)}
    taken = [path for path in paths if path not in left_out]
    rewrites = {
        path: _rewrite(on_disk.contents.get(path), new) for path, new in contents.items() if path not in left_out
    }
    with changing_files(location, rewrites, f"run {run.id}"):
        if run.staged:
            stage_mended(drafts, run, taken)
        elif location.prefix:  # so that `git commit -a` takes the new ones too
            stage(repository, [location.prefix + path for path in rewrites if is_stamp_file(path)])
        else:
            run.applied = _commit(location, run, taken) or run.applied
    if run.follows_commit:
        record_grounded(location, run.commit)
    run.base, run.waits = run.tip, None
    Journal(location).save(run)
    refresh_note(location, Path(run.source))
    return Delivered(list(filter(is_page, taken)), skipped)


def _stamps_of(drafts: Drafts, run: Run, pages: Collection[str]) -> Iterator[str]:
    """The stamp files of these pages that a draft adds or deletes. A page that is skipped keeps the stamps it had."""
    for path, old, new in drafts.changes(run.base, run.tip) if pages else ():
        found = decode_stamp(drafts.read(new or old or "")) if is_stamp_file(path) else None
        if found and found[0] in pages:
            yield path


def _look(drafts: Drafts, paths: Iterable[str]) -> _OnDisk:
    """A symlink, or a file that git stores in another form than it has on disk, cannot be merged with."""
    location, found = drafts.location, _OnDisk({}, {})
    for path in paths:
        try:
            content = read_file(location.root, path)
        except (GroundvaultError, OSError):
            found.entries[path] = _NOT_PLAIN
            continue
        if content is not None:
            blob = hash_content(drafts.repository, location.prefix + path, content, store=True)
            is_plain = drafts.read(blob) in (content, content.replace(b"\r\n", b"\n"))
            found.contents[path] = content
            found.entries[path] = Entry(FILE_MODE, blob) if is_plain else _NOT_PLAIN
    return found


def _losing_unsaved_text(drafts: Drafts, run: Run, on_disk: _OnDisk, contents: Mapping[str, bytes | None]) -> list[str]:
    """The pages in which a draft would replace lines that neither HEAD nor an earlier run holds.

    A run on the staged change was asked to mend the staged text, which its draft's first commit keeps.
    """
    repository, prefix = drafts.repository, drafts.location.prefix
    head = repository.commit_id("HEAD")
    committed = tree_entries(repository, head, prefix) if head else {}
    edited = [
        path
        for path in filter(is_page, contents)
        if path in on_disk.contents and on_disk.entries[path] != committed.get(path)
    ]
    if not edited:
        return []
    written = [(old, drafts.snapshot(old.tip)) for old in Journal(drafts.location).runs() if old.base == old.tip]
    if run.staged and prefix:
        written.append((run, drafts.snapshot(run.base)))

    def kept_versions(path: str) -> list[bytes]:
        versions = [draft.read(path) for old, draft in written if path in old.written and path in draft.files]
        return [*versions, drafts.read(committed[path].id)] if path in committed else versions

    return [path for path in edited if loses_text(path, on_disk.contents[path], contents[path], kept_versions(path))]


def _rewrite(before: bytes | None, after: bytes | None) -> Rewrite:
    """A page that has Windows line ends on disk keeps them."""
    if before and after and b"\r\n" in before and b"\r\n" not in after:
        after = after.replace(b"\n", b"\r\n")
    return Rewrite(before, after)


def _commit(location: Location, run: Run, paths: list[str]) -> str | None:
    repository = location.require_repository()
    head = read_head(repository)
    committed = tree_entries(repository, head.id) if head else {}
    changes = gather(location, committed, Uncommitted(paths, {})).changes
    return commit_changes(repository, head, changes, _subject(run)).id if changes else None


def _subject(run: Run) -> str:
    """One that ends in a commit says that the vault has caught up with it."""
    if run.workflow:
        return f"{run.workflow.name}: {count(len(run.finished_pages), 'page')}"
    return f"{'sweep' if run.finalizes else 'update'} @ {run.commit[:7]}"
