"""Find the links, code spans and `%%` comment marks in the text of one block."""

import re
from collections.abc import Callable
from typing import NamedTuple

from linkgraph.limits import Budget
from linkgraph.markdown.link_syntax import internal_destination, split_label, wikilink_close
from linkgraph.page import Span

_MAYBE_LOCAL_LINK = re.compile(r"\]\((?![a-z]++:)")
_NEXT = re.compile(
    r"""
    (?=[\[\]%`<\\$])(?:
        (?P<wiki>\[(?=\[))
      | (?P<link>                                       # a link into the vault whose label and address hide nothing
            \[(?:[^\[\]`<\\$%]|`[^\[\]`]++`(?!`))*+\]\((?P<url>(?:[\w./\#-]|%\w)++)\)
        )
      | (?P<mark>%%)
      | (?<!`)(?P<ticks>`++)(?P<code>[^`]++)(?P=ticks)(?!`)
      | <[^<>\[\]`\\$%"']*+>                            # a tag, an escape or an external address that hides nothing
      | \\[|*_\#.]
      | \]\([a-z]++:(?:[^\s()\[\]`<\\$%]|%\w)*+\)
      | (?P<doubt>[`<\\$]|\]\()                         # only the parser can tell what this starts
    )
    """,
    re.VERBOSE,
)


class InlineLink(NamedTuple):
    """A link as it is found in a piece of text: where it opens, and the span of its destination."""

    destination: str
    offset: int
    start: int
    end: int
    embed: bool
    wiki: bool

    def moved(self, locate: Callable[[int], int]) -> "InlineLink":
        """The same link, with its offsets mapped into an enclosing text."""
        return self._replace(offset=locate(self.offset), start=locate(self.start), end=locate(self.end))

    def shifted(self, by: int) -> "InlineLink":
        """The same link, in a text that holds this one at the offset `by`."""
        return InlineLink(self.destination, self.offset + by, self.start + by, self.end + by, self.embed, self.wiki)


class Inline(NamedTuple):
    """What the text of one block holds, by offsets into that text."""

    links: list[InlineLink]
    marks: list[int]
    code_spans: list[Span]

    def add_wikilink(self, inside: str, offset: int, embed: bool, budget: Budget) -> None:
        """Add the link that opens at `offset` and has `inside` between its brackets, and any code in its label."""
        destination, _ = split_label(inside)
        inside_at = offset + len("![[" if embed else "[[")
        start = inside_at + inside.find(destination)
        self.links.append(InlineLink(destination, offset, start, start + len(destination), embed, True))
        if "`" in inside:
            spans = read_inline(inside, budget).code_spans
            self.code_spans.extend((inside_at + first, inside_at + last) for first, last in spans)


def read_inline(text: str, budget: Budget) -> Inline:
    """The same as `parse_inline`, but the parser runs only where other syntax could hide or make something."""
    found = _scan(text, budget)
    if found is None:
        from linkgraph.markdown.dialect import parse_inline

        return parse_inline(text, budget)
    return found


def _scan(text: str, budget: Budget) -> Inline | None:
    """None if the text needs the parser."""
    found, position = Inline([], [], []), 0
    last = max(text.rfind("[["), text.rfind("%%"), text.rfind("`"))
    if "](" in text and _MAYBE_LOCAL_LINK.search(text):
        last = len(text)
    while position <= last:
        match = _NEXT.search(text, position)
        if match is None or match.start() > last:
            break
        budget.spend(1)
        opening, position = match.span()
        kind = match.lastgroup
        if kind == "doubt":
            return None
        if kind == "mark":
            found.marks.append(opening)
        elif kind == "code":
            found.code_spans.append(unpadded(text, *match.span("code")))
        elif kind == "link":
            _add_link(found, match)
        elif kind == "wiki" and (closing := wikilink_close(text, opening, len(text))) >= 0:
            embed = text.endswith("!", 0, opening)
            found.add_wikilink(text[opening + 2 : closing], opening - 1 if embed else opening, embed, budget)
            position = closing + 2
    return found


def _add_link(found: Inline, link: re.Match[str]) -> None:
    text, opening = link.string, link.start()
    embed = text.endswith("!", 0, opening)
    destination = internal_destination(link["url"]) or ""
    found.links.append(InlineLink(destination, opening - 1 if embed else opening, *link.span("url"), embed, False))
    ticks = [opening + at for at, char in enumerate(link[0]) if char == "`"] if "`" in link[0] else []
    found.code_spans.extend(
        unpadded(text, first + 1, last) for first, last in zip(ticks[::2], ticks[1::2], strict=True)
    )


def whole_link(text: str, budget: Budget) -> InlineLink | None:
    """The link that `text` consists of, as a property's value must in order to count."""
    if not text.startswith("[") or not text.endswith(("]]", ")")):
        return None
    links = read_inline(text, budget).links
    if len(links) != 1 or links[0].offset != 0:
        return None
    [link] = links
    if link.wiki:
        return link if text.find("]]") == len(text) - 2 else None
    from linkgraph.markdown.dialect import is_one_piece

    return link if is_one_piece(text, budget) else None


def unpadded(text: str, start: int, end: int) -> Span:
    """The content of a code span, given all that stands between its backticks."""
    if text[start] in " \n" and text[end - 1] in " \n" and text[start:end].strip(" \n"):
        return start + 1, end - 1
    return start, end
