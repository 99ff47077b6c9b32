"""The linter's parser, with the syntax that matters only to a reader: callouts, tasks, highlights and tags."""

import re
import unicodedata
from functools import cache
from html import escape
from statistics import fmean

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.parser_inline import RuleFuncInlineType
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.gfm_autolink import gfm_autolink_plugin

from linkgraph.limits import Budget
from linkgraph.markdown.dialect import obsidian_markdown, wikilink
from linkgraph.markdown.link_syntax import split_label, url_after_wikilink
from linkgraph.markdown.metered import metered
from linkgraph.markdown.web_syntax import NAME_IN_BRACES, html_tags, place_names
from linkgraph.page import Page
from vault.publish.redaction import without_comments

_CALLOUT = re.compile(r"\[!([^\]\n|]{1,50})(?:\|[^\]\n]{0,200})?\]([-+]?)[ \t]*(.*)\n?")
_TASK = re.compile(r"\[([^\[\]\n])\](?:[ \t]+|$)")
_TAG = re.compile(r"(?<!\S)#(?!\d+(?![\w/-]))[\w/-]+")
_NAME_IN_BRACES = re.compile(NAME_IN_BRACES)
_SOURCE_LABEL = re.compile(r"\[@([\w.-]{1,100})\]")


def parse_body(text: str, page: Page, budget: Budget) -> list[Token]:
    """The tokens of a page, less its frontmatter and comments. Their lines are the page's. Raises `TooComplex`."""
    shown = without_comments(text, [(start, end, hidden) for start, end, hidden in page.comments if hidden])
    *frontmatter, body = f"{shown}\n".split("\n", page.body_line - 1)
    return reader_markdown().parse("\n" * len(frontmatter) + body.removesuffix("\n"), {"budget": budget})


@cache
def reader_markdown() -> MarkdownIt:
    md = obsidian_markdown().enable("strikethrough").use(footnote_plugin).use(gfm_autolink_plugin)
    md.inline.ruler.at("emphasis", _beside_cjk(emphasis.tokenize))
    md.inline.ruler.at("strikethrough", _beside_cjk(strikethrough.tokenize))
    md.inline.ruler.at("wikilink", _wikilink_or_label)
    md.inline.ruler.push("name_in_braces", _name_in_braces)
    md.inline.ruler.push("highlight", _highlight_mark)
    md.inline.ruler.push("tag", _tag)
    md.inline.ruler.push("source_label", _source_label)
    md.core.ruler.after("block", "callouts", _callouts)
    md.core.ruler.after("callouts", "tasks", _tasks)
    md.core.ruler.after("footnote_tail", "lines_and_highlights", _lines_and_highlights)
    md.core.ruler.push("named_tags", _named_tags)
    return metered(md)


def _beside_cjk(rule: RuleFuncInlineType) -> RuleFuncInlineType:
    """Chinese, Japanese and Korean put no space after bold text, where CommonMark wants one if it ends in a stop."""

    def lenient(state: StateInline, silent: bool) -> bool:
        start, known = state.pos, len(state.delimiters)
        if not rule(state, silent):
            return False
        before, after = state.src[start - 1 : start] or " ", state.src[state.pos : state.pos + 1] or " "
        if state.src[start] != "_" and (_is_cjk(before) or _is_cjk(after)):
            for delimiter in state.delimiters[known:]:
                delimiter.open, delimiter.close = not after.isspace(), not before.isspace()
        return True

    return lenient


def _is_cjk(char: str) -> bool:
    return unicodedata.east_asian_width(char) in ("W", "F", "H")


def _wikilink_or_label(state: StateInline, silent: bool) -> bool:
    """A wikilink, with the `address` that GitHub would follow in its place, and the `tail` of text that gave it."""
    if not wikilink(state, silent):
        return False
    if not silent and not (token := state.tokens[-1]).meta["embed"]:
        references = state.env.get("references", {})
        destination, _ = split_label(token.content)
        defined = references.get(normalizeReference(token.content)) or references.get(normalizeReference(destination))
        written = url_after_wikilink(state.src[: state.posMax], state.pos)
        if written:
            token.meta |= {"address": written[1], "tail": written[0]}
            state.pos = written.end()
        elif defined:
            token.meta["address"] = defined["href"]
    return True


def _name_in_braces(state: StateInline, silent: bool) -> bool:
    """`{#name}`, by which site generators name a place."""
    match = _NAME_IN_BRACES.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = _anchor(match[1])
    state.pos = match.end()
    return True


