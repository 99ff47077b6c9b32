"""The part of the source that `sweep PATH…` is limited to."""

import os
import posixpath
import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.links.resolve import fold, folders_of
from vault.source.listing import Listing, fixed_folder, is_pattern
from vault.source.source import Source

_CODE_SPAN = re.compile(r"`([^`\n]+)`")


def read_scope(source: Source, typed: Iterable[str], folder: Path) -> list[str]:
    """The paths that the user typed in `folder`, from the root of the source. It is empty for the whole source."""
    paths = list(dict.fromkeys(_from_root(source, text, folder) for text in typed))
    return [] if "." in paths else paths


def _from_root(source: Source, typed: str, folder: Path) -> str:
    """A path is from the current folder if it leads to source from there, and else from the root of the source."""
    text, root = typed.replace("\\", "/"), source.repository.root.resolve()
    from_folder = Path(os.path.realpath(folder / text))
    meanings = [from_folder.relative_to(root).as_posix()] if from_folder.is_relative_to(root) else []
    meanings.append(posixpath.normpath(text))
    for path in map(source.listing.spelling, meanings if text else ()):
        found = [] if source.in_vault(path + "/") else source.matches(path)
        if found and not path.startswith(found[0] + "/"):  # which would be a path through a file
            return path
    raise GroundvaultError(f"`{typed}` is no file or folder of the source in {root}", _hint(source, meanings))


def _hint(source: Source, meanings: Sequence[str]) -> str:
    files = source.matches(".")
    known = [*sorted(folders_of(files)), *files]
    for path in meanings:
        ending = [other for other in known if f"/{fold(other)}".endswith(f"/{fold(path)}")]
        if meant := ending or get_close_matches(path, known, n=1, cutoff=0.85):
            return f"did you mean `{min(meant, key=len)}`?"
    return "give a path from the root of the source"


class SweepScope:
    """Answers what lies in the paths of a sweep. With no paths, everything does."""

    def __init__(self, source: Source, paths: Sequence[str]) -> None:
        self._source = source
        self._paths = paths

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(file for path in self._paths or ["."] for file in self._source.matches(path))

    def touches(self, cited: str) -> bool:
        """Whether a cited path takes in a file of the scope, or did before its code went."""
        return self.holds(cited) or not self.files.isdisjoint(self._source.matches(cited))

    def holds(self, cited: str) -> bool:
        """Whether all that a cited path could take in lies in the scope, be it there or gone."""
        place = fixed_folder(cited)
        return not self._paths or any(
            f"{place}/".startswith(f"{path}/") or (is_pattern(path) and Listing([place]).matches(path))
            for path in self._paths
        )


def paths_named(source: Source, text: str, folders: Sequence[str] = ("",)) -> list[str]:
    """The source paths that a text has in code font. A short one may be from one of `folders`."""
    spans = (span.partition("#")[0].rstrip("/") for span in _CODE_SPAN.findall(text))
    meanings = (posixpath.join(folder, span) for span in spans if span for folder in dict.fromkeys(["", *folders]))
    return [path for path in meanings if source.matches(path)]
