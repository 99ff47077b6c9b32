"""Verdicts as text and as Markdown."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from linkgraph.wording import count
from vault.cli.output.terminal import paint, printable, printable_block
from vault.freshness.verdict import DRIFTED, STATUSES, Evidence, Verdict

COLOURS = {"broken": "red", "stale": "red", "touched": "yellow", "unknown": "dim", "fresh": "green", "uncited": "dim"}
_MARKDOWN_SYNTAX = re.compile(r"[!-/:-@\[-`{-~]")
_PLAIN = "/,-"


def as_text(verdict: Verdict, evidence: Sequence[Evidence], most: int | None) -> Iterator[str]:
    since = f" since {verdict.commit[:7]}" if verdict.commit and verdict.status != "unknown" else ""
    basis = paint(since + " (inferred)" * verdict.inferred, "dim") if since else ""
    yield f"{paint(verdict.path, 'bold')}: {paint(verdict.status, COLOURS[verdict.status])}{basis}"
    for item in evidence[:most]:
        place = f"line {item.line}" + f", {item.section}" * bool(item.section) + ": " if item.line else ""
        yield "  " + printable(place + item.reason)
        for commit in item.commits[: most and 2]:
            yield "    " + paint(f"{commit.id[:7]} {commit.date} {commit.subject}", "dim")
        for line in printable_block(item.diff).splitlines() if item.diff else ():
            yield "    " + line
    if most and len(evidence) > most:
        yield f"  and {len(evidence) - most:,} more: vault stale {printable(verdict.path)}"
    for cited in verdict.citations:
        if cited.moved_to:
            yield printable(f"  {cited.citation} is now {cited.moved_to}; `vault lint --fix` follows it")


def main_evidence(verdict: Verdict) -> list[Evidence]:
    """Of a drifted page, only what made it drift."""
    return [item for item in verdict.evidence if item.status in DRIFTED or not verdict.drifted]


def summary(verdicts: Iterable[Verdict]) -> str:
    counts = Counter(verdict.status for verdict in verdicts)
    parts = [f"{counts[status]:,} {status}" for status in STATUSES if counts[status]]
    return count(counts.total(), "page") + ": " * bool(parts) + ", ".join(parts)


def markdown_text(text: object) -> str:
    """Text that stays text in a table cell or a comment: no markup, link, mention or reference."""
    escaped = _MARKDOWN_SYNTAX.sub(lambda mark: "\\" * (mark[0] not in _PLAIN) + mark[0], printable(text))
    return escaped.replace("\\@", "@\u200b").replace("\\#", "#\u200b")


def markdown_table(rows: Iterable[tuple[Verdict, Sequence[Evidence]]], most: int) -> Iterator[str]:
    yield "| page | status | why |"
    yield "|---|---|---|"
    for verdict, evidence in rows:
        reasons = [f"{item.section}: " * bool(item.section) + item.reason.replace("`", "") for item in evidence[:most]]
        reasons += [f"and {len(evidence) - most:,} more"] * (len(evidence) > most)
        yield f"| {markdown_text(verdict.path)} | {verdict.status} | {'<br>'.join(map(markdown_text, reasons))} |"
