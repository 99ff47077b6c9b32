"""Whether `#Heading`, `#Heading#Subheading` or `#^block` names a place in a page."""

import re
from bisect import bisect_right

from linkgraph.links.resolve import fold
from linkgraph.page import Page

_AS_SPACE = str.maketrans(dict.fromkeys('!"#$%&()*+,./:;<=>?@[\\]^`{|}~', " "))


def heading_key(text: str) -> str:
    """The form in which Obsidian compares an anchor with a heading."""
    return " ".join(fold(text).translate(_AS_SPACE).split())


def as_anchor(heading: str) -> str:
    """A heading without the characters that would end a link."""
    return " ".join(re.sub(r"[#|^\[\]\\]", " ", heading).split())


def github_slug(text: str) -> str:
    return re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^()]*\)", "", text).lower()).replace(" ", "-")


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
