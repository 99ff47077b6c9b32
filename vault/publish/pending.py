"""What the automatic commit takes, and what it leaves in the work tree."""

import os
import stat
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from linkgraph.page import ATTACHMENT_SUFFIXES, has_links, is_hidden, is_page
from sync.protocol import digest
from sync.renames import find_renames
from vault.git.committing import Uncommitted
from vault.git.file_lists import hash_files
from vault.git.object_reader import ObjectReader
from vault.git.repository import Entry
from vault.publish.holding import content_hold
from vault.workspace.location import Location
from vault.workspace.snapshot import SYMLINK

MAX_READ_BYTES = 64 << 20  # a larger page is not searched for secrets, so it is not committed


class Pending(NamedTuple):
    changes: dict[str, Entry | None]
    held: dict[str, str]
    notes: list[str]


def is_content(path: str) -> bool:
    return not is_hidden(path) and (is_page(path) or path.lower().endswith(ATTACHMENT_SUFFIXES))


def gather(location: Location, committed: Mapping[str, Entry], found: Uncommitted) -> Pending:
    repository, prefix = location.require_repository(), location.prefix
    held = {path: why for path, why in found.unreadable.items() if not is_hidden(path) and _may_hold_pages(path)}
    notes, gone, present = [], [], []
    for path in filter(is_content, found.paths):
        place, problem = _look(location.root, path)
        if place is None:
            gone.append(path)
        elif problem is None:
            present.append(path)
        elif _may_hold_pages(place):
            held[place] = problem
        else:
            notes.append(f"{path} {problem}, and was not committed")
    changes: dict[str, Entry | None] = {}
    for path, blob in zip(
        present, hash_files(repository, [prefix + path for path in present], store=True).values(), strict=True
    ):
        entry = Entry("100755" if committed.get(path, ("",))[0] == "100755" else "100644", blob)
        if entry != committed.get(path):
            changes[path] = entry
    gone = [path for path in gone if path in committed]
    kept = _old_names(location, committed, gone, [path for path in held if path not in committed])
    notes += [f"{old} stays while {new} is held back" for old, new in sorted(kept.items())]
    return Pending(changes | {path: None for path in gone if path not in kept}, held, notes)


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


def _may_hold_pages(path: str) -> bool:
    return is_page(path) or path.endswith("/")


def _look(root: Path, path: str) -> tuple[str | None, str | None]:
    """The path, or the folder that hides it, with why it cannot be committed. No path if it is verifiably gone."""
    for folder in reversed(Path(path).parents[:-1]):
        if os.path.islink(root / folder):
            return f"{folder.as_posix()}/", SYMLINK
    try:
        status = os.lstat(root / path)
        if stat.S_ISDIR(status.st_mode):
            return None, None
        if not stat.S_ISREG(status.st_mode):
            return path, SYMLINK if stat.S_ISLNK(status.st_mode) else "is not a plain file"
        with open(root / path, "rb") as file:
            if has_links(path) and status.st_size > MAX_READ_BYTES:
                return path, f"is {status.st_size:,} bytes, far too large"
            hold = content_hold(file.read(), path) if has_links(path) else None
    except (FileNotFoundError, NotADirectoryError):
        return None, None
    except OSError as error:
        return path, f"cannot be read: {error.strerror}"
    return path, hold.reason if hold and hold.uncommittable else None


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
