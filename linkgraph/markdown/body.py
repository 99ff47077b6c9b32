"""The links, headings and block ids of a Markdown text, each with its place in that text."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate
from typing import NamedTuple

from linkgraph.limits import Budget
from linkgraph.markdown.blocks import Leaf, leaves
from linkgraph.markdown.inline import Inline, Mention, read_inline
from linkgraph.markdown.link_syntax import split_anchor
from linkgraph.page import Block, Heading, Link, Place, Quoting

# An id follows a space, or directly follows an embed or a link.
_BLOCK_ID = re.compile(r"(?<![^\s\])>])\^([A-Za-z0-9-]+)")
_COMMENT_MARK = re.compile("%%")


class Lines:
    """Converts between offsets and lines in a text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.starts = list(accumulate([len(line) + 1 for line in self.lines], initial=0))

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 1."""
        line = bisect_right(self.starts, offset)
        return line, offset - self.starts[line - 1] + 1

    def link(self, mention: Mention, place: Place, quoting: Quoting = "") -> Link:
        target, anchor = split_anchor(mention.destination)
        line, column = self.position(mention.offset)
        return Link(
            target, anchor, line, column, mention.embed, mention.wiki, place, mention.start, mention.end, quoting
        )


class Body(NamedTuple):
    """Offsets are into the whole text, and lines count from 1."""

    mentions: list[Mention]
    comment_edges: list[int]  # where `%%` comments start and end, in turn
    headings: list[Heading]
    blocks: list[Block]
    fences: list[range]

    def in_comment(self, offset: int) -> bool:
        return bisect_right(self.comment_edges, offset) % 2 == 1


def moved(mention: Mention, locate: Callable[[int], int]) -> Mention:
    """The same mention, with its offsets mapped into an enclosing text."""
    destination, offset, start, end, embed, wiki = mention
    return Mention(destination, locate(offset), locate(start), locate(end), embed, wiki)


def read_body(text: Lines, first_line: int, budget: Budget) -> Body:
    """Parse `text` from `first_line` on, which counts from 0."""
    found = leaves(text.text[text.starts[first_line] :], first_line, budget)
    return collect(found, text, lambda content: read_inline(content, budget))


def collect(found: Iterable[Leaf], text: Lines, read: Callable[[str], Inline]) -> Body:
    body = Body([], [], [], [], [])
    cursor = 0  # in a table row, where the next cell may start
    for kind, content, line, number in found:
        if kind == "fence":
            body.fences.append(range(line + 1, number + 1))
        elif kind != "html":
            if kind == "heading":
                body.headings.append((number, content, line + 1))
            cursor = _read_block(body, kind == "cell", content, text, line, cursor, read)
        elif "%%" in content:
            marks = _COMMENT_MARK.finditer(text.text, text.starts[line], text.starts[number])
            body.comment_edges.extend(mark.start() for mark in marks)
    body.mentions.sort(key=lambda mention: mention.offset)
    if len(body.comment_edges) % 2 and text.position(body.comment_edges[-1])[1] > 1:
        body.comment_edges.pop()  # only a mark that starts its line comments out the rest of the page
    return body


def _read_block(
    body: Body, in_cell: bool, content: str, text: Lines, line: int, cursor: int, read: Callable[[str], Inline]
) -> int:
    if "^" in content and (block_id := _BLOCK_ID.fullmatch(content, content.rfind("^"))):
        body.blocks.append((block_id[1].lower(), line + 1))
    if in_cell:
        content = content.replace("|", "\\|")  # as it is written, so that offsets fit the page
        cursor = text.text.find(content, max(cursor, text.starts[line])) + len(content)
    if "[[" in content or "](" in content or "%%" in content:
        mentions, marks = read(content)
        if mentions or marks:
            locate = (cursor - len(content)).__add__ if in_cell else _locator(content, text, line)
            body.mentions.extend([moved(mention, locate) for mention in mentions])
            body.comment_edges.extend(map(locate, marks))
    return cursor


def _locator(content: str, text: Lines, line: int) -> Callable[[int], int]:
    """Map offsets in a block's content, whose lines have lost their list and quote markers, to the page."""
    if "\n" not in content:
        return (text.starts[line] + text.lines[line].rfind(content)).__add__
    block = Lines(content)
    shifts = []
    for number, piece in enumerate(block.lines):
        kept = piece.lstrip(" \t")  # the parser may have turned a leading tab into spaces
        found = text.starts[line + number] + text.lines[line + number].rfind(kept)
        shifts.append(found - (len(piece) - len(kept)) - block.starts[number])
    return lambda offset: offset + shifts[bisect_right(block.starts, offset) - 1]
