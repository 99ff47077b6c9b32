"""A Hypothesis strategy for short Markdown texts that are dense in syntax."""

from hypothesis import strategies as st

_PIECES = [
    *("[[a]]", "![[b#c|d]]", "[[", "]]", "[", "]", "](", "(", ")", "[x](a.md)", "](a:b)", "[x](https://e.com)"),
    *("![y](<b c.png>)", "`", "``", "`c`", "`` ` ``", "` d `", "```", "~~~", "$", "$$", "%%", "\\", "|", "<", ">"),
    *("<b>", "<div>", "<!--", "-->", " ^id", "^", "\n", "\n", "\n", "\n\n", "\n\n", " ", "  ", "    ", "\t"),
    *("# ", "## h", "#", "> ", "- ", "* ", "1. ", "2) ", "+", "---", "===", "***", "| a | b |\n|-|-|\n", "-|-"),
    *("[`x` y](../a%20b.md#c)", "![x](a.png)", "(a.md)"),
    *("[^n]: ", "[r]: a", "word", "word", "é", "\u00a0", "!", "-", "_", "1"),
]
_LINES = [
    *("- a [[b]]", "-   [[b]]", "1. [[c]] ^i", "* [[q]]", "# h [[a]]", "#  h\u00a0", "text [[a|b]] `c`", "", "", ""),
    *("<!-- [[a]]", "-->", "```", "```Py x", "~~~", "`", "a `b ", "  [[i]]", "    [[d]]", "-|-", "---", "a | [[b]]"),
    *("> [[q]]", "$$", "%%", "<span a>[[x]]</span>", "[r]: [[a]]", "[a", "b]: [[c]]", "- ", "***", "<div>"),
    *("- a | `b", "- b` [[a]] | `", "| 1 | `x\\|y` |", "|| > |", "|-|-|", "1 | 2 | 3"),
]
_MARGINS = ["", "", "", "> ", "> ", ">", "  ", "- ", "1. ", "> - ", "\t", "[^n]: "]
_lines = st.sampled_from(_LINES)
_margins = st.sampled_from(_MARGINS)

MARKDOWN = st.one_of(
    st.lists(st.sampled_from(_PIECES), max_size=25).map("".join),
    st.lists(_lines, max_size=7).map("\n".join),
    st.lists(st.builds(str.__add__, _margins, _lines), max_size=7).map("\n".join),
    st.builds(lambda margin, lines: "\n".join(margin + line for line in lines), _margins, st.lists(_lines, max_size=7)),
)
