"""Phrases that every message forms in the same way."""

from collections.abc import Sequence


def count(number: int, noun: str) -> str:
    """As in "1 page" and "2,000 pages"."""
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def shortened(items: Sequence[str], most: int) -> list[str]:
    """The first few items, and then one that says how many were left out."""
    if len(items) <= most:
        return list(items)
    return [*items[:most], f"and {len(items) - most:,} more"]


def listed(items: Sequence[str], most: int = 10) -> str:
    """As in "a, b, and 3 more"."""
    return ", ".join(shortened(items, most))
