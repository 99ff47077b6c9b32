"""The value of a constant or a field."""

import re
from itertools import islice
from typing import NamedTuple

from vault.source.syntax.definitions import Definition
from vault.source.syntax.facts.literals import Worth, worth_of
from vault.source.syntax.scan import ANNOTATIONS, LETTER, Scan, Span, pattern
from vault.source.syntax.source_file import SourceFile

EQUALS = r"(?<![=!<>])=(?![=>~])"

_LONGEST_HEAD = 8_000
# `Field(default=5)`, `.default(5)`, `default_value_t = 5`, `{ default: 5 }`, and a column's `DEFAULT 5`.
_DEFAULT = r"(?<!::)\b(?:default(?:_value(?:_t)?|Value)?(?: *+(?:=>?(?!=)|:(?!:))|\((?!\)))|DEFAULT )"
_CONSTRAINT = r"(?i) (?:not null|null|primary|unique|check|references)\b"


class Value(NamedTuple):
    """An expression in the source."""

    text: str  # as it is written
    line: int
    worth: Worth | None  # None unless it is made of literals and the file's own constants


class Head(NamedTuple):
    """The flat text of a definition, cut in two at the end of its name."""

    before: bytes  # without decorators and attributes
    after: bytes
    name_end: int


def value(file: SourceFile, definition: Definition) -> Value | None:
    """What a constant or a field is set to, or the literal that a function with no other statement gives."""
    expression = value_expression(file, definition)
    if expression is None:
        return None
    found = value_at(file, expression)
    return None if found.worth is None and definition.kind == "function" else found


def value_at(file: SourceFile, expression: Span) -> Value:
    """The worth of a field's builder, such as `z.number().default(5)`, is that of its default."""

    def lookup(name: str) -> Span | None:
        found = file.named(name)
        return value_expression(file, found[0]) if len(found) == 1 and _is_constant(found[0], name) else None

    scan = file.scan
    worth = worth_of(scan, stated_default(scan, expression) or expression, lookup)
    return Value(scan.text(*expression), scan.line_at(expression.start), worth)


def _is_constant(definition: Definition, name: str) -> bool:
    """Whether a name is sure to mean a definition, and no parameter or local variable that is spelled the same."""
    short_name = definition.short_name
    if definition.kind == "function":
        return "default" in short_name.lower()
    is_set_apart = re.match(r"_*(?:[A-Z]|k[A-Z]|default|max[A-Z]|min[A-Z])", short_name)
    return bool(is_set_apart) or name != short_name


def stated_default(scan: Scan, span: Span) -> Span | None:
    """The default that a field's builder or attribute is given. One that belongs to a field inside is not its own."""
    for found in islice(
        pattern(_DEFAULT).finditer(scan.bare, span.start, min(span.end, span.start + _LONGEST_HEAD)), 20
    ):
        before = scan.bare[span.start : found.start()]
        depth = before.count(b"(") + before.count(b"{") - before.count(b")") - before.count(b"}")
        if depth > (0 if found[0].endswith(b"(") else 1):
            continue
        start, end = scan.expression(found.end(), span.end)
        if pattern(r"\bserde\([^)]*+\Z").search(before):
            return Span(start + 1, end - 1)  # the name of a function, in a string
        constraint = pattern(_CONSTRAINT).search(scan.bare, start, end) if scan.dialect.terminated else None
        return Span(start, constraint.start() if constraint else end)
    return None


def head_of(scan: Scan, definition: Definition) -> Head:
    flat = scan.flat(definition.start, definition.end)
    annotations = pattern(ANNOTATIONS).match(flat)
    assert annotations
    word = re.escape(definition.short_name)
    name = re.compile(rf"{word}(?<!{LETTER}{word})(?!{LETTER})".encode())  # `re` skips ahead to an opening literal
    places = [found.end() for found in islice(name.finditer(flat, annotations.end()), 3)]
    if len(places) > 1 and scan.dialect.style == "types first":  # `Cart Cart()`, and `Cart::Cart()`
        places.sort(key=lambda place: not flat.startswith(b"(", place))
    # Or else it looks like a decorator, as Ruby's `@limit` does, or it is hidden in quotes.
    found = name.search(flat) or pattern('"++').search(flat)
    end = next(iter(places), found.end() if found else 0)
    before = flat[annotations.end() : end] or flat[:end]
    return Head(before, flat[end : end + _LONGEST_HEAD], definition.start + end)


def value_expression(file: SourceFile, definition: Definition) -> Span | None:
    if definition.kind in ("type", "module"):
        return None
    scan = file.scan
    head = head_of(scan, definition)
    if definition.kind == "function":
        return _only_result(scan, definition, head)
    if scan.dialect.style in ("keys", "targets"):
        sign = pattern(r"\s*+(?:[:?+]*=|:)").match(head.after)
        return scan.trimmed(head.name_end + sign.end(), definition.end) if sign else None
    # `#define LIMIT 5` and Elixir's `@limit 5` have no sign.
    if pattern(r"\# *define \w++\Z|@\w++\Z").match(head.before) and pattern(r"\s++[^=|\s]").match(head.after):
        return scan.trimmed(head.name_end, definition.end)
    if sign := pattern(EQUALS).search(head.after):
        return _assigned(scan, definition, head, sign.end())
    if stated := stated_default(scan, Span(definition.start, definition.end)):
        return stated
    sign = pattern(r"\s*+(?::|=>)|(?=\()").match(head.after)
    return (
        scan.expression(head.name_end + sign.end(), definition.end)
        if sign and _is_entry(file, definition, head)
        else None
    )


def _only_result(scan: Scan, definition: Definition, head: Head) -> Span | None:
    """The expression of a function that takes nothing and does nothing else, as `fn default_limit() -> u8 { 5 }`."""
    body = pattern(r"\(\)(?:[^{=;\n]*+(?:\s*+\{(?P<block>)|=>?)|[^:\n]*+:)").match(head.after)
    if body is None:
        return None
    start = head.name_end + body.end()
    inside = scan.inside(start - 1) if body.lastgroup else Span(start, definition.end)
    only = pattern(r"\s*+(?:return\b)?([^;]*+);?\s*+").fullmatch(scan.bare, *inside)
    return scan.trimmed(*only.span(1)) if only else None


def _is_entry(file: SourceFile, definition: Definition, head: Head) -> bool:
    """Whether what follows a name is a value, as in `{ limit: 5 }` and `SMALL(5)`, and not a type."""
    if head.after.startswith(b"("):
        return definition.short_name.isupper() or file.dialect.style == "types first"
    return definition.kind == "field" and not any(item.kind == "type" for item in file.named(definition.owner))


def _assigned(scan: Scan, definition: Definition, head: Head, sign_end: int) -> Span | None:
    """A name's own part of an assignment: `A, B = 1, 2` gives each its own, and `int a, b = 2` gives `a` none."""
    start = head.name_end + sign_end
    earlier, later = head.before.count(b","), head.after.count(b",", 0, sign_end)
    if scan.dialect.style in ("types first", "script") or earlier + later == 0:
        if later:
            return None
        first = scan.expression(start, definition.end)
        is_bare_tuple = scan.dialect.style == "keywords" and scan.bare.startswith(b",", first.end, definition.end)
        return scan.trimmed(start, definition.end) if is_bare_tuple else first
    values = scan.entries(Span(start, definition.end))
    return values[earlier] if len(values) == earlier + 1 + later else None
