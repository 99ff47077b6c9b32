"""The leaves of a Markdown text: its headings, paragraphs, cells, fences and HTML blocks.

The block parser costs most of a cold lint, and most blocks are plain. So at the top level a pattern takes those whose
extent is beyond doubt, and the parser takes each of the others. Tests hold the result to the parser's alone.
"""

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Literal

from linkgraph.limits import Budget

if TYPE_CHECKING:
    from markdown_it.token import Token

Kind = Literal["heading", "text", "cell", "fence", "html"]
# Its kind, its content, its first line from 0, and a heading's level or else the line after its last.
Leaf = tuple[Kind, str, int, int]

_NO_TABLE = r"(?![^\n]*+\n[ \t]*+[-|:][-|: \t]*+(?:\n|\Z))"
_PROSE = (
    r"(?:[^\W\d_]|[%!(\"']|\*\*?[^\s*]|`[^`\n]|\[\[|\[[^\[\]\\\n]*+\](?!:)|<(?:https?:|span[ >][^\n]*</span>))[^\n]*+"
)
_MARK = r"(?:[-*+]|[1-9]\d?\.) {1,4}"
_BREAK = r"\#{1,6} |<!--|[-*+] [^\s*+-]"  # each ends a paragraph
_PLAIN = re.compile(
    rf"\n*+{_NO_TABLE}(?:"
    r"(?P<marks>\#{1,6}) (?P<heading>[^\n]*+)(?<![# \t])(?:\n|\Z)"
    rf"|(?P<text>{_PROSE}(?:\n{_PROSE})*+)(?:\n(?=\n|\Z|{_BREAK})|\Z)"
    rf"|{_MARK}(?P<item>{_PROSE})(?:\n(?=(?:\n++(?=\S)|(?={_BREAK}|{_MARK}[\w\[])){_NO_TABLE}|\Z)|\Z)"
    r"|(?P<html>(?=<!--)(?s:.*?)-->[^\n]*+(?:\n|\Z))"
    r"|(?P<fence>```[^`\n]*+\n(?P<code>(?:(?![ \t]*```)[^\n]*+\n)*+)```(?:\n|\Z))"
    r")"
)
_BLANK_TO_THE_END = re.compile(r"[ \t\n]*+\Z")


def leaves(source: str, first_line: int, budget: Budget) -> Iterator[Leaf]:
    """`source` starts on `first_line` of its page."""
    position, line, parser = 0, 0, None
    while position < len(source):
        if plain := _PLAIN.match(source, position):
            budget.spend(2)
            kind, (start, end) = plain.lastgroup, plain.span(plain.lastgroup or 0)
            first = first_line + line + source.count("\n", position, start)
            line += source.count("\n", position, position := plain.end())
            if kind == "heading":
                yield "heading", source[start:end].strip(" \t"), first, len(plain["marks"])
            elif kind in ("html", "fence"):
                after = first_line + line + (source[end - 1] != "\n")
                yield ("html", plain[kind], first, after) if kind == "html" else ("fence", plain["code"], first, after)
            else:
                yield "text", source[start:end].strip(" \t"), first, 0
        elif _BLANK_TO_THE_END.match(source, position):
            return
        else:
            if parser is None:
                from linkgraph.markdown.dialect import BlockParser

                parser = BlockParser(source, budget)
            tokens, line, position = parser.one_block(line)
            yield from token_leaves(tokens, first_line)


def token_leaves(tokens: Sequence["Token"], first_line: int) -> Iterator[Leaf]:
    for index, token in enumerate(tokens):
        if not token.map:
            continue
        first, end = first_line + token.map[0], first_line + token.map[1]
        if token.type == "inline":
            opener = tokens[index - 1]
            if opener.type == "heading_open" and opener.level == 0:
                yield "heading", token.content, first, int(opener.tag[1])
            else:
                yield "cell" if opener.type in ("td_open", "th_open") else "text", token.content, first, 0
        elif token.type in ("fence", "html_block"):
            yield "fence" if token.type == "fence" else "html", token.content, first, end
