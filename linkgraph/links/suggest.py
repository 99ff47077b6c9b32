"""Guessing what a link that leads nowhere was meant to name, for a "did you mean"."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from linkgraph.links.anchors import as_anchor
from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import name_key
from linkgraph.page import is_page

_NOISE = re.compile(r"[^\w\n+#]+|_")
_DIGITS = re.compile(r"\d+")
_MAX_COMPARISONS = 1_000  # of an anchor with a heading, for one page; its further hints go without a suggestion
_SHORTEST_WITH_TYPO = 5  # below this, one letter makes another word


def _squashed(names: Iterable[str]) -> list[str]:
    """Each name without case, accents, spaces or punctuation. Doing all at once is several times as fast."""
    text = "\n".join(name.replace("\n", " ") for name in names)
    return _NOISE.sub("", unicodedata.normalize("NFKD", text).lower()).split("\n")


def _by_squashed_name(named: list[tuple[str, str]]) -> dict[str, str]:
    """Given names with their paths, the first path for each way of squashing a name."""
    paths: dict[str, str] = {}
    for key, (_, path) in zip(_squashed(name for name, _ in named), named, strict=False):
        if key:
            paths.setdefault(key, path)
    return paths


def _traits(name: str) -> tuple[str, str]:
    """A name keeps one of these through a slip: its start or its end, with its numbers. `v2` is no slip for `v3`."""
    numbers = " ".join(_DIGITS.findall(name))
    return f"{name[:2]}… {numbers}", f"…{name[-2:]} {numbers}"


class Suggestions:
    """The files, headings and blocks of a vault that are most like those that its links ask for in vain."""

    def __init__(self, graph: LinkGraph) -> None:
        self._graph = graph
        self._known: dict[str, tuple[str, str] | None] = {}
        self._comparisons: Counter[str] = Counter()

    def for_target(self, target: str) -> tuple[str, str] | None:
        """The likely file, and the reason: "name", "alias" or "title"."""
        name = name_key(target)
        if name not in self._known:
            self._known[name] = self._search(name)
        return self._known[name]

    def for_slug(self, path: str, anchor: str) -> str | None:
        """The anchor with which Obsidian reaches the heading that GitHub would scroll to, if there is one."""
        place = self._graph.web_place(path, anchor)
        trail: list[str] = []  # the heading, after as many of those above it as it takes to tell it from its namesakes
        above = 7
        for level, text, line in reversed(self._graph.page(path).headings) if place else ():
            if place and (line == place.line or (trail and level < above)):
                trail, above = [as_anchor(text), *trail], level
                if self._graph.anchor_line(path, "#".join(trail)) == place.line:
                    return "#".join(trail)
        return None

    def for_anchor(self, path: str, anchor: str, source: str = "", as_slug: bool = False) -> str | None:
        """The heading or block id of a page that is most like `anchor`, for a link in the page at `source`."""
        from difflib import get_close_matches

        page = self._graph.page(path)
        self._comparisons[source] += len(page.blocks) + len(page.headings) + len(page.named_places)
        if self._comparisons[source] > _MAX_COMPARISONS:
            return None
        places = [f"^{name}" for name, _ in page.blocks]
        places += self._graph.web_places(path) if as_slug else [as_anchor(text) for _, text, _ in page.headings]
        by_key = {place[:80].lower(): place for place in places if place.startswith("^") == anchor.startswith("^")}
        close = get_close_matches(anchor.rpartition("#")[2][:80].lower(), by_key, 1)
        return by_key[close[0]] if close else None

    def _search(self, name: str) -> tuple[str, str] | None:
        [key] = _squashed([name])
        if key in self._files:
            return self._files[key], "name"
        if key in self._aliases:
            return self._aliases[key], "alias"
        if key in self._titles:
            return self._titles[key], "title"
        slips = self._one_slip_from(key) if len(key) >= _SHORTEST_WITH_TYPO else []
        return (self._files[min(slips)], "name") if slips else None

    def _one_slip_from(self, key: str) -> list[str]:
        """The files' names with one letter added, dropped or changed, or two neighbours swapped."""
        alike = [name for trait in _traits(key) for name in self._names_by_trait.get(trait, ())]
        if not alike:
            return []  # as for most pages that are simply not written yet, so the hook seldom pays for the import
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        return [name for name, _, _ in process.extract(key, alike, scorer=OSA.distance, score_cutoff=1, limit=None)]

    @cached_property
    def _names_by_trait(self) -> dict[str, list[str]]:
        groups: dict[str, list[str]] = {}
        for name in self._files:
            for trait in _traits(name):
                groups.setdefault(trait, []).append(name)
        return groups

    @cached_property
    def _files(self) -> dict[str, str]:
        named = [(path.rpartition("/")[2].removesuffix(".md"), path) for path in sorted(self._graph.paths)]
        # An attachment is often linked without the extension that it needs.
        stems = [(name.rpartition(".")[0], path) for name, path in named if not is_page(path)]
        return _by_squashed_name(named + stems)

    @cached_property
    def _aliases(self) -> dict[str, str]:
        graph = self._graph
        return _by_squashed_name(
            [(alias, path) for path in graph.pages for alias in graph.page(path).strings("aliases")]
        )

    @cached_property
    def _titles(self) -> dict[str, str]:
        graph = self._graph
        return _by_squashed_name([(title, path) for path in graph.pages if (title := graph.page(path).title)])
