"""What differs between many pairs of commits, from one process."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from vault.git.errors import GitError, MissingObject
from vault.git.program import as_lines, run
from vault.git.repository import SUBMODULE_MODE, Repository

_DIFF = ("diff-tree", "--stdin", "-r", "-z", "--raw", "--no-renames", "--no-abbrev", "--always")


class FileChange(NamedTuple):
    """A file's blob ids in two commits. One is empty where the path is absent or a submodule."""

    path: str
    old: str
    new: str


def changes_between(repository: Repository, pairs: Sequence[tuple[str, str]]) -> list[list[FileChange]]:
    """For each pair of whole ids, the old commit first, the files that differ. Raises `MissingObject`."""
    found: list[list[FileChange]] = []
    request = as_lines(f"{new} {old}" for old, new in pairs)
    try:
        items = iter(os.fsdecode(run(repository.root, *_DIFF, input=request) if pairs else b"").split("\0"))
    except GitError as error:
        raise MissingObject(error.message, "run `git fetch`") from error
    for item in items:
        if item.startswith(":"):
            old_mode, new_mode, old, new, _ = item[1:].split()
            found[-1].append(FileChange(next(items), _blob(old_mode, old), _blob(new_mode, new)))
        elif item:
            found.append([])
    if len(found) != len(pairs):
        raise MissingObject(f"{repository.root} lacks some of its commits", "run `git fetch`")
    return found


def _blob(mode: str, object_id: str) -> str:
    return "" if mode in (SUBMODULE_MODE, "000000") else object_id
