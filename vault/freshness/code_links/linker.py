"""Finds a page's links into the code.

A name or a path leads to the code as it is. A citation leads to the code as it was when the page was last true, and
so do a name that the code has lost and lines that have changed since.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from linkgraph.markdown.comments import is_commented
from linkgraph.markdown.paragraphs import Paragraph, paragraphs
from linkgraph.page import ATTACHMENT_SUFFIXES, Link, is_page
from vault.claims.code.present import Code
from vault.freshness.changes.cases import Case
from vault.freshness.code_links.evidence_links import evidence_links
from vault.freshness.code_links.links import IN_PROSE, CodeLink, CodePlace, PageLinks, as_destination
from vault.freshness.code_links.names import Defined, Surroundings, defined_in, meaning, name_in
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.git.errors import MissingObject
from vault.source.citations import Citation, CitationEntry, parse_citation
from vault.source.source import FileAt

MAX_LINKS = 2_000  # of one page
_MAX_WRITTEN_CHARS = 400
_LABEL = re.compile(r"\[@[\w.-]{1,100}\]")
_PATH_LIKE = re.compile(r"[^\s*?{]*(?:/|\.\w)[^\s*?{]*(?: L?\d[\dL,–-]*)*")
_CODE_SPAN = re.compile(r"`[^`]*`")


class Linker:
    """Links the pages of the workspace that a judge has to its code."""

    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._code = Code(judge.source)
        self._found: dict[str, PageLinks] = {}

    def links(self, path: str) -> PageLinks:
        """Those that this clone has the files for."""
        if path not in self._found:
            found: list[CodeLink] = []
            with suppress(MissingObject):
                for link in _PageLinker(self._judge, self._code, path).links():
                    found.append(link)
                    if len(found) == MAX_LINKS:
                        break
            self._found[path] = PageLinks(found)
        return self._found[path]

    def from_evidence(self, verdict: Verdict | None) -> Iterator[CodeLink]:
        return evidence_links(self._code, verdict)


class _PageLinker:
    def __init__(self, judge: Judge, code: Code, path: str) -> None:
        self._judge, self._code, self._source, self._path = judge, code, judge.source, path
        self._page = judge.graph.page(path)
        self._cases = judge.cases(path)

    def links(self) -> Iterator[CodeLink]:
        for case in self._cases:
            if case.subject.kind != "inherited" and (place := self._as_it_was(case)):
                yield CodeLink(case.citation.text, 0, place)
        yield from self._linked_files()
        written = {paragraph.line: self._written_in(paragraph) for paragraph in self._paragraphs}
        words = {word for texts in written.values() for text in texts for word in re.findall(r"\w+", text)}
        for line, texts in written.items():
            yield from self._in_paragraph(line, texts, words)

    @cached_property
    def _paragraphs(self) -> list[Paragraph]:
        found = paragraphs(self._page, self._judge.workspace.text(self._path))
        return [item for item in found if item.kind not in ("fence", "code", "html", "math") and not item.commented]

    def _written_in(self, paragraph: Paragraph) -> list[str]:
        """All in a paragraph that may lead to code. What a comment hides does not."""
        comments = self._page.comments
        found = [span.text for span in paragraph.spans if not is_commented(comments, span.start, span.end)]
        prose = _CODE_SPAN.sub(lambda span: " " * len(span[0]), paragraph.text)
        for match in [*_LABEL.finditer(prose), *IN_PROSE.finditer(prose)]:
            if not is_commented(comments, paragraph.start + match.start(), paragraph.start + match.end()):
                found.append(match[0])
        return [text for text in dict.fromkeys(found) if len(text) <= _MAX_WRITTEN_CHARS]

    def _in_paragraph(self, line: int, texts: Sequence[str], words: set[str]) -> Iterator[CodeLink]:
        files = {text: place for text in texts if (place := self._labelled(text) or self._named_file(text))}
        around = Surroundings(
            cited_here={place.path for place in files.values()},
            cited=self._cited_files | {place.path for place in files.values()},
            words_here={word for text in texts for word in re.findall(r"\w+", text)},
            words=words,
        )
        for text in texts:
            if place := files.get(text) or self._named_definition(text, around):
                yield CodeLink(text, line, place)

    @cached_property
    def _cited_files(self) -> set[str]:
        return {file for case in self._cases for file in self._source.matches(case.now.path)}

    @cached_property
    def _earlier_files(self) -> dict[FileAt, str | None]:
        """The cited files that have changed, as they were, with the commit of each."""
        changed = (pair for case in self._cases for pair in case.files)
        return {FileAt(file.old_path, file.old_id): commit for file, commit in changed if file.old_id}

    def _named_definition(self, text: str, around: Surroundings) -> CodePlace | None:
        name = name_in(text)
        if name is None:
            return None
        if found := meaning(self._code, name, around):
            return _place_of(found)
        if not name.is_telling or self._code.uses(name.word):
            return None
        for file, commit in self._earlier_files.items():
            if found := defined_in(self._code, file, name.word):
                return _place_of(found)._replace(commit=commit, blob=file.blob)
        return None

    def _labelled(self, text: str) -> CodePlace | None:
        return next((self._as_it_is(case) for case in self._cases if f"[@{case.citation.entry.label}]" == text), None)

    def _named_file(self, text: str) -> CodePlace | None:
        """A path, which may be cut short at its start, and may end in lines or in a definition."""
        citation = self._citation(text) if _PATH_LIKE.fullmatch(text) and not text.startswith(("/", "~")) else None
        if citation is None:
            return None
        paths = [citation.path] if self._source.listing.has(citation.path) else self._code.paths_ending(citation.path)
        if len(paths) > 1:
            paths = [path for path in paths if path in self._cited_files]
        return self._meant_by(citation._replace(path=paths[0]) if len(paths) == 1 else citation)

    def _linked_files(self) -> Iterator[CodeLink]:
        """Markdown links to source files. Their paths are from the page, or else from the root of the code."""
        starts = {line: item.line for item in self._paragraphs for line in range(item.line, item.last_line + 1)}
        for edge in self._judge.graph.links(self._path):
            link = edge.link
            is_shown = link.line in starts and not is_commented(self._page.comments, link.start, link.end)
            is_to_content = not link.target or link.embed or (edge.resolved and _is_content(edge.resolved))
            if is_shown and not is_to_content and (place := self._linked(link)):
                yield CodeLink(as_destination(link.destination), starts[link.line], place)

    def _linked(self, link: Link) -> CodePlace | None:
        if link.wiki and "." not in posixpath.basename(link.target):  # a page that is not written yet
            return None
        folder = self._judge.workspace.location.root / posixpath.dirname(self._path)
        from_page = posixpath.relpath((folder / link.target).as_posix(), self._source.repository.root.as_posix())
        anchor = f"#{link.anchor}" if link.anchor and not link.target.endswith(".md") else ""
        for path in [link.target.lstrip("/")] if link.wiki else [from_page, link.target.lstrip("/")]:
            if (citation := self._citation(path + anchor)) and (place := self._meant_by(citation)):
                return place
        return None

    def _citation(self, text: str) -> Citation | None:
        return parse_citation(CitationEntry("files", text), self._source.listing)

    def _meant_by(self, citation: Citation) -> CodePlace | None:
        if self._source.in_vault(citation.path + "/"):
            return None
        case = next((case for case in self._cases if case.citation.text == citation.text), None)
        if case:
            return self._as_it_is(case)
        return self._present(citation) if self._source.listing.has(citation.path) else None

    def _as_it_is(self, case: Case) -> CodePlace | None:
        """What a citation means now, if that is still there. Cited lines that have changed are not."""
        then = self._as_it_was(case)
        if case.citation.ranges and then and then.blob:
            now = self._present(case.now)
            return now if now and self._lines(now) == self._lines(then) else then
        now = self._present(case.now)
        is_lost = now is None or (case.citation.definition and not now.lines and then and then.lines)
        return then if is_lost else now

    def _as_it_was(self, case: Case) -> CodePlace | None:
        citation, files = case.citation, case.baseline.files
        if not files:
            return self._present(case.now)
        path, blob = next(iter(files.items()))
        if len(files) > 1 or path.startswith(citation.path + "/"):
            return CodePlace(citation.path, None, case.baseline.commit)
        if case.baseline.ranges:
            citation = citation._replace(ranges=case.baseline.ranges)
        return self._in_file(citation, FileAt(path, blob))._replace(commit=case.baseline.commit, blob=blob)

    def _present(self, citation: Citation) -> CodePlace | None:
        if citation.path in self._source.tree.entries:
            return self._in_file(citation, self._code.file(citation.path))
        return CodePlace(citation.path) if self._source.matches(citation.path) else None

    def _in_file(self, citation: Citation, file: FileAt) -> CodePlace:
        if citation.definition and (found := defined_in(self._code, file, citation.definition)):
            return _place_of(found)
        return CodePlace(file.path, next(iter(citation.ranges), None))

    def _lines(self, place: CodePlace) -> list[bytes]:
        if place.lines is None:
            return []
        first, last = place.lines
        file = FileAt(place.path, place.blob) if place.blob else self._code.file(place.path)
        return self._source.file(*file).lines()[first - 1 : last]


def _place_of(found: Defined) -> CodePlace:
    return CodePlace(found.file.path, (found.definition.first_line, found.definition.last_line))


def _is_content(path: str) -> bool:
    return is_page(path) or path.lower().endswith(ATTACHMENT_SUFFIXES)
