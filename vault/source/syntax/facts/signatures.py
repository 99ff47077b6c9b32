"""A function's parameters, and the types that a type is built on."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault.source.syntax.definitions import Definition
from vault.source.syntax.facts.values import EQUALS, Value, head_of, value_at
from vault.source.syntax.scan import ANNOTATIONS, Scan, Span, pattern
from vault.source.syntax.source_file import SourceFile

_MAX_DEPTH = 3  # of patterns in patterns, and of calls around a function

_WORD = r"[$A-Za-z_\x80-\xff][$\w\x80-\xff]*+"
_RECEIVERS = ("self", "cls", "this")
_LIST_AFTER_NAME = (
    r"(?:[?!]|=(?=\())?\s*+(?:< *+>|\[ *+\])?(?:\s*+(?:private|internal|protected|public|@\w++|constructor))*+ *+\("
)
_FUNCTION_VALUE = (
    r"\s*+(?:async\b\s*+)?(?:(?:function\b\*? ?[\w$]*+ ?|func|fn)(?:< *+>)?(?P<listed>\()"
    r"|(?:< *+>)?(?P<arrow>\() *+\)(?::[^=]*+)?\s*+=>|(?P<single>[\w$]++)\s*+=>|lambda\b(?P<lambda>[^:]*+)"
    r"|(?:[\w$]++\.)?(?:memo|forwardRef|observer|useCallback)(?:< *+>)?(?P<wrapped>\())"
)
_BASE = (
    r"(?:(?<!:):(?!:)|[,+<&]|\b(?:extends|implements|with)\b)\s*+(?:(?:public|private|protected|virtual|@\w++) )*+"
    r"[\\:]*+(?:\w++(?:\.|::|\\))*+(\w++)"
)
_NO_BASES = r"(?<=\w)< *+>|\b(?:permits|where|do)\b.*|=.*"


class Parameter(NamedTuple):
    name: str  # empty for a pattern such as `{ a, b }`, whose names are its `parts`
    line: int
    default: Value | None = None
    variadic: bool = False
    parts: tuple["Parameter", ...] = ()


def parameters(file: SourceFile, definition: Definition) -> list[Parameter] | None:
    """In order, without `self` and its like. None if the definition shows no list of them.

    A type has those in its own header, as a record does, or else those of its only constructor.
    """
    listed = _parameter_list(file.scan, definition)
    if definition.kind == "type" and (listed is None or file.dialect.bases_in_brackets):
        constructors = file.constructors(definition)
        return parameters(file, constructors[0]) if len(constructors) == 1 else None
    if listed is None:
        return None
    found = list(_parameters_in(file, listed, 0))
    return found[1:] if found and found[0].name in _RECEIVERS and not found[0].default else found


def bases(file: SourceFile, name: str) -> list[str]:
    """The last parts of the names of what a type extends, implements, derives, embeds or mixes in, in this file."""
    found: list[bytes] = []
    for definition in file.named(name):
        if definition.kind in ("type", "module"):
            found += _bases_in_header(file.scan, definition)
            found += _bases_in_body(file, definition)
    return [base.decode() for base in dict.fromkeys(found)]


def _parameter_list(scan: Scan, definition: Definition) -> Span | None:
    _, after, start = head_of(scan, definition)
    if found := pattern(_LIST_AFTER_NAME).match(after):
        return scan.inside(start + found.end() - 1)
    if definition.kind == "type":
        return None
    if scan.dialect.colon_defaults and definition.kind == "function" and not definition.guessed:
        found = pattern(r"(?:=(?= \w))?((?! *=)[^\n;]*+|)").match(after)  # Ruby needs no brackets
        assert found
        return Span(start + found.start(1), start + found.end())
    sign = pattern(rf"(?:[^=\n]|=>)*+{EQUALS}|\??:").match(after)
    return _list_of_function_value(scan, Span(start + sign.end(), definition.end)) if sign else None


def _list_of_function_value(scan: Scan, span: Span) -> Span | None:
    """The parameters in `(a) => …` or `function (a)`, even inside a call such as `memo(…)`."""
    for _ in range(_MAX_DEPTH):
        found = pattern(_FUNCTION_VALUE).match(scan.flat(*span))
        if found is None or found.lastgroup is None:
            return None
        start, end = (span.start + place for place in found.span(found.lastgroup))
        if found.lastgroup in ("single", "lambda"):
            return Span(start, end)
        span = scan.inside(start)
        if found.lastgroup != "wrapped":
            return span
    return None


def _parameters_in(file: SourceFile, listed: Span, depth: int) -> Iterator[Parameter]:
    scan = file.scan
    signs = rf"{EQUALS}|\\\\|(?i: default )"  # the second is Elixir's
    if scan.dialect.colon_defaults:
        signs += r"|:(?= *+\S)"
    for entry in scan.entries(listed):
        annotations = pattern(ANNOTATIONS).match(scan.flat(*entry))
        is_pattern = scan.dialect.style == "script" and scan.bare.startswith(b"[", entry.start)
        start = entry.start + annotations.end() if annotations and not is_pattern else entry.start
        flat = scan.flat(start, entry.end)
        sign = pattern(signs).search(flat)
        declared = flat[: sign.start()] if sign else flat
        default = value_at(file, scan.trimmed(start + sign.end(), entry.end)) if sign else None
        if pattern(r"[{\[] *+[}\]]").match(declared) and depth < _MAX_DEPTH:
            parts = tuple(_parameters_in(file, scan.inside(start), depth + 1))
            if scan.dialect.style == "types first":  # Dart puts its optional parameters in such brackets
                yield from parts
            else:
                yield Parameter("", scan.line_at(start), default, parts=parts)
        elif declared.strip() not in (b"*", b"/", b"void"):
            is_variadic = bool(pattern(r"\A\*|\.\.\.|\A(?:params|vararg) ").search(declared))
            yield Parameter(_parameter_name(scan, start, declared), scan.line_at(start), default, is_variadic)


def _parameter_name(scan: Scan, start: int, declared: bytes) -> str:
    """Empty where only a type or a pattern is given."""
    style = scan.dialect.style
    pointer = pattern(r"\( *+\)\s*+\(").search(declared)
    if pointer and style == "types first":  # `int (*compare)(int)`
        declared = scan.bare[start + pointer.start() : scan.inside(start + pointer.start()).end]
    elif typed := pattern(r"(?<!:):(?!:)").search(declared):
        declared = declared[: typed.start()]
    elif style == "types first" and pattern(r"[*&>]\s*+\Z").search(declared):
        return ""
    if style == "names first":
        declared = pattern(r"\A(?:IN|OUT|INOUT|VARIADIC) ").sub(b"", declared)
    words = [word[0].decode(errors="replace") for word in pattern(_WORD).finditer(declared)]
    if not words:
        return ""
    if style == "names first":
        return words[0]
    return words[-1].removeprefix("$") if style == "keywords" else words[-1]


def _bases_in_header(scan: Scan, definition: Definition) -> Iterator[bytes]:
    before, after, start = head_of(scan, definition)
    if scan.dialect.bases_in_brackets:
        bracket = pattern(r"(?:\[ *+\])?\(").match(after)
        entries = scan.entries(scan.inside(start + bracket.end() - 1)) if bracket else []
        listed = b"".join(b"," + flat for flat in (scan.flat(*entry) for entry in entries) if b"=" not in flat)
    elif trait := pattern(r"\bimpl\b.*?(\w++)(?:< *+>)?\s++for\b").search(before):
        listed = b"," + trait[1]
    elif alias := pattern(r"(?:< *+>)?\s*+=\s*+((?:[\w.]++(?:< *+>)?|\{ *+\})\s*+&[^|;]*+);?\Z").match(after):
        listed = b"&" + pattern("< *+>").sub(b"", alias[1])  # `type Cart = Base & { … }`
    else:
        # The header ends at a `{`, or where there is none, with its line.
        header = pattern(r"[^{;]*+(?=\{ *+\}[\s;]*+\Z|\{ *+\Z)|[^\n{;]*+").match(after)
        assert header
        derived = pattern(r"\#\[derive\(([^)]*+)").findall(scan.bare, definition.start, start)
        listed = b",".join([b"", *derived]) + b" " + pattern(_NO_BASES).sub(b"", b"_" + header[0])[1:]
    yield from pattern(_BASE).findall(listed)


def _bases_in_body(file: SourceFile, definition: Definition) -> Iterator[bytes]:
    """Ruby's `include`, PHP's and Elixir's `use`, and the types that Go embeds."""
    statement = r"(?:include|extend|prepend|use|@behaviour) ((?:[A-Z\\][\w.:\\]*+(?:, )?)++)"
    if file.dialect.style == "names first" and not file.dialect.terminated:
        statement = r'\*?([\w.]++)(?:\[[^\]\n]*+\])?[ \t]*+"*+[ \t]*+$'
    code = Scan(file.dialect, file.text(definition, members=False)).bare
    for names in pattern(rf"^[ \t]++{statement}").findall(code):
        yield from re.findall(rb"(\w+)(?:,|\Z)", names.strip())
