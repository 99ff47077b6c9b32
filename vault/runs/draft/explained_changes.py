"""A draft's changes to each page, beside what the agent was asked and what it quoted."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from linkgraph.page import decode, is_page
from vault.freshness.stamps.questions import wording
from vault.git.diffs import hunks
from vault.runs.draft.drafts import Drafts
from vault.runs.record.exchanges import Exchange


class ExplainedHunk(NamedTuple):
    text: str
    exchanges: list[Exchange]  # about the paragraphs that it takes out or brings in


class ExplainedPage(NamedTuple):
    path: str
    hunks: list[ExplainedHunk]
    others: list[Exchange]  # about paragraphs that stay as they were
    is_new: bool = False
    is_deleted: bool = False


def explained_changes(drafts: Drafts, old: str, new: str, exchanges: Sequence[Exchange]) -> Iterator[ExplainedPage]:
    """For each page that differs between two versions of the vault, or that an agent was asked about."""
    latest = {(exchange.page, exchange.text): exchange for exchange in exchanges}
    by_page: dict[str, list[Exchange]] = {}
    for exchange in latest.values():
        by_page.setdefault(exchange.page, []).append(exchange)
    changes = {change.path: change for change in drafts.changes(old, new) if is_page(change.path)}
    for path in sorted(changes.keys() | by_page.keys()):
        asked = by_page.get(path, [])
        if path not in changes:
            yield ExplainedPage(path, [], asked)
            continue
        change = changes[path]
        before, after = (
            decode(drafts.read(blob)).encode(errors="replace") if blob else b"" for blob in (change.old, change.new)
        )
        found = [_explained(hunk.text, asked) for hunk in hunks(before, after)]
        placed = [exchange for hunk in found for exchange in hunk.exchanges]
        others = [exchange for exchange in asked if exchange not in placed]
        yield ExplainedPage(path, found, others, is_new=not change.old, is_deleted=not change.new)


def _explained(hunk: str, exchanges: Sequence[Exchange]) -> ExplainedHunk:
    """A paragraph that only grew by a line has none of its own lines changed, so the lines around count for it."""
    lines = hunk.split("\n")[1:]
    changed = {wording(line[1:]) for line in lines if line.startswith(("+", "-"))} - {""}
    shown = {wording(line[1:]) for line in lines} - {""}

    def concerns(exchange: Exchange) -> bool:
        own = set(map(wording, exchange.text.split("\n")))
        return not own.isdisjoint(shown if exchange.outcome == "rewritten" and len(own) > 1 else changed)

    return ExplainedHunk(hunk, list(filter(concerns, exchanges)))
