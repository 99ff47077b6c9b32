"""Keeping the index whole and the log short, with no model. Each function is from a page's bytes to its new bytes."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterable
from itertools import pairwise

from linkgraph.conventions import (
    AREAS,
    COMPACTED_HEADING,
    DOCS,
    INDEX,
    LOG,
    LOG_COMPACT_BYTES,
    LOG_ENTRY,
    area_index_for,
    is_entry_point,
)
from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from linkgraph.links.graph import LinkGraph
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.plain_text import page_title, plain_lines, plain_words
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import Leaf, Page, decode
from linkgraph.rules.index_entry import listed_pages

IN_PART = "(in part)"  # ends the title of a run after which other pages may still be behind its commit
_SUMMARY_CHARS = 160
_KEPT_TITLES = 300  # of compacted entries
_LIST_ITEM = re.compile(r"[ \t]*[-*+] ")
_SENTENCE = re.compile(r".+?(?:[.!?](?= |$)|[。！？])")
_SYNTAX = re.compile(r"[\[\]<>`$%\\]")


def as_text(text: str) -> str:
    """One line in which nothing is a link, a comment or markup that could swallow what follows."""
    return _SYNTAX.sub(r"\\\g<0>", " ".join("".join(char if char.isprintable() else " " for char in text).split()))


def link_to(graph: LinkGraph, source: str, path: str) -> str:
    name = graph.resolver.shortest_name(source, path)
    if area_index_for(path):
        name = path.removesuffix(".md")  # another area may come to have a page of the same name
    if re.search(r"[\[\]|#^\n`$<]|%%", name):
        from urllib.parse import quote

        return f"[{as_text(posixpath.basename(name))}]({quote(path, safe='/$&+,;=@', errors='replace')})"
    return f"[[{name}]]"


def with_missing_pages(
    graph: LinkGraph, read: Callable[[str], bytes], listed: Callable[[str], bool], index: str = INDEX
) -> bytes:
    """An index with a line for each `listed` page that belongs in it and that no index has.

    The line goes after the last entry of the page's folder, or else in a new section.
    """
    data = read(index) if index in graph.paths else b"# Index\n"
    _require_readable(index, data)
    text = decode(data)
    places, edges = LineIndex(text), graph.links(index) if index in graph.paths else []
    lines = places.lines
    known = listed_pages(graph)
    last_entry = {
        _section_folder(edge.resolved): edge.link.line
        for edge in edges
        if edge.resolved and edge.link.place == "body" and lines[edge.link.line - 1].startswith(("- ", "* ", "+ "))
    }
    missing: dict[str, list[str]] = {}
    for path in graph.pages:
        is_missing = path not in known and not is_entry_point(path) and listed(path) and "#" not in path
        if is_missing and _home_index(graph, path, listed) == index:
            entry = f"{link_to(graph, index, path)}: {_summary(graph, path, read(path))}"
            missing.setdefault(_section_folder(path), []).append(entry)
    edits: dict[int, str] = {}
    sections = ""
    for folder, entries in missing.items():
        if (line := last_entry.get(folder)) is None:
            sections += f"\n## {_section_name(index, folder)}\n\n" + "".join(f"- {entry}\n" for entry in entries)
            continue
        mark = lines[line - 1][0]
        while line < len(lines) and lines[line].startswith((" ", "\t")) and lines[line].strip():
            line += 1  # past the entry's own further lines
        end = places.starts[line] - 1
        edits[end] = edits.get(end, "") + "".join(f"\n{mark} {entry}" for entry in entries)
    if sections:
        edits[len(text)] = edits.get(len(text), "") + _missing_line_end(text) + sections
    return apply_edits(data, [Edit(at, at, added) for at, added in edits.items()])


def _home_index(graph: LinkGraph, path: str, listed: Callable[[str], bool]) -> str:
    """The index in which a page gets its line: its area's, if that is there for all to read."""
    area_index = area_index_for(path)
    if area_index and area_index != path and area_index in graph.paths and listed(area_index):
        return area_index
    return INDEX


def _section_folder(path: str) -> str:
    """Pages with the same answer are listed together. So are the indexes of all areas."""
    return AREAS.rstrip("/") if path == area_index_for(path) else posixpath.dirname(path)


def _section_name(index: str, folder: str) -> str:
    if folder + "/" == DOCS:
        return "Chapters"
    below = folder.removeprefix(posixpath.dirname(index)).lstrip("/")
    return as_text(below[:1].upper() + below[1:]) or "Pages"


def entry_lines(graph: LinkGraph, text: str, pages: Collection[str], index: str) -> list[int]:
    """The lines of the list items of an index that start with a link to one of these pages."""
    lines = LineIndex(text).lines
    first_links = {edge.link.line: edge.resolved for edge in reversed(graph.links(index))}
    return [line for line, path in first_links.items() if path in pages and _LIST_ITEM.match(lines[line - 1])]


