"""Links inside YAML and JSON strings: where they stand in the file, and how to write one there."""

import re
from bisect import bisect_right
from collections.abc import Callable

from linkgraph.page import Quoting

_QUOTINGS: dict[str, Quoting] = {'"': '"', "'": "'"}
_ESCAPES = {
    '"': re.compile(r"\\(?:u[dD][89abAB]\w\w\\u\w{4}|u\w{4}|U\w{8}|x\w\w|.)"),
    "'": re.compile("''"),
}


def quoting_of(mark: str) -> Quoting:
    """How a YAML value is quoted, given its first or last character."""
    return _QUOTINGS.get(mark, "")


def literal_locator(text: str, start: int, end: int, quoting: Quoting) -> Callable[[int], int]:
    """Map offsets in the value of the one-line string literal `text[start:end]` to offsets in `text`."""
    if not quoting:
        return lambda offset: start + offset
    after, shifts = [0], [start + 1]
    for escape in _ESCAPES[quoting].finditer(text, start + 1, end - 1):
        after.append(escape.start() - shifts[-1] + 1)
        shifts.append(shifts[-1] + len(escape[0]) - 1)
    return lambda offset: offset + shifts[bisect_right(after, offset) - 1]


def escape(value: str, quoting: Quoting) -> str:
    if quoting == '"':
        return value.replace("\\", "\\\\").replace('"', '\\"')
    return value.replace("'", "''") if quoting else value
