"""Splitting a large source into areas, along its own packages and folders. Nothing here reads or writes."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from linkgraph.conventions import AREAS, INDEX

# A weight is a number of bytes of code. Each file adds some, since many small files are much to survey too.
FILE_WEIGHT = 4_000
MOST_FOR_ONE_SURVEY = 2_000_000
_MOST_FOR_AN_AREA = 1_500_000
_MAX_DEPTH = 20
_SAYS_NOTHING = frozenset("src source sources lib libs pkg internal main java kotlin scala".split())


class Area(NamedTuple):
    """A part of the source with an index of its own. A file is in the area that has the longest path to it."""

    name: str
    paths: tuple[str, ...]  # folders or files, with no slash at the end; the root is empty

    @property
    def index_page(self) -> str:
        return f"{AREAS}{self.name}/{INDEX}"

    @property
    def shown_paths(self) -> list[str]:
        return [f"{path or '.'}/" for path in self.paths]


def split(weights: Mapping[str, int], packages: Collection[str], recorded: Sequence[Area], most: int) -> list[Area]:
    """The areas of a source, given the weight of each code file and the folders that are packages.

    A small source has none. Areas that the wiki has `recorded` keep their names and paths. A source that would get
    over `most` areas gets larger ones.
    """
    groups: list[tuple[str, ...]] = []
    if sum(weights.values()) > MOST_FOR_ONE_SURVEY:
        folders, limit = _Folders(weights, packages), _MOST_FOR_AN_AREA
        while len(groups := folders.groups(limit)) > max(most, 1):
            limit += limit // 2
    if len(groups) == 1:
        groups = []  # one level says as much as two
    return [*recorded, *_new_areas(groups, recorded)]


def by_area(areas: Iterable[Area], files: Iterable[str]) -> dict[Area | None, list[str]]:
    """The files of each area. Those under None are in no area, and are left to the top survey."""
    owners = {path: area for area in areas for path in area.paths}
    found: dict[Area | None, list[str]] = defaultdict(list)
    for file in files:
        place = file
        while place and place not in owners:
            place = place.rpartition("/")[0]
        found[owners.get(place)].append(file)
    return found


class _Folders:
    """The folders that hold code, with their weights."""

    def __init__(self, weights: Mapping[str, int], packages: Collection[str]) -> None:
        self._packages = packages
        self._weight: Counter[str] = Counter()
        self._children: dict[str, set[str]] = defaultdict(set)
        for path, weight in weights.items():
            folder = ""
            self._weight[folder] += weight
            for name in path.split("/")[:-1][:_MAX_DEPTH]:
                child = f"{folder}/{name}".removeprefix("/")
                self._children[folder].add(child)
                self._weight[child] += weight
                folder = child

    def groups(self, limit: int) -> list[tuple[str, ...]]:
        """The paths of each area."""
        groups: list[tuple[str, ...]] = []
        self._divide("", limit, groups)
        return sorted(groups)

    def _divide(self, folder: str, limit: int, groups: list[tuple[str, ...]]) -> int:
        """Add the areas in a folder to `groups`, and give the weight that is left for the folder above."""
        children = sorted(self._children[folder], key=_in_natural_order)
        is_workspace = folder not in self._packages and sum(child in self._packages for child in children) > 1
        if folder and self._weight[folder] <= limit and not is_workspace:
            groups.append((folder,))
            return 0
        left, small = self._weight[folder], []
        for child in children:
            if self._weight[child] >= self._least(child, limit):
                left -= self._weight[child] - self._divide(child, limit, groups)
            else:
                small.append(child)
        neighbours: list[str] = []
        weight = 0
        for child in small:  # too much for one area: neighbours share one
            if left > limit and neighbours and weight + self._weight[child] > limit:
                groups.append(tuple(neighbours))
                left, neighbours, weight = left - weight, [], 0
            neighbours.append(child)
            weight += self._weight[child]
        if left < limit // 8:
            return left
        groups.append((folder,))
        return 0

    def _least(self, folder: str, limit: int) -> int:
        """The weight that earns a folder an area. A package is a boundary that its authors drew, so it needs less."""
        return limit // 20 if folder in self._packages else limit // 8


def _in_natural_order(path: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(10), path)


def _new_areas(groups: Sequence[tuple[str, ...]], recorded: Sequence[Area]) -> list[Area]:
    """An area is named for its folder, and for the one above as well where two would have the same name."""
    namesakes = Counter(_name(group, 1) for group in groups)  # recorded or not, so that no name depends on the order
    claimed = {path for area in recorded for path in area.paths}
    unclaimed = [tuple(path for path in group if path not in claimed) for group in groups]
    taken, areas = {area.name.lower() for area in recorded}, []
    for group in filter(None, unclaimed):
        short = _name(group, 1)
        name = stem = short if namesakes[short] <= 1 and short not in taken else _name(group, 2)
        number = 1
        while name in taken:
            number += 1
            name = f"{stem}-{number}"
        taken.add(name)
        areas.append(Area(name, group))
    return areas


def _name(group: tuple[str, ...], parts: int) -> str:
    name = _slug(group[0], parts)
    return name if len(group) == 1 else f"{name}-to-{_slug(group[-1], 1)}"


def _slug(path: str, parts: int) -> str:
    telling = [name for name in path.lower().split("/") if name not in _SAYS_NOTHING]
    slug = "-".join(re.findall(r"[^\W_]+", " ".join(telling[-parts:])))[:60].strip("-") or "core"
    is_reserved_on_windows = re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)\d", slug)
    return f"{slug}-area" if is_reserved_on_windows else slug
