"""Differences between texts, and merges of them. git makes them: difflib takes seconds over a file of 40,000 lines."""

import re
import tempfile
from pathlib import Path
from typing import NamedTuple

from vault.git.repository import start_git

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
PLAIN_DIFF = ("--no-color", "--no-ext-diff", "--no-textconv")


class Hunk(NamedTuple):
    old: range
    new: range
    text: str


def hunks(old: bytes, new: bytes) -> list[Hunk]:
    """Empty for a binary file."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "old").write_bytes(old)
        Path(folder, "new").write_bytes(new)
        output, _ = start_git(Path(folder), "diff", "--no-index", *PLAIN_DIFF, "-U3", "old", "new").communicate()
    text = output.decode(errors="replace")
    heads = list(_HUNK.finditer(text))
    ends = [*(head.start() for head in heads[1:]), len(text)]
    return [
        Hunk(_lines(head[1], head[2]), _lines(head[3], head[4]), text[head.start() : end])
        for head, end in zip(heads, ends, strict=False)
    ]


def merged(base: bytes, ours: bytes, theirs: bytes, *, union: bool = False) -> bytes | None:
    """Both sides' changes, or None if they conflict. With `union`, a conflict keeps the lines of both."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in (("ours", ours), ("base", base), ("theirs", theirs)):
            Path(folder, name).write_bytes(content)
        process = start_git(Path(folder), "merge-file", "-p", *["--union"] * union, "ours", "base", "theirs")
        output, _ = process.communicate()
    return None if process.returncode else output


def _lines(start: str, count: str | None) -> range:
    return range(int(start), int(start) + int(count or 1))
