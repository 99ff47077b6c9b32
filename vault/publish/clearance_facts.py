"""Reading, from git and from the disk, the facts on which `clearance` decides."""

import os
from collections.abc import Mapping
from contextlib import suppress

from linkgraph.errors import GroundvaultError
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.resolve import folders_of
from linkgraph.page import is_hidden, is_page
from sync.protocol import digest
from sync.renames import find_renames
from vault.git.errors import MissingObject
from vault.git.file_lists import index_entries, not_checked_out, tree_entries
from vault.git.filters import named_filters
from vault.git.repository import SUBMODULE_MODE, Entry
from vault.publish.clearance import Clearance, Facts, VaultVersion
from vault.publish.content_checks import is_marked_private
from vault.publish.other_vaults import private_to_others
from vault.workspace.config import parse_config
from vault.workspace.location import CONFIG_FILE, Location
from vault.workspace.snapshot import Snapshot, entries_snapshot, is_dependency
from vault.workspace.workspace import Workspace

NESTED = "is a submodule or another repository"
SPARSE = "is left out by the sparse checkout"
NOT_FETCHED = "is not in this clone, and cannot be fetched"


def read_clearance(work_tree: Workspace, entries: Mapping[str, Entry] | None = None) -> Clearance:
    """What may leave the vault. `entries` are the files of the version to be published, and by default HEAD's."""
    location, on_disk = work_tree.location, work_tree.snapshot
    if location.repository is None:
        marked, _ = _read_marks(on_disk, {})
        marked |= private_to_others(location, on_disk.files)
        version = VaultVersion(on_disk.files, work_tree.config.unpublished, marked)
        return Clearance(Facts(version, version, {}, {}))
    entries = committed_entries(location, work_tree.head) if entries is None else entries
    stored = entries_snapshot(location, entries)
    cache = work_tree.caches.file("marks")
    known = cache.load()
    marks = {blob: known[blob] for blob in stored.files.values() if blob in known}
    stored.prefetch(blob for path, blob in stored.files.items() if is_page(path) and blob not in marks)
    marked, missing = _read_marks(stored, marks)
    if marks != known:
        cache.save(marks)  # before the work tree adds to them: a file there may have changed since it was hashed
    marked_on_disk, _ = _read_marks(on_disk, marks)
    marked_on_disk.update(filter(work_tree.is_git_ignored, on_disk.files))
    marked_on_disk |= private_to_others(location, stored.files.keys() | on_disk.files.keys(), stored)
    facts = Facts(
        VaultVersion(stored.files, committed_unpublished(stored), marked),
        VaultVersion(on_disk.files, work_tree.config.unpublished, marked_on_disk),
        renames={},
        unreadable=_not_as_seen(work_tree, stored, entries) | dict.fromkeys(missing, NOT_FETCHED),
        prefix=location.prefix,
    )
    clearance = Clearance(facts)
    if clearance.private <= stored.files.keys() & on_disk.files.keys():
        return clearance  # no rename can have a private name at either end
    return Clearance(facts._replace(renames=_renames(stored, on_disk)))


def committed_entries(location: Location, head: str | None) -> dict[str, Entry]:
    """The vault's files in HEAD. There are none before the first commit."""
    return tree_entries(location.require_repository(), head, location.prefix) if head else {}


def committed_unpublished(stored: Snapshot) -> tuple[str, ...]:
    """The patterns under `unpublished` in a commit's own settings."""
    if CONFIG_FILE not in stored.hidden:
        return ()
    try:
        return parse_config(stored.read(CONFIG_FILE)).unpublished
    except GroundvaultError as error:
        message = f"what is private is not known, since in the last commit {error.message}"
        raise GroundvaultError(message, f"commit a {CONFIG_FILE} that can be read, with no git filter") from error


def nested_repositories(work_tree: Workspace, entries: Mapping[str, Entry]) -> tuple[str, ...]:
    """The folders whose files belong to another repository, each with a trailing slash, checked out or not."""
    location = work_tree.location
    staged = index_entries(location.require_repository(), location.prefix)
    folders = {path for path, entry in (*entries.items(), *staged.items()) if entry.mode == SUBMODULE_MODE}
    on_disk = folders_of(work_tree.snapshot.files)
    folders.update(folder for folder in on_disk if os.path.lexists(location.root / folder / ".git"))
    return tuple(f"{folder}/" for folder in sorted(folders) if not (is_hidden(folder) or is_dependency(f"{folder}/")))


def _read_marks(snapshot: Snapshot, marks: dict[str, bool]) -> tuple[set[str], list[str]]:
    """The pages that say `publish: false`, and those that git lacks. `marks` keeps the answer for each content id."""
    marked, missing = set(), []
    for path, blob in snapshot.files.items():
        if not is_page(path) or path in snapshot.unreadable:
            continue
        try:
            if blob not in marks:
                marks[blob] = is_marked_private(snapshot.read(path, MAX_PARSED_BYTES))
        except (MissingObject, FileNotFoundError):
            missing.append(path)
        if marks.get(blob):
            marked.add(path)
    return marked, missing


def _not_as_seen(work_tree: Workspace, stored: Snapshot, entries: Mapping[str, Entry]) -> dict[str, str]:
    """Why files are, or may be, other things to git than they are to the user."""
    repository, prefix = work_tree.location.require_repository(), work_tree.location.prefix
    paths = stored.files.keys() | work_tree.snapshot.files.keys()
    reasons = {path: SPARSE for path in not_checked_out(repository, prefix) if is_page(path) and path in paths}
    for path, name in named_filters(repository, prefix, paths).items():
        if is_page(path) or name != "lfs":  # a pointer, unlike ciphertext, is known by its bytes
            reasons[path] = f"is stored through the git filter `{name}`"
    for folder in nested_repositories(work_tree, entries):
        reasons[folder] = NESTED
        reasons |= {path: f"is under {folder}, which {NESTED}" for path in paths if path.startswith(folder)}
    return reasons


def _renames(stored: Snapshot, on_disk: Snapshot) -> dict[str, str]:
    """Where the committed pages that are gone from the work tree went. git would not see an untracked new name."""

    def read(snapshot: Snapshot, path: str) -> bytes:
        with suppress(MissingObject, OSError):
            return snapshot.read(path, MAX_PARSED_BYTES)
        return b""

    gone = {path: digest(read(stored, path)) for path in stored.files.keys() - on_disk.files.keys() if is_page(path)}
    new = filter(is_page, on_disk.files.keys() - stored.files.keys())
    return find_renames(gone, new, lambda path: read(stored, path), lambda path: read(on_disk, path)) if gone else {}
