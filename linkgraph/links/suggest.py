""" "Did you mean": the file that an unresolved link nearly names."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

from linkgraph.links.anchors import as_anchor, github_slug
from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import name_key

_NOISE = re.compile(r"[^\w\n+#]+|_")
_DIGITS = re.compile(r"\d+")
_MAX_COMPARISONS = 5_000  # of an anchor with a heading, in one run; after that, hints go without a suggestion
_SHORTEST_WITH_TYPO = 5  # below this, one letter makes another word


def squash(names: Iterable[str]) -> list[str]:
    """Each name without case, accents, spaces or punctuation."""
    text = "\n".join(name.replace("\n", " ") for name in names)
    return _NOISE.sub("", unicodedata.normalize("NFKD", text).lower()).split("\n")


class NearNames:
    """Finds the value of the name that differs from a given one in spelling alone, or by one slip of the hand."""

    def __init__(self, named: list[tuple[str, str]]) -> None:
        keys = squash(name for name, _ in named)
        self._values = dict(zip(reversed(keys), (value for _, value in reversed(named)), strict=False))
        self._listing = "\n" + "\n".join(self._values) + "\n"

    def same(self, name: str) -> str | None:
        key = squash([name])[0]
        return self._values.get(key) if key else None

    def near(self, name: str) -> str | None:
        if found := self.same(name):
            return found
        key = squash([name])[0]
        if len(key) < _SHORTEST_WITH_TYPO:
            return None
        # `Release 2` is no slip for `Release 3`.
        numbers = _DIGITS.findall(key)
        slips = (other for other in self._sharing_half(key) if _one_slip(key, other))
        best = min((other for other in slips if _DIGITS.findall(other) == numbers), default=None)
        return self._values[best] if best else None

    def _sharing_half(self, key: str) -> Iterator[str]:
        """One slip leaves either the start or the end of a name intact."""
        middle = len(key) // 2
        for needle in ("\n" + key[:middle], key[middle + 1 :] + "\n"):
            at = self._listing.find(needle)
            while at >= 0:
                start = self._listing.rfind("\n", 0, at + 1) + 1
                end = self._listing.find("\n", start)
                yield self._listing[start:end]
                at = self._listing.find(needle, end)


def _one_slip(one: str, other: str) -> bool:
    """One letter added, dropped or changed, or two neighbours swapped."""
    if abs(len(one) - len(other)) > 1:
        return False
    same = next(
        (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
    a, b = one[same:], other[same:]
    return a[1:] == b[1:] or a[1:] == b or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])


class Suggestions:
    def __init__(self, graph: LinkGraph) -> None:
        self._graph = graph
        self._known: dict[str, tuple[str, str] | None] = {}
        self._slugs: dict[str, dict[str, str]] = {}
        self._comparisons = _MAX_COMPARISONS

    def for_target(self, target: str) -> tuple[str, str] | None:
        """The likely file, and the reason: "name", "alias" or "title"."""
        name = name_key(target)
        if name not in self._known:
            self._known[name] = self._search(name)
        return self._known[name]

    def for_slug(self, path: str, anchor: str) -> str | None:
        """The heading that GitHub would scroll to. It numbers the slugs of repeated headings."""
        if path not in self._slugs:
            slugs = self._slugs[path] = {}
            seen: dict[str, int] = {}
            for _, text, _ in self._graph.page(path).headings:
                slug = github_slug(text)
                seen[slug] = repeats = seen.get(slug, -1) + 1
                slugs[f"{slug}-{repeats}" if repeats else slug] = as_anchor(text)
        return self._slugs[path].get(anchor.lower())

    def for_anchor(self, path: str, anchor: str) -> str | None:
        """The heading or block id of a page that is most like `anchor`."""
        from difflib import get_close_matches

        page = self._graph.page(path)
        self._comparisons -= len(page.blocks) + len(page.headings)
        if self._comparisons < 0:
            return None
        places = [f"^{name}" for name, _ in page.blocks] + [as_anchor(text) for _, text, _ in page.headings]
        by_key = {place[:80].lower(): place for place in places if place.startswith("^") == anchor.startswith("^")}
        close = get_close_matches(anchor.rpartition("#")[2][:80].lower(), by_key, 1)
        return by_key[close[0]] if close else None

    def _search(self, name: str) -> tuple[str, str] | None:
        if path := self._files.same(name):
            return path, "name"
        if path := self._aliases.same(name):
            return path, "alias"
        if path := self._titles.same(name):
            return path, "title"
        return (path, "name") if (path := self._files.near(name)) else None

    @cached_property
    def _files(self) -> NearNames:
        paths = sorted(self._graph.paths)
        named = [(path.rpartition("/")[2].removesuffix(".md"), path) for path in paths]
        # An attachment is often linked without the extension that it needs.
        return NearNames(named + [(name.rpartition(".")[0], path) for name, path in named if path[-3:] != ".md"])

    @cached_property
    def _aliases(self) -> NearNames:
        graph = self._graph
        return NearNames([(alias, path) for path in graph.pages for alias in graph.page(path).strings("aliases")])

    @cached_property
    def _titles(self) -> NearNames:
        return NearNames([(title, path) for path in self._graph.pages if (title := self._graph.page(path).title)])
