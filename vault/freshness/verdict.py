"""What is said of a page, and the evidence for it."""

from typing import Any, Literal, NamedTuple

from vault.git.history import Commit

Status = Literal["broken", "stale", "touched", "unknown", "fresh", "uncited"]
STATUSES: tuple[Status, ...] = ("broken", "stale", "touched", "unknown", "fresh", "uncited")  # worst first
DRIFTED: tuple[Status, ...] = ("broken", "stale")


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

    def as_json(self) -> dict[str, Any]:
        fields = {**self._asdict(), "commits": [commit._asdict() for commit in self.commits]}
        return {name: value for name, value in fields.items() if name != "diff" or value is not None}


class Cited(NamedTuple):
    """How one citation stands. `moved_to` is what it should read now that its file or its lines have moved."""

    citation: str
    path: str
    status: Status
    commit: str | None = None  # of the source, at the baseline
    inferred: bool = False  # the baseline comes from history, not from a stamp
    moved_to: str | None = None


class Verdict(NamedTuple):
    path: str
    status: Status
    citations: tuple[Cited, ...] = ()
    evidence: tuple[Evidence, ...] = ()  # worst first

    @property
    def drifted(self) -> bool:
        return self.status in DRIFTED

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
            "evidence": [item.as_json() for item in self.evidence],
        }
