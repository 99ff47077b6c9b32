"""Find the links and `%%` comment marks in the text of one block."""

import re
from typing import NamedTuple

from linkgraph.limits import Budget
from linkgraph.markdown.link_syntax import split_label, wikilink_close

_MAYBE_LOCAL_LINK = re.compile(r"\]\((?![a-z]++:)")
# A wikilink; a comment mark; a code span, or a tag, escape or external address with nothing to hide; a reason to parse.
_NEXT = re.compile(
    r"(?=[\[\]%`<\\$])(?:(?P<wiki>\[(?=\[))|(?P<mark>%%)|(?<!`)(?P<ticks>`++)[^`]++(?P=ticks)(?!`)"
    r"|<[^<>\[\]`\\$%\"']*+>|\\[|*_#.]|\]\([a-z]++:(?:[^\s()\[\]`<\\$%]|%\w)*+\)|(?P<doubt>[`<\\$]|\]\())"
)


class Mention(NamedTuple):
    """A link, by offsets into the block's text: where it opens, and the span of its destination."""

    destination: str
    offset: int
    start: int
    end: int
    embed: bool
    wiki: bool


class Inline(NamedTuple):
    mentions: list[Mention]
    marks: list[int]


def read_inline(text: str, budget: Budget) -> Inline:
    """The same as `parse_inline`, but the parser runs only where other syntax could hide or make a link."""
    found = None if "](" in text and _MAYBE_LOCAL_LINK.search(text) else _scan(text, budget)
    if found is None:
        from linkgraph.markdown.dialect import parse_inline

        return parse_inline(text, budget)
    return found


def _scan(text: str, budget: Budget) -> Inline | None:
    found, position, last = Inline([], []), 0, max(text.rfind("[["), text.rfind("%%"))
    while position <= last and (match := _NEXT.search(text, position)) and match.start() <= last:
        budget.spend(1)
        (opening, position), kind = match.span(), match.lastgroup
        if kind == "doubt":
            return None
        if kind == "mark":
            found.marks.append(opening)
        elif kind == "wiki" and (closing := wikilink_close(text, opening, len(text))) >= 0:
            embed = text[opening - 1 : opening] == "!"
            found.mentions.append(wiki_mention(text[opening + 2 : closing], opening - embed, embed))
            position = closing + 2
    return found


def whole_link(text: str, budget: Budget) -> Mention | None:
    """The link that `text` consists of, as a property's value must in order to count."""
    if not text.startswith("[") or not text.endswith(("]]", ")")):
        return None
    mentions = read_inline(text, budget).mentions
    if len(mentions) != 1 or mentions[0].offset != 0:
        return None
    if mentions[0].wiki:
        return mentions[0] if text.find("]]") == len(text) - 2 else None
    from linkgraph.markdown.dialect import is_one_piece

    return mentions[0] if is_one_piece(text, budget) else None


def wiki_mention(inside: str, offset: int, embed: bool) -> Mention:
    destination, _ = split_label(inside)
    start = offset + embed + 2 + inside.find(destination)
    return Mention(destination, offset, start, start + len(destination), embed, True)
