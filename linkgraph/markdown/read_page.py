"""Bytes to a `Page`. Bad content becomes a flaw of the page and never an exception."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING, cast

from linkgraph.hazards import find_conflicts, find_secrets
from linkgraph.limits import MAX_FLAWS, MAX_LINKS, MAX_PARSED_BYTES, Budget, TooComplex
from linkgraph.markdown.body import Lines, moved, read_body
from linkgraph.markdown.inline import whole_link
from linkgraph.markdown.quoting import literal_locator
from linkgraph.page import LFS_POINTER, Flaw, Link, Page, Quoting, decode, is_page

if TYPE_CHECKING:
    from linkgraph.markdown.properties import Scalar

_BARE_LINK_LINE = re.compile(r"[\W\d]{0,40}?(?:\[\[[^\]]*\]\]|\[[^\]]*\]\([^)]*\))\W*")


def parse_page(path: str, data: bytes) -> Page:
    """Of `path`, only the suffix counts. `data` may be cut off anywhere past `MAX_PARSED_BYTES`."""
    if data.startswith(LFS_POINTER):
        return Page(len(data), flaws=(Flaw("unreadable", 1, 1, "is stored in Git LFS"),))
    oversized = len(data) > MAX_PARSED_BYTES
    text = Lines(decode(data[:MAX_PARSED_BYTES]).replace("\0", "\ufffd"))
    flaws = [] if oversized else _encoding_flaws(data)
    flaws += [Flaw("secret", *text.position(at), what) for at, what in islice(find_secrets(text.text), MAX_FLAWS)]
    page = Page(len(data))
    fences: list[range] = []
    try:
        if oversized:
            raise TooComplex(f"is larger than {MAX_PARSED_BYTES:,} bytes")
        if is_page(path):
            page, scalars = _with_frontmatter(page, text, flaws) if text.text.startswith("---") else (page, [])
            page, fences = _with_body(page, text, scalars)
        else:
            page = page._replace(links=_canvas_links(text, flaws))
    except TooComplex as error:
        flaws.append(Flaw("too-complex", 1, 1, str(error)))
    flaws += islice(_conflict_flaws(text, fences), MAX_FLAWS)
    return page._replace(flaws=tuple(sorted(flaws))) if flaws else page


def _encoding_flaws(data: bytes) -> list[Flaw]:
    try:
        data.decode("utf-8")
    except UnicodeDecodeError as error:
        before = decode(data[: error.start])
        column = len(before) - before.rfind("\n")
        return [Flaw("not-utf8", before.count("\n") + 1, column, f"byte 0x{data[error.start]:02x}")]
    return []


def _canvas_links(text: Lines, flaws: list[Flaw]) -> tuple[Link, ...]:
    from json import JSONDecodeError

    from linkgraph.markdown.canvas import canvas_links

    try:
        return _bounded(canvas_links(text, Budget()))
    except JSONDecodeError as error:
        flaws.append(Flaw("invalid-canvas", error.lineno, error.colno, error.msg))
        return ()


def _with_frontmatter(page: Page, text: Lines, flaws: list[Flaw]) -> tuple[Page, list["Scalar"]]:
    from linkgraph.markdown.properties import HANDLER, InvalidYaml, read_frontmatter

    _, markdown = HANDLER.split(text.text)
    body_line = text.position(len(text.text) - len(markdown))[0] if markdown else len(text.lines) + 1
    try:
        properties, key_offsets, scalars = read_frontmatter(text.text)
    except InvalidYaml as error:
        flaws.append(Flaw("invalid-yaml", *text.position(error.offset), error.problem))
        return page._replace(body_line=body_line), []
    lines = {key: text.position(at)[0] for key, at in key_offsets.items()}
    return page._replace(properties=properties, property_lines=lines, body_line=body_line), scalars


def _with_body(page: Page, text: Lines, scalars: list["Scalar"]) -> tuple[Page, list[range]]:
    budget = Budget()
    body = read_body(text, page.body_line - 1, budget)
    links = [link for scalar in scalars if (link := _property_link(text, scalar, budget))]
    links += [text.link(found, "comment" if body.in_comment(found.offset) else "body") for found in body.mentions]
    alone = [line for line, count in Counter(link.line for link in links).items() if count == 1]
    page = page._replace(
        links=_bounded(links),
        headings=tuple(body.headings),
        blocks=tuple(body.blocks),
        bare_lines=tuple(line for line in alone if _BARE_LINK_LINE.fullmatch(text.lines[line - 1])),
    )
    return page, body.fences


def _property_link(text: Lines, scalar: "Scalar", budget: Budget) -> Link | None:
    mention = whole_link(scalar.value, budget)
    if mention is None:
        return None
    quote = text.text[scalar.end - 1]
    quoting = cast(Quoting, quote if quote in "\"'" else "")
    start = text.text.find(quoting or "[", scalar.start)  # past any tag, anchor or block indicator
    return text.link(moved(mention, literal_locator(text.text, start, scalar.end, quoting)), "property", quoting)


def _bounded(links: list[Link]) -> tuple[Link, ...]:
    if len(links) > MAX_LINKS:
        raise TooComplex(f"has more than {MAX_LINKS:,} links")
    return tuple(links)


def _conflict_flaws(text: Lines, fences: list[range]) -> Iterator[Flaw]:
    """A conflict that lies whole in one code fence is taken for an example."""
    fence_of: dict[int, range] | None = None
    for start, end in find_conflicts(text.text):
        if fence_of is None:
            fence_of = {line: fence for fence in fences for line in fence}
        first, last = text.position(start)[0], text.position(end)[0]
        if last not in fence_of.get(first, ()):
            yield Flaw("conflict-marker", first, 1, text.lines[first - 1][:80])
