"""The evidence on a page, gathered by paragraph."""

from collections.abc import Iterable
from typing import NamedTuple

from vault.freshness.judge import Judge
from vault.freshness.pages.statements import WHOLE_PAGE, Statement, statement_at
from vault.freshness.verdict import DRIFTED, Evidence, Status, Verdict, by_weight, worst
from vault.workspace.workspace import Workspace


class Doubt(NamedTuple):
    """A paragraph with what is known against it. Evidence about no paragraph makes one for the page, at line 0."""

    page: str
    line: int
    section: str
    digest: str  # by which a stamp knows the paragraph
    text: str
    evidence: tuple[Evidence, ...]  # worst first

    @property
    def status(self) -> Status:
        return worst(*(item.status for item in self.evidence))

    @property
    def is_false(self) -> bool:
        """Whether the code disproves it, so that only an edit settles it."""
        return any(item.rule for item in self.evidence)

    @property
    def label(self) -> str:
        if self.is_false:
            return "false"
        return "doubted" if self.status == "unknown" else self.status

    @property
    def reasons(self) -> list[str]:
        """They may quote the source, so they are never published."""
        return list(dict.fromkeys(item.proof or item.reason for item in self.evidence))


def doubts_from(judge: Judge, page: str, evidence: Iterable[Evidence]) -> list[Doubt]:
    """One for each paragraph that this evidence is about, worst first."""
    by_paragraph: dict[Statement, list[Evidence]] = {}
    for item in sorted(evidence, key=by_weight):
        statement = statement_at(judge.history.statements(page), item.line) if item.line else WHOLE_PAGE
        by_paragraph.setdefault(statement, []).append(item)
    lines = judge.workspace.text(page).split("\n") if by_paragraph else []
    return [
        Doubt(page, statement.line, statement.section, statement.digest, text_of(statement, lines), tuple(items))
        for statement, items in by_paragraph.items()
    ]


def drift_in(judge: Judge, verdict: Verdict) -> list[Doubt]:
    """The paragraphs that make a page broken or stale."""
    return doubts_from(judge, verdict.path, (item for item in verdict.evidence if item.status in DRIFTED))


def text_of(statement: Statement, lines: list[str]) -> str:
    """A paragraph as its page has it."""
    return "\n".join(lines[max(statement.line - 1, 0) : statement.last_line]).strip()


def judged_pages(workspace: Workspace) -> list[str]:
    """All pages but those that the settings ignore."""
    ignored = workspace.config.ignored()
    return [path for path in workspace.graph.pages if not ignored(path)]
