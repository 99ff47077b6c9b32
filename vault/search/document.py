"""A page as search sees it: its names, and its text in short rows that know their line and heading."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from math import inf

from linkgraph.markdown.plain_text import page_title, plain_lines, plain_words
from linkgraph.page import Heading, Page, scalars
from vault.freshness.stamps.in_frontmatter import STAMP_KEY
from vault.search.words import terms

_WIDTH = 240
# A long line is cut after a sentence, else between words, else anywhere.
_ROW = re.compile(rf".{{1,{_WIDTH}}}$|.{{40,{_WIDTH - 1}}}(?:[.!?] |[。！？])|.{{1,{_WIDTH - 1}}}\W|.{{{_WIDTH}}}")

Row = tuple[int, str, int]  # line, plain text, index into `headings` or -1


@dataclass(frozen=True)
class IndexedPage:
    """What the index holds of one page."""

    title: str
    names: list[str]  # the file's name, the title and the aliases
    headings: list[Heading]
    body_line: int
    rows: list[Row]  # the body, then the properties
    terms: list[str]  # of each row

    def heading_above(self, row: int) -> Heading | None:
        _, _, number = self.rows[row]
        return self.headings[number] if number >= 0 else None

    def is_property(self, row: int) -> bool:
        line, _, _ = self.rows[row]
        return line < self.body_line

    def is_heading(self, row: int) -> bool:
        line, _, _ = self.rows[row]
        _, _, heading_line = self.heading_above(row) or (0, "", 0)
        return line == heading_line

    def introduction(self) -> int:
        """How many rows stand above the first subheading."""
        end = next((line for level, _, line in self.headings if level > 1), inf)
        outside = (at for at, (line, _, _) in enumerate(self.rows) if not self.body_line <= line < end)
        return next(outside, len(self.rows))


def read_document(path: str, page: Page, text: str) -> IndexedPage:
    title = page_title(path, page)
    names = list(dict.fromkeys([_stem(path), title, *page.strings("aliases"), *page.strings("alias")]))
    starts = [line for _, _, line in page.headings]
    lines = [*plain_lines(page, text), *_property_lines(page)]
    rows = [
        (line, piece.strip(), bisect_right(starts, line) - 1)
        for line, content in lines
        for piece in _ROW.findall(" ".join(content.split()))
    ]
    return IndexedPage(title, names, list(page.headings), page.body_line, rows, [terms(piece) for _, piece, _ in rows])


def _property_lines(page: Page) -> Iterator[tuple[int, str]]:
    seen: set[str] = set()  # YAML's aliases can repeat a long value thousands of times
    for key, value in page.properties.items():
        if key != STAMP_KEY:
            new = [item for item in dict.fromkeys(scalars(value)) if item not in seen]
            seen.update(new)
            yield page.property_lines.get(key, 1), ", ".join(map(plain_words, new))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")
