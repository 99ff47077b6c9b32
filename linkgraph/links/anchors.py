"""Whether `#Heading`, `#Heading#Subheading` or `#^block` names a place in a page, or GitHub's `#a-heading` does."""

import re
import unicodedata
from bisect import bisect_right
from typing import NamedTuple

from linkgraph.links.resolve import fold
from linkgraph.page import Page

_AS_SPACE = str.maketrans(dict.fromkeys('!"#$%&()*+,./:;<=>?@[\\]^`{|}~', " "))
_MAX_HEADING_CHARS = 1_000
# The markup that would leave something in a slug. Punctuation goes in any case.
_MARKUP = r"""(?x)
    (?P<ticks>`++)[ ]?(?P<code>.{1,150}?)[ ]?(?P=ticks) | (?P<entity>&\#?\w+;)
  | !\[[^\]]*+\]\([^()]*+\) | \]\([^()]*+\) | \]\[[^\]]*+\] | (?<!\\)</?[a-zA-Z][\w-]*+(?:[\s/][^<>]*+)?>
  | (?<![\w\\])(?P<marks>__?)(?P<emphasised>[^\s_].{0,150}?)(?P=marks)(?!\w)
"""


def heading_key(text: str) -> str:
    """The form in which Obsidian compares an anchor with a heading."""
    return " ".join(fold(text).translate(_AS_SPACE).split())


def as_anchor(heading: str) -> str:
    """A heading without the characters that would end a link."""
    return " ".join(re.sub(r"[#|^\[\]\\]", " ", heading).split())


def github_slug(heading: str) -> str:
    """The anchor that GitHub makes of a heading's Markdown: its letters, digits and hyphens, with `-` for a space."""
    if re.search(r"[`<&_\]]", heading):
        heading = re.sub(_MARKUP, _shown, heading[:_MAX_HEADING_CHARS])
    kept = (char for char in heading.lower() if char.isalnum() or char in "-_ " or unicodedata.category(char)[0] == "M")
    return "".join(kept).replace(" ", "-")


def _shown(markup: re.Match[str]) -> str:
    from html import unescape

    return markup["code"] or markup["emphasised"] or unescape(markup["entity"] or "")


class WebPlace(NamedTuple):
    """Where an anchor leads on GitHub. `name` is the place's own, and is empty for a heading and for the page's top."""

    line: int
    name: str = ""


def web_places(page: Page) -> dict[str, WebPlace]:
    """A page's places by their anchors on GitHub, in lower case. It numbers the slugs of repeated headings."""
    places: dict[str, WebPlace] = {}
    repeats: dict[str, int] = {}
    for line, text in sorted((line, text) for _, text, line in (*page.headings, *page.inner_headings)):
        anchor = slug = github_slug(text)
        while anchor in places:
            repeats[slug] = repeats.get(slug, 0) + 1
            anchor = f"{slug}-{repeats[slug]}"
        places[anchor] = WebPlace(line)
    for name, line in page.named_places:
        places.setdefault(name.lower(), WebPlace(line, name))
    return places


class Anchors:
    """The places in one page."""

    def __init__(self, page: Page) -> None:
        self._blocks = dict(reversed(page.blocks))
        self._lines: dict[tuple[str, int], list[int]] = {}
        for level, text, line in page.headings:
            self._lines.setdefault((heading_key(text), level), []).append(line)

    def line(self, anchor: str) -> int | None:
        """The line of the heading or block that `anchor` names."""
        parts = [part for part in anchor.split("#") if part.strip()]
        if len(parts) == 1 and parts[0].startswith("^"):
            return self._blocks.get(parts[0][1:].lower())
        line, level = 0, 0
        for key in map(heading_key, parts):
            later = [
                (lines[index], deeper)
                for deeper in range(level + 1, 7)
                if (lines := self._lines.get((key, deeper))) and (index := bisect_right(lines, line)) < len(lines)
            ]
            if not later:
                return None
            line, level = min(later)
        return line or 1