def _named_tags(state: StateCore) -> None:
    """Put an anchor before each HTML tag that a link can name, since the sanitiser may drop the tag or its id."""
    for token in (token for block in state.tokens for token in (block, *(block.children or ()))):
        if token.type in ("html_block", "html_inline"):
            html, pieces, done = token.content, [], 0
            for tag in html_tags(html, 0, len(html)):
                if tag.name != "a" or tag.values.keys() != {"name"}:
                    pieces += [html[done : tag.start], *map(_anchor, place_names(html, tag))]
                    done = tag.start
            token.content = "".join([*pieces, html[done:]])


def _anchor(name: str) -> str:
    return f'<a name="{escape(name)}"></a>'


def _highlight_mark(state: StateInline, silent: bool) -> bool:
    if not state.src.startswith("==", state.pos, state.posMax):
        return False
    if not silent:
        before, after = state.src[state.pos - 1 : state.pos], state.src[state.pos + 2 : state.pos + 3]
        token = state.push("highlight_mark", "mark", 0)
        token.meta = {"opens": bool(after.strip(" \n=")), "closes": bool(before.strip(" \n="))}
    state.pos += 2
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    return _take(state, silent, "tag", _TAG)


def _source_label(state: StateInline, silent: bool) -> bool:
    """`[@id]`, by which some wikis refer to an entry of `sources:`."""
    return not silent and _take(state, silent, "source_label", _SOURCE_LABEL)


def _take(state: StateInline, silent: bool, kind: str, pattern: re.Pattern[str]) -> bool:
    match = pattern.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        state.push(kind, "", 0).content = match[0]
    state.pos = match.end()
    return True


def _callouts(state: StateCore) -> None:
    """A quote that opens with `[!kind] Title` becomes `callout_open`, the title, `callout_body`, `callout_close`."""
    tokens: list[Token] = []
    quotes: list[Token] = []
    for index, token in enumerate(state.tokens):
        tokens.append(token)
        if token.type == "blockquote_close":
            opener = quotes.pop()
            if opener.type == "callout_open":
                token.type, token.meta = "callout_close", opener.meta
        elif token.type == "blockquote_open":
            quotes.append(token)
            text = _first_text(state.tokens, index)
            if text and (match := _CALLOUT.match(text.content)):
                token.type, token.meta = "callout_open", {"kind": match[1].strip().lower(), "fold": match[2]}
                title = match[3] or match[1].strip().capitalize()
                tokens.append(Token("inline", "", 0, content=title, children=[], level=text.level))
                tokens.append(Token("callout_body", "", 0, meta=token.meta, level=text.level))
                text.content = text.content[match.end() :]
    state.tokens = tokens


def _tasks(state: StateCore) -> None:
    """Give `[ ]` items their checkboxes. As in Obsidian, any character between the brackets marks a task as done."""
    for index, token in enumerate(state.tokens):
        text = _first_text(state.tokens, index) if token.type == "list_item_open" else None
        if text and (match := _TASK.match(text.content)):
            token.attrJoin("class", "task")
            text.content = text.content[match.end() :]
            text.children = [Token("checkbox", "", 0, content=match[1])]


def _first_text(tokens: list[Token], opener: int) -> Token | None:
    return tokens[opener + 2] if tokens[opener + 1].type == "paragraph_open" else None


def _lines_and_highlights(state: StateCore) -> None:
    """Keep a paragraph's line breaks, and pair its `==` marks."""
    for block in state.tokens:
        keep_lines = "\n" in block.content and block.type == "inline" and not _is_wrapped(block.content)
        opened = None
        for token in block.children or ():
            if token.type == "softbreak" and keep_lines:
                token.type = "hardbreak"
            elif token.type == "highlight_mark":
                if opened and token.meta["closes"]:
                    opened.type, opened.nesting, token.type, token.nesting = "mark_open", 1, "mark_close", -1
                    opened = None
                elif token.meta["opens"]:
                    opened = token


def _is_wrapped(paragraph: str) -> bool:
    """Whether prose was wrapped at a column. It would come out ragged if its breaks were kept, as Obsidian does."""
    lines = paragraph.split("\n")
    lengths = [len(line) for line in lines[:-1]]
    return fmean(lengths) >= 55 and max(lengths) <= 130 and not all(line.startswith("**") for line in lines)
