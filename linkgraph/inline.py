"""Find the links and `%%` comment marks in the text of one block."""

import re
from functools import cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, image, link
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from linkgraph.limits import Budget
from linkgraph.metered import metered
from linkgraph.syntax import internal_destination, obsidian_markdown, split_label, wikilink_close

_MAYBE_LOCAL_LINK = re.compile(r"\]\((?!https?:)")
_MAY_HIDE_WHAT_FOLLOWS = re.compile(r"[`<\\$]|\]\(")
_WIKILINK_OR_MARK = re.compile(r"\[(?=\[)|%%")
_BLANKS = re.compile(r"[ \t\n]*")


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


@cache
def link_parser() -> MarkdownIt:
    return metered(plain_link_parser())


def plain_link_parser() -> MarkdownIt:
    """A parser cut down to the rules that decide what is a link."""
    md = obsidian_markdown().use(footnote_plugin, inline=False, move_to_end=False)
    md.disable(["emphasis", "entity", "footnote_ref", "image", "newline"])
    md.inline.ruler.at("link", _markdown_link)
    md.inline.ruler.before("wikilink", "comment_mark", _comment_mark)
    md.inline.terminator_re = re.compile(r"[\[\]!`<\\$%]")
    return md


def read_inline(text: str, budget: Budget) -> Inline:
    """The same as `parse_inline`, but the parser runs only where other syntax could hide or make a link."""
    last = max(text.rfind("[["), text.rfind("%%"))
    if _MAYBE_LOCAL_LINK.search(text) or (last > 0 and _MAY_HIDE_WHAT_FOLLOWS.search(text, 0, last)):
        return parse_inline(text, budget)
    found = Inline([], [])
    position = 0
    while position <= last and (match := _WIKILINK_OR_MARK.search(text, position)):
        budget.spend(1)
        opening, position = match.span()
        if match[0] == "%%":
            found.marks.append(opening)
        elif (closing := wikilink_close(text, opening, len(text))) >= 0:
            embed = text[opening - 1 : opening] == "!"
            found.mentions.append(_wiki_mention(text[opening + 2 : closing], opening - embed, embed))
            position = closing + 2
    return found


def parse_inline(text: str, budget: Budget) -> Inline:
    md = link_parser()
    tokens: list[Token] = []
    md.inline.tokenize(StateInline(text, md, {"budget": budget}, tokens))
    found = Inline([], [])
    for token in tokens:
        if token.type == "wikilink":
            found.mentions.append(_wiki_mention(token.content, token.meta["offset"], token.meta["embed"]))
        elif token.type == "internal_link":
            found.mentions.append(token.meta["mention"])
        elif token.type == "comment_mark":
            found.marks.append(token.meta["offset"])
    return found


def whole_link(text: str, budget: Budget) -> Mention | None:
    """The link that `text` consists of, as a property's value must in order to count."""
    if not text.startswith("[") or not text.endswith(("]]", ")")):
        return None
    mentions = read_inline(text, budget).mentions
    if len(mentions) != 1 or mentions[0].offset != 0:
        return None
    md = link_parser()
    state = StateInline(text, md, {"budget": budget}, [])
    md.inline.skipToken(state)
    return mentions[0] if state.pos == len(text) else None


def _wiki_mention(inside: str, offset: int, embed: bool) -> Mention:
    destination, _ = split_label(inside)
    start = offset + embed + 2 + inside.find(destination)
    return Mention(destination, offset, start, start + len(destination), embed, True)


def _comment_mark(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("%%", state.pos, state.posMax):
        return False
    if not silent:
        state.push("comment_mark", "", 0).meta = {"offset": state.pos}
    state.pos += 2
    return True


def _markdown_link(state: StateInline, silent: bool) -> bool:
    """The library's link and image rules decide; this one records the positions that they drop."""
    offset = state.pos
    embed = state.src[offset] == "!"
    if not (image if embed else link)(state, True):
        return False
    if silent:
        return True
    after, limit = state.pos, state.posMax
    label_end = state.md.helpers.parseLinkLabel(state, offset + embed)
    state.pos, state.posMax = offset + embed + 1, label_end
    state.md.inline.tokenize(state)
    state.pos, state.posMax = after, limit

    blanks = _BLANKS.match(state.src, label_end + 2)
    start = blanks.end() if blanks else label_end + 2
    url = state.md.helpers.parseLinkDestination(state.src, start, after)
    if url.ok and (destination := internal_destination(url.str)):
        angled = state.src[start] == "<"
        mention = Mention(destination, offset, start + angled, url.pos - angled, embed, False)
        state.push("internal_link", "", 0).meta = {"mention": mention}
    return True