def without_entries(graph: LinkGraph, data: bytes, gone: Collection[str], index: str = INDEX) -> bytes:
    """An index less its entries for these pages, which would else be wanted again."""
    text = decode(data)
    starts = LineIndex(text).starts
    return apply_edits(
        data, [Edit(starts[line - 1], starts[line], "") for line in entry_lines(graph, text, gone, index)]
    )


def with_entry(data: bytes, commit: str, title: str, paragraphs: Iterable[str]) -> bytes:
    """The log with one more entry. `title` is text, and the paragraphs are Markdown."""
    _require_readable(LOG, data)
    text = decode(data)
    entry = "\n\n".join([f"## [{commit[:7]}] {as_text(title)}", *filter(None, paragraphs)])
    return apply_edits(data, [Edit(len(text), len(text), f"{_missing_line_end(text)}\n{entry}\n")])


def compacted(data: bytes, kept_in: str) -> bytes:
    """Past its limit, the log with its oldest entries cut to their titles. `kept_in` is a commit with the full text."""
    if len(data) <= LOG_COMPACT_BYTES:
        return data
    _require_readable(LOG, data)
    log = LineIndex(decode(data))
    lines = log.lines
    headings = [(line - 1, title) for level, title, line in parse_page(LOG, data).headings if level == 2]
    if len(headings) < 2:
        return data
    bounds = [*(line for line, _ in headings), len(lines)]
    sizes = [len("\n".join(lines[start:end]).encode()) for start, end in pairwise(bounds)]
    keep, size = len(headings) - 1, sizes[-1]
    while keep > 1 and size + sizes[keep - 1] < LOG_COMPACT_BYTES // 2:
        keep -= 1
        size += sizes[keep]
    titles = []
    for (start, title), (end, _) in pairwise(headings[: keep + 1]):
        earlier = title.startswith(COMPACTED_HEADING)
        titles += [row for row in lines[start:end] if row.startswith("- ")] if earlier else [f"- {title[:150]}"]
    note = f"Their full text is in git: `git log -p {kept_in[:12]} -- {LOG}`."
    section = "\n".join([f"## {COMPACTED_HEADING}", "", note, "", *titles[-_KEPT_TITLES:], "", ""])
    return apply_edits(data, [Edit(log.starts[bounds[0]], log.starts[bounds[keep]], section)])


def last_logged_commit(graph: LinkGraph) -> str | None:
    """Of the last entry that is not marked as incomplete, or as being about a part of the wiki."""
    headings = reversed(graph.page(LOG).headings) if LOG in graph.paths else ()
    marks = ("(incomplete)", IN_PART)
    entries = (LOG_ENTRY.match(text) for level, text, _ in headings if level == 2 and not text.endswith(marks))
    return next((entry[1] for entry in entries if entry), None)


def _missing_line_end(text: str) -> str:
    return "" if text.endswith("\n") else "\n"


def _summary(graph: LinkGraph, path: str, data: bytes) -> str:
    """The first sentence of what a page says of itself in its frontmatter, or else of its first prose."""
    page = graph.page(path)
    declared = [*page.strings("summary"), *page.strings("description")]
    words = plain_words(declared[0]) if declared else _opening(page, decode(data))
    said = " ".join(words.split()) or page_title(path, page)
    if sentence := _SENTENCE.match(said):
        said = sentence[0]
    if len(said) > _SUMMARY_CHARS:
        whole_words, _, _ = said[:_SUMMARY_CHARS].rpartition(" ")
        has_spaces = len(whole_words) > _SUMMARY_CHARS // 2  # Chinese and Japanese have next to none
        said = (whole_words if has_spaces else said[:_SUMMARY_CHARS]) + "…"
    return as_text(said)


def _opening(page: Page, text: str) -> str:
    """The words of the first prose before any code sample, as far as a blank line or another kind of block."""
    opening: list[Leaf] = []
    next_line = 0
    for leaf in page.leaves:
        kind, line, last_line, start, *_ = leaf
        is_prose = kind in ("text", "item", "html") and not text.startswith("![", start)
        goes_on = is_prose and line == next_line
        if kind == "fence" or (opening and not goes_on):
            break
        if is_prose:
            opening.append(leaf)
            next_line = last_line + 1
    return " ".join(words for _, words in plain_lines(page._replace(leaves=tuple(opening)), text))


def _require_readable(path: str, data: bytes) -> None:
    if any(flaw.kind in ("not-utf8", "too-complex", "conflict-marker") for flaw in parse_page(path, data).flaws):
        raise Refusal(f"{path} cannot be edited as it is", "`vault lint` says what to mend")
