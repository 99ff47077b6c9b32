"""A page as sentences. A heading, a table row and a whole code sample each count as one."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from linkgraph.markdown.comments import blanked
from linkgraph.markdown.paragraphs import CodeSpan, Paragraph, paragraphs
from linkgraph.page import Page
from vault.claims.prose.spelling import CHAIN, PathMention, paths_in

CODE = "\ue000"  # stands for each character of a code span, backticks included, in a sentence's `prose`
MAX_SENTENCE_CHARS = 20_000  # a longer one is data, and is not read
SHELLS = frozenset({"sh", "bash", "zsh", "shell", "console", "shell-session", "fish", "powershell", "terminal"})

_UNREAD = (
    r"<!--.*?(?:-->|\Z)|[a-z]{2,10}://[!#-&*-;=?-_a-~]++|(?<=\])\([^()\s]{0,500}+(?: \"[^\"\n]*+\")?\)"
    r"|\[\[[^\[\]\n]{0,500}+\]\]|\[[@^][\w-]++\]|~~[^~]{1,500}+~~"
)
_END = r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bcf)(?<!\betc)[.!?][*_)\"']{0,3}\s++(?![a-z])|[。！？]\s*+"
_PINNED_LINK = r"`?\]\([^()\s]*/(?:[\da-f]{7,40}|v?\d+\.[\d.]+)/"
_NAMED = rf"(?:new |[$@&.]|--(?=[a-z]))?(?P<chain>{CHAIN}(?:-[a-z\d]++)*+)[?!]?(?:<[^()]*>)?(?P<call>\(.*\))?"


class NameSpan(NamedTuple):
    """A code span that is one name, such as `Cart.add(item)`, `limit` or `--dry-run`."""

    chain: str
    start: int
    end: int
    is_called: bool


class ListedMember(NamedTuple):
    """The name that opens an item or a row, in a list of the members of a type."""

    owner: str
    name: NameSpan
    all_names: tuple[str, ...]  # of the whole list


class Setting(NamedTuple):
    """What stands around a sentence."""

    sections: tuple[str, ...]  # the headings above it, the nearest last, less the title: a topic may well be "History"
    introduction: str  # the sentence that leads to its sample, list or table, after that of a list around that


class Sentence:
    """`text`, `shown` and `prose` all have the same length, and begin at the page's offset `start`."""

    def __init__(self, paragraph: Paragraph, start: int, text: str, shown: str, setting: Setting) -> None:
        self.paragraph = paragraph
        self.start = start
        self.end = start + len(text)
        self.text = text
        self.shown = shown  # with spaces for addresses, comments and struck text
        self.setting = setting
        self.member: ListedMember | None = None  # known only once the whole list is read
        self.is_sample = paragraph.kind in ("fence", "code")
        self.spans = [span for span in paragraph.spans if start <= span.start < self.end and self._is_shown(span)]

    def between(self, start: int, end: int) -> str:
        """The prose between two offsets of the page."""
        return self.prose[max(start - self.start, 0) : max(end - self.start, 0)]

    def gap(self, start: int, end: int) -> str:
        """The words between two things, without the backticks of either and without emphasis."""
        return " ".join(self.between(start, end).strip(CODE).replace("*", "").split())

    @cached_property
    def prose(self) -> str:
        return _without_code(self.shown, self.start, self.spans)

    @cached_property
    def code(self) -> list[CodeSpan]:
        """The stretches in code font: a sample, or the code spans."""
        return [CodeSpan(self.shown, self.start, self.end)] if self.is_sample else self.spans

    @cached_property
    def names(self) -> list[NameSpan]:
        paths = {mention.start for mention in self.paths}
        found = ((span, re.fullmatch(_NAMED, span.text, re.DOTALL)) for span in self.spans if span.start not in paths)
        return [NameSpan(name["chain"], span.start, span.end, bool(name["call"])) for span, name in found if name]

    @cached_property
    def paths(self) -> list[PathMention]:
        if "/" not in self.shown and "." not in self.shown[:-2]:
            return []
        if self.is_sample:
            return [mention for mention in paths_in(self.shown, self.start) if "/" in mention.path or mention.lines]
        in_prose = (item for item in paths_in(self.prose, self.start) if item.is_file)
        in_code = (item for span in self.spans for item in paths_in(span.text, span.start, any_script=True))
        return sorted([*in_prose, *in_code], key=lambda mention: mention.start)

    @cached_property
    def without_paths(self) -> str:
        """`shown`, with spaces for the paths."""
        places = [(item.start - self.start, item.end - self.start, True) for item in self.paths if item.is_file]
        return blanked(self.shown, places)

    def is_pinned(self, end: int) -> bool:
        """Whether what ends at this offset is the text of a link to a fixed commit or version."""
        return re.compile(_PINNED_LINK).match(self.text, end - self.start) is not None

    def span_at(self, offset: int) -> CodeSpan | None:
        return next((span for span in self.spans if span.start <= offset < span.end), None)

    def _is_shown(self, span: CodeSpan) -> bool:
        return self.shown[span.start - self.start - 1 : span.end - self.start].strip() != ""


def sentences(page: Page, text: str) -> Iterator[Sentence]:
    levels = {line: level for level, _, line in page.headings}
    headings: list[tuple[int, str]] = []
    introduction = outer_introduction = ""
    for paragraph in paragraphs(page, blanked(text, [comment for comment in page.comments if comment[2]])):
        if paragraph.commented or paragraph.kind in ("html", "math"):
            continue
        if paragraph.kind == "heading" and paragraph.line in levels:
            level = levels[paragraph.line]
            headings = [*(heading for heading in headings if heading[0] < level), (level, paragraph.text)]
        if paragraph.kind in ("text", "heading") and not paragraph.depth:
            introduction = outer_introduction = ""
        setting = Setting(tuple(heading for level, heading in headings if level > 1), introduction)
        for sentence in _split(paragraph, setting):
            yield sentence
            if paragraph.kind == "text" or (
                paragraph.kind == "item" and sentence.text.rstrip("*").endswith((":", "："))
            ):
                introduction = sentence.prose if sentence.prose.rstrip("* ").endswith((":", "：")) else ""
                if paragraph.depth:
                    introduction = outer_introduction + introduction
                else:
                    outer_introduction = introduction


def _split(paragraph: Paragraph, setting: Setting) -> Iterator[Sentence]:
    text, start = paragraph.text, paragraph.start
    if len(text) > MAX_SENTENCE_CHARS:
        return
    if paragraph.kind in ("fence", "code"):
        addresses = re.finditer(r"://[!#-&*-;=?-_a-~]++", text)
        yield Sentence(paragraph, start, text, blanked(text, [(*item.span(), True) for item in addresses]), setting)
        return
    prose = _without_code(text, start, paragraph.spans)
    unread = [(*found.span(), True) for found in re.finditer(_UNREAD, prose, re.DOTALL)]
    shown = blanked(text, unread)
    can_split = paragraph.kind in ("text", "item")
    ends = [found.end() for found in re.finditer(_END, blanked(prose, unread))] if can_split else []
    for first, last in zip([0, *ends], [*ends, len(text)], strict=True):
        if first < last:
            yield Sentence(paragraph, start + first, text[first:last], shown[first:last], setting)


def _without_code(text: str, start: int, spans: Sequence[CodeSpan]) -> str:
    pieces, done = [], 0
    for span in spans:
        pieces += [text[done : span.start - start], CODE * len(span.text)]
        done = span.end - start
    return "".join([*pieces, text[done:]]).replace("`", CODE)
