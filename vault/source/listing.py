"""The paths in one version of the code, and which of them a file, folder or glob takes in."""

import unicodedata
from bisect import bisect_left
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import cached_property

MAX_ALTERNATIVES = 256  # that the braces of one glob may expand to; past it, the glob matches nothing


def is_pattern(path: str) -> bool:
    return any(char in path for char in "*?[{")


def fixed_folder(path: str) -> str:
    """The deepest folder that holds all that a cited path can take in. It is empty for the root."""
    while is_pattern(path):
        path = path.rpartition("/")[0]
    return "" if path == "." else path


class Listing:
    """A set of paths that can be asked for a folder or a glob."""

    def __init__(self, files: Collection[str]) -> None:
        self.files = files
        self._matches: dict[str, list[str]] = {}

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.files)

    def has(self, path: str) -> bool:
        """Whether this is a file or a folder, as it is written."""
        if path in self.files:
            return True
        at = bisect_left(self._sorted, path + "/")
        return at < len(self._sorted) and self._sorted[at].startswith(path + "/")

    def spelling(self, path: str) -> str:
        """`path` in the Unicode form that the repository has it in."""
        forms = () if path.isascii() else (path, unicodedata.normalize("NFC", path), unicodedata.normalize("NFD", path))
        return next(filter(self.has, forms), path)

    def matches(self, path: str) -> list[str]:
        """The files that a cited path takes in, sorted."""
        if path in self.files:
            return [path]
        if path not in self._matches:
            found = self._starting("" if path == "." else path + "/") or (self._glob(path) if is_pattern(path) else [])
            self._matches[path] = found or self._submodule(path)
        return self._matches[path]

    def _starting(self, prefix: str) -> list[str]:
        return self._sorted[bisect_left(self._sorted, prefix) : bisect_left(self._sorted, prefix + "\U0010ffff")]

    def _submodule(self, path: str) -> list[str]:
        """git lists a submodule, or a symlink to a folder, as one file, which stands for all that is in it."""
        while path := path.rpartition("/")[0]:
            if path in self.files:
                return [path]
        return []

    def _glob(self, pattern: str) -> list[str]:
        found: set[str] = set()
        for alternative in _alternatives(pattern):
            fixed = min((at for at, char in enumerate(alternative) if char in "*?["), default=len(alternative))
            parts = alternative.split("/")
            found.update(file for file in self._starting(alternative[:fixed]) if _fits(parts, file.split("/")))
        return sorted(found)


def _alternatives(pattern: str) -> list[str]:
    if "{" not in pattern:
        return [pattern]
    import bracex

    try:
        return bracex.expand(pattern, limit=MAX_ALTERNATIVES)
    except (bracex.ExpansionLimitException, RecursionError):
        return []


def _fits(parts: list[str], names: list[str]) -> bool:
    """Whether a glob matches a file or one of its folders. `[id]` also matches a folder of that very name."""
    reached = {0}
    for part in parts:
        if part == "**":
            reached = set(range(min(reached), len(names) + 1))
        else:
            reached = {
                at + 1 for at in reached if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))
            }
        if not reached:
            return False
    return parts[-1] != "**" or min(reached) < len(names)
