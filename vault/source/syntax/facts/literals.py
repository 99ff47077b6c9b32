"""What an expression is worth, however its language spells it."""

import math
import operator
import re
from collections.abc import Callable
from typing import Literal, NamedTuple

from vault.source.syntax.scan import Scan, Span, pattern

_MAX_DEPTH = 12
_MAX_STEPS = 400
_LONGEST_LITERAL = 8_000

SECONDS = {
    unit: seconds
    for units, seconds in {
        "ns nano nanosecond": 1e-9,
        "us µs micro microsecond": 1e-6,
        "ms msec milli millisecond": 1e-3,
        "s sec second": 1,
        "m min minute": 60,
        "h hr hour": 3600,
        "d day": 86400,
        "w week": 604800,
    }.items()
    for unit in units.split()
}
TRUTHS = {"true": True, "false": False}
NOTHING = frozenset("none null nil nullptr undefined".split())
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "0": "\0"}

_NUMBER = re.compile(
    r"(?P<digits>0x[\da-f_]+|0b[01_]+|0o[0-7_]+|(?:\d[\d_']*\.?[\d_]*|\.\d+)(?:e[-+]?\d{1,3})?)"
    r"(?:_?[iuf](?:\d{1,3}|size)|[ulfdmn]{1,3})?",
    re.IGNORECASE,
)
STRING = re.compile(
    r"""(?P<prefix>[a-zA-Z@$]{0,2}#*)(?P<quote>\"\"\"|'''|["'`])(?P<content>.*)(?P=quote)#*""", re.DOTALL
)
_OPERATIONS: list[dict[bytes, Callable[..., float]]] = [  # the loosest first
    {b"<<": lambda left, right: left * 2.0**right},
    {b"+": operator.add, b"-": operator.sub},
    {b"*": operator.mul, b"/": operator.truediv},
    {b"**": math.pow},
]
# These give their argument another type, and leave its worth alone.
_WRAPPER = (
    r"(?:\w++::)*(?:Some|Ok|(?:Box|Arc|Rc|Cell|RefCell|Mutex|RwLock|Atomic\w++|NonZero\w++|Path)::new|"
    r"(?:String|PathBuf)::from|Cow::Borrowed)|(?:\w++\.)?(?:Path|Decimal|Duration|Field|Query|Option|Optional\.of)|"
    r"u?int\d*+|float\d*+|str|frozenset|set|tuple|ref|useState|Object\.freeze|new Atomic\w++"
)
_CONVERSION = (
    r"(?:\.(?:to_string|to_owned|into|unwrap|to_vec|toLong|toInt)\(\)|\.freeze|\.expect\( *+\)|"
    r" (?:as|satisfies) \w++(?:< *+>)?)\Z"
)
_LIST = r"(?:&|vec!|\[\]\w++)?[\[{(]|(?:listOf|setOf|arrayOf|array|List|Seq|(?:List|Set)\.of|new Set)\("
_DURATION_CALL = r"(?i)(?:\w++(?:::|\.))*\.?(?:from_?|of)?(?P<unit>[a-z]+?)(?:_f\d\d)?"

Constant = float | str | bool | tuple["Worth", ...] | None


class Worth(NamedTuple):
    """A value, however the code spells it. A duration is in seconds, and a symbol is a name such as `Mode::Fast`."""

    kind: Literal["number", "duration", "text", "boolean", "nothing", "list", "symbol"]
    value: Constant


Lookup = Callable[[str], Span | None]  # the expression that gives a constant of the same file its value


def worth_of(scan: Scan, expression: Span, lookup: Lookup = lambda name: None) -> Worth | None:
    """None for what only running the program would tell."""
    return _Evaluation(scan, lookup).worth(expression, 0)


def seconds_in(unit: str) -> float | None:
    return SECONDS.get(unit.lower()) or SECONDS.get(unit.lower().removesuffix("s"))


def unescaped(content: str) -> str:
    return re.sub(r"""\\([ntr0\\"'`])""", lambda found: _ESCAPES.get(found[1], found[1]), content)


