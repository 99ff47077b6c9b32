"""Verdicts as text and as Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from linkgraph.wording import count, shortened
from vault.cli.output.terminal import paint, printable, printable_block
from vault.freshness.verdict import DRIFTED, STATUSES, Evidence, Verdict

COLOURS = {"broken": "red", "stale": "red", "touched": "yellow", "unknown": "dim", "fresh": "green", "uncited": "dim"}
_MARKDOWN_SYNTAX = re.compile(r"[!-/:-@\[-`{-~]")
_COMMITS_IN_A_LIST = 2
_PLAIN = "/,-"


def as_text(verdict: Verdict, evidence: Sequence[Evidence], most: int | None) -> Iterator[str]:
    """A page's verdict, and under it each change with the paragraphs that it concerns. `most` limits the changes."""
    basis = ""
    if verdict.commit and verdict.status != "unknown":
        basis = paint(f" since {verdict.commit[:7]}" + (" (inferred)" if verdict.inferred else ""), "dim")
    yield f"{paint(verdict.path, 'bold')}: {paint(verdict.status, COLOURS[verdict.status])}{basis}"
    changes = by_change(evidence)
    for reason, items in list(changes.items())[:most]:
        yield "  " + printable(reason)
        yield from ("    " + printable(place_of(item)) for item in items if item.line)
        commits = list(dict.fromkeys(commit for item in items for commit in item.commits))
        for commit in commits[:_COMMITS_IN_A_LIST] if most else commits:
            yield "    " + paint(f"{commit.id[:7]} {commit.date} {commit.subject}", "dim")
        diff = max((item.diff or "" for item in items), key=len)
        yield from ("    " + line for line in printable_block(diff).splitlines())
    if most and len(changes) > most:
        yield f"  and {count(len(changes) - most, 'more change')}: vault stale {printable(verdict.path)}"
    for cited in verdict.citations:
        if cited.moved_to:
            yield printable(f"  {cited.citation} is now {cited.moved_to}; `vault lint --fix` follows it")


def by_change(evidence: Sequence[Evidence]) -> dict[str, list[Evidence]]:
    """The evidence by its reason. The order stays, so a change that some paragraph restates comes first."""
    changes: dict[str, list[Evidence]] = {}
    for item in evidence:
        changes.setdefault(wording_of(item), []).append(item)
    return changes


def wording_of(item: Evidence) -> str:
    """For the user's own terminal, where a proof may quote the source."""
    return item.proof or item.reason


def place_of(item: Evidence) -> str:
    place = f"line {item.line}, {item.section}" if item.section else f"line {item.line}"
    return f"{place} (restates what changed)" if item.restated and not item.rule else place


def main_evidence(verdict: Verdict) -> list[Evidence]:
    """Of a drifted page, only what made it drift."""
    return [item for item in verdict.evidence if item.status in DRIFTED or not verdict.drifted]


def summary(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    parts = [f"{counts[status]:,} {status}" for status in STATUSES if counts[status]]
    pages = count(counts.total(), "page")
    return f"{pages}: {', '.join(parts)}" if parts else pages


def markdown_text(text: object) -> str:
    """Text that stays text in a table cell or a comment: no markup, link, mention or reference."""
    escaped = _MARKDOWN_SYNTAX.sub(lambda mark: mark[0] if mark[0] in _PLAIN else "\\" + mark[0], printable(text))
    return escaped.replace("\\@", "@\u200b").replace("\\#", "#\u200b")


def markdown_table(rows: Iterable[tuple[Verdict, Sequence[Evidence]]], most: int) -> Iterator[str]:
    yield "| page | status | why |"
    yield "|---|---|---|"
    for verdict, evidence in rows:
        reasons = [f"{item.section}: {item.reason}" if item.section else item.reason for item in evidence]
        reasons = shortened([reason.replace("`", "") for reason in dict.fromkeys(reasons)], most)
        yield f"| {markdown_text(verdict.path)} | {verdict.status} | {'<br>'.join(map(markdown_text, reasons))} |"
