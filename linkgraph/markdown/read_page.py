"""Bytes to a `Page`. Bad content becomes a flaw of the page and never an exception."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from linkgraph.hazards import find_conflicts, find_secrets
from linkgraph.limits import MAX_FLAWS, MAX_LINKS, MAX_PARSED_BYTES, Budget, TooComplex
from linkgraph.markdown.body import page_link, read_body
from linkgraph.markdown.comments import is_commented, possible_comments
from linkgraph.markdown.inline import whole_link
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.privacy import says_private
from linkgraph.markdown.quoting import literal_locator, quoting_of
from linkgraph.markdown.web_syntax import read_web_syntax
from linkgraph.page import LFS_POINTER, Flaw, Leaf, Link, Page, decode, is_base, is_page

if TYPE_CHECKING:
    from linkgraph.markdown.properties import Scalar

_BARE_LINK_LINE = re.compile(r"[\W\d]{0,40}?(?:\[\[[^\]]*\]\]|\[[^\]]*\]\([^)]*\))\W*")


def parse_page(path: str, data: bytes) -> Page:
    """A page's, canvas's or base's facts. Only the suffix of `path` counts. `data` may be cut past the size limit."""
    if data.startswith(LFS_POINTER):
        return Page(len(data), flaws=(Flaw("unreadable", 1, 1, "is stored in Git LFS"),))
    oversized = len(data) > MAX_PARSED_BYTES
    index = LineIndex(decode(data[:MAX_PARSED_BYTES]).replace("\0", "\ufffd"))
    flaws = [] if oversized else _encoding_flaws(data)
    flaws += [Flaw("secret", *index.position(at), what) for at, what in islice(find_secrets(index.text), MAX_FLAWS)]
    page = Page(len(data), comments=tuple(possible_comments(index.text)))  # until a parse knows better
    try:
        if oversized:
            raise TooComplex(f"is larger than {MAX_PARSED_BYTES:,} bytes")
        if is_page(path):
            page, scalars = _with_frontmatter(page, index, flaws)
            page = _with_body(page, index, scalars)
        elif is_base(path):
            page = page._replace(links=_bounded(_base_links(index, 0, len(index.text), Budget())), comments=())
        else:
            page = _with_cards(page, index, flaws)
    except TooComplex as error:
        flaws.append(Flaw("too-complex", 1, 1, str(error)))
    flaws += islice(_conflict_flaws(index, page.leaves), MAX_FLAWS)
    flaws += islice(_diagram_flaws(index, page), MAX_FLAWS)
    if is_page(path) and says_private(index.text, page.properties):
        page = page._replace(private=True)
    return page._replace(flaws=tuple(sorted(flaws))) if flaws else page


def _encoding_flaws(data: bytes) -> list[Flaw]:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        before = decode(data[: error.start])
        column = len(before) - before.rfind("\n")
        return [Flaw("not-utf8", before.count("\n") + 1, column, f"byte 0x{data[error.start]:02x}")]
    return []


def _with_cards(page: Page, index: LineIndex, flaws: list[Flaw]) -> Page:
    from json import JSONDecodeError

    from linkgraph.markdown.canvas import read_canvas

    try:
        links, comments = read_canvas(index, Budget())
    except JSONDecodeError as error:
        flaws.append(Flaw("invalid-canvas", error.lineno, error.colno, error.msg))
        return page
    return page._replace(links=_bounded(links), comments=tuple(comments))


def _with_frontmatter(page: Page, index: LineIndex, flaws: list[Flaw]) -> tuple[Page, list["Scalar"]]:
    if not index.text.startswith("---"):
        return page, []  # which spares the hook the import of PyYAML
    from linkgraph.markdown.properties import InvalidYaml, body_start, read_frontmatter

    start = body_start(index.text)
    body_line = index.line_at(start) if start < len(index.text) else len(index.lines) + 1
    try:
        properties, key_offsets, scalars, _ = read_frontmatter(index.text)
    except InvalidYaml as error:
        flaws.append(Flaw("invalid-yaml", *index.position(error.offset), error.problem))
        return page._replace(body_line=body_line), []
    lines = {key: index.line_at(offset) for key, offset in key_offsets.items()}
    return page._replace(properties=properties, property_lines=lines, body_line=body_line), scalars


