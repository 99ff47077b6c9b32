"""The leaf blocks of a Markdown text, each with its place in that text.

The block parser costs most of a cold lint, and most blocks are plain. So at the top level a pattern takes those whose
extent is beyond doubt, and the parser takes each of the others. Tests hold the result to the parser's alone.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from linkgraph.limits import Budget
from linkgraph.markdown.line_index import LineIndex
from linkgraph.page import ParagraphKind

if TYPE_CHECKING:
    from markdown_it.token import Token

_NO_TABLE = r"(?![^\n]*+\n[ \t]*+[-|:][-|: \t]*+(?:\n|\Z))"
_PROSE = (
    r"(?:[^\W\d_]|[%!(\"']|\*\*?[^\s*]|`[^`\n]|\[\[|\[[^\[\]\\\n]*+\](?!:)|<(?:https?:|span[ >][^\n]*</span>))[^\n]*+"
)
_MARK = r"(?:[-*+]|[1-9]\d?\.) {1,4}"
_BREAK = r"\#{1,6} |<!--|[-*+] [^\s*+-]"  # each ends a paragraph
_PLAIN = re.compile(
    rf"\n*+{_NO_TABLE}(?:"
    r"(?P<marks>\#{1,6}) [ \t]*+(?P<heading>[^\n]*+)(?<![# \t])(?:\n|\Z)"
    rf"|(?P<text>{_PROSE}(?:\n{_PROSE})*+)(?:\n(?=\n|\Z|{_BREAK})|\Z)"
    rf"|{_MARK}(?P<item>{_PROSE})(?:\n(?=(?:\n++(?=\S)|(?={_BREAK}|{_MARK}[\w\[])){_NO_TABLE}|\Z)|\Z)"
    r"|(?P<html>(?=<!--)(?s:.*?)-->[^\n]*+)(?:\n|\Z)"
    r"|```(?P<info>[^`\n]*+)\n(?P<fence>(?:(?![ \t]*```)[^\n]*+\n)*+)```(?:\n|\Z)"
    r")"
)
_BLANK_TO_THE_END = re.compile(r"[ \t\n]*+\Z")
_WHOLE_LINES: dict[str, ParagraphKind] = {"code_block": "code", "html_block": "html", "math_block": "math"}


class LeafBlock(NamedTuple):
    """A block that holds no other. Its first fields are those of a page's `Leaf`."""

    kind: ParagraphKind
    line: int
    last_line: int
    start: int
    end: int
    depth: int = 0
    language: str = ""
    # The offset and text of each stretch that holds inline Markdown: one for each cell of a row, and else at most one.
    inlines: Sequence[tuple[int, str]] = ()
    level: int = 0  # of a heading that a link can name, which one in a list or a quote is not


def leaf_blocks(index: LineIndex, line: int, budget: Budget) -> Iterator[LeafBlock]:
    """The leaves from `line` on."""
    text, position, parser = index.text, index.start_of(line), None
    while position < len(text):
        if plain := _PLAIN.match(text, position):
            budget.spend(2)
            block = _plain_block(plain, line)
            yield block
            line, position = block.last_line + 1, plain.end()
        elif _BLANK_TO_THE_END.match(text, position):
            return
        else:
            if parser is None:
                from linkgraph.markdown.dialect import BlockParser

                parser = BlockParser(text, budget)
            tokens, line, position = parser.one_block(line)
            yield from token_blocks(tokens, index)


def _plain_block(match: re.Match[str], line: int) -> LeafBlock:
    """The block that `_PLAIN` found at the start of `line`, perhaps after some blank lines."""
    kind = match.lastgroup or ""
    content, (start, end) = match[kind], match.span(kind)
    line += match.string.count("\n", match.start(), start)
    last_line = line + content.count("\n")
    if kind == "fence":
        return LeafBlock("fence", line - 1, last_line, start, end, 0, _language(match["info"]))
    if kind == "html":
        return LeafBlock("html", line, last_line, start, end)
    content = content.rstrip(" \t")
    end, inlines = start + len(content), [(start, content)]
    if kind == "heading":
        return LeafBlock("heading", line, line, start, end, 0, "", inlines, len(match["marks"]))
    if kind == "item":
        return LeafBlock("item", line, line, start, end, 1, "", inlines)
    return LeafBlock("text", line, last_line, start, end, 0, "", inlines)


