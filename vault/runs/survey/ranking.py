"""Which files the code itself refers to most, and for which of their definitions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from vault.source.syntax.outline import outline

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_IMPORT = re.compile(rb"^[ \t]*(?:from \S+ import|import|use) [^\n]*", re.MULTILINE)
_RELATIVE = re.compile(rb"from ['\"]?[.@~#]|\b(?:crate|super|self)::")
_MAX_DEFINERS = 5  # a name that more files define, such as `main`, points at none of them
_LONG_DEFINITION_LINES = 500
_UNLIKELY = 0.02
_DAMPING = 0.85
_ROUNDS = 25


class RankedFile(NamedTuple):
    path: str
    lines: int
    names: list[str]  # its outermost definitions, those that most other files mention first
    long_ones: Mapping[str, int] = {}  # the lines of those that may need a page to themselves


class _Place(NamedTuple):
    """Where a file is, with the words by which an import would name it."""

    folder: str
    folder_names: list[bytes]
    module: bytes

    @classmethod
    def of(cls, path: str) -> "_Place":
        folder, _, name = path.rpartition("/")
        return cls(folder, list(map(_word, folder.replace("-", "_").split("/"))), _word(name.partition(".")[0]))


class _Reader:
    """A file whose words may refer to other files."""

    def __init__(self, place: _Place, data: bytes) -> None:
        self.words = Counter(_WORD.findall(data))
        self._folder = place.folder
        self._imported_with: dict[bytes, set[bytes]] = {}
        for line in _IMPORT.findall(data):
            words = set() if _RELATIVE.search(line) else set(_WORD.findall(line))
            self._imported_with |= dict.fromkeys(words, words)

    def may_mean(self, word: bytes, other: _Place) -> bool:
        """Most files that say `Any` mean a library's, and not a definition of that name in the project."""
        if word in self._imported_with:
            return not self._imported_with[word].isdisjoint([other.module, *other.folder_names])
        return self._folder == other.folder or other.module in self.words or other.folder_names[-1] in self.words


def rank_files(paths: Sequence[str], read: Callable[[str], bytes]) -> list[RankedFile]:
    """The files by their PageRank, highest first. A file refers to another by a word that the other defines.

    The file's own name counts as such a word, which finds imports, and ranks languages that have no grammar here.
    """
    files = {path: _outlined(path, read(path)) for path in paths}
    places = {path: _Place.of(path) for path in paths}
    definers: dict[bytes, list[str]] = defaultdict(list)
    for path, file in files.items():
        for word in {places[path].module, *map(_word, file.names)}:
            definers[word].append(path)

    references: dict[str, dict[str, float]] = {path: defaultdict(float) for path in paths}
    mentions: dict[tuple[str, bytes], float] = defaultdict(float)
    for path in paths:  # read again, since the words of all files would not fit in memory
        reader = _Reader(places[path], read(path))
        for word, times in reader.words.items():
            others = definers.get(word, ())
            for other in others if len(others) <= _MAX_DEFINERS and path not in others else ():
                certainty = _certainty(word) * (1 if reader.may_mean(word, places[other]) else _UNLIKELY) / len(others)
                references[path][other] += certainty * math.sqrt(times)
                mentions[other, word] += certainty

    def with_ranked_names(file: RankedFile) -> RankedFile:
        return file._replace(names=sorted(file.names, key=lambda name: -mentions.get((file.path, _word(name)), 0)))

    ranks = page_rank(references)
    ranked = sorted(files.values(), key=lambda file: (-round(ranks[file.path], 12), -file.lines, file.path))
    return list(map(with_ranked_names, ranked))


def _outlined(path: str, data: bytes) -> RankedFile:
    """A file with its outermost definitions, those in a namespace too, less its variables and private values."""
    found = outline(path, data) or []
    owners = {"", *(item.name for item in found if item.kind == "module")}
    outermost = [
        item
        for item in found
        if item.owner in owners and item.kind != "module"
        if item.kind != "value" or _certainty(_word(item.name)) == 1
    ]
    lines = {item.name: item.last_line - item.first_line + 1 for item in outermost}
    long_ones = {name: length for name, length in lines.items() if length >= _LONG_DEFINITION_LINES}
    return RankedFile(path, len(data.splitlines()), list(lines), long_ones)


def page_rank(references: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """The rank of each file, given how strongly each refers to the others. networkx has this only with SciPy."""
    ranks = dict.fromkeys(references, 1.0)
    # A file whose references are all doubtful passes on only a part of its rank.
    totals = {path: max(sum(weights.values()), 1) for path, weights in references.items()}
    for _ in range(_ROUNDS):
        received = dict.fromkeys(references, 1 - _DAMPING)
        for path, weights in references.items():
            for other, weight in weights.items():
                received[other] += _DAMPING * ranks[path] * weight / totals[path]
        ranks = received
    return ranks


def _word(name: str) -> bytes:
    return name.rpartition(".")[2].encode(errors="replace")


def _certainty(word: bytes) -> float:
    """How likely a word is to mean the definition. `value` is in every comment, and `_T` is private to its file."""
    if word.startswith(b"_") or len(word) < 3:
        return _UNLIKELY
    return 0.1 if word.isalpha() and word.islower() else 1.0
