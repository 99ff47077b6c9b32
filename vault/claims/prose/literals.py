"""The values that a sentence states: "30 seconds", "`'auto'`", "five retries"."""

import re
from functools import lru_cache
from typing import NamedTuple

from vault.claims.prose.sentences import CODE, Sentence

COUNTS = "two three four five six seven eight nine ten eleven twelve".split()

_UNITS = (
    r"(?i:[nµum]s|(?:nano|micro|milli)?sec(?:ond)?s?|min(?:ute)?s?|h(?:ou)?rs?|days?|weeks?|[kmg]i?b|bytes?|million)|%"
)
_FOREIGN_UNITS = {
    **dict.fromkeys(["毫秒", "ミリ秒", "밀리초"], "ms"),
    **dict.fromkeys(["秒", "초"], "s"),
    **dict.fromkeys(["分钟", "分鐘", "分", "분"], "min"),
    **dict.fromkeys(["小时", "小時", "時間", "시간"], "h"),
    **dict.fromkeys(["天", "日", "일"], "d"),
}
_QUANTITY = (
    rf"(?=[-\dEFNSTefnst])(?<![A-Za-z\d_.,#§/:$-])(?<!Phase )(?<![Ss]tep )(?<!line )(?<!lines )"
    rf"(?P<number>-?\d++(?:[,_]\d{{3}})*+(?:\.\d++)?|(?i:{'|'.join(COUNTS)})(?=[ -][a-z]))"
    rf"(?:[ -]?(?P<unit>{_UNITS}|{'|'.join(_FOREIGN_UNITS)})|(?P<letter>[smhdk]))?(?![A-Za-z\d_]|[.:/-]\d)"
)
_LITERAL = (
    r"""-?\.?\d[\w.,%]*+(?: ?[a-zA-Z]++| ?[*<]++ ?[\d_]++)*+|"[^"]*+"|'[^']*+'|\[.*\]|(?i:true|false|none|null|nil)"""
)
_WORD = r"""(?<![A-Za-z])(?i:true|false|on|off|enabled|disabled)(?=\W*+(?:\Z|[.,;)|]|by default))|"[^"\s]{1,60}+\""""


class Literal(NamedTuple):
    """`start` and `end` are offsets into the page."""

    text: str
    start: int
    end: int

    @property
    def is_number(self) -> bool:
        return re.match(rf"-?\.?\d|(?i:{'|'.join(COUNTS)})\b", self.text) is not None

    @property
    def is_telling(self) -> bool:
        """Whether it is unlikely to equal some value in the code by chance."""
        return self.text not in ("0", "1", "-1") and (self.is_number or self.text.startswith(("'", '"')))


def is_literal(text: str) -> bool:
    return re.fullmatch(_LITERAL, text) is not None


@lru_cache(1)
def literals_in(sentence: Sentence) -> list[Literal]:
    """Its numbers, and the code spans that are literals, in order."""
    found = [Literal(*span) for span in sentence.spans if is_literal(span.text)]
    for quantity in re.finditer(_QUANTITY, sentence.prose):
        unit = _FOREIGN_UNITS.get(quantity["unit"], quantity["unit"]) or quantity["letter"] or ""
        start, end = (sentence.start + offset for offset in quantity.span())
        found.append(Literal(f"{quantity['number']} {unit}".strip(), start, end))
    return sorted(found, key=lambda literal: literal.start)


def value_at(sentence: Sentence, offset: int, literals: list[Literal]) -> Literal | None:
    """What stands at a place where a value is expected. There, any code span and a word such as "off" are values."""
    rest = sentence.between(offset, sentence.end)
    start = offset + len(rest) - len(rest.lstrip(" *\n"))
    if sentence.between(start, start + 1) == CODE:
        return next((Literal(*span) for span in sentence.spans if start <= span.start <= start + 3), None)
    if word := re.compile(_WORD).match(sentence.prose, start - sentence.start):
        return Literal(word[0], start, start + len(word[0]))
    return next((literal for literal in literals if literal.start == start), None)