def _with_body(page: Page, index: LineIndex, scalars: list["Scalar"]) -> Page:
    budget = Budget()
    body = read_body(index, page.body_line, budget)
    links = [link for scalar in scalars if (link := _property_link(index, scalar, budget))]
    in_body = [page_link(found, index, "comment" if body.hides(found) else "body") for found in body.links]
    web = read_web_syntax(index, body, page.body_line, in_body)
    links += web.links
    for _, _, _, start, end, _, language in body.leaves:
        if language == "base" and not is_commented(body.comments, start, end):
            links += _base_links(index, start, end, budget)
    links_per_line = Counter(link.line for link in links if link.recorded)
    alone = [line for line, count in links_per_line.items() if count == 1]
    return page._replace(
        links=_bounded(links),
        headings=tuple(body.headings),
        blocks=tuple(body.blocks),
        bare_lines=tuple(line for line in alone if _BARE_LINK_LINE.fullmatch(index.lines[line - 1])),
        leaves=tuple(body.leaves),
        code_spans=tuple(body.code_spans),
        cells=tuple(body.cells),
        comments=tuple(body.comments),
        inner_headings=web.inner_headings,
        named_places=web.named_places,
        includes_text=web.includes_text,
    )


def _base_links(index: LineIndex, start: int, end: int, budget: Budget) -> list[Link]:
    from linkgraph.markdown.bases import base_links

    return base_links(index, start, end, budget)


def _property_link(index: LineIndex, scalar: "Scalar", budget: Budget) -> Link | None:
    found = whole_link(scalar.value, budget)
    if found is None:
        return None
    quoting = quoting_of(index.text[scalar.end - 1])
    start = index.text.find(quoting or "[", scalar.start)  # past any tag, anchor or block indicator
    return page_link(found.moved(literal_locator(index.text, start, scalar.end, quoting)), index, "property", quoting)


def _bounded(links: list[Link]) -> tuple[Link, ...]:
    if len(links) > MAX_LINKS:
        raise TooComplex(f"has more than {MAX_LINKS:,} links")
    return tuple(links)


def _diagram_flaws(index: LineIndex, page: Page) -> Iterator[Flaw]:
    for _, line, _, start, end, _, language in page.leaves:
        if language == "mermaid" and not is_commented(page.comments, start, end):
            from linkgraph.diagrams.mermaid import diagram_faults

            code = _without_quote_marks(index.text[start:end], index.lines[line - 1])
            for offset, problem, remedy in diagram_faults(code):
                yield Flaw("invalid-diagram", *index.position(start + offset), problem, remedy)


def _without_quote_marks(code: str, opening_line: str) -> str:
    """A fence's code, with spaces for the marks of the quotes that the fence stands in."""
    depth = re.split("[`~]", opening_line)[0].count(">")
    return re.sub(rf"(?m)^(?:[ \t]*+>){{{depth}}}", lambda marks: " " * len(marks[0]), code)


def _conflict_flaws(index: LineIndex, leaves: Sequence[Leaf]) -> Iterator[Flaw]:
    """A conflict that lies whole in one code fence is taken for an example."""
    conflicts = list(find_conflicts(index.text))
    if not conflicts:
        return
    fence_ends = {line: last for kind, first, last, *_ in leaves if kind == "fence" for line in range(first, last + 1)}
    for start, end in conflicts:
        first, last = index.line_at(start), index.line_at(end)
        if last > fence_ends.get(first, 0):
            yield Flaw("conflict-marker", first, 1, index.lines[first - 1][:80])
