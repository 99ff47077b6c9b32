"""Pointing a link at another path, in the style that its writer chose."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote

from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from linkgraph.links.graph import LinkGraph
from linkgraph.links.resolve import fold, is_relative, joined
from linkgraph.markdown.quoting import escape
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import Link, decode

_ENDS_A_URL = re.compile(r'[\x00-\x20"%()<>\\|`\[\]]')
_ENDS_AN_ANGLED_URL = re.compile(r"[\x00-\x1f%<>\\|`\[\]]")
_ENCODED_NON_ASCII = re.compile(r"%[C-F][0-9A-F]%[89AB]", re.IGNORECASE)


class Hop(NamedTuple):
    """Where a link stands, and the path that it means. That path may be a folder, or outside the vault."""

    source: str
    path: str


def retarget(link: Link, was: Hop, now: Hop, graph: LinkGraph) -> str:
    """The target with which a link that made the hop `was` makes the hop `now`. `graph` is the vault of now."""
    suffix = "" if link.target.lower().endswith(".md") else ".md"
    for spelling in _spellings(link, was, now):
        name = spelling.removesuffix(suffix)
        for target in (name, name + suffix):  # the second, where a file `a.png` hides the page `a.png.md`
            external = not link.wiki and ":" in target and not is_relative(target)
            fits = not external and graph.resolver.best(now.source, target) == [now.path]
            if fits and graph.follow(now.source, link._replace(target=target)).resolved == now.path:
                return target
    return relative_target(link, now)


def relative_target(link: Link, hop: Hop) -> str:
    """The way from a page's folder to a path, with the `./` and the closing slash of the link as it was."""
    way = _way(hop)
    if (link.wiki or link.target.startswith("./")) and not way.startswith(".."):
        way = f"./{way}"
    return f"{way}/" if link.target.endswith("/") else way


def _way(hop: Hop) -> str:
    depth = "/_" * (hop.path.count("../") + 1)  # room above the vault, for a path that leaves it
    return posixpath.relpath(f"{depth}/{hop.path}", posixpath.dirname(f"{depth}/{hop.source}"))


def _spellings(link: Link, was: Hop, now: Hop) -> Iterator[str]:
    """Ways to name the new path, starting with the link's own."""
    written, old = _key(link.target), _key(was.path)
    way = _way(now)
    if link.is_path:
        yield now.path
    elif is_relative(link.target):
        yield relative_target(link, now)
    elif written.startswith("/"):
        yield "/" + now.path
    elif not link.wiki and _key(joined(was.source, link.target)) == old:
        yield way  # this one works on GitHub too
    elif "/" in written and written == old:
        yield now.path
    else:
        yield link.target
        parts = now.path.split("/")
        yield from ("/".join(parts[-length:]) for length in range(written.count("/") + 1, len(parts) + 2))
    yield way if way.startswith("../") else "./" + way


def _key(path: str) -> str:
    return fold(path).removesuffix(".md")


def rewritten(path: str, data: bytes, links: tuple[Link, ...], changes: Mapping[Link, Link]) -> bytes:
    """The page with each link in `changes` given its new target and anchor. It is parsed again, to be sure."""
    text = decode(data)
    try:
        result = apply_edits(data, [*(_edit(text, *change) for change in changes.items()), *_labels(text, changes)])
    except UnicodeError as error:
        raise Refusal(f"{path} or a name in it is not UTF-8, so its links cannot be rewritten", "make it so") from error
    if _aims(parse_page(path, result).links) != _aims(changes.get(link, link) for link in links):
        old, new = next(iter(changes.items()))
        raise Refusal(
            f"{path}:{old.line}: {old} cannot be rewritten to reach {new.destination}",
            "choose a name without any of # | ^ [ ], or change that link by hand",
        )
    return result


def _aims(links: Iterable[Link]) -> list[tuple[str, str | None]]:
    return [(link.target, link.anchor) for link in links]


def _edit(text: str, old: Link, new: Link) -> Edit:
    written = text[old.start : old.end]
    target, mark, anchor = (written, "", "") if old.is_path else written.partition("#")
    angled = text[old.start - 1] == "<"

    def spell(name: str) -> str:
        if old.place in ("html", "dormant"):
            return _as_url(name, written, angled).replace("'", "%27")
        return escape(name if old.wiki else _as_url(name, written, angled), old.quoting)

    if new.target != old.target:
        target = spell(new.target) + target[len(target.rstrip()) :]
    if new.anchor != old.anchor:
        anchor = spell(new.anchor or "")
    return Edit(old.start, old.end, target + mark + anchor)


def _labels(text: str, changes: Mapping[Link, Link]) -> set[Edit]:
    """Foam defines `[page]: page.md` so that GitHub follows `[[page]]`. Such a label changes with its wikilink."""
    edits = set()
    for old_name, new_name in {old.target: new.target for old, new in changes.items() if old.is_label}.items():
        name = re.escape(old_name)
        if not re.search(rf"(?i)(?<!\[)\[{name}\](?![:(])", text):  # an ordinary reference link needs it too
            labels = re.finditer(rf"(?im)^\[({name})(?:[#|][^\]\n]*)?\]:", text)
            changed = {old.line for old in changes if old.place == "definition"}
            edits |= {Edit(*at.span(1), new_name) for at in labels if text.count("\n", 0, at.start()) + 1 in changed}
    return edits


def _as_url(name: str, written: str, angled: bool) -> str:
    url = (_ENDS_AN_ANGLED_URL if angled else _ENDS_A_URL).sub(lambda match: quote(match[0]), name)
    if _ENCODED_NON_ASCII.search(written):
        return "".join(char if char.isascii() else quote(char) for char in url)
    return url
