"""How long work tells whoever is waiting how far it has come."""

from collections.abc import Collection, Iterable
from typing import Protocol, TypeVar

Item = TypeVar("Item")


class Tracker(Protocol):
    """Gives back the items one by one, and may show how many have been taken. `doing` names the work."""

    def __call__(self, items: Collection[Item], doing: str) -> Iterable[Item]: ...


def untracked(items: Collection[Item], doing: str) -> Iterable[Item]:
    return items
