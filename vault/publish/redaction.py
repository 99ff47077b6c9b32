"""A page as outsiders may see it: without its `%%` comments, and without the names of private files.

Whatever is shown of a page elsewhere, such as its title, outline, links and search text, is made from these bytes
alone, so no part of the reader has to know what is secret. Every line keeps its number.
"""

import re
from collections.abc import Collection, Iterable, Iterator

from linkgraph.edit.byte_edits import Edit
from linkgraph.links.graph import LinkGraph
from linkgraph.markdown.comments import MARK, blanked, paired
from linkgraph.markdown.line_index import LineIndex
from linkgraph.page import Comment, Link, Page, decode
from sync.protocol import link_digest
from vault.publish.clearance import Clearance

UNPUBLISHED = "(unpublished)"  # what stands in place of a private file's name

_WIKILINK_END = re.compile(r" *\]\]")
_CODE = ("fence", "code")
_LINE_WITH_MARKS = re.compile(r"^.*?%%.*", re.MULTILINE)
_MARK_ALONE = re.compile(r"^[ \t>]*+(%%)[ \t]*+$", re.MULTILINE)
_LINE_AFTER_QUOTE_MARKS = re.compile(r"(\n[ >]*)?[^\n]*")


def without_comments(text: str, comments: Iterable[Comment]) -> str:
    """`text` less these comments. The quote marks that open their lines stay, so that a callout is not cut in two."""
    return _edited(text, _removals(text, comments))


def without_any_comment(content: bytes) -> bytes:
    """A synced page as a hub may show it. The hub knows of no private file, so it has only comments to take out."""
    if MARK.encode() not in content:
        return content
    from linkgraph.markdown.read_page import parse_page

    text = decode(content)
    return without_comments(text, _all_comments(parse_page("page.md", content), text)).encode()


def shown_on_hub(content: bytes, unpublished: Collection[str]) -> bytes:
    """A synced page without its comments, and with `UNPUBLISHED` in the links whose digests its sync has listed.

    Such a link would otherwise seem unwritten, or fall to a published namesake. It keeps the words that it shows.
    """
    content = without_any_comment(content)
    if not unpublished:
        return content
    from linkgraph.markdown.read_page import parse_page

    text, digests = decode(content), set(unpublished)
    links = (link for link in parse_page("page.md", content).links if link_digest(link.target) in digests)
    return _edited(text, (_unlinked(text, link) for link in links)).encode()


def redacted(path: str, text: str, graph: LinkGraph, clearance: Clearance) -> str:
    """A page, canvas or base with no comment, and with `UNPUBLISHED` wherever it links to or names a private file."""
    edits = list(_removals(text, _all_comments(graph.page(path), text)))
    in_public_links: set[int] = set()  # `notes.md` may be a link to a public namesake
    for _, link, resolved, _ in graph.references(path) if clearance.private else ():
        if resolved in clearance.private:
            edits.append(Edit(link.start, link.end, UNPUBLISHED))
        elif resolved:
            in_public_links.update(range(link.start, link.end))
    edits += [
        Edit(start, end, UNPUBLISHED) for start, end in clearance.private_names(text) if start not in in_public_links
    ]
    return _edited(text, edits)


def may_be_commented(page: Page, link: Link) -> bool:
    """Whether a link stands in a comment, closed or not."""
    return link.place == "comment" or any(start <= link.start < end for start, end, _ in page.comments[-1:])


def _unlinked(text: str, link: Link) -> Edit:
    if not (link.wiki and _WIKILINK_END.match(text, link.end)):
        return Edit(link.start, link.end, UNPUBLISHED)
    bar = "|" if link.quoting else "\\|"  # a bare one would end a table's cell, and YAML knows no such escape
    return Edit(link.start, link.end, UNPUBLISHED + bar + text[link.start : link.end])


def _all_comments(page: Page, text: str) -> list[Comment]:
    """All that the writer may have meant as a comment, even where Obsidian shows it.

    That includes one that is never closed, and one in a property, a wikilink's label, a formula or an HTML tag.
    """
    if MARK not in text:
        return []
    comments = list(page.comments)
    if page.body_line > 1:
        frontmatter = text[: LineIndex(text).end_of(page.body_line - 2)]
        comments += paired([mark.start() for mark in re.finditer(MARK, frontmatter)], frontmatter)
    if not page.leaves:  # it is no Markdown, or has no body
        return comments
    code = [*page.code_spans, *((start, end) for kind, _, _, start, end, *_ in page.leaves if kind in _CODE)]
    prose = blanked(text, [(start, end, True) for start, end in sorted(code)])
    return [*comments, *_plainly_meant(prose)]


def _plainly_meant(prose: str) -> Iterator[Comment]:
    """The comments that a line's own marks show, and those between marks that stand alone on their lines.

    One stray mark, as in `100%%`, turns every later comment inside out for a parser, but not these.
    """
    for line in _LINE_WITH_MARKS.finditer(prose):
        marks = [line.start() + mark.start() for mark in re.finditer(MARK, line[0])]
        if len(marks) > 1:
            yield from paired([marks[0], marks[-1]] if len(marks) % 2 else marks, prose)
    alone = [found.start(1) for found in _MARK_ALONE.finditer(prose)]
    if len(alone) % 2 == 0:
        yield from paired(alone, prose)


def _removals(text: str, comments: Iterable[Comment]) -> Iterator[Edit]:
    for start, end, _ in comments:
        yield Edit(start, end, _LINE_AFTER_QUOTE_MARKS.sub(r"\1", text[start:end]))


def _edited(text: str, edits: Iterable[Edit]) -> str:
    """An edit that starts inside another, such as a link in a comment, only adds to what that one removes."""
    pieces, done = [], 0
    for edit in sorted(edits):
        if edit.start >= done:
            pieces += [text[done : edit.start], edit.text]
        done = max(done, edit.end)
    return "".join([*pieces, text[done:]])
