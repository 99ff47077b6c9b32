"""The document at each address of a site. The local server, the hub and the export all ask here."""

import json
import posixpath
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from typing import Any, Literal

from linkgraph.page import is_page
from vault.freshness.verdict import STATUSES, Cited, Evidence, Verdict
from vault.source.citations import CitationEntry, parse_citation
from vault.source.listing import Listing
from vault.web.contents import addresses
from vault.web.contents.abridging import abridged
from vault.web.contents.addresses import page_address, root_from
from vault.web.contents.attachments import inert_svg, media_type
from vault.web.contents.shown_vault import ShownVault
from vault.web.rendering.destinations import Links
from vault.web.rendering.page_html import render_page
from vault.web.rendering.remarks import Remark, Remarks
from vault.web.rendering.sanitize import ATTACHMENT_POLICY, GRAPH_POLICY
from vault.web.rendering.to_code import CodeAddresses
from vault.web.site import navigation
from vault.web.site.datasets import graph_data, search_data
from vault.web.site.page_verdict import at_paragraphs, at_top, place_of
from vault.web.site.templating import SCRIPT, Document, html_document, macro, static_document

Mode = Literal["local", "hub", "export"]

_MAX_BACKLINKS = 40
_MAX_SUMMARY_CHARS = 600


class Site:
    """Makes the documents of one vault's site.

    `detailed` gives a page's verdict with more evidence. `extras` are values for the templates of this mode.
    """

    def __init__(
        self, vault: ShownVault, mode: Mode, detailed: Callable[[str], Verdict] | None = None, **extras: object
    ) -> None:
        self.vault = vault
        self.mode = mode
        self._detailed = detailed or (lambda path: vault.verdicts.get(path) or Verdict(path, "uncited"))
        self._extras: dict[str, Any] = {"version": "", "revision": None, "newest": True, **extras}

    def own_addresses(self) -> Iterator[str]:
        """The addresses of all that is neither a page, an attachment nor static."""
        yield from self._generated
        yield from self._folders
        if addresses.HOME not in self.vault.addresses:
            yield addresses.HOME

    def document(self, address: str) -> Document | None:
        path = self.vault.addresses.get(address)
        if path and is_page(path):
            return self._page(address, path)
        if path and self.vault.shows(path):
            return attachment_document(path, self.vault.snapshot.read(path))
        if address == addresses.HOME:
            return self._page(address, self.vault.home) if self.vault.home else self._folder(address, "")
        if address in self._folders:
            return self._folder(address, self._folders[address])
        return self._generated[address]() if address in self._generated else static_document(address)

    def framed(self, address: str, template: str, title: str, here: str = "", **values: Any) -> Document:
        """A template inside the header and the tree."""
        root = root_from(address)
        frame: dict[str, Any] = {
            "root": root,
            "title": title,
            "name": self.vault.name,
            "mode": self.mode,
            "forge": self.vault.forge,
            "small": len(self.vault.titles) <= navigation.UNFOLDED_PAGES,
            "tree": navigation.tree(self.vault, root, here),
            "judged": self._judged,
        }
        return html_document(template, **frame, **self._extras, **values)

    def not_found(self, address: str) -> Document:
        return self.framed(
            address, "message.html", "No such page", status=404, text="It may have been renamed. Try a search."
        )

    @cached_property
    def _judged(self) -> bool:
        return any(verdict.status != "uncited" for verdict in self.vault.verdicts.values())

    @cached_property
    def _folders(self) -> dict[str, str]:
        return {addresses.folder_address(folder): folder for folder in self.vault.folders}

    @cached_property
    def _generated(self) -> dict[str, Callable[[], Document]]:
        made: dict[str, Callable[[], Document]] = {
            addresses.GRAPH: lambda: self.framed(
                addresses.GRAPH, "graph.html", "Graph", policy=GRAPH_POLICY, statuses=STATUSES
            ),
            addresses.GRAPH_DATA: cache(lambda: _dataset("graphData", graph_data(self.vault))),
            addresses.FRESHNESS: self._freshness,
        }
        if self.mode == "export":
            made[addresses.SEARCH_DATA] = lambda: _dataset("searchData", search_data(self.vault))
        return made

    def _page(self, address: str, path: str) -> Document:
        vault, root, verdict = self.vault, root_from(address), self._detailed(path)
        page = vault.graph.page(path)
        code = CodeAddresses(vault, root, path)

        def to_code(item: Evidence) -> str | None:
            return code.of(place_of(item, code.links))

        def note(remark: Remark) -> str:
            return macro("verdict.html", "note")(remark, vault.forge, to_code)

        rendered = render_page(Links(vault, root), path, Remarks(at_paragraphs(verdict), note))
        return self.framed(
            address,
            "page.html",
            vault.titles[path],
            path,
            path=path,
            own_address=page_address(path),
            summary=abridged(next(iter(page.strings("summary") + page.strings("description")), ""), _MAX_SUMMARY_CHARS),
            rendered=rendered,
            verdict=verdict,
            reasons=at_top(verdict, rendered.remarks),
            to_code=to_code,
            sources=[(cited, self._source_url(code, cited)) for cited in verdict.citations],
            trail=navigation.trail(vault, root, path),
            outline=navigation.outline(vault, path),
            neighbours=navigation.neighbours(vault, root, path),
            backlinks=[navigation.item(vault, root, source) for source in vault.backlinks[path][:_MAX_BACKLINKS]],
            backlink_count=len(vault.backlinks[path]),
        )

    def _source_url(self, code: CodeAddresses, cited: Cited) -> str | None:
        if code.are_known or not self.vault.forge:
            return code.of(code.links.cited(cited.citation))
        # An earlier release sent this verdict, and no links with it.
        citation = parse_citation(CitationEntry("files", cited.citation), Listing({cited.path}))
        lines = citation.ranges[0] if citation and citation.ranges else None
        return self.vault.forge.file_url(cited.commit or "HEAD", cited.path, lines)

    def _folder(self, address: str, folder: str) -> Document:
        root, title = root_from(address), posixpath.basename(folder) or "All pages"
        items = [navigation.item(self.vault, root, path) for path in self.vault.folders[folder]]
        return self.framed(
            address, "folder.html", title, folder + "/", items=items, trail=navigation.trail(self.vault, root, folder)
        )

    def _freshness(self) -> Document:
        vault, root = self.vault, root_from(addresses.FRESHNESS)
        verdicts = sorted(
            (vault.verdicts[path] for path in vault.titles if vault.status(path) != "uncited"), key=Verdict.rank
        )
        rows = [(navigation.item(vault, root, verdict.path), verdict) for verdict in verdicts]
        counts = Counter(verdict.status for verdict in verdicts)
        return self.framed(addresses.FRESHNESS, "freshness.html", "Freshness", rows=rows, counts=counts)


def attachment_document(path: str, content: bytes) -> Document:
    """An attachment in a form that a browser cannot run."""
    kind = media_type(path)
    return Document(inert_svg(content) if kind == "image/svg+xml" else content, kind, ATTACHMENT_POLICY)


def _dataset(name: str, data: object) -> Document:
    """Data as a script rather than as JSON, so that an export also works when it is opened from disk."""
    return Document(f"window.{name} = {json.dumps(data, separators=(',', ':'))};\n".encode(), SCRIPT)
