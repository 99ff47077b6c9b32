"""The places in a file where a name is given a literal."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from vault.source.syntax.blocks import WRAPPED_TYPE
from vault.source.syntax.definitions import Definition
from vault.source.syntax.facts.literals import Worth, worth_of
from vault.source.syntax.facts.signatures import parameters
from vault.source.syntax.facts.values import EQUALS, Value, stated_default, value_at, value_expression
from vault.source.syntax.scan import Scan, Span, pattern, words_in
from vault.source.syntax.source_file import SourceFile

_MAX_PLACES = 1_000  # of one name in one file

_FALLBACK = r"(?:\?\?=?|\|\|=?|\?:|\bor\b|\.(?:unwrap_or|orElse|getOrElse)\(|\.unwrap_or_else\(\|_?\|)"
_PART_OF_TYPE = r"\[[^=\n]{1,200}\]|<[^=\n]{1,200}>|[^=,;\n(){}]"
_TYPE = rf"[?!]?\s*+:(?!:)(?:{WRAPPED_TYPE}|{_PART_OF_TYPE}){{1,200}}+"
_SIGN = rf"(?:{_TYPE})? *+[:?]?{EQUALS}| *+(?::(?![:=])|=>|\\\\)"
# Calls that take a name and then its default: lookups, and the flags of Go's libraries.
_TAKES_DEFAULT = (
    r"(?i:get(?:env|_env|OrDefault|OrElse|Property)?|fetch|pop|env|set_?default)|"
    r"(?:Bool|Int(?:64)?|Uint(?:64)?|Float64|String|Duration)(?:Var)?P?"
)

_REACH = 160  # bytes around a name in which `likely_values` looks
_LITERAL = r"""(?:\b\d|["'`]|\[\s*+\]|\b(?:[Tt]rue|[Ff]alse|[A-Z][A-Z\d_]{2,}+|(?:k|max|min)[A-Z]\w*+)\b|[Dd]efault)"""
_GIVES = (
    rf"""["'`]?[\])]?(?:\s*+{_FALLBACK}|{_SIGN}|(?<=["'`]),|\(\)[^\n;.,)]*?(?:\{{|=|:)|(?<=[A-Z\d])\()"""
    rf"\s*+(?:[^\n]*?(?:[(\[{{]\s*+[^\n]*?)?{_LITERAL}|\w++(?:\.|::)[A-Z])"
    rf"|(?:, \w++)*+(?: [\w.\[\]*]++)? *+{EQUALS}|[^\n]*?(?i:default)|:\s*\n|[^\n]*?\}} *= "
)
_PLAIN = r"""(?:: [\w&]++)? = (\d[\d_.]*+|[Tt]rue|[Ff]alse|"[\w .-]*+")[;,]?$"""
_ANNOUNCES = r"(?:define |@|(?:\(|, ?)default\w*+ ?=[^\n]*+\s*+(?:\#\[[^\n]*+\s*+|///[^\n]*+\s*+)*+(?:\S++ )?|\$\{)\Z"


class Binding(NamedTuple):
    """A place where a name is given a literal.

    `role` is "definition" for the value of a constant or a field, and "default" for what stands in when none is given.
    Any other assignment, argument or key is a "use", which may hold only there.
    """

    value: Value
    role: Literal["definition", "default", "use"]
    definition: Definition | None  # the innermost around it


class _Given(NamedTuple):
    expression: Span
    is_default: bool  # by its very form


def likely_values(file: SourceFile, name: str) -> list[Worth | None]:
    """A quick look, with no parse, at each place where `bindings` may find a definition or a default but a null.

    A place gives None unless it is a line that sets the name to one literal. Most files only use a name, and give none.
    """
    data, sought = file.read(), name.encode()
    is_settings = file.dialect.style in ("keys", "targets")
    values: list[Worth | None] = []
    place = data.find(sought)
    while place >= 0 and None not in values:
        end = place + len(sought)
        before = data[max(place - _REACH, 0) : place]
        if not words_in(before[-1:] + data[end : end + 1]) and (
            is_settings or pattern(_GIVES).match(data, end, end + 3 * _REACH) or pattern(_ANNOUNCES).search(before)
        ):
            plain = pattern(_PLAIN).match(data, end)
            values.append(worth_of(Scan(file.dialect, plain[1]), Span(0, len(plain[1]))) if plain else None)
        place = data.find(sought, end)
    return values


def bindings(file: SourceFile, name: str) -> list[Binding]:
    """Each place where a name, a quoted key or a flag without its dashes is given a literal, in the file's order."""
    found: dict[Span, Binding] = {}
    places = list(islice(file.scan.occurrences(name), _MAX_PLACES))
    may_be_defined = any(_may_define(file.scan, place) for place in places)
    for definition in file.named(name)[:_MAX_PLACES] if may_be_defined else ():
        expression = value_expression(file, definition)
        if expression and (given := value_at(file, expression)).worth:
            found[expression] = Binding(given, "definition", definition)
    defaults: dict[Definition, list[Value]] = {}
    for place in places:
        for expression, is_default in _given_at(file.scan, place):
            given = value_at(file, expression)
            # A symbol is left out, because `mode: std::fs::Mode` looks just like one.
            if given.worth is None or given.worth.kind == "symbol" or expression in found:
                continue
            holder = file.definition_at(file.scan.line_at(place.start))
            if holder and holder not in defaults:
                defaults[holder] = _parameter_defaults(file, holder)
            if holder and (given in defaults[holder] or _is_named_default(holder)):
                is_default = True
            found[expression] = Binding(given, "default" if is_default else "use", holder)
    return [found[expression] for expression in sorted(found)]


def _may_define(scan: Scan, place: Span) -> bool:
    """A name that is only passed as a string is not worth outlining a file for."""
    return not scan.code.startswith((b'",', b"',", b'")', b"')"), place.end)


def _parameter_defaults(file: SourceFile, holder: Definition) -> list[Value]:
    listed = parameters(file, holder) or []
    return [part.default for item in listed for part in (item, *item.parts) if part.default]


def _is_named_default(holder: Definition) -> bool:
    """As `impl Default`'s function is, or a table of `DEFAULTS`."""
    return "default" in holder.name.lower() and "test" not in holder.name.lower()


def _given_at(scan: Scan, place: Span) -> Iterator[_Given]:
    if scan.bare.startswith(b'"', place.start):
        yield from _given_to_string(scan, place)
    elif fallback := pattern(rf"\)?\s*+{_FALLBACK}").match(scan.bare, place.end):
        yield _Given(scan.expression(fallback.end()), is_default=True)
    elif sign := pattern(_SIGN).match(scan.bare, place.end):
        yield _last_resort(scan, scan.expression(sign.end()))


def _last_resort(scan: Scan, expression: Span) -> _Given:
    """The `5` of `options.limit ?? 5`, or else the whole expression."""
    fallbacks = list(pattern(_FALLBACK).finditer(scan.flat(*expression)))
    if fallbacks and fallbacks[-1].start():
        return _Given(scan.expression(expression.start + fallbacks[-1].end(), expression.end), is_default=True)
    return _Given(expression, is_default=stated_default(scan, expression) is not None)


def _given_to_string(scan: Scan, place: Span) -> Iterator[_Given]:
    """`"name": 5`, `get("name", 5)`, `add_argument("--name", default=5)` and the shell's `${NAME:-5}`."""
    if scan.code.endswith(b"${", 0, place.start):
        if default := pattern(r":?[-=]([^}$]{1,200})\}").match(scan.code, place.end):
            yield _Given(Span(*default.span(1)), is_default=True)
        return
    is_opened = pattern(r"""["'`]-{0,2}\Z""").search(scan.code, max(place.start - 3, 0), place.start)
    if not is_opened or not scan.code.startswith((b'"', b"'", b"`"), place.end):
        return
    end = place.end + 1
    if sign := pattern(rf"\]? *+(?:=>|:|{EQUALS})").match(scan.bare, end):
        yield _last_resort(scan, scan.expression(sign.end()))
    elif fallback := pattern(rf"[\])]\s*+{_FALLBACK}").match(scan.bare, end):
        yield _Given(scan.expression(fallback.end()), is_default=True)
    elif argument := _default_argument(scan, place):
        yield _Given(argument, is_default=True)


def _default_argument(scan: Scan, place: Span) -> Span | None:
    """The default in a call whose first or second argument is the string at `place`."""
    opening = pattern(r'\b(\w++)\(\s*+(?:(?:&[\w.]++|"++),\s*+)?"++\Z')
    call = opening.search(scan.bare, max(place.start - 150, 0), place.start)
    if call is None:
        return None
    later = Span(place.end + 1, scan.inside(call.end(1)).end)
    stated = stated_default(scan, later)
    if stated or not pattern(_TAKES_DEFAULT).fullmatch(call[1]):
        return stated
    arguments = scan.entries(later)
    position = 1 if call[1].endswith(b"P") else 0  # `IntP` takes a shorthand first
    return arguments[position] if len(arguments) > position else None
