"""The fast paths against the full parse, and pages that are out to cost too much."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from linkgraph.limits import Budget
from linkgraph.markdown.blocks import token_leaves
from linkgraph.markdown.body import Lines, collect, read_body
from linkgraph.markdown.dialect import parse_inline, plain_link_parser
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode

PIECES = [
    *(
        "[[a]]",
        "![[b#c|d]]",
        "[[",
        "]]",
        "[",
        "]",
        "](",
        "(",
        ")",
        "[x](a.md)",
        "](a:b)",
        "[x](https://e.com)",
        "![y](<b c.png>)",
    ),
    *("`", "``", "```", "~~~", "$", "$$", "%%", "\\", "|", "<", ">", "<b>", "<div>", "<!--", "-->", " ^id", "^"),
    *(
        "\n",
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        " ",
        "  ",
        "    ",
        "\t",
        "# ",
        "## h",
        "#",
        "> ",
        "- ",
        "* ",
        "1. ",
        "2) ",
        "+",
        "---",
        "===",
        "***",
    ),
    *("| a | b |\n|-|-|\n", "-|-", "[^n]: ", "[r]: a", "word", "word", "é", "\u00a0", "!", "-", "_", "1"),
]
MARKDOWN = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def full_parse(text):
    md, tokens = plain_link_parser(), []
    md.block.parse(text.text, md, {}, tokens)
    return collect(token_leaves(tokens, 0), text, lambda content: parse_inline(content, Budget()))


LINES = """- a [[b]];-   [[b]];1. [[c]] ^i;* [[q]];# h [[a]];# h\u00a0;text [[a|b]] `c`;;;<!-- [[a]];-->;```;`;  [[i]];    [[d]];-|-;---;a | [[b]];> [[q]];$$;%%;<span a>[[x]]</span>;[r]: [[a]];[a;b]: [[c]];- ;***;<div>;- a | `b;- b` [[a]] | `"""


@settings(max_examples=2_000)
@given(MARKDOWN | st.lists(st.sampled_from(LINES.split(";")), max_size=7).map("\n".join))
@example("`\n<!--[y](a.md)")
@example("# h\u00a0")
def test_selective_parse_equals_the_full_parse(markdown):
    assert read_body(Lines(markdown), 0, Budget()) == full_parse(Lines(markdown))


@settings(max_examples=500)
@given(st.sampled_from(["", "---\na: ", '---\na: "[[b]]"\n---\n']), MARKDOWN | st.text())
def test_each_wikilink_is_where_it_is_said_to_be(start, rest):
    data = (start + rest).encode()
    text = decode(data).replace("\0", "\ufffd")
    for link in parse_page("a.md", data).links:
        if link.wiki and link.place != "property":
            assert text.split("\n")[link.line - 1][link.column - 1 :].startswith("![[" if link.embed else "[[")
            assert text[link.start : link.end].startswith(link.target)


@given(st.sampled_from(["a.md", "a.canvas"]), st.binary())
def test_any_bytes_are_a_page(path, data):
    assert parse_page(path, data).size == len(data)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (f"---\n{BOMB}---\n", "values in its frontmatter"),
        ("---\na: " + "[" * 100 + "]" * 100 + "\n---\n", "nests its frontmatter"),
        ("> " * 200 + "x", "nests lists or quotes"),
        ("[[a]] " * 10_001, "links"),
        ("[a](" * 60_000, "steps"),
        ("x" * 3_000_000, "larger than"),
    ],
    ids=lambda value: value[:12],
)
def test_page_past_a_limit_is_a_finding_and_stops_no_other(folder, text, limit):
    findings = folder.write({"bad.md": text, "good.md": "![[none.png]]"}).json("lint", expect=1)["findings"]
    assert any(item["rule"] == "too-complex" and limit in item["message"] for item in findings)
    assert any(item["rule"] == "missing-attachment" for item in findings)
