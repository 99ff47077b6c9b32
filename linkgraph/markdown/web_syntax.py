"""The links and places that GitHub and site generators know, and Obsidian does not record.

They are reference definitions, addresses and names in HTML tags, and `{#name}`. The page's parse says where these may
stand: a tag in any block but code, and a definition on a line that belongs to no block.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.markdown.body import Body, page_link
from linkgraph.markdown.comments import is_commented
from linkgraph.markdown.inline import InlineLink
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.link_syntax import internal_destination, label_key, url_after_wikilink
from linkgraph.page import Heading, Link, NamedPlace, Place

# These stay text until a page needs them, since compiling them all would slow each run of the hook.
NAME_IN_BRACES = r"(?m)(?:(?<=[*`)])|(?=\{[^{}\n]*+\}$))\{:? ?#([\w:.-]++)(?: \.[\w-]++)*+ ?\}"
_DEFINITION = r"(?m)^[ \t>*+\d.-]*+\[(?!\^)([^\[\]\n]{1,999}+)\]:[ \t]*+(?:\n[ \t>]*+)?(?:<([^<>\n]*+)>|(\S++))"
_TAG = r"""(?s)<!--.*?(?:-->|\Z)|(?<!\\)<(?P<name>[a-zA-Z][a-zA-Z0-9]*+)(?:\s(?:[^<>"']|"[^"<]*+"|'[^'<]*+')*+)?>"""
_ATTRIBUTE = r"""\s([\w:-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s"'>]++))"""
_INCLUDE = r"(?m)^[ \t]*+(?:--8<--|::: [\w-]+[.-][\w.-]+$|\{%-? *include|\{\{ *#include)"

_TELLING_HTML = re.compile(r"""<(?:[hH][1-6]|\w++\s[^<]*?(?i:(?:id|name)\s*=|(?:href|src)\s*=(?!["']?http)))""")
ADDRESS_ATTRIBUTES = {"a": "href", "audio": "src", "img": "src", "source": "src", "video": "src"}
_VERBATIM = ("fence", "code", "math")


class WebSyntax(NamedTuple):
    """What a page holds for GitHub. The fields are as in `Page`, and `links` are all the links of its body."""

    links: list[Link]
    inner_headings: tuple[Heading, ...]
    named_places: tuple[NamedPlace, ...]
    includes_text: bool


class Tag(NamedTuple):
    """An opening HTML tag. `values` has the span of each attribute's value."""

    name: str
    start: int
    end: int
    values: dict[str, tuple[int, int]]


def read_web_syntax(index: LineIndex, body: Body, body_line: int, links: list[Link]) -> WebSyntax:
    """`links` are those that Obsidian finds in the body."""
    text = index.text
    tags = _shown_tags(text, body) if _TELLING_HTML.search(text) else []
    definitions = list(_definitions(index, body, body_line)) if "]:" in text else []
    links = [*links, *(link for tag in tags if (link := _tag_link(index, body, tag)))]
    if definitions or "]](" in text:
        links = _with_markdown_links(index, body, links, definitions)
    names = [(name, tag.start) for tag in tags for name in place_names(text, tag)]
    if "{#" in text or "{ #" in text or "{:" in text:
        names += [(found[1], found.start()) for found in _in_prose(NAME_IN_BRACES, text, body)]
    top_lines = {line for _, _, line in body.headings}
    return WebSyntax(
        links,
        tuple(
            (0, text[start:end], line)
            for kind, line, _, start, end, _, _ in body.leaves
            if kind == "heading" and line not in top_lines
        ),
        tuple((name, index.line_at(at)) for name, at in names if not is_commented(body.comments, at, at + 1)),
        any(mark in text for mark in ("--8<--", ":::", "include ")) and any(_in_prose(_INCLUDE, text, body)),
    )


def html_tags(text: str, start: int, end: int) -> Iterator[Tag]:
    """The opening tags in a stretch of text, but for those in HTML comments."""
    for tag in re.compile(_TAG).finditer(text, start, end):
        if tag["name"]:
            attributes = re.compile(_ATTRIBUTE).finditer(text, *tag.span())
            values = {found[1].lower(): found.span(found.lastindex or 0) for found in attributes}
            yield Tag(tag["name"].lower(), *tag.span(), values)


def place_names(text: str, tag: Tag) -> list[str]:
    """The names by which a link can lead to a tag: its `id`, an anchor's `name`, and the slug of a heading."""
    from html import unescape

    from linkgraph.links.anchors import github_slug

    keys = ("id", "name") if tag.name == "a" else ("id",)
    names = [unescape(text[slice(*tag.values[key])]) for key in keys if key in tag.values]
    if re.fullmatch("h[1-6]", tag.name) and (close := text.find(f"</{tag.name}", tag.end, tag.end + 1_000)) > 0:
        names.append(github_slug(text[tag.end : close].strip()))
    return [name for name in names if name]


def _shown_tags(text: str, body: Body) -> list[Tag]:
    blocks = ((start, end) for kind, _, _, start, end, _, _ in body.leaves if kind not in _VERBATIM)
    return [tag for start, end in blocks for tag in html_tags(text, start, end) if not _in_code_span(body, tag.start)]


def _in_prose(pattern: str, text: str, body: Body) -> Iterator[re.Match[str]]:
    for kind, _, _, start, end, _, _ in body.leaves:
        if kind not in _VERBATIM:
            found = re.compile(pattern).finditer(text, start, end)
            yield from (match for match in found if not _in_code_span(body, match.start()))


def _in_code_span(body: Body, offset: int) -> bool:
    before = bisect_right(body.code_spans, (offset + 1,))
    return any(offset < end for _, end in body.code_spans[before - 1 : before])


def _tag_link(index: LineIndex, body: Body, tag: Tag) -> Link | None:
    from html import unescape

    span = tag.values.get(ADDRESS_ATTRIBUTES.get(tag.name, "")) or _only_candidate(index.text, tag)
    if span is None:
        return None
    url = unescape(index.text[slice(*span)])
    if url.startswith("#") and any(name in ("title", "role") or name.startswith("data-") for name in tag.values):
        return None  # it is there for its tooltip or for a script, and is not meant to lead anywhere
    return _link(index, body, url, tag.start, span, "html", embed=tag.name != "a")


def _only_candidate(text: str, tag: Tag) -> tuple[int, int] | None:
    """A `srcset` that is one plain address, as a `<picture>` has for each theme on GitHub."""
    span = tag.values.get("srcset") if tag.name == "source" else None
    return span if span and not re.search(r"[\s,]", text[slice(*span)]) else None


def _link(
    index: LineIndex, body: Body, url: str, offset: int, span: tuple[int, int], place: Place, embed: bool = False
) -> Link | None:
    """None for an address that leaves the vault, or that a template fills in."""
    destination = internal_destination(url.strip())
    if destination in (None, "#") or re.search(r"\{[{%]|\$\{|<%", url):
        return None
    found = InlineLink(destination or "", offset, *span, embed, wiki=False)
    return page_link(found, index, "dormant" if body.hides(found) else place)


def _definitions(index: LineIndex, body: Body, body_line: int) -> Iterator[re.Match[str]]:
    """The lines that the parser took for reference definitions, which are those of that form in no block."""
    first_lines = [line for _, line, *_ in body.leaves]
    for definition in re.compile(_DEFINITION).finditer(index.text, index.start_of(body_line)):
        line = index.line_at(definition.start())
        before = bisect_right(first_lines, line)
        if not any(line <= last_line for _, _, last_line, *_ in body.leaves[before - 1 : before]):
            yield definition


def _with_markdown_links(
    index: LineIndex, body: Body, links: list[Link], definitions: list[re.Match[str]]
) -> list[Link]:
    """`links` with the definitions, and with each wikilink marked that is a Markdown link's label to GitHub."""
    text = index.text
    defined = {label_key(definition[1]) for definition in definitions}
    used = (
        {label_key(found[1]) for found in _in_prose(r"\[([^\[\]]{1,999}+)\](?!\()", text, body)} if defined else set()
    )
    result: list[Link | None] = []
    for link in links:
        if link.wiki and not link.embed:
            opening = index.start_of(link.line) + link.column - 1
            closing = text.index("]]", link.end)
            used.add(label_key(link.destination))  # Foam defines `[[page|label]]` as `[page]`
            if url := url_after_wikilink(text, closing + 2):
                result.append(_link(index, body, url[1], opening, url.span(1), "after-wikilink"))
            labels = {label_key(link.destination), label_key(text[opening + 2 : closing])}
            link = link._replace(is_label=bool(url or labels & defined))
        result.append(link)
    for definition in definitions:
        label, group = label_key(definition[1]), definition.lastindex or 0
        url_text = re.sub(r"\\([^\w\s])", r"\1", definition[group])
        place: Place = "definition" if label in used else "dormant"
        used.discard(label)  # of two definitions, the first counts
        result.append(_link(index, body, url_text, definition.start(1) - 1, definition.span(group), place))
    return [link for link in result if link]
