"""The place in a page that answers a query best, and the words to highlight there."""

from dataclasses import dataclass
from itertools import pairwise
from math import log2

from vault.search.document import Document
from vault.search.query import Query, Word
from vault.search.words import located_terms, terms

Span = tuple[int, int]

_ENOUGH_CHARS = 120  # a shorter row is followed by the next


@dataclass(frozen=True)
class Passage:
    """`heading` is as the page writes it, and None above the first. `matches` are spans of `snippet`, in order."""

    path: str
    title: str
    heading: str | None
    line: int
    snippet: str
    matches: tuple[Span, ...]

    def pieces(self) -> list[tuple[str, bool]]:
        """The snippet in stretches, each with whether it is a match."""
        edges = [0, *(edge for span in self.matches for edge in span), len(self.snippet)]
        stretches = (self.snippet[start:end] for start, end in pairwise(edges))
        return [(text, number % 2 == 1) for number, text in enumerate(stretches) if text]


def best_passage(path: str, document: Document, query: Query) -> Passage:
    if not document.rows:
        return Passage(path, document.title, None, 1, "", ())
    row = _best_row(document, query)
    line, _, heading = document.rows[row]
    snippet = _snippet(document, row)
    written = document.headings[heading][1] if heading >= 0 else None
    return Passage(path, document.title, written, line, snippet, _matches(snippet, query))


def _best_row(document: Document, query: Query) -> int:
    rows = [f" {row} " for row in document.terms]
    names = [f" {terms(' '.join(document.names))} "]
    if all(_rows_with(word, names) for word in query.words):
        # The whole page is the answer, so show how it starts.
        second = next((line for level, _, line in document.headings if level > 1), None)
        rows = [row if second is None or document.rows[at][0] < second else "" for at, row in enumerate(rows)]
    scores: dict[int, float] = {}
    for word in query.words:
        found, exact = _rows_with(word, rows), word[0].needle
        for at in found:
            rarity = 1 / log2(len(found) + 1)
            scores[at] = scores.get(at, 0) + 1 + rarity / 2 + (exact in rows[at]) / 10
    phrase = query.phrase.needle
    return max(scores, default=0, key=lambda at: (scores[at] + (phrase in rows[at]) + document.is_heading(at) / 2, -at))


def _rows_with(word: Word, rows: list[str]) -> set[int]:
    return {at for needle in [form.needle for form in word] for at, row in enumerate(rows) if needle in row}


def _snippet(document: Document, row: int) -> str:
    line, snippet, heading = document.rows[row]
    separator = " · " if document.is_heading(row) else " "
    for next_line, text, next_heading in document.rows[row + 1 : row + 10]:
        if len(snippet) >= _ENOUGH_CHARS or next_heading != heading or next_line < line:
            break
        snippet, separator = snippet.rstrip() + separator + text, " "
    return snippet.rstrip()


def _matches(snippet: str, query: Query) -> tuple[Span, ...]:
    located = list(located_terms(snippet))
    spans = []
    for form in (form for word in query.words for form in word):
        needle, length = form.needle, len(form.terms)
        for at, (term, start, _) in enumerate(located):
            if term.startswith(form.terms[0]):
                run = located[at : at + length]
                if f" {' '.join(term for term, _, _ in run)} ".startswith(needle):
                    spans.append((start, run[-1][2]))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return tuple(merged)
