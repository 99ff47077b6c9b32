"""The snapshot of a folder as it is on disk. Symlinks are listed and never followed."""

import errno
import os
import time
from collections.abc import Iterable
from pathlib import Path

from linkgraph.page import has_links
from vault.git.file_lists import not_checked_out
from vault.storage.cache import CacheFile
from vault.workspace.attention_note import NOTE, has_attention_note
from vault.workspace.location import OWN_FOLDER, Location
from vault.workspace.snapshot import DEPENDENCIES, SYMLINK, Snapshot, entries_snapshot

# A file may change again within its timestamp's tick, which is 2 s at the coarsest. Until then it is hashed each time.
_SETTLED_NS = 2_000_000_000
_CHUNK = 1 << 20


def worktree_snapshot(location: Location, cache: CacheFile) -> Snapshot:
    """The vault on disk. A file that a sparse checkout leaves out is still part of it, as git has it."""
    repository = location.repository
    on_disk = folder_snapshot(location.root, repository.object_format if repository else "sha1", cache)
    left_out = not_checked_out(repository, location.prefix) if repository else {}
    if not left_out:
        return on_disk
    stored = entries_snapshot(location, left_out)

    def read(path: str, limit: int | None) -> bytes:
        return (stored if path in left_out else on_disk).read(path, limit)

    def prefetch(ids: Iterable[str]) -> None:
        stored.prefetch({entry.id for entry in left_out.values()}.intersection(ids))

    return Snapshot(
        stored.files | stored.hidden | on_disk.files | on_disk.hidden,
        read,
        {**stored.unreadable, **on_disk.unreadable},
        prefetch,
    )


def folder_snapshot(root: Path, object_format: str = "sha1", cache: CacheFile | None = None) -> Snapshot:
    """`cache` keeps the id of each file whose size and times have not changed."""
    unreadable: dict[str, str] = {}
    ids: dict[str, str] = {}
    known = cache.load() if cache else {}
    settled = {}
    sizes: dict[str, int] = {}
    horizon = time.time_ns() - _SETTLED_NS
    for path, entry in _walk(root, unreadable):
        if path == NOTE and has_attention_note(root):
            continue
        ids[path] = ""
        if entry.is_symlink():
            unreadable[path] = SYMLINK
        elif has_links(path):
            try:
                stat = entry.stat(follow_symlinks=False)
                signature = stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size, stat.st_ino, object_format
                known_signature, content_id = known.get(path, (None, ""))
                if known_signature != signature:
                    content_id = _hash_file(entry.path, stat.st_size, object_format)
            except OSError as error:
                unreadable[path] = f"cannot be read: {error.strerror}"
                continue
            ids[path], sizes[path] = content_id, stat.st_size
            if stat.st_mtime_ns < horizon and stat.st_ctime_ns < horizon:
                settled[path] = signature, content_id
    if cache and settled != known:
        cache.save(settled)

    def read(path: str, limit: int | None) -> bytes:
        with open(f"{root}/{path}", "rb", buffering=0, opener=_open_no_symlink) as file:
            size = os.fstat(file.fileno()).st_size
            if limit is None or size <= limit:
                return file.readall()
            if size != sizes.get(path, size):  # a part of a file cannot be checked against its id
                raise OSError(errno.EAGAIN, "it was saved while this command was at work", path)
            return file.read(limit)

    return Snapshot(ids, read, unreadable)


def _open_no_symlink(path: str, flags: int) -> int:
    return os.open(path, flags | getattr(os, "O_NOFOLLOW", 0))


def _walk(root: Path, unreadable: dict[str, str]) -> list[tuple[str, "os.DirEntry[str]"]]:
    found = []
    folders = [""]
    for folder in folders:
        try:
            entries = list(os.scandir(f"{root}/{folder}"))
        except OSError as error:
            unreadable[folder] = f"cannot be read: {error.strerror}"
            continue
        for entry in entries:
            if entry.name.startswith(".") and folder + entry.name != OWN_FOLDER:
                continue
            if entry.is_file(follow_symlinks=False) or entry.is_symlink():
                found.append((folder + entry.name, entry))
            elif entry.is_dir() and entry.name != DEPENDENCIES:
                folders.append(f"{folder}{entry.name}/")
    return found


def _hash_file(path: str, size: int, object_format: str) -> str:
    import hashlib

    digest = hashlib.new(object_format, b"blob %d\0" % size)
    with open(path, "rb", buffering=0) as file:
        while chunk := file.read(min(size + 1, _CHUNK)):
            digest.update(chunk)
    return digest.hexdigest()
