"""What one parse finds in a Markdown text, each thing with its place in that text."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from linkgraph.limits import Budget
from linkgraph.markdown.blocks import LeafBlock, leaf_blocks
from linkgraph.markdown.comments import MARK, is_commented, paired
from linkgraph.markdown.inline import Inline, InlineLink, read_inline
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.link_syntax import split_anchor
from linkgraph.page import BlockId, Comment, Heading, Leaf, Link, Place, Quoting, Span

# An id follows a space, or directly follows an embed or a link.
_BLOCK_ID = re.compile(r"(?<![^\s\])>])\^([A-Za-z0-9-]+)")
_MARK = re.compile(MARK)


class Body(NamedTuple):
    """The parsed Markdown of a page or a canvas card. The fields are as in `Page`."""

    links: list[InlineLink]
    headings: list[Heading]
    blocks: list[BlockId]
    leaves: list[Leaf]
    code_spans: list[Span]
    cells: list[Span]
    comments: list[Comment]

    def hides(self, link: InlineLink) -> bool:
        """Whether a link stands in a comment."""
        return is_commented(self.comments, link.offset, link.offset + 1)


def read_body(index: LineIndex, body_line: int, budget: Budget) -> Body:
    """Parse a text from `body_line` on. Raises `TooComplex`."""
    return collect(leaf_blocks(index, body_line, budget), index.text, lambda content: read_inline(content, budget))


def collect(blocks: Iterable[LeafBlock], text: str, read: Callable[[str], Inline]) -> Body:
    """Gather what the blocks of `text` hold. `read` parses their inline Markdown."""
    body = Body([], [], [], [], [], [], [])
    marks: list[int] = []
    for kind, line, last_line, start, end, depth, language, inlines, level in blocks:
        body.leaves.append((kind, line, last_line, start, end, depth, language))
        if level:
            body.headings.append((level, text[start:end], line))
        elif kind in ("header-row", "row"):
            body.cells.extend((offset, offset + len(cell)) for offset, cell in inlines)
        elif kind == "html":
            marks += [mark.start() for mark in _MARK.finditer(text, start, end)]
        for offset, content in inlines:
            if "^" in content and (block_id := _BLOCK_ID.fullmatch(content, content.rfind("^"))):
                body.blocks.append((block_id[1].lower(), line))
            if "[[" in content or "](" in content or MARK in content or "`" in content:
                found = read(content)
                body.links.extend([link.shifted(offset) for link in found.links])
                body.code_spans.extend([(offset + first, offset + last) for first, last in found.code_spans])
                marks += [offset + mark for mark in found.marks]
    body.links.sort(key=lambda link: link.offset)
    body.comments.extend(paired(marks, text))
    return body


def page_link(found: InlineLink, index: LineIndex, place: Place, quoting: Quoting = "") -> Link:
    """A link as a page keeps it. Its offsets must be into the text of `index`."""
    target, anchor = split_anchor(found.destination)
    line, column = index.position(found.offset)
    return Link(target, anchor, line, column, found.embed, found.wiki, place, found.start, found.end, quoting)
