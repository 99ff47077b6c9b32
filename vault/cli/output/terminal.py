"""Printing. Page and repository text is untrusted, so no control character in it reaches a terminal or a log raw."""

import errno
import io
import os
import sys
from typing import TextIO

from linkgraph.errors import GroundvaultError

_UNPRINTABLE = (*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_ESCAPES = {code: f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" for code in _UNPRINTABLE}
_WINDOWS_TERMINALS = ("WT_SESSION", "TERM_PROGRAM", "TERM")  # the old console sets none, and shows colour codes raw
_COLOURS = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}


def prepare_streams() -> None:
    """A pipe or a file gets UTF-8 and line feeds on every system. Windows alone would choose its ANSI code page."""
    for stream in (sys.stdout, sys.stderr):
        if not isinstance(stream, io.TextIOWrapper):
            continue
        if stream.isatty():
            stream.reconfigure(errors="backslashreplace")
        else:
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def finish_streams() -> None:
    """Write what is left. What cannot be written is dropped, or Python would exit with a code of its own."""
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def is_closed_pipe(error: Exception) -> bool:
    """Whether this only means that the reader of our output has had enough, as `head` does."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def printable(text: object) -> str:
    """`text` on one line, with control characters written as escapes."""
    line = str(text)
    return line if line.isprintable() else line.translate(_ESCAPES)


def printable_block(text: str) -> str:
    """Like `printable`, but keeps line breaks and tabs: for a diff or a passage."""
    return "\n".join("\t".join(map(printable, line.split("\t"))) for line in text.split("\n"))


def is_fancy(stream: TextIO) -> bool:
    """Whether colour and live displays suit this stream."""
    if sys.platform == "win32" and not any(name in os.environ for name in _WINDOWS_TERMINALS):
        return False
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def paint(text: object, colour: str, stream: TextIO | None = None) -> str:
    """`printable`, in colour if the stream (standard output by default) takes it."""
    safe = printable(text)
    return f"\x1b[{_COLOURS[colour]}m{safe}\x1b[0m" if is_fancy(stream or sys.stdout) else safe


def say(line: object = "") -> None:
    """One line of a command's result, on standard output."""
    print(printable(line))


def tell(line: object) -> None:
    """One line for the person, on standard error. It is written in one piece, since a run's threads share this."""
    print(f"{printable(line)}\n", end="", file=sys.stderr)


def print_error(error: GroundvaultError) -> None:
    """What stopped a command, and the next step."""
    print(f"{paint('error', 'red', sys.stderr)}: {printable_block(error.message)}", file=sys.stderr)
    if error.hint:
        tell(f"  fix: {error.hint}")


def print_json(document: object) -> None:
    import json

    print(json.dumps(document))
