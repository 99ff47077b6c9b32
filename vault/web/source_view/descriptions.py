"""The paragraphs of the wiki that describe each part of a source file."""

import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple

from linkgraph.conventions import LOG
from linkgraph.markdown.comments import blanked
from linkgraph.markdown.paragraphs import Paragraph, paragraphs
from vault.freshness.code_links.links import CodePlace, PageLinks
from vault.freshness.judge import Judge
from vault.freshness.verdict import DRIFTED, Status, Verdict, worst
from vault.source.moved_lines import LineRange
from vault.source.source import FileAt
from vault.web.contents.abridging import abridged, from_sentence_with
from vault.web.contents.addresses import page_address, url
from vault.web.contents.headings import label
from vault.web.contents.shown_vault import ShownVault
from vault.web.contents.source_addresses import paragraph_id

_MAX_QUOTED_CHARS = 260


class Description(NamedTuple):
    """A paragraph that names or cites some code. For a page that cites it as a whole, `words` is empty."""

    page: str
    title: str
    section: str
    words: str
    href: str
    status: Status  # of this paragraph, and `uncited` unless it has drifted


def descriptions_of(
    file: FileAt, judge: Judge, vault: ShownVault, links: Callable[[str], PageLinks], root: str
) -> dict[LineRange | None, list[Description]]:
    """By the lines that they describe, and under None the pages that cite or name the whole file."""
    present = judge.source.now(file.path).get(file.path)

    def is_here(place: CodePlace) -> bool:
        return place.path == file.path and (place.lines is None or (place.blob or present) == file.blob)

    found: dict[LineRange | None, dict[str, Description]] = {}
    for page in _likely_pages(file, judge, vault):
        here = [link for link in links(page).links if is_here(link.place)]
        by_line = _paragraphs_by_line(vault, page) if here else {}
        for link in here:
            paragraph = by_line.get(link.line) if link.place.lines else None
            described = _description(vault, page, paragraph, link.written, root)
            found.setdefault(link.place.lines, {})[described.href] = described
    return {lines: list(by_address.values()) for lines, by_address in found.items()}


def _likely_pages(file: FileAt, judge: Judge, vault: ShownVault) -> Iterator[str]:
    """Finding a page's links takes time, so this passes over those that could have none to the file."""
    names, file_name = judge.source.file(*file).by_name, posixpath.basename(file.path)
    for page in vault.titles:
        if page.lower() == LOG:  # it tells what was, and describes nothing
            continue
        cites = any(case.now.path == file.path for case in judge.cases(page))
        if cites or any(
            file_name in statement.files or any(mention.name in names for mention in statement.mentions)
            for statement in judge.history.statements(page)
        ):
            yield page


def _paragraphs_by_line(vault: ShownVault, path: str) -> dict[int, Paragraph]:
    page = vault.graph.page(path)
    return {paragraph.line: paragraph for paragraph in paragraphs(page, blanked(vault.text(path), page.comments))}


def _description(vault: ShownVault, page: str, paragraph: Paragraph | None, written: str, root: str) -> Description:
    title = vault.titles[page]
    if paragraph is None:
        return Description(page, title, "", "", url(root, page_address(page)), "uncited")
    verdict = vault.verdicts.get(page) or Verdict(page, "uncited")
    lines = range(paragraph.line, paragraph.last_line + 1)
    status = worst(*(item.status for item in verdict.evidence if item.status in DRIFTED and item.line in lines))
    section = label(paragraph.section)
    href = url(root, page_address(page), paragraph_id(paragraph.line))
    words = abridged(from_sentence_with(written, paragraph.text), _MAX_QUOTED_CHARS)
    return Description(page, title, "" if section == title else section, words, href, status)
