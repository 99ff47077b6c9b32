"""Text to the terms that the index holds. Pages, queries and highlights all go through here, so they agree.

SQLite's own tokenizers neither split `syncVault` nor find a word of one or two characters in Chinese.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import regex


def _scripts(*names: str) -> str:
    return "".join(rf"\p{{Script={name}}}" for name in names)


# An export's search uses these very patterns, so each must mean the same to JavaScript under its `v` flag.

# Scripts in which spaces do not set words apart. Korean has spaces, but joins compounds and particles without them.
# Each character is a term, and a query for several is a phrase.
UNSPACED = f"[{_scripts('Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar')}ーｰ]"
# After a character may come its marks, or the rest of a Hangul syllable that is written in parts, as on macOS.
_CHARACTER = rf"[{UNSPACED}&&[\p{{L}}\p{{N}}]][\p{{M}}ﾞﾟ\u1160-\u11ff]{{0,8}}"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{UNSPACED}]"
_SPACED_WORD = rf"{_LETTER}[{_LETTER}\p{{M}}_]{{0,199}}"

_WORD = regex.compile(f"{_SPACED_WORD}|{_CHARACTER}", regex.V1)
_QUERY_WORD = regex.compile(f"({_SPACED_WORD})|((?:{_CHARACTER})+)", regex.V1)
# The parts of `parseHTMLPage`, `utf8Text` and `sync_vault`. The `s` of `URLs` starts no part.
_PART = regex.compile(r"(?:\p{Lu}\p{M}*){2,}(?=\p{Lu}(?!s$)\p{M}*\p{Ll})|[\p{Lu}\p{M}]*[^\p{Lu}_]+|[\p{Lu}\p{M}]+")
# Marks that writers may leave out. Those of Indic scripts and of kana make another letter.
_OPTIONAL_MARK = rf"[[\p{{Mn}}&&[{_scripts('Inherited', 'Hebrew', 'Arabic')}]]--[\u3099\u309a]]"
_IGNORED = regex.compile(_OPTIONAL_MARK + r"|[^\p{L}\p{N}\p{M}]", regex.V1)
_STROKES = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"}
_WITHOUT_STROKES = str.maketrans(_STROKES)
_LAST_CASED = 0x1FFFF


def word_rules() -> dict[str, object]:
    """What `static/search/words.js` needs to make the same terms. JavaScript can lower a letter, but not fold it."""
    return {
        "word": _WORD.pattern,
        "queryWord": _QUERY_WORD.pattern,
        "part": _PART.pattern,
        "ignored": _IGNORED.pattern,
        "strokes": _STROKES,
        "folds": {char: char.casefold() for char in map(chr, range(_LAST_CASED)) if char.casefold() != char.lower()},
    }


def terms(text: str) -> str:
    """The terms of `text`, with spaces between. An identifier gives itself and then its parts."""
    return " ".join(filter(None, map(_word_terms, _WORD.findall(text))))


def located_terms(text: str) -> Iterator[tuple[str, int, int]]:
    """The same terms, each with its span in `text`."""
    for word in _WORD.finditer(text):
        offset = word.start()
        yield from ((term, offset + start, offset + end) for term, start, end in _split(word[0]))


def query_words(text: str) -> Iterator[tuple[list[str], bool]]:
    """The terms of each word, or of each run of unspaced characters, and whether it is such a run."""
    return ((found, bool(word[2])) for word in _QUERY_WORD.finditer(text) if (found := terms(word[0]).split()))


@lru_cache(1 << 15)
def _word_terms(word: str) -> str:
    return " ".join(term for term, _, _ in _split(word))


def _split(word: str) -> list[tuple[str, int, int]]:
    spans = [part.span() for part in _PART.finditer(word)]
    if len(spans) > 1:
        spans.insert(0, (0, len(word)))
    return [(term, start, end) for start, end in spans if (term := bare(word[start:end]))]


def bare(word: str) -> str:
    """`word` in lower case, without accents, spaces or punctuation."""
    if word.isascii() and word.isalnum():
        return word.lower()
    letters = _IGNORED.sub("", unicodedata.normalize("NFKD", word)).casefold()
    return unicodedata.normalize("NFC", letters).translate(_WITHOUT_STROKES)
