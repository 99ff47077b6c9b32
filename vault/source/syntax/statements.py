"""Where statements begin and end in any language, going by brackets, indentation and closing words."""

from collections.abc import Iterator
from typing import NamedTuple

from vault.source.syntax.dialects import Dialect
from vault.source.syntax.scan import Scan, Span, pattern

_CLOSES = r"(?:end\w*+|fi|done|esac)\b(?![ \t]*+[:=])"
_GOES_ON = rf"(?i){_CLOSES}|[{{|]|\??\.\w++[.(]|(?:where|begin|then|do)\b(?![:=-])"
_UNFINISHED = (b"=", b"\\", b"=>", b"->", b"&&", b"||", b" +", b".")


class Statement(NamedTuple):
    start: int
    flat: bytes  # its text, as `Scan.flat` gives it


def statements(scan: Scan, span: Span, *, listed: bool) -> Iterator[Statement]:
    """The outermost ones in a span. If it is `listed` in brackets, a comma can end one too."""
    flat = scan.flat(*span)
    ends = ";," if listed else ";"
    if scan.dialect.style in ("keys", "targets"):
        ends = "," if listed else r"\n"
    first, last, indent = -1, 0, 0
    for piece in pattern(rf"[^\s,](?:(?<![{ends}])[^\n{ends}]*+[{ends}]?)?|(?<=\S),").finditer(flat):
        start, end = piece.start(), piece.start() + len(piece[0].rstrip())
        on_new_line = first < 0 or flat.find(b"\n", last, start) >= 0
        column = _column(scan, span.start + start) if on_new_line else indent
        if first >= 0:
            so_far = _Open(flat, first, last, listed)
            if on_new_line:
                goes_on = _takes_line(scan.dialect, so_far, start, column - indent)
            else:
                goes_on = _takes_rest(so_far, start)
            if goes_on:
                last = end
                continue
            yield Statement(span.start + first, flat[first:last].rstrip(b",\n "))
        first, last, indent = start, end, column
    if first >= 0:
        yield Statement(span.start + first, flat[first:last].rstrip(b",\n "))


def _column(scan: Scan, place: int) -> int:
    """How deep a statement stands. A tab is deeper than a few spaces, and a comment before it does not count."""
    before = scan.data[max(place - 200, 0) : place].rpartition(b"\n")[2]
    if before.strip() and scan.bare[place - len(before) : place].isspace():
        before = before[: len(before) - len(before.lstrip())]
    return len(before.expandtabs())


class _Open(NamedTuple):
    """A statement as far as it is read."""

    flat: bytes
    start: int
    end: int
    listed: bool

    def ends_with(self, *endings: bytes) -> bool:
        return self.flat.endswith(endings, self.start, self.end)

    def begins_with(self, expression: str) -> bool:
        return bool(pattern(expression).match(self.flat, self.start, min(self.end, self.start + 300)))


def _takes_line(dialect: Dialect, statement: _Open, line: int, deeper: int) -> bool:
    """Whether the next line belongs to a statement."""
    flat = statement.flat
    if dialect.style == "keys":
        if statement.listed:
            return not statement.ends_with(b",")
        if statement.begins_with(r"\["):
            return not flat.startswith(b"[", line)
        return deeper > 0 or (deeper == 0 and flat.startswith(b"- ", line) and not statement.begins_with("- "))
    if pattern('"++').fullmatch(flat, statement.start, statement.end):
        return False  # the markup before a component's script opens no block
    if statement.listed and statement.ends_with(b",") and (deeper <= 0 or dialect.terminated):
        return False
    if dialect.terminated and not statement.ends_with(b";"):
        return not pattern(r"(?i)create\b").match(flat, line)
    if deeper > 0 or statement.ends_with(*_UNFINISHED):
        return True
    if deeper == 0 and any(pattern(start).match(flat, line) for start in (_GOES_ON, dialect.goes_on) if start):
        return True
    return _awaits_end(dialect, statement)


def _awaits_end(dialect: Dialect, statement: _Open) -> bool:
    """Whether a statement is a `do … end` or the like that is still open, though its body is not indented."""
    if dialect.goes_on is None or statement.ends_with(b"end", b"endef", b"done", b"}"):
        return False
    if dialect.style == "targets":
        return statement.begins_with("define ")
    opener = r"def\w*+ [^\n]*? do$|(?:local )?function [\w.:]++\( *+\)$"
    return dialect.style == "keywords" and statement.begins_with(opener)


def _takes_rest(statement: _Open, piece: int) -> bool:
    """Whether what follows a `;` or a `,` on the same line belongs to a statement."""
    if statement.ends_with(b","):
        return _has_words_before_comma(statement)
    if statement.begins_with(r"[^\n]*+\n") and not statement.listed:
        return True
    is_open = statement.begins_with(r"(?:local )?(?:def|function|class|module|if|for|while)\b[^{]*+\Z")
    return is_open and not statement.ends_with(b"end;", b"fi;", b"done;") and not statement.flat.startswith(b"}", piece)


def _has_words_before_comma(statement: _Open) -> bool:
    """The commas of `case a, b` and `class A : B, C` separate no statements."""
    return statement.begins_with(
        r"(?:\w++ ){0,4}?(?:case|class|object|interface|struct|enum|extension|use|func) \w[^{]*+\Z"
    )
