"""The folders in which a run keeps its copies of the source and the vault while agents work."""

import os
import shutil
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vault.workspace.location import user_cache_dir

KEPT_DAYS = 7


@contextmanager
def scratch_folder(run_id: str) -> Iterator[Path]:
    """An empty, private folder. It is not under the git directory, where Claude Code refuses to write."""
    folder = scratch_path(run_id)
    remove_folder(folder)  # a crashed start of the same run has left it
    folder.mkdir(mode=0o700, parents=True)
    try:
        yield folder
    finally:
        remove_folder(folder)


def scratch_path(run_id: str) -> Path:
    return (_parent() / run_id).resolve()


def remove_abandoned() -> None:
    """Remove what crashed runs left long ago."""
    for folder in _parent().glob("*"):
        with suppress(OSError):
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 86_400:
                remove_folder(folder)


def remove_folder(folder: Path) -> None:
    """Remove it as far as possible. Read-only files resist on Windows, and read-only folders everywhere."""
    shutil.rmtree(folder, ignore_errors=True)
    for parent, folders, files in os.walk(folder):
        for path in (os.path.join(parent, name) for name in (*folders, *files)):
            with suppress(OSError):
                if not os.path.islink(path):
                    os.chmod(path, stat.S_IRWXU)
    shutil.rmtree(folder, ignore_errors=True)


def _parent() -> Path:
    return user_cache_dir() / "runs"
