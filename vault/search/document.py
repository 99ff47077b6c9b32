"""A page as search sees it: its names, and its text in short rows that know their line and heading."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from linkgraph.markdown.plain_text import plain_text
from linkgraph.page import Page, scalars
from vault.freshness.stamps import STAMP_KEY
from vault.search.words import terms

_WIDTH = 240
# A long line is cut after a sentence, else between words, else anywhere.
_ROW = re.compile(rf".{{1,{_WIDTH}}}$|.{{40,{_WIDTH - 1}}}(?:[.!?] |[。！？])|.{{1,{_WIDTH - 1}}}\W|.{{{_WIDTH}}}")

Row = tuple[int, str, int]  # line, plain text, index into `headings` or -1


@dataclass(frozen=True)
class Document:
    title: str
    names: list[str]  # the file's name, the title and the aliases
    headings: list[tuple[int, str, int]]  # as in `Page`
    body_line: int
    rows: list[Row]  # the body, then the properties
    terms: list[str]  # of each row

    def is_property(self, row: int) -> bool:
        return self.rows[row][0] < self.body_line

    def is_heading(self, row: int) -> bool:
        line, _, heading = self.rows[row]
        return heading >= 0 and self.headings[heading][2] == line


def page_title(path: str, page: Page) -> str:
    return " ".join(plain_text((page.title or "")[:_WIDTH]).split()) or _stem(path)


def read_document(path: str, page: Page, text: str) -> Document:
    title = page_title(path, page)
    names = list(dict.fromkeys([_stem(path), title, *page.strings("aliases"), *page.strings("alias")]))
    starts = [line for _, _, line in page.headings]
    body = "\n".join(text.split("\n")[page.body_line - 1 :])
    lines = [*enumerate(plain_text(body).split("\n"), page.body_line), *_property_lines(page)]
    rows = [
        (line, piece.strip(), bisect_right(starts, line) - 1)
        for line, content in lines
        for piece in _ROW.findall(" ".join(content.split()))
    ]
    return Document(title, names, list(page.headings), page.body_line, rows, [terms(piece) for _, piece, _ in rows])


def _property_lines(page: Page) -> Iterator[tuple[int, str]]:
    seen: set[str] = set()  # YAML's aliases can repeat a long value thousands of times
    for key, value in page.properties.items():
        if key != STAMP_KEY:
            new = [item for item in dict.fromkeys(scalars(value)) if item not in seen]
            seen.update(new)
            yield page.property_lines.get(key, 1), ", ".join(map(plain_text, new))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")
