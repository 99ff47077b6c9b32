"""A page's paragraphs and comments: by example, and against a whole parse by markdown-it-py."""

import json
import marshal
import re

import pytest
from hypothesis import example, given, settings
from mdit_py_plugins.footnote import footnote_plugin

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.markdown.comments import blanked, is_commented
from linkgraph.markdown.dialect import obsidian_markdown
from linkgraph.markdown.paragraphs import paragraphs
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from tests.linkgraph.random_markdown import MARKDOWN

PAGE = """\
---
files: [cart.py]
---
Opening `words`,
on two lines.

# Cart

- Holds `` a`b ``
  1. nested

     more of it

> ## Aside
> ```Python title="x"
> total = 1
> ```

| name | default |
|---|---|
| `a\\|b` | 3 |
| short

## Tax

    indented

<div>
</div>

$$
x
$$

%%
Draft.
%%
"""


def read(markdown):
    data = markdown.encode()
    return paragraphs(parse_page("a.md", data), decode(data))


@pytest.mark.parametrize("saved", [PAGE, "\ufeff" + PAGE.replace("\n", "\r\n")], ids=["clean", "BOM and CRLF"])
def test_each_leaf_block_is_a_paragraph(saved):
    assert [(p.kind, p.line, p.last_line, p.depth, p.section, p.text) for p in read(saved)] == [
        ("text", 4, 5, 0, "", "Opening `words`,\non two lines."),
        ("heading", 7, 7, 0, "Cart", "Cart"),
        ("item", 9, 9, 1, "Cart", "Holds `` a`b ``"),
        ("item", 10, 10, 2, "Cart", "nested"),
        ("text", 12, 12, 2, "Cart", "more of it"),
        ("heading", 14, 14, 0, "Cart", "Aside"),
        ("fence", 15, 17, 0, "Cart", "> total = 1\n"),
        ("header-row", 19, 19, 0, "Cart", "| name | default |"),
        ("row", 21, 21, 0, "Cart", "| `a\\|b` | 3 |"),
        ("row", 22, 22, 0, "Cart", "| short"),
        ("heading", 24, 24, 0, "Tax", "Tax"),
        ("code", 26, 26, 0, "Tax", "indented"),
        ("html", 28, 29, 0, "Tax", "<div>\n</div>"),
        ("math", 31, 33, 0, "Tax", "$$\nx\n$$"),
        ("text", 35, 37, 0, "Tax", "%%\nDraft.\n%%"),
    ]


def test_code_spans_are_where_they_are_said_to_be():
    spans = [span for paragraph in read(PAGE) for span in paragraph.spans]
    assert [span.text for span in spans] == ["words", "a`b", "a\\|b"]
    assert [PAGE[span.start : span.end] for span in spans] == ["words", "a`b", "a\\|b"]


def test_row_has_its_cells_and_its_tables_header():
    rows = [paragraph for paragraph in read(PAGE) if paragraph.cells]
    assert [[cell.text for cell in row.cells] for row in rows] == [["name", "default"], ["`a\\|b`", "3"], ["short", ""]]
    assert [paragraph for paragraph in read(PAGE) if paragraph.header == ("name", "default")] == rows


def test_fence_has_its_language_in_lower_case():
    assert [paragraph.language for paragraph in read(PAGE) if paragraph.language] == ["python"]


def test_offset_gives_its_line():
    prose, fence = read("one\n`two`\n\n```\nthree\n```")
    assert prose.line_at(prose.spans[0].start) == 2
    assert fence.line_at(fence.start) == 5


def test_what_a_page_keeps_of_its_paragraphs_can_be_marshalled():
    facts = parse_page("a.md", PAGE.encode())[3:]
    assert marshal.loads(marshal.dumps(facts)) == facts


@pytest.mark.parametrize(
    ("markdown", "commented"),
    [
        ("%% a %%", [True]),
        ("a %% b %%", [False]),
        ("a %% b\n\nc\n\n```\nd\n```\n\ne %%\n\nf", [False, True, True, True, False]),
        ("a\n\n%% never closed\n\nb", [False, True, True]),
        ("100%% sure\n\nb", [False, False]),
        ("`%%`\n\nb\n\n`%%`", [False, False, False]),
    ],
)
def test_paragraph_is_commented_when_a_comment_hides_all_of_it(markdown, commented):
    assert [paragraph.commented for paragraph in read(markdown)] == commented


