"""The names of code that a page mentions."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from linkgraph.markdown.paragraphs import Paragraph, paragraphs
from linkgraph.page import Page

Font = Literal["code", "fragment", "example", "prose"]  # a fragment is in code font, as `pages` is in `max-pages`

_CHAIN = re.compile(r"(?<!\w)[^\W\d]\w{0,99}+(?:(?:::|\.|#|->|\(\)\.)[^\W\d]\w{0,99}+)*")
_WORD = re.compile(r"\w+")
_PATH = re.compile(
    r"(?<![\w./@-])[\w.@-]*+/[\w./@*-]*+|(?<![\w.-])[\w.-]+\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|[ch]p*|cs|md)\b(?!\()"
)
_LINK = re.compile(r"\[\[[^\[\]\n]{0,500}+\]\]|\]\([^()\n]{0,500}+\)|https?://\S+")
_CODE_LIKE = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")


class Mention(NamedTuple):
    """A name in a page that may be the name of a definition."""

    name: str
    owner: str  # `Cart` in `Cart.add`; empty if the name stands alone
    line: int
    font: Font


def is_distinctive(name: str) -> bool:
    """Whether a name could not be a word of a sentence."""
    return _CODE_LIKE.search(name) is not None


def page_mentions(page: Page, text: str) -> list[Mention]:
    """The first mention of each name in each font, in the order of the page. `text` is what `decode` gives."""
    first: dict[tuple[str, str, Font], Mention] = {}
    for paragraph in paragraphs(page, text):
        for line, piece, font in _pieces(paragraph):
            for name, owner, hyphenated in _names(piece):
                chosen: Font = "fragment" if hyphenated and font == "code" else font
                if font != "prose" or is_distinctive(name):
                    first.setdefault((name, owner, chosen), Mention(name, owner, line, chosen))
    return list(first.values())


def find_mentions(text: str, body_line: int) -> list[Mention]:
    """`page_mentions`, for a caller that has no parsed page."""
    from linkgraph.markdown.read_page import parse_page

    return page_mentions(parse_page("page.md", text.encode()), text)


def _pieces(paragraph: Paragraph) -> Iterator[tuple[int, str, Font]]:
    """The stretches of a paragraph in which to look for names, each with its line and font."""
    if paragraph.kind == "fence":
        for line, code in enumerate(paragraph.text.split("\n"), paragraph.line + 1):
            yield line, code, "example"
    elif paragraph.kind not in ("code", "html", "math"):
        for span in paragraph.spans:
            yield paragraph.line_at(span.start), span.text, "code"
        for line, prose in enumerate(paragraph.text.split("\n"), paragraph.line):
            yield line, _LINK.sub(" ", prose), "prose"


def _names(text: str) -> Iterator[tuple[str, str, bool]]:
    text = _PATH.sub(" ", text) if "/" in text or "." in text else text
    for chain in _CHAIN.finditer(text):
        parts = _WORD.findall(chain[0])
        hyphenated = "-" in (text[chain.start() - 1 : chain.start()], text[chain.end() : chain.end() + 1])
        yield from ((name, owner, hyphenated) for name, owner in zip(parts, ["", *parts], strict=False))