def token_blocks(tokens: Sequence["Token"], index: LineIndex) -> Iterator[LeafBlock]:
    """The leaves among the tokens that the block parser gave for the text of `index`."""
    depth = 0
    for number, token in enumerate(tokens):
        if token.type in ("list_item_open", "list_item_close"):
            depth += token.nesting
        elif token.type in ("paragraph_open", "heading_open"):
            opens_item = number > 0 and tokens[number - 1].type == "list_item_open"
            yield _prose(token, tokens[number + 1].content, opens_item, index, depth)
        elif token.type == "tr_open":
            yield _row(tokens, number, index, depth)
        elif token.type == "fence":
            yield _fence(token, index, depth)
        elif token.type in _WHOLE_LINES:
            line, last_line = _lines_of(token)
            yield LeafBlock(
                _WHOLE_LINES[token.type], line, last_line, token.meta["start"], index.end_of(last_line), depth
            )


def _prose(opener: "Token", content: str, opens_item: bool, index: LineIndex, depth: int) -> LeafBlock:
    line, last_line = _lines_of(opener)
    start, text = _as_in_the_page(content, index, line)
    end, inlines = start + len(text), [(start, text)]
    if opener.type == "heading_open":
        level = int(opener.tag[1]) if opener.level == 0 else 0
        return LeafBlock("heading", line, last_line, start, end, depth, "", inlines, level)
    return LeafBlock("item" if opens_item else "text", line, last_line, start, end, depth, "", inlines)


def _as_in_the_page(content: str, index: LineIndex, line: int) -> tuple[int, str]:
    """Where a block's content starts, and that content with spaces for the quote marks that its later lines lost."""
    first, *later = content.split("\n")
    pieces = [first]
    for piece, written in zip(later, index.lines[line : line + len(later)], strict=True):
        kept = piece.lstrip(" \t")  # the parser may have turned a leading tab into spaces
        margin = written[: written.rfind(kept)]
        pieces.append(margin.replace(">", " ") + kept)
    return index.start_of(line) + index.lines[line - 1].rfind(first), "\n".join(pieces)


def _row(tokens: Sequence["Token"], opener: int, index: LineIndex, depth: int) -> LeafBlock:
    line, _ = _lines_of(tokens[opener])
    start = tokens[opener].meta["start"]
    row = index.text[start : index.end_of(line)].rstrip(" \t")
    cells = []
    cursor = len(row) - len(row.lstrip().removeprefix("|"))
    number = opener + 1
    while tokens[number].type != "tr_close":
        cell = tokens[number + 1].content.replace("|", "\\|")  # as it is written
        cell_start = row.find(cell, cursor)
        cells.append((start + cell_start, cell))
        bar = row.find("|", cell_start + len(cell))
        cursor = bar + 1 if bar >= 0 else len(row)
        number += 3  # a cell is its opening, its content and its closing
    kind: ParagraphKind = "header-row" if tokens[opener + 1].type == "th_open" else "row"
    return LeafBlock(kind, line, line, start, start + len(row), depth, "", cells)


def _fence(token: "Token", index: LineIndex, depth: int) -> LeafBlock:
    line, last_line = _lines_of(token)
    code_lines = token.content.removesuffix("\n").count("\n") + 1 if token.content else 0
    start, end = index.start_of(line + 1), index.start_of(line + 1 + code_lines)
    return LeafBlock("fence", line, last_line, start, end, depth, _language(token.info))


def _lines_of(token: "Token") -> tuple[int, int]:
    """A block's first and last line, from 1."""
    assert token.map
    first, after = token.map
    return first + 1, after


def _language(info: str) -> str:
    words = info.split()
    return words[0].lower() if words else ""
