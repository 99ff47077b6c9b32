"""What can be wrong with a diagram."""

from typing import NamedTuple


class Fault(NamedTuple):
    """Something that makes Mermaid reject a diagram. `offset` is into the diagram's code."""

    offset: int
    problem: str
    remedy: str


def shown(code: str) -> str:
    """A piece of a diagram, short enough for a message."""
    words = " ".join(code[:200].split())
    return f"`{words}`" if len(words) <= 40 else f"`{words[:39]}…`"
