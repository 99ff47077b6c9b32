"""Obsidian's Markdown as markdown-it-py rules, for the linter and the reader alike."""

import re
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin

from linkgraph.limits import MAX_NESTING, MAX_WIKILINK_CHARS

# JavaScript's decodeURI leaves the escapes of these characters alone: # $ & + , / : ; = ? @
_RESERVED_ESCAPE = re.compile(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)


def obsidian_markdown() -> MarkdownIt:
    """CommonMark with tables, formulas and wikilinks."""
    md = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING}).enable("table")
    md.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
    md.inline.ruler.before("link", "wikilink", wikilink)
    return md


def wikilink(state: StateInline, silent: bool) -> bool:
    """`[[target#anchor|label]]` and `![[…]]`, as a `wikilink` token whose content is the text in the brackets."""
    embed = state.src[state.pos] == "!"
    opening = state.pos + embed
    closing = wikilink_close(state.src, opening, state.posMax)
    if closing < 0:
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.content = state.src[opening + 2 : closing]
        token.meta = {"embed": embed, "offset": state.pos}
    state.pos = closing + 2
    return True


def wikilink_close(text: str, opening: int, end: int) -> int:
    """Where the `]]` is of the wikilink that opens at `opening`, or -1 if none opens there."""
    if not text.startswith("[[", opening):
        return -1
    closing = text.find("]]", opening + 2, min(end, opening + MAX_WIKILINK_CHARS))
    if closing < 0:
        return -1
    inside = text[opening + 2 : closing]
    # Of `[[ and [[Page]]`, only the second pair opens a link.
    return closing if inside.strip() and "\n" not in inside and "[[" not in inside else -1


def split_label(inside: str) -> tuple[str, str | None]:
    """A wikilink's destination and label. In a table the bar is written `\\|`."""
    bar = inside.find("|")
    if bar <= 0:
        return inside.strip(), None
    return inside[:bar].removesuffix("\\").strip(), inside[bar + 1 :].strip()


def split_anchor(destination: str) -> tuple[str, str | None]:
    target, _, anchor = destination.partition("#")
    return target.strip(), anchor.strip() or None


def internal_destination(url: str) -> str | None:
    """What a Markdown link's URL names in the vault, or None if it is empty or external."""
    if not url or url.startswith("//") or (":" in url and not url.startswith(("./", "../"))):
        return None
    return unquote(_RESERVED_ESCAPE.sub("%25", url)) if "%" in url else url