def canvas(*cards):
    return json.dumps({"nodes": [{"type": "text", "text": card} for card in cards]})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "shown %% private %% last"),
        ("a.md", "shown\n\n> %%\n> private\n>\n> private %%\n\nlast"),
        ("a.md", "shown\n\n<div>%% private %%</div>\n\nlast"),
        ("a.md", "| shown | %% private %% |\n|-|-|\n| last |"),
        ("a.md", "```\n%% shown\n```\n\nlast\n\n%% private\n\nprivate"),
        ("a.md", "shown last %% private\n\nprivate"),
        ("a.md", "shown last %% private %%\n\n" + ">" * 200),
        ("a.md", "shown last" + " " * MAX_PARSED_BYTES + "%% private %%"),
        ("a.canvas", canvas('"shown" é\n%% "private" 😀\n%% last')),
        ("a.canvas", canvas("shown %% private", "last")),
        ("a.canvas", canvas("shown last %% private %%")[:-1]),
    ],
    ids=lambda value: value[:30],
)
def test_comments_cover_all_private_text_and_no_other(path, text):
    public = blanked(text, parse_page(path, text.encode()).comments)
    assert re.findall("shown|private|last", public) == ["shown", "last"]
    assert [len(line) for line in public.split("\n")] == [len(line) for line in text.split("\n")]


def test_canvas_without_its_comments_is_still_json():
    text = canvas('a %% "b"\n%% c', "%% é")
    public = json.loads(blanked(text, parse_page("a.canvas", text.encode()).comments))
    assert [node["text"].split() for node in public["nodes"]] == [["a", "c"], []]


def test_code_span_in_a_comment_can_be_told_from_the_others():
    text = "`shown` %% `hidden` %%"
    page = parse_page("a.md", text.encode())
    assert [is_commented(page.comments, start, end) for start, end in page.code_spans] == [False, True]


ORACLE = obsidian_markdown().use(footnote_plugin, inline=False, move_to_end=False).disable("footnote_ref")
KINDS = {"fence": "fence", "code_block": "code", "html_block": "html", "math_block": "math"}


def bare(text):
    """Without what the parser takes from the margins of a block's lines, or from a cell."""
    return re.sub(r"[\s>\\]", "", text)


def code_spans(tokens):
    for token in tokens:
        if token.type == "code_inline":
            yield bare(token.content)
        yield from code_spans(ORACLE.parseInline(token.content) if token.type == "wikilink" else token.children or ())


def oracle(markdown):
    """For each leaf: its kind, lines and depth, its content or cells, and its code spans."""
    tokens, leaves, depth = ORACLE.parse(markdown), [], 0
    for number, token in enumerate(tokens):
        kind, contents = None, []
        if token.type.startswith("list_item"):
            depth += token.nesting
        elif token.type == "paragraph_open":
            kind = "item" if tokens[number - 1].type == "list_item_open" else "text"
        elif token.type == "heading_open":
            kind = "heading"
        elif token.type == "tr_open":
            kind = "header-row" if tokens[number - 1].type == "thead_open" else "row"
        elif token.type in KINDS:
            kind = KINDS[token.type]
            contents = [bare(f"$${token.content}$$" if kind == "math" else token.content)]
        elif token.type == "inline":
            *_, texts, spans = leaves[-1]
            texts.append(bare(token.content))
            spans.extend(code_spans(ORACLE.parseInline(token.content)))
        if kind:
            leaves.append((kind, token.map[0] + 1, token.map[1], depth, contents, []))
    return leaves


@settings(max_examples=1_500)
@given(MARKDOWN)
@example("See [[cart#add|`Cart.add`]].")
@example("1. 1 | `2`\n   -|-\n   1 | 1")
@example("> a `b\n> c` [[d]]\ne `f`")
def test_paragraphs_are_the_leaves_of_a_whole_parse(markdown):
    markdown = "\n" + markdown  # so that no `---` opens frontmatter
    found = [
        (
            p.kind,
            p.line,
            p.last_line,
            p.depth,
            [bare(part.text) for part in p.cells or [p]],
            [bare(s.text) for s in p.spans],
        )
        for p in read(markdown)
    ]
    assert found == oracle(markdown)
