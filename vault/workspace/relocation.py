"""Following a vault that was moved to another folder of its repository, as by `git mv wiki docs/wiki`.

A prefix is a folder's path in the repository: empty, or ending in a slash.
"""

import posixpath
from collections import Counter
from collections.abc import Collection, Mapping

from vault.git.file_lists import INDEX, Version, at_commit, tracked_files, tree_entries
from vault.git.past.history import last_commit_in
from vault.git.past.renames import renames_between
from vault.git.repository import Repository
from vault.workspace.location import CONFIG_FILE

_MAX_MOVES = 10


def earlier_prefix(repository: Repository, commit: str, version: Version, prefix: str, files: Collection[str]) -> str:
    """Where the vault that has these `files` at `prefix` in a later `version` was in `commit`."""
    backwards = {new: old for old, new in renames_between(repository, commit, version).items()}
    return _destination(backwards, prefix, files)


def later_prefix(repository: Repository, prefix: str) -> str:
    """Where the next commit will have the vault that once was at `prefix`."""
    tracked = tracked_files(repository)
    has_settings = any(posixpath.basename(path) == CONFIG_FILE for path in tracked)
    for _ in range(_MAX_MOVES):
        vacated = not any(path.startswith(prefix) for path in tracked)
        # A vault that left a file behind, such as a note on where it went, is known by its settings.
        if not vacated and (prefix + CONFIG_FILE in tracked or not has_settings):
            break
        moved_to = _next_prefix(repository, prefix, prefix if vacated else prefix + CONFIG_FILE)
        if moved_to == prefix:
            break
        prefix = moved_to
    return prefix


def _next_prefix(repository: Repository, prefix: str, gone: str) -> str:
    """Where the vault went in the change that took away `gone`, which is its folder or its settings file."""
    last = last_commit_in(repository, gone)
    if last is None:
        return prefix
    if any((prefix + path).startswith(gone) for path in tree_entries(repository, last, prefix)):
        before, after = repository.commit_id("HEAD"), INDEX
    else:
        before, after = repository.commit_id(f"{last}^"), at_commit(last)
    if before is None:
        return prefix
    return _destination(renames_between(repository, before, after), prefix, tree_entries(repository, before, prefix))


def _destination(renames: Mapping[str, str], prefix: str, files: Collection[str]) -> str:
    """The folder to which the renames take a vault's settings, or else most of its files. With none, it stays."""
    went_to = {}
    for path in files:
        renamed = renames.get(prefix + path, "")
        if f"/{renamed}".endswith(f"/{path}"):
            went_to[path] = renamed.removesuffix(path)
    if CONFIG_FILE in went_to:
        return went_to[CONFIG_FILE]
    return next((folder for folder, moved in Counter(went_to.values()).items() if 2 * moved > len(files)), prefix)
