"""What the automatic commit takes from the work tree, and what it leaves there."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from linkgraph.page import ATTACHMENT_SUFFIXES, has_links, is_hidden, is_page
from sync.protocol import digest
from sync.renames import find_renames
from vault.freshness.stamps.in_files import is_stamp_file
from vault.git.committing import Uncommitted
from vault.git.file_lists import filtered_files, hash_content, hash_files
from vault.git.filters import can_store_through
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import EXECUTABLE_MODE, FILE_MODE, Entry, has_id
from vault.publish.content_checks import MAX_READ_BYTES, content_hold
from vault.workspace.location import Location
from vault.workspace.snapshot import SYMLINK, is_dependency
from vault.workspace.workspace import Workspace


class Gathered(NamedTuple):
    """The changes to commit, where None deletes a file, and why each page or folder in `held` is left out."""

    changes: dict[str, Entry | None]
    held: dict[str, str]
    notes: list[str]


class _Uncommittable(Exception):
    """A file must stay out of the commit. `place` is the file, or the folder that hides it."""

    def __init__(self, place: str, reason: str) -> None:
        self.place, self.reason = place, reason


def is_content(path: str) -> bool:
    """Whether a file is a page or an attachment of the vault."""
    return _is_in_vault(path) and (is_page(path) or path.lower().endswith(ATTACHMENT_SUFFIXES))


def is_committable(path: str) -> bool:
    """Whether the automatic commit takes such a file. Any tracked file that this tool itself keeps belongs here."""
    return is_content(path) or is_stamp_file(path)


def gather(location: Location, committed: Mapping[str, Entry], found: Uncommitted) -> Gathered:
    """Store what may be committed of the `found` paths. A caller that commits it holds `write_lock` meanwhile."""
    paths = list(filter(is_committable, found.paths))
    problems = {path: why for path, why in found.unreadable.items() if _is_in_vault(path) and _may_hold_pages(path)}
    is_ignored = Workspace(location).is_git_ignored if paths else lambda path: False
    lacking = _lacking_filters(location, paths)
    contents: dict[str, bytes | None] = {}
    gone = []
    for path in paths:
        try:
            if is_ignored(path):  # the user has taken it out of git, which stays so
                raise FileNotFoundError(path)
            content = _scanned(location.root, path)
            if path in lacking:
                raise _Uncommittable(path, f"needs the git filter `{lacking[path]}`, which is not set up here")
            contents[path] = content
        except (FileNotFoundError, NotADirectoryError, IsADirectoryError):
            gone.append(path)
        except OSError as error:
            problems[path] = f"cannot be read: {error.strerror}"
        except _Uncommittable as problem:
            problems[problem.place] = problem.reason
    held = {path: why for path, why in problems.items() if _may_hold_pages(path)}
    gone = [path for path in gone if path in committed]
    kept = _old_names(location, committed, gone, [path for path in held if path not in committed])
    notes = [f"{path} {why}, and was not committed" for path, why in problems.items() if path not in held]
    notes += [f"{old} stays while {new} is held back" for old, new in sorted(kept.items())]
    deletions = dict.fromkeys(path for path in gone if path not in kept)
    return Gathered(_changed_entries(location, committed, contents) | deletions, held, notes)


def peek(root: Path, path: str) -> bytes | None:
    """A page's text on disk, only to compare it. None if it cannot be read."""
    file = root / path
    try:
        if file.is_symlink() and not file.is_file():
            return b""
        with file.open("rb") as stream:
            return stream.read(MAX_READ_BYTES)
    except OSError:
        return None


def _is_in_vault(path: str) -> bool:
    return not (is_hidden(path) or is_dependency(path))


def _may_hold_pages(path: str) -> bool:
    return is_page(path) or path.endswith("/")


def _lacking_filters(location: Location, paths: list[str]) -> dict[str, str]:
    """The files that git would commit in the clear, or whole, though their attributes ask for a filter."""
    repository, prefix = location.require_repository(), location.prefix
    filters = filtered_files(repository, [prefix + path for path in paths])
    lacking = {name for name in set(filters.values()) if not can_store_through(repository, name)}
    return {path.removeprefix(prefix): name for path, name in filters.items() if name in lacking}


def _scanned(root: Path, path: str) -> bytes | None:
    """The bytes of a page or canvas that is fit to commit. Another attachment may be huge, and is not read."""
    for folder in reversed(Path(path).parents[:-1]):
        if os.path.islink(root / folder):
            raise _Uncommittable(f"{folder.as_posix()}/", SYMLINK)
    status = os.lstat(root / path)
    if stat.S_ISDIR(status.st_mode):
        raise IsADirectoryError(path)
    if not stat.S_ISREG(status.st_mode):
        raise _Uncommittable(path, SYMLINK if stat.S_ISLNK(status.st_mode) else "is not a plain file")
    with open(root / path, "rb") as file:
        if not has_links(path):
            return None
        if status.st_size > MAX_READ_BYTES:
            raise _Uncommittable(path, f"is {status.st_size:,} bytes, far too large")
        content = file.read()
    hold = content_hold(path, content)
    if hold and hold.uncommittable:
        raise _Uncommittable(path, hold.reason)
    return content


def _changed_entries(
    location: Location, committed: Mapping[str, Entry], contents: Mapping[str, bytes | None]
) -> dict[str, Entry | None]:
    """Store the files, and give the entries of those that differ from the commit."""
    repository, prefix = location.require_repository(), location.prefix
    blobs = hash_files(repository, [prefix + path for path in contents], store=True)
    changes: dict[str, Entry | None] = {}
    for path, content in contents.items():
        blob, old = blobs[prefix + path], committed.get(path)
        if content is not None and not (has_id(content, blob) or has_id(content.replace(b"\r\n", b"\n"), blob)):
            # A filter changed it, or it was saved again after the scan. This costs a process, so it is the exception.
            blob = hash_content(repository, prefix + path, content, store=True)
        entry = Entry(EXECUTABLE_MODE if old and old.mode == EXECUTABLE_MODE else FILE_MODE, blob)
        if entry != old:
            changes[path] = entry
    return changes


def _old_names(location: Location, committed: Mapping[str, Entry], gone: list[str], left: list[str]) -> dict[str, str]:
    """The deleted pages that live on in a new page that is left out, or that may, since it cannot be read."""
    pages = list(filter(is_page, gone))
    if not pages or not left:
        return {}
    texts = {path: peek(location.root, path) for path in left}
    if hidden := [path for path, text in texts.items() if text is None]:
        return dict.fromkeys(pages, hidden[0])
    blobs = ObjectReader(location.require_repository())

    def old(path: str) -> bytes:
        return blobs.read(committed[path].id, MAX_READ_BYTES)

    return find_renames({path: digest(old(path)) for path in pages}, left, old, lambda path: texts[path] or b"")
