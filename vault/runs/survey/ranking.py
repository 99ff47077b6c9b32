"""Which files the code itself refers to most, and for which of their definitions."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

from vault.source.syntax.outline import outline

_WORD = re.compile(rb"[A-Za-z_\x80-\xff][\w\x80-\xff]*")
_MAX_DEFINERS = 5  # a name that more files define, such as `main`, points at none of them
_UNLIKELY = 0.02
_DAMPING = 0.85
_ROUNDS = 25


class RankedFile(NamedTuple):
    path: str
    lines: int
    names: list[str]  # its outermost definitions, those that most other files mention first


class _Place(NamedTuple):
    """Where a file is, with the two words by which an import would name it."""

    folder: str
    package: bytes
    module: bytes

    @classmethod
    def of(cls, path: str) -> "_Place":
        folder, _, name = path.rpartition("/")
        return cls(folder, _word(folder.rpartition("/")[2]), _word(name.partition(".")[0]))

    def is_in_reach(self, reader: "_Place", words: Container[bytes]) -> bool:
        """Whether a file with these words may mean this one. Most that say `Any` mean a library's, not one in here."""
        return reader.folder == self.folder or self.module in words or self.package in words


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
        words = Counter(_WORD.findall(read(path)))
        for word, times in words.items():
            others = definers.get(word, ())
            for other in others if len(others) <= _MAX_DEFINERS and path not in others else ():
                is_in_reach = places[other].is_in_reach(places[path], words)
                certainty = _certainty(word) * (1 if is_in_reach else _UNLIKELY) / len(others)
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
    names = [
        item.name
        for item in found
        if item.owner in owners and item.kind != "module"
        if item.kind != "value" or _certainty(_word(item.name)) == 1
    ]
    return RankedFile(path, len(data.splitlines()), list(dict.fromkeys(names)))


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
