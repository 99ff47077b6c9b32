"""What is said of a page, and the evidence for it."""

from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from vault.freshness.stamps.stamp import Checker
from vault.git.past.history import Commit

if TYPE_CHECKING:
    from vault.freshness.pages.statements import Statement

Status = Literal["broken", "stale", "touched", "unknown", "fresh", "uncited"]
STATUSES: tuple[Status, ...] = ("broken", "stale", "touched", "unknown", "fresh", "uncited")  # worst first
DRIFTED: tuple[Status, ...] = ("broken", "stale")
_ONLY_IF_SET = ("diff", "rule", "column", "subject", "proof")


def worst(*statuses: Status) -> Status:
    return min(statuses, key=STATUSES.index, default="uncited")


class Evidence(NamedTuple):
    """One reason for a verdict. `reason` is a whole clause, and holds names but no source text."""

    status: Status
    reason: str
    citation: str
    file: str  # in the code repository
    definition: str | None = None
    section: str | None = None  # the heading under which the page speaks of it
    line: int | None = None  # in the page; None if it is about the page as a whole
    commits: tuple[Commit, ...] = ()  # newest first
    diff: str | None = None
    paragraph: tuple[int, int] | None = None  # the first and last line of the paragraph concerned
    restated: bool = False  # the paragraph spells out what changed, so it is the likeliest to be false
    # An error of `vault check` has these too.
    rule: str | None = None
    column: int | None = None
    subject: str | None = None  # the page's own words that are disproved
    proof: str | None = None  # it may quote the source, so it is never published

    def at(self, statement: "Statement", line: int) -> "Evidence":
        """The same evidence, about a line of a paragraph."""
        if not line:
            return self
        return self._replace(
            section=statement.section or None, line=line, paragraph=(statement.line, statement.last_line)
        )

    def as_json(self) -> dict[str, Any]:
        fields = {**self._asdict(), "commits": [commit._asdict() for commit in self.commits]}
        return {name: value for name, value in fields.items() if name not in _ONLY_IF_SET or value is not None}


def by_weight(item: Evidence) -> tuple[int, bool, bool, int]:
    """Sorts the worst first, and of those the false statements, then the paragraphs that restate what changed."""
    return STATUSES.index(item.status), not item.rule, not item.restated, item.line or 0


class Cited(NamedTuple):
    """How one citation stands. `moved_to` is what it should read now that its file or its lines have moved."""

    citation: str
    path: str
    status: Status
    commit: str | None = None  # of the source, at the baseline
    inferred: bool = False  # the baseline comes from history, not from a stamp
    moved_to: str | None = None


class Verdict(NamedTuple):
    """Whether the code has outgrown a page."""

    path: str
    status: Status
    citations: tuple[Cited, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # worst first
    checked_by: Checker | None = None  # who stamped the page last

    @property
    def drifted(self) -> bool:
        return self.status in DRIFTED

    @property
    def false_statements(self) -> list[Evidence]:
        return [item for item in self.evidence if item.rule]

    @property
    def inferred(self) -> bool:
        return any(cited.inferred for cited in self.citations)

    @property
    def commit(self) -> str | None:
        """The source commit at which the page was last true, where that is known."""
        return next((cited.commit for cited in self.citations if cited.commit), None)

    def rank(self) -> tuple[int, int, int, str]:
        """Sorts worst first."""
        statuses = [item.status for item in self.evidence]
        return STATUSES.index(self.status), -statuses.count("broken"), -statuses.count("stale"), self.path

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "status": self.status,
            "citations": [cited._asdict() for cited in self.citations],
            "commit": self.commit,
            "inferred": self.inferred,
            "checked_by": self.checked_by._asdict() if self.checked_by else None,
            "evidence": [item.as_json() for item in self.evidence],
        }
