"""Whether two texts of a definition differ in their code, only in their comments, or only in their layout."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import TYPE_CHECKING, Literal

from vault.source.definitions import parse
from vault.source.grammars import Grammar

if TYPE_CHECKING:
    from tree_sitter import Node

Difference = Literal["layout", "comments", "code"]

_WORD = re.compile(rb"\w+")
_MAY_BE_COMMENT = re.compile(rb"//|/\*|#|^\s*\*|=begin")
_CLOSERS = (b")", b"]", b"}", b">")
_STRINGS = ("string", "string_literal", "interpreted_string_literal", "raw_string_literal")
# Their children are read, and they themselves leave a mark, where layout alone could change the meaning.
_GROUPS = ("block", "binary_operator", "binary_expression", "boolean_operator", "tuple")


def difference(grammar: Grammar, old: bytes, new: bytes) -> Difference:
    """Formatters move line breaks, and add or drop trailing commas, semicolons, brackets and one kind of quote."""
    if _plainly_other_code(old, new):
        return "code"
    (old_code, old_comments), (new_code, new_comments) = _tokens(grammar, old), _tokens(grammar, new)
    if old_code != new_code:
        return "code"
    return "layout" if old_comments == new_comments else "comments"


def _plainly_other_code(old: bytes, new: bytes) -> bool:
    """A word that only one text has, on a line that can hold no comment, settles it with no parse."""
    if b"/*" in old or b"/*" in new:
        return False
    words = set(_WORD.findall(old)) ^ set(_WORD.findall(new))
    lines = set(old.split(b"\n")) ^ set(new.split(b"\n"))
    return any(not _MAY_BE_COMMENT.search(line) and words.intersection(_WORD.findall(line)) for line in lines)


def _tokens(grammar: Grammar, text: bytes) -> tuple[list[bytes], list[bytes]]:
    source = dedent(text.decode("latin-1")).encode("latin-1")
    code: list[bytes] = []
    comments: list[bytes] = []
    for is_comment, token in _leaves(parse(grammar, source).root_node, source):
        if is_comment:
            comments += _WORD.findall(token)
        elif token in _CLOSERS and code[-1:] == [b","]:
            code[-1] = token
        elif token and token != b";":
            code.append(token)
    return code, comments


def _leaves(root: "Node", source: bytes) -> Iterator[tuple[bool, bytes]]:
    pending: list[Node | bytes] = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, bytes):
            yield False, node
        elif node.type.endswith("comment"):
            yield True, source[node.start_byte : node.end_byte]
        elif node.type in _STRINGS:
            yield False, source[node.start_byte : node.end_byte].replace(b"'", b'"')
        elif node.type == "parenthesized_expression":
            pending += reversed(node.named_children)
        elif node.child_count:
            marks = [b"\0"] * (node.type in _GROUPS)
            pending += [*marks, *reversed(node.children), *marks]
        elif node.type != "line_continuation":
            yield False, source[node.start_byte : node.end_byte].strip()
