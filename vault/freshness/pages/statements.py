"""A page's paragraphs as drift sees them: what each one names and cites, and the digest by which it is known."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from linkgraph.markdown.paragraphs import Paragraph, paragraphs
from linkgraph.page import Page, ParagraphKind
from vault.freshness.pages.mentions import Mention, mentions_in
from vault.freshness.pages.paragraph_digest import paragraph_digest, said

_NUMBER = re.compile(r"(?<![A-Za-z_\d.])\d[\d,_]*+")
_FILE_NAME = re.compile(r"(?<![\w.-])[\w.-]{1,200}\.[A-Za-z]\w{0,9}|(?<=\[@)[\w-]+(?=\])", re.ASCII)
_LINES = r"L?\d{1,9}(?:[-–]L?\d{1,9})?"
_FILE_AND_LINES = re.compile(
    rf"(?<![\w./@:-])[\w./@-]{{1,300}}\.[A-Za-z]\w{{0,9}}(?::|#(?=L)){_LINES}(?:, ?{_LINES}(?![\w ]*[a-z]))*", re.ASCII
)
_FORGE_LINK = re.compile(r"https?://[\w.:-]+/[\w./-]{1,300}?/(?:blob|src)/[^\s()<>\]]{1,500}", re.ASCII)
_SOURCE_LIST = re.compile(r"[\W_]*(?:[^\W_]{0,24}[*_]*[:：])?[\W_]*")  # what is left of "Sources: a.py:1, b.py:2"
_LABEL = re.compile(r"\[[^\[\]]*+\]\(\)")
_FEWEST_LISTED = 4


class Statement(NamedTuple):
    """One paragraph of a page."""

    kind: ParagraphKind
    line: int
    last_line: int
    section: str
    digest: str
    mentions: tuple[Mention, ...] = ()
    terms: frozenset[str] = frozenset()  # its names and numbers
    files: frozenset[str] = frozenset()  # the file names in it, and labels such as `[@editor]`
    places: tuple[str, ...] = ()  # each `file:line` and each link to a forge, as it is written
    is_prose: bool = False  # it says something of its own: it is no heading, sample or list of sources
    only_names: bool = False  # it is a diagram, a folder tree or a list of names, and says little of each


WHOLE_PAGE = Statement("text", 0, 0, "", "")  # stands in for the paragraphs of a page that has none


def statements_of(page: Page, text: str) -> list[Statement]:
    """In the order of the page, without its comments. There is always at least one."""
    found = [_statement(paragraph) for paragraph in paragraphs(page, text) if _is_shown(paragraph)]
    return found or [WHOLE_PAGE]


def number_at(statements: Sequence[Statement], line: int) -> int:
    """The number of the paragraph that holds a line."""
    return max(bisect_right(statements, line, key=lambda statement: statement.line) - 1, 0)


def statement_at(statements: Sequence[Statement], line: int) -> Statement:
    return statements[number_at(statements, line)]


def digests_of(page: Page, text: str) -> frozenset[str]:
    """The digests of `statements_of`, for much less work."""
    found = frozenset(paragraph_digest(paragraph) for paragraph in paragraphs(page, text) if _is_shown(paragraph))
    return found or frozenset([WHOLE_PAGE.digest])


def _is_shown(paragraph: Paragraph) -> bool:
    return not paragraph.commented and not (paragraph.kind == "html" and paragraph.text.startswith("<!--"))


def _statement(paragraph: Paragraph) -> Statement:
    mentions, text, words = mentions_in(paragraph), paragraph.text, said(paragraph)
    numbers = (number.replace(",", "") for number in _NUMBER.findall(_FILE_AND_LINES.sub("", text)))
    is_sample = paragraph.kind in ("fence", "code")
    return Statement(
        kind=paragraph.kind,
        line=paragraph.line,
        last_line=paragraph.last_line,
        section=paragraph.section,
        digest=paragraph_digest(paragraph),
        mentions=tuple(mentions),
        terms=frozenset([*(mention.name for mention in mentions), *numbers]),
        files=frozenset(_FILE_NAME.findall(text)),
        places=() if is_sample else (*_FILE_AND_LINES.findall(text), *_FORGE_LINK.findall(text)),
        is_prose=paragraph.kind in ("text", "item", "row") and not _SOURCE_LIST.fullmatch(_LABEL.sub("", words)),
        only_names=_is_sketch(paragraph) if is_sample else _is_list_of_names(paragraph),
    )


def places_of(page: Page, text: str) -> list[str]:
    """Each place that the page's text gives with line numbers, as it is written there."""
    linked = (link.destination for link in page.links if not link.wiki and re.match(r"L\d", link.anchor or ""))
    body = text.split("\n", page.body_line - 1)[-1]
    return list(dict.fromkeys([*_FILE_AND_LINES.findall(body), *linked]))


def _is_sketch(paragraph: Paragraph) -> bool:
    return paragraph.language in ("mermaid", "tree") or "├─" in paragraph.text or "|-- " in paragraph.text


def _is_list_of_names(paragraph: Paragraph) -> bool:
    words = len(re.findall(r"[^\W_]+", re.sub(r"`[^`]*`", "", paragraph.text)))
    return len(paragraph.spans) >= max(words, _FEWEST_LISTED)
