"""What a paragraph says, apart from white space, markup, link targets, paths and line numbers.

A paragraph counts as edited when this digest changes. Stamps store digests, so their form must not change.
"""

import hashlib
import re
from textwrap import dedent

from linkgraph.markdown.paragraphs import Paragraph

_SUFFIXES = (
    "bash|c|cc|cjs|clj|cpp|cs|css|cts|cxx|dart|elm|erl|ex|exs|go|gradle|groovy|h|hh|hpp|hs|html|java|jl|js|json|jsx|kt|"
    "kts|lua|md|mdx|mjs|ml|mm|mts|nim|php|pl|proto|py|pyi|rake|rb|rs|rst|scala|scss|sh|sql|svelte|swift|tf|toml|ts|tsx|"
    "txt|vue|xml|yaml|yml|zig"
)
_NUMBERS = r"L?\d+(?:[C:]\d+)?(?: ?[-–] ?L?\d+(?:C\d+)?)?"
_LINES = rf"[:#]{_NUMBERS}(?:, ?{_NUMBERS})*"
_NAME = r"[\w.@*\[\]-]"
_FILE = rf"{_NAME}{{1,200}}\.(?:{_SUFFIXES})(?![\w(])"
_FOLDER = rf"(?:{_NAME}{{1,200}}+/)"
_STARTS = rf"(?<!{_NAME}|/)"
# In a sample, `reply.json` is code, so a file's name counts as a path only with a folder or a line.
_PATH_IN_CODE = re.compile(rf"{_STARTS}(?:/?{_FOLDER}{{1,30}}{_FILE}(?:{_LINES})?|{_FILE}{_LINES})", re.ASCII)
_PATH = rf"{_STARTS}/?{_FOLDER}{{0,30}}{_FILE}(?:{_LINES})?"
_PATH_IN_SPAN = re.compile(rf"{_PATH}|\A(?:(?!\d){_FOLDER}{{1,30}}{_NAME}{{0,200}}+)?(?:{_LINES})?\Z", re.ASCII)
_UNSAID_IN_PROSE = re.compile(
    r"(?<=\[\[)[^\[\]|\n]{1,2000}+(?=[|\]])|(?<=\]\()[^()\n]{1,2000}+(?=\))"  # the targets of links
    rf"|{_PATH}|\b[Ll]ines? {_NUMBERS}|\bL\d+(?:-L?\d+)?\b|(?<=\n)[ \t>]++",
    re.ASCII,
)
_MARKUP = re.compile(
    r"<!--[^<>]*+>|%%[^%]*+%%|(?<=\s)\^[\w-]++\s*+\Z"  # comments, and a block id
    r"|\[\[\||\]\(\)|[\[\]*`]|~~|==|(?<!\w)_++|(?<!_)_++(?!\w)"  # what is left of links, and emphasis
)


def said(paragraph: Paragraph, *, markup: bool = True) -> str:
    """The paragraph's text without those parts. A sample keeps its indentation, which may be part of its meaning."""

    def words(prose: str) -> str:
        prose = _UNSAID_IN_PROSE.sub("", prose)
        return prose if markup else _MARKUP.sub("", prose)

    if paragraph.kind in ("fence", "code"):
        lines = dedent(_PATH_IN_CODE.sub("", paragraph.text)).split("\n")
        return "\n".join(line.rstrip() for line in lines if line.strip())
    pieces, position = [], 0
    for span in paragraph.spans:
        prose = paragraph.text[position : span.start - paragraph.start]
        pieces += [words(prose), _PATH_IN_SPAN.sub("", span.text)]
        position = span.end - paragraph.start
    pieces.append(words(paragraph.text[position:]))
    return "".join("".join(pieces).split())


def paragraph_digest(paragraph: Paragraph) -> str:
    return hashlib.sha256(said(paragraph, markup=False).encode(errors="replace")).hexdigest()[:8]
