"""What a rule is, and what it reports."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from linkgraph.links.graph import Edge
    from linkgraph.rules.scope import Scope

Severity = Literal["error", "warning", "note"]
Level = Severity | Literal["off"]
Preset = Literal["plain", "wiki"]


class Problem(NamedTuple):
    """What a rule's check yields. `hint` says what to do.

    `subject` tells this problem from the rule's others in the same page, whatever line it moves to: the hook uses it
    to know an old problem from a new one. `severity` replaces the preset's, but not one that the user configured.
    """

    path: str
    line: int
    column: int
    message: str
    hint: str
    subject: str = ""
    severity: Severity | None = None


def link_problem(edge: "Edge", predicate: str, hint: str) -> Problem:
    """A problem with a link. Its message is the link followed by `predicate`."""
    link = edge.link
    return Problem(edge.source, link.line, link.column, f"{link} {predicate}", hint, link.destination)


class Finding(NamedTuple):
    """A problem as it is reported, with its rule's name and the severity that the settings give it."""

    rule: str
    severity: Severity
    path: str
    line: int
    column: int
    message: str
    hint: str
    subject: str


class Rule(NamedTuple):
    """One kind of problem that lint looks for. `plain` and `wiki` are its levels in those presets.

    `doc` is its manual page: a one-line summary, then Markdown that ends in an example. The tests run that example,
    whose form `tests/rule_examples.py` describes.

    After an edit, a rule runs again only on the pages that `linkgraph.findings.outdated` names. One that judges the
    vault as a whole says `whole_vault`, and runs each time.
    """

    name: str
    doc: str | None
    check: Callable[["Scope"], Iterable[Problem]]
    plain: Level
    wiki: Level
    whole_vault: bool = False

    @property
    def summary(self) -> str:
        return (self.doc or "").partition("\n")[0]
