"""Keeping an answer small enough for an agent's context. Sizes are bytes of JSON, which is what the agent receives."""

from bisect import bisect_right
from collections.abc import Iterable, Sized
from typing import TypeVar

from pydantic_core import to_json

Item = TypeVar("Item")

MAX_ITEMS = 50
LIST_BYTES = 20_000
TEXT_BYTES = 16_000
ASIDE_BYTES = 4_000  # a page's outline, or its evidence
PARAGRAPH_CHARS = 1_500
_PHRASE_CHARS = 300


def sendable(text: str) -> str:
    """A file's name need not be Unicode, which a message must be."""
    return text.encode("utf-8", "replace").decode()


def clip(text: str, chars: int = _PHRASE_CHARS) -> str:
    return sendable(text if len(text) <= chars else text[: chars - 1] + "…")


def fitting(items: Iterable[Item], budget: int) -> list[Item]:
    """As many of the first items as fit, and at least one."""
    kept: list[Item] = []
    for item in items:
        budget -= len(to_json(item)) + 1
        if budget < 0 and kept:
            break
        kept.append(item)
    return kept


def fitting_text(text: str) -> str:
    """The start of `text`, ending with a whole line unless one line is too long."""
    head = text[:TEXT_BYTES]
    length = bisect_right(range(1, len(head) + 1), TEXT_BYTES, key=lambda end: len(to_json(head[:end])))
    return text if length == len(text) else text[: text.rfind("\n", 0, length) + 1 or length]


def next_offset(offset: int, given: Sized, whole: Sized) -> int | None:
    """Where the next part starts, if there is one."""
    return offset + len(given) if offset + len(given) < len(whole) else None
