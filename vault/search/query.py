"""What someone typed, as words to find. Only letters and digits reach SQLite, so no query is a syntax error."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise

from vault.search.words import bare, query_words, terms

MAX_QUERY_CHARS = 200
MAX_QUERY_WORDS = 32
# English endings, so that "links" and "syncing" find "link" and "synced". What is left is matched as a prefix.
_ENDING = re.compile(r"(?<=[a-z]{4})(?:ing|ed|ies|es|y)$|(?<=[a-z]{2}[a-rt-z])s$")
_QUOTED = re.compile(r'["“「]([^"”」]*)["”」]')
# The frame of an English question. A page need not have these, though one with the very phrase still ranks higher.
_ASKING = "how|what|when|where|which|who|why"
_FILLER = re.compile(f"{_ASKING}|an?|are|can|do|does|for|i|in|is|it|my|of|on|should|the|to|we|with")
_QUESTION = re.compile(rf"^\s*(?:{_ASKING}) (?:happens )?(.{{4,}}?)(?: works?)?[ ?]*$", re.IGNORECASE)
# The frames of Chinese and Korean questions, which may stand anywhere in them.
_ASKING_ANYWHERE = re.compile(
    r"如何|怎[么麼][样樣]?|怎[样樣]|[为為是]什[么麼]|什[么麼]是|[吗嗎呢](?=[ ?？]*$)"
    r"|(?<=는) 방법[은이]?|(?<![^ ])(?:어떻게|어디에?서?|언제|왜|무엇[가-힣]*|뭐[가-힣]*)(?![가-힣])"
)
# Korean particles and verb endings. The first kind needs two syllables before it, since many short nouns end alike.
_PARTICLE = re.compile(
    r"(?<=[가-힣]{2})(?:[하되](?:기|는|다|고|면|려면|나요)|[합됩]니다|[된한할이가의에로와과도]|이?란|에서|으로|부터|까지)$"
    r"|(?<=[가-힣])[을를은는]$"
)


@dataclass(frozen=True)
class Phrase:
    """Terms in a row. With `prefix`, the last may go on."""

    terms: tuple[str, ...]
    prefix: bool = False

    @property
    def expression(self) -> str:
        quoted = f'"{" ".join(self.terms)}"'
        return f"{quoted}*" if self.prefix else quoted

    @property
    def needle(self) -> str:
        """What to look for in terms that have a space before and after each."""
        spaced = f" {' '.join(self.terms)}"
        return spaced if self.prefix else f"{spaced} "


Word = tuple[Phrase, ...]  # the forms of one word, as it was typed first; any of them will do


@dataclass(frozen=True)
class Query:
    """What to look for in the index, and how to rank what is found."""

    words: tuple[Word, ...]
    phrase: Phrase  # all of the words, in order
    name: str  # `bare`, to compare with a page's names
    partial: bool  # a page need not have all of the words

    def expression(self, operator: str) -> str:
        return f" {operator} ".join(f"({' OR '.join(form.expression for form in word)})" for word in self.words)


def parse_query(text: str, *, partial: bool = False) -> Query:
    """The words in what was typed. With `partial`, unspaced text, whose words are not known, is pairs of letters."""
    text = unicodedata.normalize("NFC", text[:MAX_QUERY_CHARS])
    quoted = [(Phrase(tuple(found)),) for inside in _QUOTED.findall(text) if (found := terms(inside).split())]
    unquoted = _QUOTED.sub(" ", _QUESTION.sub(r"\1", text))
    found_words = list(query_words(_ASKING_ANYWHERE.sub(" ", unquoted))) or list(query_words(unquoted))
    words: list[Word] = []
    for number, (parts, unspaced) in enumerate(found_words, 1):
        last = number == len(found_words)  # it may be half typed
        if unspaced:
            words += _unspaced_words(parts, partial)
        elif last or not _FILLER.fullmatch(parts[0]):
            words.append(_forms(parts, last))
    typed = terms(text).split()
    phrase = Phrase((*typed[:-1], _stem(typed[-1])), True) if typed else Phrase(())
    return Query(tuple(dict.fromkeys(quoted + words))[:MAX_QUERY_WORDS], phrase, bare(text), partial)


def query_rules() -> dict[str, object]:
    """What `static/search/query.js` needs to read a query in the same way."""
    return {
        "maxChars": MAX_QUERY_CHARS,
        "maxWords": MAX_QUERY_WORDS,
        "ending": _ENDING.pattern,
        "quoted": _QUOTED.pattern,
        "filler": _FILLER.pattern,
        "question": _QUESTION.pattern,
        "askingAnywhere": _ASKING_ANYWHERE.pattern,
        "particle": _PARTICLE.pattern,
    }


def _unspaced_words(characters: list[str], partial: bool) -> list[Word]:
    particle = _PARTICLE.search("".join(characters))
    stem = characters[: -len(particle[0])] if particle else characters
    if partial and len(stem) > 1:
        return [(Phrase(pair),) for pair in pairwise(stem)]
    whole = Phrase(tuple(characters))
    return [(whole, Phrase(tuple(stem))) if particle else (whole,)]


def _forms(word_terms: list[str], last: bool) -> Word:
    whole, *parts = word_terms
    forms = [Phrase((whole,))]  # a page with the very word matches twice, and so ranks higher
    if last or len(whole) > 2:
        forms.append(Phrase((_stem(whole),), True))
    if parts:
        forms.append(Phrase(tuple(parts), True))
    return tuple(forms)


def _stem(term: str) -> str:
    return _ENDING.sub("", term)
