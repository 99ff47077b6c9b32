"""Changing a page's bytes and no more of them than the edit covers: a BOM and line ends survive."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

_BOM = "\ufeff"


class Edit(NamedTuple):
    """Replace `start` to `end`, which are offsets into the text that `decode` gives. `text` has LF line ends."""

    start: int
    end: int
    text: str


def apply_edits(data: bytes, edits: Iterable[Edit]) -> bytes:
    """The page after edits that do not overlap. `data` must be UTF-8. New lines get the page's own line end."""
    raw = data.decode("utf-8")
    bom = len(_BOM) if raw.startswith(_BOM) else 0
    crlfs = [match.start() - bom - seen for seen, match in enumerate(re.finditer("\r\n", raw))]
    newline = "\r\n" if 2 * len(crlfs) > raw.count("\n") else "\n"
    pieces, done = [], 0
    for edit in sorted(edits):
        start, end = (offset + bom + bisect_left(crlfs, offset) for offset in (edit.start, edit.end))
        pieces += [raw[done:start], edit.text.replace("\n", newline)]
        done = end
    return "".join([*pieces, raw[done:]]).encode()
