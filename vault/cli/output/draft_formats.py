"""A draft as its reviewer reads it: a diff of the pages, with the reasons in lines that start with `#`."""

from collections.abc import Iterable, Iterator
from textwrap import dedent

from linkgraph.wording import count, shortened
from vault.freshness.stamps.questions import ROUTINE
from vault.runs.draft.explained_changes import ExplainedPage
from vault.runs.record.exchanges import Exchange

_QUOTED_LINES = 8
_OPENING_CHARS = 90


def describe_changes(pages: Iterable[ExplainedPage]) -> Iterator[str]:
    for page in pages:
        yield "--- /dev/null" if page.is_new else f"--- a/{page.path}"
        yield "+++ /dev/null" if page.is_deleted else f"+++ b/{page.path}"
        for hunk in page.hunks:
            yield from hunk.text.removesuffix("\n").split("\n")
            for exchange in hunk.exchanges:
                yield from _reasons(exchange)
        routine = [item for item in page.others if item.outcome == "confirmed" and item.reason == ROUTINE]
        for exchange in page.others:
            if exchange not in routine:
                yield from _reasons(exchange)
        if routine:
            yield f"# confirmed with quotes, which --json gives: {count(len(routine), 'paragraph')}"
        yield ""


def _reasons(exchange: Exchange) -> Iterator[str]:
    text = " ".join(exchange.text.split())
    opening = text if len(text) <= _OPENING_CHARS else text[:_OPENING_CHARS] + "…"
    yield f"# {exchange.outcome}: {opening}"
    if exchange.reason != ROUTINE:
        yield f"#   evidence: {exchange.reason}"
    if exchange.why:
        yield f"#   not stamped, since {exchange.why}"
    elif not exchange.quotes:
        yield "#   the agent gave no quote that holds"
    for path, quote in exchange.quotes:
        yield f"#   quoted from {path}:"
        yield from (f"#     {line}" for line in shortened(dedent(quote).splitlines(), _QUOTED_LINES))
