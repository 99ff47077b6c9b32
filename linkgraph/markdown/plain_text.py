"""Markdown as the words that a reader sees, line for line.

This is one pass of patterns rather than a parse: a parse is many times slower and loses the lines within a
paragraph, and a mistake here costs only a stray symbol in a snippet. Its time is linear in the text.
"""

import html
import re

from linkgraph.markdown.link_syntax import split_label

_MARKUP = re.compile(
    r"""
      ^[ \t>]{0,40}+(?:[-*+][ ]|\d{1,9}\.[ ])?(?P<fence>`{3,}+|~{3,}+)[^`\n]*+$
        (?P<block>(?s:.*?))(?:^[ \t>]{0,40}+(?P=fence)[`~]*+[ \t]*+$|\Z)
    | ^[ \t|:=*_-]{3,}+$                                        # a rule, or the line under a table's head
    | ^[ \t>]*+(?:\#{1,6}[ ]|(?:[-*+]|\d{1,9}[.)])[ ](?:\[.\][ ])?|\[![\w-]+\][-+]?)?
    | (?=[`%<!\[\\&*_=~|^])(?:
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


def plain_text(markdown: str) -> str:
    """Has as many lines as `markdown`. Code is kept as it is; comments and the addresses of links are dropped."""
    return _MARKUP.sub(_shown, markdown)


def _shown(match: re.Match[str]) -> str:
    if (kind := match.lastgroup) is None:
        return ""
    content = match[kind]
    match kind:
        case "comment":
            return "\n" * content.count("\n")
        case "wikilink":
            destination, label = split_label(content)
            return label or destination.replace("#", " ")
        case "label":
            return plain_text(content)
        case "entity":
            return html.unescape(content).replace("\n", " ")
        case "gap":
            return " "
    return content
