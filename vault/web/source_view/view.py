"""A source file or folder, with the lines that a page means marked and the paragraphs that describe it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vault.freshness.code_links.links import CodePlace, PageLinks
from vault.freshness.code_links.pinning import pinned
from vault.freshness.judge import Judge
from vault.git.errors import MissingObject
from vault.source.moved_lines import LineRange
from vault.source.source import FileAt
from vault.source.syntax.dialects import suffix_of
from vault.web.contents.addresses import page_address, root_from, url
from vault.web.contents.source_addresses import asked_place, source_url
from vault.web.site.documents import Site
from vault.web.site.templating import Document, html_document
from vault.web.source_view.descriptions import Description, descriptions_of
from vault.web.source_view.window import WINDOW_LINES, highlighted, preview_window, window

_MAX_LISTED_FILES = 2_000


class Described(NamedTuple):
    """A definition or some lines, and what the wiki says of them."""

    name: str
    lines: LineRange
    href: str
    descriptions: list[Description]

    def is_in(self, page: str) -> bool:
        return any(description.page == page for description in self.descriptions)


class SourceView:
    """Shows the code that a site's pages cite or name, or that tells against them, and no other."""

    def __init__(self, site: Site, judge: Judge) -> None:
        self._site, self._judge, self._source = site, judge, judge.source

    def document(self, address: str, query: Mapping[str, str]) -> Document:
        page, place = query.get("from", ""), asked_place(address, query)
        if page not in self._site.vault.titles or not self._leads_to(page, place):
            return self._missing(address, "The page no longer leads to this code. Go back, and follow its link again.")
        blob = place.blob or self._present(place.path)
        try:
            if blob is None:
                return self._folder(address, page, place, "preview" in query)
            if "preview" in query:
                return self._preview(place, FileAt(place.path, blob))
            start = query.get("start", "")
            is_number = start.isdecimal() and len(start) < 10
            return self._file(address, page, place, FileAt(place.path, blob), int(start) if is_number else None)
        except MissingObject as error:
            return self._missing(address, f"This code cannot be read: {error.message}.")

    def _missing(self, address: str, text: str) -> Document:
        return self._site.framed(address, "message.html", "No such code", status=404, text=text)

    def _links(self, page: str) -> PageLinks:
        return self._site.vault.code_links(page) or PageLinks()

    def _present(self, path: str) -> str | None:
        return self._source.now(path).get(path) if path in self._source.tree.entries else None

    def _leads_to(self, page: str, asked: CodePlace) -> bool:
        places = {link.place for link in self._links(page).links}
        if asked.blob:
            return any((place.path, place.blob) == (asked.path, asked.blob) for place in places)
        paths = {place.path for place in places}
        return asked.path in paths or any(asked.path in self._source.matches(path) for path in paths)

    def _folder(self, address: str, page: str, place: CodePlace, is_preview: bool) -> Document:
        root, paths = root_from(address), self._source.matches(place.path)
        if is_preview:
            return html_document("preview.html", path=place.path, rows=[], files=paths, left=0, is_earlier=False)
        files = [(path, source_url(root, page, CodePlace(path))) for path in paths[:_MAX_LISTED_FILES]]
        values = {
            "files": files,
            "total": len(paths),
            "forge_url": self._forge_url(place),
            **self._way_back(root, page),
        }
        return self._site.framed(address, "source_folder.html", place.path, page, **values)

    def _preview(self, place: CodePlace, file: FileAt) -> Document:
        lines = self._lines(file)
        shown = preview_window(len(lines), place.lines)
        last = min(place.lines[1], len(lines)) if place.lines else len(lines)
        return html_document(
            "preview.html",
            path=place.path,
            rows=list(zip(shown, highlighted(lines, shown, suffix_of(file.path)), strict=False)),
            files=[],
            left=max(last - shown.stop + 1, 0),
            is_earlier=file.blob != self._present(file.path),
        )

    def _file(self, address: str, page: str, place: CodePlace, file: FileAt, start: int | None) -> Document:
        root, lines = root_from(address), self._lines(file)
        shown = window(self._source.file(*file), len(lines), place.lines, start)
        found = descriptions_of(file, self._judge, self._site.vault, self._links, root)
        described = [
            Described(self._name_of(file, span), span, source_url(root, page, place._replace(lines=span)), found[span])
            for span in sorted(filter(None, found))
        ]
        is_earlier = file.blob != self._present(file.path)
        held = pinned(self._source, self._as_linked(page, place))
        other = self._present_version(page, place, file) if is_earlier else None
        earlier_start = max(shown.start - WINDOW_LINES, 1)
        return self._site.framed(
            address,
            "source.html",
            place.path,
            page,
            rows=list(zip(shown, highlighted(lines, shown, suffix_of(file.path)), strict=False)),
            shown=shown,
            total=len(lines),
            marked=place.lines,
            earlier_lines=source_url(root, page, place, earlier_start) if shown.start > 1 else None,
            later_lines=source_url(root, page, place, shown.stop) if shown.stop <= len(lines) else None,
            described_here=[item for item in described if item.is_in(page)],
            described_elsewhere=[item for item in described if not item.is_in(page)],
            described_at=_by_first_line(described),
            whole_file=found.get(None, []),
            is_earlier=is_earlier,
            commit=held.commit if held and held.lines == place.lines else None,
            present_url=source_url(root, page, other) if other else None,
            forge_url=self._forge_url(self._as_linked(page, place)),
            **self._way_back(root, page, found.get(place.lines, ())),
        )

    def _lines(self, file: FileAt) -> list[bytes]:
        """A file that is not text has none."""
        content = self._source.read(*file)
        return self._source.file(*file).lines() if content and b"\0" not in content[:8_000] else []

    def _as_linked(self, page: str, place: CodePlace) -> CodePlace:
        """With the commit that the page's own link names for this version of the file."""
        places = (link.place for link in self._links(page).links)
        same = (linked.commit for linked in places if (linked.path, linked.blob) == (place.path, place.blob))
        return place._replace(commit=next(same, None))

    def _present_version(self, page: str, place: CodePlace, file: FileAt) -> CodePlace | None:
        """The same definition in the file as it is now, or else just that file, which may have been renamed."""
        path = file.path if self._present(file.path) else self._source.successor(*file, None)
        blob = self._present(path) if path else None
        if path is None or blob is None:
            return None
        definition = self._source.file(*file).definition_at(place.lines[0]) if place.lines else None
        now = self._source.file(path, blob).exactly(definition.name) if definition else []
        present = CodePlace(path, (now[0].first_line, now[0].last_line) if now else None)
        return present if self._leads_to(page, present) else None

    def _name_of(self, file: FileAt, lines: LineRange) -> str:
        first, last = lines
        definitions = self._source.file(*file).all_definitions
        names = (item.name for item in definitions if (item.first_line, item.last_line) == lines)
        return next(names, f"line {first}" if first == last else f"lines {first}–{last}")

    def _forge_url(self, place: CodePlace) -> str | None:
        forge = self._site.vault.forge
        held = pinned(self._source, place) if forge else None
        return forge.file_url(held.commit, held.path, held.lines) if forge and held and held.commit else None

    def _way_back(self, root: str, page: str, descriptions: Sequence[Description] = ()) -> dict[str, str]:
        """To the page's first paragraph among those that describe the marked code, or else to its top."""
        href = next((item.href for item in descriptions if item.page == page), url(root, page_address(page)))
        return {"page_title": self._site.vault.titles[page], "page_url": href}


def _by_first_line(described: list[Described]) -> dict[int, list[Described]]:
    found: dict[int, list[Described]] = {}
    for item in described:
        found.setdefault(item.lines[0], []).append(item)
    return found
