"""The fast paths against the full parse, and pages that are out to cost too much."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from linkgraph.limits import Budget
from linkgraph.markdown.blocks import token_blocks
from linkgraph.markdown.body import collect, read_body
from linkgraph.markdown.dialect import parse_inline, plain_link_parser
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from tests.linkgraph.random_markdown import MARKDOWN


def full_parse(index):
    md, tokens = plain_link_parser(), []
    md.block.parse(index.text, md, {}, tokens)
    return collect(token_blocks(tokens, index), index.text, lambda content: parse_inline(content, Budget()))


@settings(max_examples=1_500)
@given(MARKDOWN)
@example("`\n<!--[y](a.md)")
@example("# h\u00a0")
def test_selective_parse_equals_the_full_parse(markdown):
    assert read_body(LineIndex(markdown), 1, Budget()) == full_parse(LineIndex(markdown))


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
    messages = {item["rule"]: item["message"] for item in findings}
    assert limit in messages["too-complex"]
    assert "missing-attachment" in messages
