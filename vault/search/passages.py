"""The place in a page that answers a query best, and the words to highlight there."""

from dataclasses import dataclass
from itertools import pairwise
from math import log2

from linkgraph.page import Span
from vault.search.document import IndexedPage
from vault.search.query import Query, Word
from vault.search.words import located_terms, terms

_ENOUGH_CHARS = 120  # a shorter row is followed by the next


@dataclass(frozen=True)
class Passage:
    """One result of a search: a page, and the snippet of it to show.

    `heading` is as the page writes it, and None above the first. `matches` are spans of `snippet`, in order.
    """

    path: str
    title: str
    heading: str | None
    line: int
    snippet: str
    matches: tuple[Span, ...]
    partial: bool = False  # the page has only some of the words

    def pieces(self) -> list[tuple[str, bool]]:
        """The snippet in stretches, each with whether it is a match."""
        edges = [0, *(edge for span in self.matches for edge in span), len(self.snippet)]
        stretches = (self.snippet[start:end] for start, end in pairwise(edges))
        return [(text, number % 2 == 1) for number, text in enumerate(stretches) if text]


def best_passage(path: str, document: IndexedPage, query: Query) -> Passage:
    if not document.rows:
        return Passage(path, document.title, None, 1, "", (), query.partial)
    row = _best_row(document, query)
    line, _, _ = document.rows[row]
    snippet = _snippet(document, row)
    _, heading, _ = document.heading_above(row) or (0, None, 0)
    return Passage(path, document.title, heading, line, snippet, _matches(snippet, query), query.partial)


def _best_row(document: IndexedPage, query: Query) -> int:
    rows = [f" {row} " for row in document.terms]
    names = [f" {terms(' '.join(document.names))} "]
    if all(_rows_with(word, names) for word in query.words):
        rows = rows[: document.introduction()]  # the whole page is the answer, so show how it starts
    scores: dict[int, float] = {}
    for word in query.words:
        found, exact = _rows_with(word, rows), word[0].needle
        rarity = 1 / log2(len(found) + 2)
        for at in found:
            scores[at] = scores.get(at, 0) + 1 + rarity / 2 + (0.1 if exact in rows[at] else 0)
    phrase = query.phrase.needle

    def merit(at: int) -> tuple[float, int]:
        score = scores[at]
        if phrase in rows[at]:
            score += 1
        if document.is_heading(at):
            score += 0.5
        elif document.is_property(at):
            score -= 0.5
        return score, -at  # of equals, the first

    return max(scores, default=0, key=merit)


def _rows_with(word: Word, rows: list[str]) -> set[int]:
    return {at for needle in [form.needle for form in word] for at, row in enumerate(rows) if needle in row}


def _snippet(document: IndexedPage, row: int) -> str:
    _, snippet, heading = document.rows[row]
    separator = " · " if document.is_heading(row) else " "
    for at in range(row + 1, len(document.rows)):
        _, text, under = document.rows[at]
        if len(snippet) >= _ENOUGH_CHARS or under != heading or document.is_property(at):
            break
        snippet, separator = snippet + separator + text, " "
    return snippet


def _matches(snippet: str, query: Query) -> tuple[Span, ...]:
    located = list(located_terms(snippet))
    spans = []
    for form in (form for word in query.words for form in word):
        needle, length = form.needle, len(form.terms)
        for at, (term, start, _) in enumerate(located):
            if term.startswith(form.terms[0]):
                run = located[at : at + length]
                if f" {' '.join(term for term, _, _ in run)} ".startswith(needle):
                    _, _, end = run[-1]
                    spans.append((start, end))
    merged: list[Span] = []
    for start, end in sorted(spans):
        last_start, last_end = merged[-1] if merged else (-1, -1)
        if start <= last_end:
            merged[-1] = last_start, max(end, last_end)
        else:
            merged.append((start, end))
    return tuple(merged)
