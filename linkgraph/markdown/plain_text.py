"""Markdown as the words that a reader sees, line for line, for search, titles and summaries.

The page's parse says where the blocks and comments are. Inside a block, one pass of a pattern drops the markup: an
inline parse is many times slower and loses the lines, and a mistake here costs only a stray symbol in a snippet.
"""

import html
import re
from collections.abc import Iterator

from linkgraph.markdown.comments import blanked
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.link_syntax import split_label
from linkgraph.page import Leaf, Page, decode

_MAX_TITLE_CHARS = 240
_TASK_OR_CALLOUT = re.compile(r"\A(?:\[.\](?: |$)|\[![\w-]+\][-+]?)")
_MARGIN = re.compile(r"\n[ \t>]+")
_MARKUP = re.compile(
    r"""
    (?=[`%<!\[\\&*_=~|^])(?:
        (?P<ticks>`{1,2})(?P<code>[^\n]{1,300}?)(?P=ticks)
      | (?P<comment>%%(?s:.*?)%%|<!--(?:(?!<!--|-->)(?s:.))*+-->)
      | !?\[\[(?P<wikilink>[^\[\]\n]{1,500}+)\]\]
      | !?\[(?P<label>(?:[^\[\]\n]|\[[^\[\]\n]{0,200}+\]){0,500}+)\]\((?:[^()\n]|\([^()\n]{0,200}+\)){0,1000}+\)
      | \\(?P<escaped>[!-/:-@\[-`{-~])
      | (?P<entity>&\#?\w{1,30};)
      | (?P<gap>\||</?(?:a|br|button|center|details|div|h[1-6]|iframe|img|li|p|summary|t[dhr]|table|ul)
          (?:[ /][^<>\n]{0,1000}+)?>)
      | </?(?:b|code|em|font|i|kbd|mark|small|span|strong|su[bp]|u)(?:[ ][^<>\n]{0,1000}+)?>
      | (?<![^ \n])\^[A-Za-z0-9-]{1,100}+$                      # a block id
      | (?<![ ])(?:\*{1,3}|==|~~)|(?:\*{1,3}+|==|~~)(?![ ])
      | (?<!(?a:\w))_(?P<emphasis>[^\W_][^_\n]{0,200}+)_(?!(?a:\w))
    )
    """,
    re.MULTILINE | re.VERBOSE,
)


def page_title(path: str, page: Page) -> str:
    """What to call a page: its title as plain words, or else its file's name."""
    words = plain_words((page.title or "")[:_MAX_TITLE_CHARS]).split()
    return " ".join(words) or path.rpartition("/")[2].removesuffix(".md")


def plain_lines(page: Page, text: str) -> Iterator[tuple[int, str]]:
    """Each line of a page's paragraphs, with its number. Code is kept as it is, and comments are dropped."""
    # A page that could not be parsed may have a comment anywhere.
    text = blanked(text, [(start, end, hidden) for start, end, hidden in page.comments if hidden or page.opaque])
    for kind, line, _, start, end, _, _ in [_whole_body(page, text)] if page.opaque else page.leaves:
        words = text[start:end]
        if kind not in ("fence", "code"):
            words = plain_words(_MARGIN.sub("\n", _TASK_OR_CALLOUT.sub("", words)))
        yield from enumerate(words.split("\n"), line + 1 if kind == "fence" else line)


def _whole_body(page: Page, text: str) -> Leaf:
    index = LineIndex(text)
    return "text", page.body_line, len(index.lines), index.start_of(page.body_line), len(text), 0, ""


def plain_text(markdown: str) -> str:
    """The words of some Markdown that is no page, such as an agent's report."""
    from linkgraph.markdown.read_page import parse_page

    data = f"\n{markdown}".encode(errors="replace")  # after a line break, `---` opens no frontmatter
    return "\n".join(words for _, words in plain_lines(parse_page("page.md", data), decode(data)))


def plain_words(inline: str) -> str:
    """The inline Markdown of one block or property without its markup, comments and addresses. Lines are kept."""
    return _MARKUP.sub(_shown, inline)


def _shown(match: re.Match[str]) -> str:
    kind = match.lastgroup
    if kind is None:
        return ""
    content = match[kind]
    match kind:
        case "comment":
            return "\n" * content.count("\n")
        case "wikilink":
            destination, label = split_label(content)
            return label or destination.replace("#", " ")
        case "label":
            return plain_words(content)
        case "entity":
            return html.unescape(content).replace("\n", " ")
        case "gap":
            return " "
    return content
