"""The map of the source that a prompt holds. It fits its budget by saying less of each file, and never by a cut."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from operator import itemgetter

from linkgraph.wording import count, listed
from vault.freshness.judge import Judge
from vault.freshness.own_code.selection import is_in_a_programming_language
from vault.git.errors import MissingObject
from vault.runs.survey.ranking import RankedFile, rank_files
from vault.source.source import Source

_MAX_RANKED_FILES = 300  # for the map of one step; a sweep's surveys share one ranking of all the code
_NAMES_PER_FILE = (25, 12, 6)  # the most with which every file fits, or else the last
_MAX_DEPTH = 8


def source_map(judge: Judge, files: Sequence[str], budget: int = 15_000) -> str:
    """A map of these files in at most `budget` characters, ranked by how they refer to each other."""
    code = list(filter(is_in_a_programming_language, files))
    ranked = ranked_files(judge.source, code) if len(code) <= _MAX_RANKED_FILES else []
    return draw_map(ranked, set(files).difference(file.path for file in ranked), budget)


def ranked_files(source: Source, paths: Sequence[str]) -> list[RankedFile]:
    def read(path: str) -> bytes:
        try:
            return source.read(path, source.tree.entries[path].id)
        except MissingObject:
            return b""

    return rank_files(paths, read)


def draw_map(ranked: Sequence[RankedFile], others: Collection[str], budget: int) -> str:
    """The `ranked` files with their definitions while there is room, then the rest of them and the `others`."""
    other_files = _section("Other files, by folder:", others, budget // 10 if ranked else budget)
    budget -= len(other_files)
    for most_names in _NAMES_PER_FILE:
        rows = [_row(file, most_names) for file in ranked]
        if sum(map(len, rows)) <= budget:
            return ("".join(rows) + other_files).strip()
    shown, size = 0, 0
    while size + len(rows[shown]) <= budget // 2:
        size += len(rows[shown])
        shown += 1
    rest = _section("The rest of the code, by folder:", [file.path for file in ranked[shown:]], budget - size)
    return ("".join(rows[:shown]) + rest + other_files).strip()


def by_folder(files: Collection[str], budget: int) -> str:
    """The files' names under their folders if that fits, and else the deepest folders whose counts fit."""
    names: dict[str, list[str]] = defaultdict(list)
    for path in sorted(files):
        folder, _, name = path.rpartition("/")
        names[folder].append(name)
    text = "\n".join(f"{folder or '.'}/: {', '.join(found)}" for folder, found in sorted(names.items()))
    for depth in range(_MAX_DEPTH, -1, -1):
        if len(text) <= budget:
            break
        totals: Counter[str] = Counter()
        for folder, found in names.items():
            totals["/".join(folder.split("/")[:depth])] += len(found)
        text = "\n".join(f"{folder or '.'}/ ({count(total, 'file')})" for folder, total in sorted(totals.items()))
    return text


def _section(heading: str, files: Collection[str], budget: int) -> str:
    opening = f"\n{heading}\n"
    return f"{opening}{by_folder(files, budget - len(opening) - 1)}\n" if files else ""


def _row(file: RankedFile, most_names: int) -> str:
    names = f": {listed(file.names, most_names)}" if file.names else ""
    size = count(file.lines, "line")
    longest = sorted(file.long_ones.items(), key=itemgetter(1), reverse=True)[: most_names // 3]
    if longest:
        size += "; " + ", ".join(f"{name} has {lines:,}" for name, lines in longest)
    return f"{file.path}{names} ({size})\n"
