"""The names of code that a paragraph mentions."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from linkgraph.markdown.paragraphs import Paragraph

# A fragment is in code font without being code, as `pages` is in `max-pages` and `run` in `npm run`.
Font = Literal["code", "fragment", "example", "prose"]

# Chinese, Japanese, Korean and Thai put no space between a name and the next word.
_UNSPACED = "\u0e00-\u0e7f\u1100-\u11ff\u3000-\u30ff\u3130-\u318f\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef"
_LETTER = rf"[^\W{_UNSPACED}]"
_NAME = rf"(?!\d){_LETTER}{{1,100}}+"
_CHAIN = re.compile(rf"(?<!{_LETTER}){_NAME}(?:(?:::|\.|#|->|\(\)\.){_NAME})*")
_WORD = re.compile(r"\w+")
_PATH = re.compile(
    r"(?<![\w./@-])[\w.@-]*+/[\w./@*-]*+|(?<![\w.-])[\w.-]+\.(?:[cm]?[jt]sx?|py|rs|go|rb|java|[ch]p*|cs|md)\b(?!\()",
    re.ASCII,
)
_LINK = re.compile(r"\[\[[^\[\]\n]{0,500}+\]\]|\]\([^()\n]{0,500}+\)|https?://[!-~]+|\[@[\w-]+\]")
_CODE_LIKE = re.compile(r"[a-z\d][A-Z]|[^\W_]_[^\W_]")
_DECLARING = "async|class|const|def|enum|fn|func|function|impl|interface|let|new|pub|struct|trait|type|var"
_COMMAND = re.compile(rf"[:/][A-Za-z].*|(?!(?:{_DECLARING}) )[\w.-]+ (?:[\w<\[-]|\.\.\.)[^(){{}}=;]*")


class Mention(NamedTuple):
    """A name in a page that may be the name of a definition."""

    name: str
    owner: str  # `Cart` in `Cart.add`; empty if the name stands alone
    line: int
    font: Font


def is_distinctive(name: str) -> bool:
    """Whether a name could not be a word of a sentence."""
    return _CODE_LIKE.search(name) is not None


def mentions_in(paragraph: Paragraph) -> list[Mention]:
    """The first mention of each name in each font. Outside code font, a plain word counts only where it is called."""
    first: dict[tuple[str, str, Font], Mention] = {}
    for line, piece, font in _pieces(paragraph):
        text = _PATH.sub(" ", piece) if "/" in piece or "." in piece else piece
        is_command = font == "code" and _COMMAND.fullmatch(piece) is not None
        for chain in _CHAIN.finditer(text):
            before, after = text[chain.start() - 1 : chain.start()], text[chain.end() : chain.end() + 2]
            is_called = after == "()" or (font == "example" and after.startswith("("))
            is_hyphenated = before == "-" or after.startswith("-")
            names = _WORD.findall(chain[0])
            for owner, name in zip(["", *names], names, strict=False):
                is_fragment = is_hyphenated or (is_command and not is_distinctive(name))
                chosen: Font = "fragment" if font == "code" and is_fragment else font
                if font == "code" or is_distinctive(name) or (is_called and name == names[-1]):
                    first.setdefault((name, owner, chosen), Mention(name, owner, line, chosen))
    return list(first.values())


def _pieces(paragraph: Paragraph) -> Iterator[tuple[int, str, Font]]:
    """The stretches of a paragraph in which to look for names, each with its line and font."""
    if paragraph.kind in ("fence", "code"):
        for line, code in enumerate(paragraph.text.split("\n"), paragraph.line_at(paragraph.start)):
            yield line, code, "example"
    elif paragraph.kind not in ("html", "math"):
        for span in paragraph.spans:
            yield paragraph.line_at(span.start), span.text, "code"
        for line, prose in enumerate(paragraph.text.split("\n"), paragraph.line):
            yield line, _LINK.sub(" ", prose), "prose"
