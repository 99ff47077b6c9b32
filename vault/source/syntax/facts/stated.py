"""Whether a value that prose states is the one that the code has."""

import math
import re

from vault.source.syntax.dialects import dialect_of
from vault.source.syntax.facts.literals import NOTHING, SECONDS, STRING, TRUTHS, Worth, seconds_in, unescaped, worth_of
from vault.source.syntax.scan import Scan, Span

_POWERS = {"b": 0, "byte": 0, "k": 1, "kb": 1, "kib": 1, "mb": 2, "mib": 2, "gb": 3, "gib": 3}
_COUNTS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_STATED_TRUTHS = (
    TRUTHS | dict.fromkeys(["on", "yes", "enabled"], True) | dict.fromkeys(["off", "no", "disabled"], False)
)
_QUANTITY = re.compile(
    r"(?P<number>[-+]?(?:\d[\d_]*(?:,\d{3})*(?:\.\d+)?|\.\d+))[ -]?(?P<unit>[a-zµ]+|%)?", re.IGNORECASE
)


def agrees(stated: str, worth: Worth | None) -> bool | None:
    """Whether prose, such as "5,000", "30 seconds" or "`'auto'`", gives this value. None if they cannot be compared.

    Code seldom says its unit, so "30 seconds" agrees with 30 and with 30000, and "2 MB" with 2 * 1024 * 1024.
    """
    stated = stated.strip().strip("`").strip()
    if worth is None or not stated:
        return None
    quoted = STRING.fullmatch(stated)
    said = quoted["content"] if quoted else stated
    if isinstance(worth.value, tuple):
        return _lists_agree(stated, worth.value)
    if worth.kind in ("number", "duration"):
        return _amounts_agree(said, worth)
    if worth.kind == "text":
        return _texts_agree(said, str(worth.value))
    if worth.kind == "symbol":  # `Mode::FastPath` may be written `fast-path`
        return _letters(re.split(r"[.:]", said)[-1]) == _letters(str(worth.value).rpartition(".")[2]) or None
    if worth.kind == "boolean":
        truth = _STATED_TRUTHS.get(said.lower())
        return None if truth is None else truth == worth.value
    return said.lower() in NOTHING or None  # a null often stands for a default that is worked out later


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()


def _lists_agree(stated: str, items: tuple[Worth, ...]) -> bool | None:
    if not stated.startswith(("[", "(")) or not stated.endswith(("]", ")")) or "..." in stated or "…" in stated:
        return None
    entries = re.findall(r"""(?:"[^"]*"|'[^']*'|\[[^\]]*\]|[^,])+""", stated[1:-1].strip())
    if len(entries) != len(items):
        return False
    answers = {agrees(entry, item) for entry, item in zip(entries, items, strict=True)}
    if False in answers:
        return False
    return None if None in answers else True


def _texts_agree(said: str, text: str) -> bool | None:
    if text.lower() in (said.lower(), unescaped(said).lower()):
        return True
    quantity = _QUANTITY.fullmatch(text)
    if quantity:  # a setting such as "30s" or "8080"
        number, seconds = float(re.sub("[,_]", "", quantity["number"])), seconds_in(quantity["unit"] or "")
        if seconds or not quantity["unit"]:
            return _amounts_agree(said, Worth("duration", number * seconds) if seconds else Worth("number", number))
    return None if quantity or not text else False


def _amounts_agree(said: str, worth: Worth) -> bool | None:
    words = said.lower().split()
    if words and words[0] in _COUNTS:
        said = " ".join([str(_COUNTS.index(words[0])), *words[1:]])
    quantity = _QUANTITY.fullmatch(said)
    if quantity and not re.match(r"0[0-7box]", said):
        number, unit = float(re.sub("[,_]", "", quantity["number"])), (quantity["unit"] or "").lower()
        readings = _readings(number, unit, is_duration=worth.kind == "duration")
    else:
        from_code = worth_of(Scan(dialect_of(""), said.encode()), Span(0, len(said.encode())))
        if from_code is None or not isinstance(from_code.value, int | float) or from_code.kind == "boolean":
            return None
        unit = "s" if from_code.kind == "duration" else ""
        readings = _readings(from_code.value, unit, is_duration=worth.kind == "duration")
    assert isinstance(worth.value, int | float)
    return any(math.isclose(reading, worth.value) for reading in readings)


def _readings(number: float, unit: str, *, is_duration: bool) -> list[float]:
    """The numbers that code might hold for an amount."""
    scales = SECONDS.values()
    seconds = seconds_in(unit)
    if is_duration:
        return [number * seconds] if seconds else [number * scale for scale in scales]
    readings = [number]
    if seconds:
        readings += [number * seconds / scale for scale in scales]
    if unit == "%":
        readings.append(number / 100)
    power = {"m": 2, "million": 2}.get(unit) or _POWERS.get(unit.removesuffix("s"), 0)
    return readings + [number * base**step for base in (1000, 1024) for step in range(1, power + 1)]
