"""What `.gitattributes` files say of a path, as GitHub's `linguist-vendored` and `linguist-generated` do.

`git check-attr` reads the work tree, and a run reads a commit, so the files are read here.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from linkgraph.page import decode
from vault.workspace.path_patterns import gitignore_matcher

ReadFile = Callable[[str], bytes]

_FILE_NAME = ".gitattributes"
_MAX_LINES = 1_000  # that name the attribute; each is tried on every path
_LINE = re.compile(r'\s*(?:"(?P<quoted>[^"]+)"|(?P<plain>[^#!\s]\S*))\s(?P<attributes>.*)')


class _Line(NamedTuple):
    folder: str  # of its file: empty, or with a slash at its end
    matches: Callable[[str], bool]
    value: bool | None


class Attribute:
    """One attribute that is true or false, for the files of one version of a repository."""

    def __init__(self, name: str, paths: Iterable[str], read: ReadFile) -> None:
        files = [path for path in paths if path == _FILE_NAME or path.endswith("/" + _FILE_NAME)]
        lines = [line for file in sorted(files, key=len) for line in _lines(name, file, decode(read(file)))]
        self._deciding_first = list(reversed(lines[:_MAX_LINES]))  # a later line, and a deeper file, decide

    def of(self, path: str) -> bool | None:
        """None where nothing is said."""
        for line in self._deciding_first:
            if path.startswith(line.folder) and line.matches(path.removeprefix(line.folder)):
                return line.value
        return None


def _lines(name: str, file: str, text: str) -> Iterable[_Line]:
    values = {name: True, f"{name}=true": True, f"-{name}": False, f"{name}=false": False, f"!{name}": None}
    for line in text.split("\n"):
        found = _LINE.match(line) if name in line else None
        said = [word for word in found["attributes"].lower().split() if word in values] if found else []
        if found and said:
            with suppress(GroundvaultError):  # git passes over a bad pattern too
                matches = gitignore_matcher([found["quoted"] or found["plain"]])
                yield _Line(file.removesuffix(_FILE_NAME), matches, values[said[-1]])
