"""What narrowing finds."""

from collections.abc import Sequence
from typing import NamedTuple

from vault.freshness.pages.statements import Statement
from vault.freshness.verdict import Status
from vault.source.moved_lines import LineRange


class Change(NamedTuple):
    """A change in one file, and what it means for one paragraph or for the page.

    `predicate` completes a sentence about the definition, or else about the file.
    """

    status: Status
    predicate: str
    definition: str | None = None
    statement: int | None = None  # the paragraph's number
    line: int | None = None  # in the page, of the mention
    old: LineRange | None = None
    new: LineRange | None = None
    word: str | None = None  # picks the diff, where no lines do
    restated: bool = False  # the paragraph spells out something that changed, such as a value or a list of fields
    is_bare_name: bool = False  # the page does not say whose member it means
    moved_to: str | None = None  # the other file that has the definition now

    def at(self, number: int, statement: Statement) -> "Change":
        return self._replace(statement=number, line=statement.line or None)


def opening(statements: Sequence[Statement]) -> int:
    """The number of the paragraph that answers for a change which no other is found to be about."""
    return next((number for number, statement in enumerate(statements) if statement.is_prose), 0)
