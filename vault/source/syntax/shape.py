"""Code with its layout taken out, in a form that can be compared and digested."""

from typing import NamedTuple

from vault.source.syntax.dialects import Dialect
from vault.source.syntax.scan import Scan, pattern

# Marks for what layout or brackets said. A token of source has no NUL, or begins with another byte.
OPEN, CLOSE, END, SPACE = b"\0(", b"\0)", b"\0;", b"\0 "

_TOKEN = r'"++|[$\w\x80-\xff]++|[()\[\]{},;]|[^\s$\w\x80-\xff"()\[\]{},;]++'
_DIRECTIVE = r"^[ \t]*+\#(?!\[)(?:[^\n\\]|\\.)*+"
_COMMENT_MARKS = r"\A/\*++!?|(?<!\*)\*++/\Z|^[ \t]*+(?://++!?|\#++|--++|\*++(?=\s))"


class Shape(NamedTuple):
    """Two texts with one shape differ only in their layout."""

    code: list[bytes]  # the tokens, and marks for how they are grouped
    annotated: list[bytes]  # the same, with type annotations and imports in their places
    comments: list[bytes]  # their words


def comment_words(comment: bytes) -> list[bytes]:
    """What a comment says, however its lines are wrapped."""
    if docstring := pattern(r"""\s*+[rRuU]?(["']{3}|["'])(.*)\1""").fullmatch(comment):
        return docstring[2].split()
    return pattern(_COMMENT_MARKS).sub(b"", comment.strip()).split()


def scanned_shape(dialect: Dialect, text: bytes) -> Shape:
    """The shape of a text that cannot be parsed. White space is dropped only where its language is sure to allow."""
    if dialect.spacing == "exact":
        return Shape([text.rstrip(b"\n")], [text.rstrip(b"\n")], [])
    scan = Scan(dialect, text)
    comments = [word for comment in scan.comments() for word in comment_words(comment)]
    annotated = _tokens(scan)
    rest = scan.without_imports()
    return Shape(annotated if rest is scan else _tokens(rest), annotated, comments)


def _tokens(scan: Scan) -> list[bytes]:
    if scan.dialect.spacing == "indented":
        return _indented_lines(scan)
    tokens: list[bytes] = []
    position = 0
    # A line for the preprocessor is one token: it ends where it ends, and `#define F(x)` is not `#define F (x)`.
    for found in pattern(f"{_DIRECTIVE}|{_TOKEN}" if scan.dialect.spacing == "free" else _TOKEN).finditer(scan.bare):
        token, space = scan.code[found.start() : found.end()], scan.bare[position : found.start()]
        position = found.end()
        if tokens and space:
            tokens += _space_between(scan.dialect, tokens[-1], space, token)
        if token in (b")", b"]", b"}") and b"\n" in space and _may_drop_comma(scan.dialect, tokens):
            tokens.pop()
        tokens.append(token if found[0].startswith(b'"') else token.strip())
    return tokens


def _space_between(dialect: Dialect, before: bytes, space: bytes, after: bytes) -> list[bytes]:
    if dialect.spacing == "free":
        return []
    # In a shell, brackets and commas are parts of words.
    is_in_list = before in (b"(", b"[", b"{", b",") or after in (b")", b"]", b"}")
    if is_in_list and (dialect.spacing == "lines" or dialect.style != "script"):
        return []
    if b"\n" in space:
        return [END]
    return [SPACE] if dialect.spacing == "words" else []


def _may_drop_comma(dialect: Dialect, tokens: list[bytes]) -> bool:
    """Formatters put a comma after the last entry of a list that they break up. With one entry it may make a tuple."""
    if tokens[-1:] != [b","] or dialect.style == "script" or dialect.terminated:
        return False
    depth = 0
    for token in reversed(tokens[-2000:-1]):
        depth += (token in (b")", b"]", b"}")) - (token in (b"(", b"[", b"{"))
        if depth < 0:
            return token != b"(" and tokens[-2] not in (token, b",")
        if depth == 0 and token == b",":
            return tokens[-2] != b","
    return False


def _indented_lines(scan: Scan) -> list[bytes]:
    """Each line as it is, after marks for the levels of indentation that it opens or closes."""
    tokens: list[bytes] = []
    levels: list[bytes] = []
    for found in pattern(r"^([ \t]*+)(\S(?:[^\S\n]*+\S++)*+)").finditer(scan.bare):
        indentation, line = found[1], scan.code[found.start(2) : found.end(2)]
        while levels and not indentation.startswith(levels[-1]):
            levels.pop()
            tokens.append(CLOSE)
        if not levels or indentation != levels[-1]:
            levels.append(indentation)
            tokens.append(OPEN + b"\t" if scan.dialect.style == "targets" and b"\t" in indentation else OPEN)
        tokens.append(line)
    return tokens
