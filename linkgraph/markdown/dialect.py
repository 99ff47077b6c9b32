"""Obsidian's Markdown as markdown-it-py rules, for the linter and the reader alike. Importing this costs 70 ms."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline, backtick, image, link
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from linkgraph.limits import MAX_NESTING, Budget
from linkgraph.markdown.inline import Inline, InlineLink, unpadded
from linkgraph.markdown.link_syntax import internal_destination, wikilink_close
from linkgraph.markdown.metered import MeteredState, metered

_BLANKS = re.compile(r"[ \t\n]*")


def obsidian_markdown() -> MarkdownIt:
    """CommonMark with tables, formulas and wikilinks."""
    md = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table")
    md.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    md.inline.ruler.before("link", "wikilink", wikilink)
    md.normalizeLink = lambda url: url  # type: ignore[method-assign]  # the resolver takes it as it is written
    return md


def wikilink(state: StateInline, silent: bool) -> bool:
    """`[[target#anchor|label]]` and `![[…]]`, as a `wikilink` token whose content is the text in the brackets."""
    embed = state.src[state.pos] == "!"
    opening = state.pos + 1 if embed else state.pos
    closing = wikilink_close(state.src, opening, state.posMax)
    if closing < 0:
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.content = state.src[opening + 2 : closing]
        token.meta = {"embed": embed, "offset": state.pos}
    state.pos = closing + 2
    return True


@cache
def link_parser() -> MarkdownIt:
    return metered(plain_link_parser())


def plain_link_parser() -> MarkdownIt:
    """A parser cut down to the rules that decide what is a block, a link or code. Its tokens say where they are."""
    md = obsidian_markdown().use(footnote_plugin, inline=False, move_to_end=False)
    md.disable(["emphasis", "entity", "footnote_ref", "image", "newline"])
    for rule in md.block.ruler.__rules__:
        if rule.name in ("table", "code", "html_block", "math_block"):
            md.block.ruler.at(rule.name, _noting_starts(rule.fn), {"alt": rule.alt})
    md.inline.ruler.at("backticks", _code_span)
    md.inline.ruler.at("link", _markdown_link)
    md.inline.ruler.before("wikilink", "comment_mark", _comment_mark)
    md.inline.terminator_re = re.compile(r"[\[\]!`<\\$%]")
    return md


class BlockParser:
    """Parses a text one top-level block at a time, at the lines that it is asked for."""

    def __init__(self, source: str, budget: Budget) -> None:
        md = link_parser()
        self._state = MeteredState(source, md, {"budget": budget}, [])
        self._try_rules = md.block.ruler.getRules("")[0]

    def one_block(self, line: int) -> tuple[list[Token], int, int]:
        """The tokens of the first block from `line` on, then the line and the offset after it. Lines count from 1."""
        state = self._state
        state.tokens, state.line = [], state.skipEmptyLines(line - 1)
        if state.line < state.lineMax:
            self._try_rules(state, state.line, state.lineMax, False)
        done = min(state.line, state.lineMax)
        return state.tokens, done + 1, state.bMarks[done]


def parse_inline(text: str, budget: Budget) -> Inline:
    """What the parser finds in the text of one block."""
    md = link_parser()
    tokens: list[Token] = []
    md.inline.tokenize(StateInline(text, md, {"budget": budget}, tokens))
    found = Inline([], [], [])
    for token in tokens:
        if token.type == "wikilink":
            found.add_wikilink(token.content, token.meta["offset"], token.meta["embed"], budget)
        elif token.type == "internal_link":
            found.links.append(token.meta["link"])
        elif token.type == "comment_mark":
            found.marks.append(token.meta["offset"])
        elif token.type == "code_inline":
            found.code_spans.append(token.meta["span"])
    return found


def is_one_piece(text: str, budget: Budget) -> bool:
    """Whether the first piece of inline syntax in `text` is all of it."""
    md = link_parser()
    state = StateInline(text, md, {"budget": budget}, [])
    md.inline.skipToken(state)
    return state.pos == len(text)


def _noting_starts(rule: RuleFuncBlockType) -> RuleFuncBlockType:
    """The same rule, whose tokens note the offset at which they start, past any list marker or quote mark."""

    def noting(state: StateBlock, line: int, end_line: int, silent: bool) -> bool:
        known = len(state.tokens)
        if not rule(state, line, end_line, silent):
            return False
        for token in state.tokens[known:]:
            if token.map:
                first_line, _ = token.map
                token.meta["start"] = state.bMarks[first_line] + state.tShift[first_line]
        return True

    return noting


def _code_span(state: StateInline, silent: bool) -> bool:
    """The library's rule decides; this one records the position that it drops."""
    opening, known = state.pos, len(state.tokens)
    matched = backtick(state, silent)
    if len(state.tokens) > known:
        token = state.tokens[-1]
        token.meta["span"] = unpadded(state.src, opening + len(token.markup), state.pos - len(token.markup))
    return matched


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
    rule, bracket = (image, offset + 1) if embed else (link, offset)
    if not rule(state, True):
        return False
    if silent:
        return True
    after, limit = state.pos, state.posMax
    label_end = state.md.helpers.parseLinkLabel(state, bracket)
    state.pos, state.posMax = bracket + 1, label_end
    state.md.inline.tokenize(state)
    state.pos, state.posMax = after, limit

    blanks = _BLANKS.match(state.src, label_end + 2)
    start = blanks.end() if blanks else label_end + 2
    url = state.md.helpers.parseLinkDestination(state.src, start, after)
    if url.ok and (destination := internal_destination(url.str)):
        angle = 1 if state.src[start] == "<" else 0
        found = InlineLink(destination, offset, start + angle, url.pos - angle, embed, wiki=False)
        state.push("internal_link", "", 0).meta = {"link": found}
    return True
