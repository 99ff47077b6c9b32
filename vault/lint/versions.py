"""The vault at one moment, with what lint needs to know of the repository around it."""

import os
import posixpath
from collections.abc import Callable, Collection
from functools import cache
from pathlib import Path
from typing import NamedTuple

from linkgraph.links.resolve import folders_of
from linkgraph.page import has_links
from vault.git.repository import Repository, fields
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot, commit_snapshot, index_snapshot
from vault.workspace.source_link import find_source


class Version(NamedTuple):
    """`exists` and `sources` are those of the rules' `State`. `diff_args` name this version to `git diff`."""

    snapshot: Snapshot
    exists: Callable[[str], bool | None]
    sources: Callable[[], Collection[str] | None]
    diff_args: tuple[str, ...] = ()


def worktree_version(location: Location, *, use_cache: bool = True, source: Path | None = None) -> Version:
    def exists(path: str) -> bool | None:
        return None if _in_repository(location, path) is None else os.path.lexists(location.root / path)

    snapshot = worktree_snapshot(location, use_cache=use_cache)
    return Version(snapshot, exists, cache(lambda: _source_files(location, source)))


def index_version(location: Location, source: Path | None = None) -> Version:
    listing = location.require_repository().index_entries
    return _git_version(location, index_snapshot(location), listing, source, "--cached")


def commit_version(location: Location, commit: str, source: Path | None = None) -> Version:
    repository = location.require_repository()
    snapshot = commit_snapshot(location, commit)
    return _git_version(location, snapshot, lambda: repository.tree_entries(commit), source, commit)


def _git_version(
    location: Location, snapshot: Snapshot, listing: Callable[[], Collection[str]], source: Path | None, diff_arg: str
) -> Version:
    files = cache(listing if location.prefix else lambda: {*snapshot.files, *snapshot.hidden})

    folders = cache(lambda: {".", *folders_of(files())})

    def exists(path: str) -> bool | None:
        full = _in_repository(location, path)
        return None if full is None else full in files() or full in folders()

    sources = files if location.prefix and source is None else cache(lambda: _source_files(location, source))
    return Version(snapshot, exists, sources, (diff_arg,))


def _in_repository(location: Location, path: str) -> str | None:
    full = posixpath.normpath(location.prefix + path)
    return None if full.partition("/")[0] == ".." else full


def _source_files(location: Location, given: Path | None) -> set[str] | None:
    source = find_source(location, given)
    return None if source is None else checkout_files(source)


def checkout_files(repository: Repository) -> set[str]:
    """The files of a work tree, tracked or not, but for ignored and deleted ones."""
    present = fields(repository.run("ls-files", "-z", "--cached", "--others", "--exclude-standard"))
    return set(present).difference(fields(repository.run("ls-files", "-z", "--deleted")))


def edited_pages(before: Snapshot, after: Snapshot) -> list[str]:
    """The pages and canvases that are in both, with other content."""
    differing = after.files.items() - before.files.items()
    return [path for path, _ in differing if path in before.files and has_links(path)]


def removes_outside(location: Location, before: Version, after: Version) -> bool:
    """Whether the repository lost a file that is no part of the vault, but that a page may link to or cite."""
    if not location.prefix:
        return bool(after.diff_args and before.snapshot.hidden.keys() - after.snapshot.hidden.keys())
    repository = location.require_repository()
    options = ("--name-only", "-z", "--no-renames", "--diff-filter=D", *after.diff_args, *before.diff_args, "--")
    return bool(repository.run("diff", *options, env=repository.index_environment()))


class Ignored:
    """A test for paths. One that ends in a slash stands for all that is below it."""

    def __init__(self, paths: list[str]) -> None:
        self.paths = paths
        self._files = set(paths)
        self._folders = tuple(path for path in paths if path.endswith("/"))

    def __call__(self, path: str) -> bool:
        return path in self._files or path.startswith(self._folders)


def git_ignored(location: Location) -> Ignored:
    """The vault's untracked files that git ignores: none, if it ignores the whole vault."""
    options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", location.prefix or ".")
    found = fields(location.repository.run("ls-files", *options)) if location.repository else []
    return Ignored(list(filter(None, (path[len(location.prefix) :] for path in found))))
