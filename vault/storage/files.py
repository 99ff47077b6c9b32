"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from linkgraph.errors import GroundvaultError

_WINDOWS_TRIES = 20
_TEMPORARY = ".groundvault-{}.tmp"


def write_atomically(
    path: Path,
    content: bytes,
    *,
    durable: bool = True,
    mode: int | None = None,
    last_check: Callable[[], None] = lambda: None,
) -> None:
    """Replace `path`, keeping its permissions unless `mode` is given. A cache need not be `durable`.

    `last_check` is called when all is ready, just before the file is replaced. It may raise to leave the file alone.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None and path.exists():
        mode = path.stat().st_mode & 0o7777
    temporary = path.with_name(_TEMPORARY.format(os.urandom(6).hex()))
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        last_check()
        _replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def remove_leftovers(folder: Path) -> None:
    """Delete the half-made files of a process that was killed. No living one may be writing in this folder."""
    for file in folder.glob(_TEMPORARY.format("*")):
        with suppress(OSError):
            file.unlink()


def _replace(new: Path, old: Path) -> None:
    """Windows refuses while another program, such as Obsidian or a virus scanner, has the file open for a moment."""
    for _ in range(_WINDOWS_TRIES if sys.platform == "win32" else 0):
        try:
            new.replace(old)
        except PermissionError:
            time.sleep(0.1)
        else:
            return
    new.replace(old)


def inside(root: Path, path: str) -> Path:
    """The file at `path` in the folder `root`. Refuses one that is reached through `..` or a symlink."""
    file = root.resolve() / path
    if file.resolve() != file or not file.is_relative_to(root.resolve()):
        raise GroundvaultError(f"{path} leads out of {root} or through a symlink", "use a plain path in the vault")
    return file
