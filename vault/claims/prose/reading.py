"""All that one page claims. It depends on the page's bytes alone, so it is cached by their id."""

from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.markdown.line_index import LineIndex
from linkgraph.page import Page
from vault.claims.catalog import all_kinds
from vault.claims.kind import Claim, Kind, Said
from vault.claims.prose.member_lists import listed_members
from vault.claims.prose.records import is_record, pins_its_lines
from vault.claims.prose.sentences import Sentence, sentences
from vault.claims.prose.silencing import silences
from vault.claims.prose.spelling import compound_names
from vault.claims.prose.tone import retired_names, tone_at, tone_of_sentence
from vault.source.citations import CitationEntry, possible_citations
from vault.source.listing import Listing


class Reading(NamedTuple):
    claims: tuple[Claim, ...] = ()
    cited: tuple[CitationEntry, ...] = ()  # by its frontmatter
    paths: tuple[str, ...] = ()  # that its text gives with a folder
    sample_words: frozenset[str] = frozenset()  # the compound names in its samples
    pins_its_lines: bool = False
    is_record: bool = False
    is_opaque: bool = False  # it could not be parsed


def read_claims(path: str, page: Page, text: str) -> Reading:
    if page.opaque:
        return Reading(is_opaque=True)
    if is_record(path, page, text):
        return Reading(is_record=True)
    index = LineIndex(text)
    kinds = [kind for kind in all_kinds() if not page.opts_out(kind.name)]
    claims = [
        Claim(kind.name, *said, *index.position(said.start), (said.start, said.end), hedged=False)
        for kind in kinds
        for said in kind.find_in_frontmatter(page, text)
    ]
    paths: dict[str, None] = {}
    sample_words: set[str] = set()
    retired: set[str] = set()
    all_sentences = list(sentences(page, text))
    for sentence, member in listed_members(all_sentences):
        sentence.member = member
    for sentence in all_sentences:
        if sentence.is_sample:
            sample_words.update(found[0] for found in compound_names(sentence.text))
        retired.update(retired_names(sentence))
        claims += _claims_in(sentence, kinds, index)
        paths |= dict.fromkeys(item.path for item in sentence.paths if "/" in item.path and item.is_file)
    claims = [claim for claim in claims if claim.subject not in retired]
    for first, last, silenced in silences(page, text):
        claims = [claim for claim in claims if not (first <= claim.line <= last and claim.kind in silenced)]
    cited = tuple(dict.fromkeys(citation.entry for citation in possible_citations(page, Listing(()))))
    has_lines = any(claim.kind == "wrong-line" for claim in claims)
    return Reading(tuple(claims), cited, tuple(paths), frozenset(sample_words), has_lines and pins_its_lines(text))


def _claims_in(sentence: Sentence, kinds: list[Kind], index: LineIndex) -> Iterator[Claim]:
    found = [(kind.name, said) for kind in kinds for said in kind.find(sentence)]
    general = tone_of_sentence(sentence) if found else "void"
    if general == "void":
        return
    tones = {place: tone_at(sentence, *place) for place in {_whole_span(sentence, said) for _, said in found}}
    for kind, said in found:
        tone = tones[_whole_span(sentence, said)]
        line, column = index.position(said.start)
        # A line of a sample can be rewritten while the others stay as they were.
        around = (index.start_of(line), index.end_of(line)) if sentence.is_sample else (sentence.start, sentence.end)
        if tone != "void":
            yield Claim(kind, *said, line, column, around, hedged="hedged" in (general, tone))


def _whole_span(sentence: Sentence, said: Said) -> tuple[int, int]:
    span = sentence.span_at(said.start)
    return (span.start, span.end) if span else (said.start, said.end)
