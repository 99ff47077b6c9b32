"""The names of code that a page mentions."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from linkgraph.limits import Budget, TooComplex

Font = Literal["code", "fragment", "example", "prose"]  # a fragment is in code font, as `pages` is in `max-pages`

_CODE_SPAN = re.compile(r"(?<![`\\])(`{1,3}+)(.{1,500}?)(?<!`)\1(?!`)", re.DOTALL)
_CHAIN = re.compile(r"(?<!\w)[^\W\d]\w{0,99}+(?:(?:::|\.|#|->|\(\)\.)[^\W\d]\w{0,99}+)*")
_WORD = re.compile(r"\w+")
_PATH = re.compile(
    r"(?<![\w./@-])[\w.@-]*+/[\w./@*-]*+|(?<![\w.-])[\w.-]+\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|[ch]p*|cs|md)\b(?!\()"
)
_LINK = re.compile(r"\[\[[^\[\]\n]{0,500}+\]\]|\]\([^()\n]{0,500}+\)|https?://\S+")
_CODE_LIKE = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")


class Mention(NamedTuple):
    name: str
    owner: str  # `Cart` in `Cart.add`; empty if the name stands alone
    line: int
    font: Font


def is_distinctive(name: str) -> bool:
    """Whether a name could not be a word of a sentence."""
    return _CODE_LIKE.search(name) is not None


def find_mentions(text: str, body_line: int) -> list[Mention]:
    """The first mention of each name in each font, in the order of the page."""
    from linkgraph.markdown.blocks import leaves

    try:
        found = list(leaves("\n".join(text.split("\n")[body_line - 1 :]), body_line, Budget()))
    except TooComplex:
        return []
    first: dict[tuple[str, str, Font], Mention] = {}
    for kind, content, start, _ in found:
        for line, piece, font in _pieces(content, start + (kind == "fence"), kind == "fence") if kind != "html" else ():
            for name, owner, hyphenated in _names(piece):
                chosen: Font = "fragment" if hyphenated and font == "code" else font
                if font != "prose" or is_distinctive(name):
                    first.setdefault((name, owner, chosen), Mention(name, owner, line, chosen))
    return list(first.values())


def _pieces(content: str, line: int, fenced: bool) -> Iterator[tuple[int, str, Font]]:
    if fenced:
        yield from ((number, text, "example") for number, text in enumerate(content.split("\n"), line))
        return
    position, number = 0, line
    for span in _CODE_SPAN.finditer(content):
        number += content.count("\n", position, span.start())
        position = span.start()
        yield number, span[2], "code"
    yield from ((number, _LINK.sub(" ", text), "prose") for number, text in enumerate(content.split("\n"), line))


def _names(text: str) -> Iterator[tuple[str, str, bool]]:
    text = _PATH.sub(" ", text) if "/" in text or "." in text else text
    for chain in _CHAIN.finditer(text):
        parts = _WORD.findall(chain[0])
        hyphenated = "-" in (text[chain.start() - 1 : chain.start()], text[chain.end() : chain.end() + 1])
        yield from ((name, owner, hyphenated) for name, owner in zip(parts, ["", *parts], strict=False))
