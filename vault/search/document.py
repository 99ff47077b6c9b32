"""A page as search sees it: its names, and its text in short rows that know their line and heading."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from linkgraph.page import Page
from vault.search.plain import plain_text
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
    rows: list[Row]  # the body, then the properties
    terms: list[str]  # of each row

    def is_heading(self, row: int) -> bool:
        line, _, heading = self.rows[row]
        return heading >= 0 and self.headings[heading][2] == line


def page_title(path: str, page: Page) -> str:
    return " ".join(plain_text((page.title or "")[:_WIDTH]).split()) or _stem(path)


def read_document(path: str, page: Page, text: str) -> Document:
    title = page_title(path, page)
    names = [_stem(path), title, *page.strings("aliases"), *page.strings("alias")]
    starts = [line for _, _, line in page.headings]
    rows = [
        (line, piece, bisect_right(starts, line) - 1)
        for line, content in _lines(page, text)
        for piece in _ROW.findall(" ".join(content.split()))
    ]
    return Document(title, names, list(page.headings), rows, [terms(piece) for _, piece, _ in rows])


def _lines(page: Page, text: str) -> Iterator[tuple[int, str]]:
    body = "\n".join(text.split("\n")[page.body_line - 1 :])
    yield from enumerate(plain_text(body).split("\n"), page.body_line)
    for key, value in page.properties.items():
        items = [item for item in (value if isinstance(value, list) else [value]) if item and isinstance(item, str)]
        if items:
            yield page.property_lines.get(key, 1), plain_text(", ".join(items))


def _stem(path: str) -> str:
    return path.rpartition("/")[2].removesuffix(".md")
