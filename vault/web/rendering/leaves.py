"""A page's paragraphs among its tokens. A paragraph is any leaf block: also a list item, a table row or a fence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it.token import Token

_VERBATIM = ("fence", "code_block", "html_block", "math_block")


class Leaf(NamedTuple):
    """One paragraph. `start` and `end` are the places of its first and last token."""

    line: int
    last_line: int
    start: int
    end: int
    texts: list[Token]  # its inline tokens: one, or one for each cell of a row, or none for a fence
    is_row: bool = False


def leaves(tokens: Sequence[Token]) -> Iterator[Leaf]:
    row_end = -1
    for at, token in enumerate(tokens):
        if token.map is None or at < row_end:
            continue
        line, last_line = token.map[0] + 1, token.map[1]
        if token.type == "tr_open":
            row_end = next(end for end in range(at, len(tokens)) if tokens[end].type == "tr_close")
            cells = [cell for cell in tokens[at:row_end] if cell.type == "inline"]
            yield Leaf(line, last_line, at, row_end, cells, is_row=True)
        elif token.type in ("paragraph_open", "heading_open"):
            # A footnote's way back stands between its text and its end.
            end = next(end for end in range(at, len(tokens)) if tokens[end].nesting < 0)
            yield Leaf(line, last_line, at, end, [tokens[at + 1]])
        elif token.type in _VERBATIM:
            yield Leaf(line, last_line, at, at, [])
