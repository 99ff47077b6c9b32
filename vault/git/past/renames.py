"""Where a file went: the one place that finds renames, of pages and of source files alike."""

import posixpath
from collections.abc import Callable, Collection, Mapping
from typing import IO

from vault.git.diffs import compare
from vault.git.errors import GitError, MissingObject
from vault.git.file_lists import Version
from vault.git.past.history import History
from vault.git.program import Conversation, fields
from vault.git.repository import Repository
from vault.storage.cache import Cache

_RENAMES_ONLY = ("--name-status", "-z", "-M", "-l0", "--diff-filter=R")
_END = b"(end)\n"  # git echoes a line that names no commit, which marks the end of its answer
_MAX_RENAMES = 20  # of one file

Renames = dict[str, str]  # old path to new


def renames_between(repository: Repository, old: str, new: Version, folder: str = "") -> Renames:
    """The renames that git sees from the commit `old` to a later version. It sees none among untracked files."""
    try:
        return _pairs(compare(repository, old, new, *_RENAMES_ONLY, paths=[folder] if folder else []))
    except GitError:  # a partial clone that cannot fetch
        return {}


def evident_renames(gone: Mapping[str, str], came: Mapping[str, str], *, by_name: bool = False) -> Renames:
    """Pairs of paths that alone have the same content or, with `by_name`, the same file name.

    `gone` and `came` map paths to the ids of their content.
    """
    renames: Renames = {}
    if by_name:
        renames |= _unique_pairs(gone, came, lambda path, _: posixpath.basename(path))
    return renames | _unique_pairs(gone, came, lambda _, blob: blob)


class PastRenames:
    """The renames in a history. They are followed commit by commit, which finds a file that has since changed a lot."""

    def __init__(self, repository: Repository, history: History, cache: Cache) -> None:
        self._history = history
        self._cache = cache
        self._git = Conversation(repository.root, "diff-tree", "--stdin", "-r", "--no-commit-id", *_RENAMES_ONLY)

    def in_commit(self, commit: str) -> Renames:
        """The renames in one commit, against its first parent."""
        parents = self._history.parents(commit)
        if not parents:
            return {}
        try:
            return self._cache.remember(("renames", commit), lambda: self._ask(commit, parents[0]))
        except MissingObject:
            return {}

    def later_name(self, path: str, present: Collection[str], uncommitted: Mapping[str, str]) -> str | None:
        """The name among the `present` files of one that is gone. `uncommitted` are the renames since the head."""
        for _ in range(_MAX_RENAMES):
            if path in present:
                return path
            removal = next((write for write in self._history.writes(path) if not write.blob), None)
            renamed = uncommitted.get(path) or (removal and self.in_commit(removal.commit.id).get(path))
            if not renamed:
                break
            path = renamed
        return None

    def earlier_names(self, path: str) -> list[str]:
        """The names that a file has had, the latest first."""
        names = [path]
        while len(names) <= _MAX_RENAMES:
            additions = (write for write in self._history.writes(names[-1]) if write.blob and not write.before)
            olds = (
                old for write in additions for old, new in self.in_commit(write.commit.id).items() if new == write.path
            )
            if (old := next((old for old in olds if old not in names), None)) is None:
                break
            names.append(old)
        return names[1:]

    def under(self, folder: str) -> list[tuple[str, str]]:
        """Every rename within a folder, oldest first, by the paths below it."""
        paths = (path for path in self._history.paths() if path.startswith(folder))
        removals = {write.commit.id for path in paths for write in self._history.writes(path) if not write.blob}
        return [
            (old.removeprefix(folder), new.removeprefix(folder))
            for commit in sorted(removals, key=self._history.order)
            for old, new in self.in_commit(commit).items()
            if old.startswith(folder) and new.startswith(folder)
        ]

    def _ask(self, commit: str, parent: str) -> Renames:
        try:
            return self._git.ask(f"{commit} {parent}\n".encode() + _END, _next_renames)
        except EOFError as error:
            raise MissingObject(f"the files of commit {commit} cannot be read", "run `git fetch`") from error


def _next_renames(replies: IO[bytes]) -> Renames:
    output = b""
    while not (output == _END or output.endswith(b"\0" + _END)):
        if not (line := replies.readline()):
            raise EOFError
        output += line
    return _pairs(output.removesuffix(_END))


def _pairs(output: bytes) -> Renames:
    found = fields(output)
    return dict(zip(found[1::3], found[2::3], strict=True))


def _unique_pairs(gone: Mapping[str, str], came: Mapping[str, str], key: Callable[[str, str], str]) -> Renames:
    def unique(files: Mapping[str, str]) -> dict[str, str]:
        groups: dict[str, list[str]] = {}
        for path, blob in files.items():
            groups.setdefault(key(path, blob), []).append(path)
        return {shared: paths[0] for shared, paths in groups.items() if len(paths) == 1}

    olds, news = unique(gone), unique(came)
    return {olds[shared]: news[shared] for shared in olds.keys() & news.keys()}
