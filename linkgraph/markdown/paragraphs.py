"""A page's paragraphs, for code that checks or edits what they say. They are built from its facts, with no parse."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from linkgraph.markdown.comments import is_commented
from linkgraph.page import Page, ParagraphKind, Span


class CodeSpan(NamedTuple):
    """What stands between a code span's backticks, as it is written: `text == page_text[start:end]`.

    As in CommonMark, a space on both sides is padding, and is left out.
    """

    text: str
    start: int
    end: int


class Cell(NamedTuple):
    """A table cell as it is written, without the spaces around it: `text == page_text[start:end]`."""

    text: str
    start: int
    end: int


class Paragraph(NamedTuple):
    """Any leaf block of a page. `text == page_text[start:end]`, so a place in it is easily a place in the page.

    The text starts after any list marker, quote mark or `#`, but its later lines keep their indentation and quote
    marks. Of a fence it is the whole lines between the fence lines, though `line` and `last_line` are the fence lines.
    """

    kind: ParagraphKind
    line: int
    last_line: int
    start: int
    end: int
    text: str
    section: str  # the text of the heading above, or a heading's own; one in a list or a quote heads no section
    spans: tuple[CodeSpan, ...]
    language: str  # the first word after a fence's opening, in lower case
    commented: bool  # all of it is in a `%%` comment; for a part of it, ask `is_commented`
    depth: int = 0  # how many list items hold it, so 1 for an item of a list that is in no other
    cells: tuple[Cell, ...] = ()  # a row has one for each of its table's columns
    header: tuple[str, ...] = ()  # the text of each cell in the header row of a row's table

    def line_at(self, offset: int) -> int:
        """The line of the page for an offset of the page that lies in this paragraph."""
        first_line = self.line + 1 if self.kind == "fence" else self.line
        return first_line + self.text.count("\n", 0, offset - self.start)


def paragraphs(page: Page, text: str) -> list[Paragraph]:
    """The page's paragraphs in order. `text` is what `decode` gives for it. A page that is `opaque` has none."""
    heading_lines = [line for _, _, line in page.headings]
    sections = ["", *(heading for _, heading, _ in page.headings)]
    found = []
    header: tuple[str, ...] = ()
    for kind, line, last_line, start, end, depth, language in page.leaves:
        spans = tuple(CodeSpan(text[first:last], first, last) for first, last in _within(page.code_spans, start, end))
        cells = tuple(Cell(text[first:last], first, last) for first, last in _within(page.cells, start, end))
        if kind != "row":
            header = tuple(cell.text for cell in cells)
        found.append(
            Paragraph(
                kind=kind,
                line=line,
                last_line=last_line,
                start=start,
                end=end,
                text=text[start:end],
                section=sections[bisect_right(heading_lines, line)],
                spans=spans,
                language=language,
                commented=is_commented(page.comments, start, end),
                depth=depth,
                cells=cells,
                header=header,
            )
        )
    return found


def _within(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """Those of the sorted `spans` that lie from `start` to `end`."""
    return spans[bisect_left(spans, (start, start)) : bisect_right(spans, (end, end))]
