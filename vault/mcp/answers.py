"""What the tools return. The SDK makes each tool's output schema from these, so their fields are public."""

from dataclasses import dataclass

from vault.freshness.statuses import MEANINGS
from vault.freshness.verdict import Status, Verdict
from vault.mcp.bounds import ASIDE_BYTES, clip, fitting

_ADVICE: dict[Status, str] = {
    "broken": "Trust the source, not the page.",
    "stale": "Check the source before relying on it.",
}


@dataclass(frozen=True)
class Reason:
    status: Status
    reason: str
    file: str
    section: str | None
    line: int | None


@dataclass(frozen=True)
class Freshness:
    advice: str
    commit: str | None
    inferred: bool
    evidence: list[Reason]
    evidence_total: int


@dataclass(frozen=True)
class Entry:
    path: str
    title: str
    status: Status


@dataclass(frozen=True)
class Hit(Entry):
    heading: str | None
    line: int
    snippet: str


@dataclass(frozen=True)
class Hits:
    results: list[Hit]
    note: str | None


@dataclass(frozen=True)
class Section:
    heading: str
    level: int
    line: int


@dataclass(frozen=True)
class PageText(Entry):
    freshness: Freshness
    line: int
    text: str
    next_offset: int | None
    sections: list[Section]
    sections_total: int


@dataclass(frozen=True)
class Listed:
    total: int
    next_offset: int | None
    note: str | None


@dataclass(frozen=True)
class Backlink(Entry):
    line: int
    context: str


@dataclass(frozen=True)
class Backlinks(Listed):
    page: Entry
    pages: list[Backlink]


@dataclass(frozen=True)
class Paragraph:
    line: int
    section: str | None
    text: str
    drifted: bool


@dataclass(frozen=True)
class Cover(Entry):
    citations: list[str]
    paragraphs: list[Paragraph]
    paragraphs_total: int


@dataclass(frozen=True)
class Covers(Listed):
    pages: list[Cover]


@dataclass(frozen=True)
class Drift(Entry):
    evidence: list[Reason]


@dataclass(frozen=True)
class Drifts(Listed):
    counts: dict[Status, int]
    pages: list[Drift]


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: str
    path: str
    line: int
    message: str
    hint: str


@dataclass(frozen=True)
class Findings(Listed):
    pages: int
    errors: int
    findings: list[Finding]


@dataclass(frozen=True)
class OpenQuestion:
    id: str
    line: int
    text: str
    reason: str
    why_unsettled: str | None


@dataclass(frozen=True)
class Grounded:
    path: str
    status: Status
    stamped: bool
    questions: list[OpenQuestion]
    questions_total: int
    note: str | None


def reasons(verdict: Verdict, budget: int, lines: range = range(0)) -> list[Reason]:
    """Worst first, but those about `lines` of the page before the others."""
    ordered = sorted(verdict.evidence, key=lambda item: (item.line or 0) not in lines)
    found = (
        Reason(
            item.status,
            clip(item.proof or item.reason),
            clip(item.file),
            item.section and clip(item.section),
            item.line,
        )
        for item in ordered
    )
    return fitting(found, budget)


def freshness(verdict: Verdict, lines: range) -> Freshness:
    evidence = reasons(verdict, ASIDE_BYTES, lines)
    advice = f"{MEANINGS[verdict.status]} {_ADVICE.get(verdict.status, '')}".strip()
    return Freshness(advice, verdict.commit, verdict.inferred, evidence, len(verdict.evidence))