class _Evaluation:
    def __init__(self, scan: Scan, lookup: Lookup) -> None:
        self.scan = scan
        self.lookup = lookup
        self._steps = 0

    def worth(self, span: Span, depth: int) -> Worth | None:
        start, end = span = self.scan.trimmed(*span)
        self._steps += 1
        if depth > _MAX_DEPTH or self._steps > _MAX_STEPS or not 0 < end - start <= _LONGEST_LITERAL:
            return None
        flat = self.scan.flat(start, end)
        text = self.scan.text(start, end)
        if number := _NUMBER.fullmatch(text):
            return self._number(number)
        if pattern(r'[a-zA-Z@$]{0,2}"++').fullmatch(flat):
            # A part of a string has no quotes: the shell's `${MODE:-fast}`, or serde's `default = "default_mode"`.
            return self._string(text) if STRING.fullmatch(text) else self._unquoted(text, depth)
        if self.scan.dialect.style in ("keys", "targets") and not flat.startswith(b"["):
            return self._setting(flat, span, depth)
        if conversion := pattern(_CONVERSION).search(flat):
            return self.worth(Span(start, start + conversion.start()), depth + 1)
        return (
            self._operation(flat, span, depth)
            or self._signed(flat, span, depth)
            or self._bracketed(flat, span, depth)
            or self._named(flat, span, depth)
        )

    def _string(self, text: str) -> Worth | None:
        found = STRING.fullmatch(text)
        if found is None:
            return None
        prefix, content = found["prefix"].lower(), found["content"]
        is_filled_in = re.search(r"[$#]\{|\\\(|\$[A-Za-z(]", content) and found["quote"] != "'"
        if is_filled_in or ("{" in content and prefix.strip("r@") in ("f", "$")):
            return None
        return Worth("text", content if "r" in prefix or "@" in prefix else unescaped(content))

    def _setting(self, flat: bytes, span: Span, depth: int) -> Worth | None:
        """In a file of settings, text needs no quotes, and a list may be lines with dashes."""
        if flat.startswith(b"- "):
            lines = pattern(r"(?:\A|\n *+)- (.*?)(?=\n *+- |\Z)").finditer(flat)
            return self._list([Span(span.start + line.start(1), span.start + line.end()) for line in lines], depth)
        if pattern(r'[\n${"]|: |:\Z|\A[&*]').search(flat):
            return None
        text = self.scan.text(*span)
        return _keyword(text) or self._signed(flat, span, depth) or Worth("text", text)

    def _unquoted(self, text: str, depth: int) -> Worth | None:
        if constant := self.lookup(text):
            return self.worth(constant, depth + 1)
        is_word = self.scan.dialect.style == "script" and re.fullmatch(r"\w[\w.-]*", text)
        return _keyword(text) or (Worth("text", text) if is_word else None)

    def _number(self, found: re.Match[str]) -> Worth | None:
        digits = re.sub("[_']", "", found["digits"].lower())
        if len(digits) > 40:
            return None
        if self.scan.dialect.style == "keys" and found.end("digits") < found.end():
            return Worth("text", found[0])  # `5m` in a file of settings
        if re.fullmatch(r"0[0-7]+", digits):
            return Worth("number", int(digits, 8))
        try:
            return Worth("number", int(digits, 0))
        except ValueError:
            return None if digits.startswith(("0x", "0b", "0o")) else _amount("number", float(digits))

    def _signed(self, flat: bytes, span: Span, depth: int) -> Worth | None:
        inner = self.worth(Span(span.start + 1, span.end), depth + 1) if flat.startswith(b"-") else None
        if inner and inner.kind in ("number", "duration") and isinstance(inner.value, int | float):
            return Worth(inner.kind, -inner.value)
        return None

    def _operation(self, flat: bytes, span: Span, depth: int) -> Worth | None:
        signs = list(pattern(r'(?<=[\w)"])(?<!\d[eE])\s*+(<<|\*\*|[-+*/])').finditer(flat))
        for level in _OPERATIONS:
            for sign in reversed(signs):
                if sign[1] in level:
                    left = self.worth(Span(span.start, span.start + sign.start()), depth + 1)
                    right = self.worth(Span(span.start + sign.end(), span.end), depth + 1)
                    is_mixed = sign[1] == b"<<" and len(signs) > 1  # Go binds `<<` tightly, and C loosely
                    return (
                        _calculated(sign[1], level[sign[1]], left, right) if left and right and not is_mixed else None
                    )
        return None

    def _bracketed(self, flat: bytes, span: Span, depth: int) -> Worth | None:
        found = pattern(r"(?P<head>(?:\[\])?[^()\[\]{}]*+)[(\[{] *+[)\]}]").fullmatch(flat)
        if found is None:
            return None
        head, inside = found["head"], Span(span.start + found.end("head") + 1, span.end - 1)
        entries = self.scan.entries(inside)
        is_call = flat.endswith(b")")
        if is_call and not head and len(entries) == 1 and not self.scan.text(*inside).endswith(","):
            return self.worth(inside, depth + 1)
        if is_call and not entries and (constant := self.lookup(_own_name(head.decode(errors="replace")))):
            return self.worth(constant, depth + 1)
        if is_call and (duration := self._duration(head.decode(errors="replace"), entries, depth)):
            return duration
        if is_call and entries and (pattern(_WRAPPER).fullmatch(head)):
            is_alone = len(entries) == 1 or head.endswith((b"Field", b"Query", b"Option"))
            return self.worth(entries[0], depth + 1) if is_alone else None
        is_table = flat.endswith(b"}") and self.scan.dialect.style not in ("types first", "names first")
        return self._list(entries, depth) if pattern(_LIST).fullmatch(flat, 0, len(head) + 1) and not is_table else None

    def _list(self, entries: list[Span], depth: int) -> Worth | None:
        items = [self.worth(entry, depth + 1) for entry in entries]
        return Worth("list", tuple(item for item in items if item)) if all(items) else None

    def _duration(self, head: str, entries: list[Span], depth: int) -> Worth | None:
        """`Duration::from_secs(5)`, and `timedelta(minutes=1, seconds=30)`."""
        call = re.fullmatch(_DURATION_CALL, head)
        total = 0.0
        for start, end in entries:
            keyword = pattern(r"(\w++) *+[=:]").match(self.scan.bare, start, end)
            if keyword and head.endswith(("timedelta", "Duration")):
                unit, start = keyword[1].decode(), keyword.end()
            else:
                unit = call["unit"] if call and len(entries) == 1 and len(call["unit"]) > 3 else ""
            amount, seconds = self.worth(Span(start, end), depth + 1) if unit else None, seconds_in(unit)
            if not seconds or not amount or not isinstance(amount.value, int | float):
                return None
            total += amount.value * seconds
        return _amount("duration", total) if entries else None

    def _named(self, flat: bytes, span: Span, depth: int) -> Worth | None:
        text = self.scan.text(*span)
        if found := re.fullmatch(r"(?:time\.|(?P<count>\d[\d_]{0,20}(?:\.\d+)?)\.?)(?P<unit>[A-Za-z]+)", text):
            seconds = seconds_in(found["unit"])  # `time.Second`, `5.minutes` and `5ms`
            return _amount("duration", float((found["count"] or "1").replace("_", "")) * seconds) if seconds else None
        if not pattern(r"[:.]?[A-Za-z_]\w*+(?:(?:\.|::)\w++)*+|@\w++").fullmatch(flat):
            return None
        if text.startswith(":"):
            return Worth("text", text[1:])
        if keyword := _keyword(text):
            return keyword
        if constant := self.lookup(_own_name(text)):
            return self.worth(constant, depth + 1)
        is_symbol = re.fullmatch(r"(?:(?:\w+::)*[A-Z][\w.]*(?:\.|::)|\.)\w+", text)
        return Worth("symbol", text.replace("::", ".")) if is_symbol else None


def _own_name(text: str) -> str:
    return re.sub(r"^(?:(?:Self|self|static)::|@)", "", text)


def _keyword(text: str) -> Worth | None:
    if text.lower() in TRUTHS:
        return Worth("boolean", TRUTHS[text.lower()])
    return Worth("nothing", None) if text.lower() in NOTHING else None


def _amount(kind: Literal["number", "duration"], value: float) -> Worth | None:
    if not abs(value) < 1e30:
        return None
    return Worth(kind, int(value) if value == int(value) else value)


def _calculated(sign: bytes, calculate: Callable[..., float], left: Worth, right: Worth) -> Worth | None:
    kinds = {left.kind, right.kind}
    if kinds == {"text"} and sign == b"+":
        return Worth("text", f"{left.value}{right.value}")
    if not kinds <= {"number", "duration"}:
        return None
    try:
        result = calculate(left.value, right.value)
    except (ArithmeticError, ValueError):
        return None
    if sign == b"/" and (result % 1 or right.kind == "duration"):
        return None  # languages round in different ways
    return _amount("duration" if "duration" in kinds else "number", result)
