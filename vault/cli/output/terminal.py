"""Printing. Page and repository text is untrusted, so no control character in it reaches a terminal or a log raw."""

import os
import sys
from typing import TextIO

_UNPRINTABLE = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in _UNPRINTABLE}
_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}


def printable(text: object) -> str:
    """`text` on one line, with control characters written as escapes."""
    line = str(text)
    return line if line.isprintable() else line.translate(_ESCAPES)


def printable_block(text: str) -> str:
    """Like `printable`, but keeps line breaks and tabs: for a diff or a passage."""
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))


def is_fancy(stream: TextIO) -> bool:
    """Whether colour and live displays suit this stream."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: object, colour: str, stream: TextIO | None = None) -> str:
    """`printable`, in colour if the stream (standard output by default) takes it."""
    safe = printable(text)
    return f"\x1b[{_COLOURS[colour]}m{safe}\x1b[0m" if is_fancy(stream or sys.stdout) else safe


def say(line: object = "") -> None:
    """One line of a command's result, on standard output."""
    print(printable(line))


def tell(line: object) -> None:
    """One line for the person, on standard error."""
    print(printable(line), file=sys.stderr)


def print_json(document: object) -> None:
    import json

    print(json.dumps(document))
