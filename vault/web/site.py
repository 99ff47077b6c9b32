"""The document at each address of a site. The local server, the hub and the export all ask here."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from linkgraph.page import is_page
from vault.freshness.verdict import STATUSES, Cited, Verdict
from vault.source.citations import CitationEntry, parse_citation
from vault.source.listing import Listing
from vault.web import addresses, navigation
from vault.web.addresses import page_address, root_from, url
from vault.web.attachments import inert_svg, media_type
from vault.web.banners import place_banners
from vault.web.datasets import graph_data, search_data
from vault.web.highlight import Highlighter
from vault.web.links import Links
from vault.web.places import label
from vault.web.render import render_page
from vault.web.sanitize import ATTACHMENT_POLICY, DRAWING_POLICY, GRAPH_POLICY, POLICY
from vault.web.wiki import Wiki

Mode = Literal["local", "hub", "export"]

HTML = "text/html; charset=utf-8"
_SCRIPT = "text/javascript; charset=utf-8"
_STATIC_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": _SCRIPT,
    ".html": HTML,
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}
_MAX_BACKLINKS = 40
_MEANINGS = {
    "broken": "Code that this page describes is gone.",
    "stale": "Code that this page describes has changed.",
    "touched": "Something that this page rests on changed, but seemingly not what it describes.",
    "unknown": "It is not known whether this page still matches the code.",
    "fresh": "The code that this page cites has not changed.",
    "uncited": "This page cites no code.",
}


class Document(NamedTuple):
    body: bytes
    media_type: str
    policy: str = POLICY
    status: int = 200
    static: bool = False  # the same for every vault, so it tells nothing of this one


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("vault.web"),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(addresses=addresses, url=url, meanings=_MEANINGS)
    environment.filters["ticks"] = lambda text: Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))
    environment.filters["highlight"] = lambda code, language: Markup(Highlighter().html(code, language))
    return environment


def html_document(template: str, policy: str = POLICY, status: int = 200, **values: Any) -> Document:
    text = templates().get_template(template).render(policy=policy, **values)
    return Document(text.encode(errors="replace"), HTML, policy, status)


@cache
def static_files() -> dict[str, Path]:
    """By address. No request is ever turned into a path."""
    folder = Path(__file__).with_name("static")
    files = (file for file in folder.rglob("*") if file.is_file() and not file.name.startswith("."))
    return {addresses.STATIC + file.relative_to(folder).as_posix(): file for file in files}


def static_document(address: str) -> Document | None:
    if (file := static_files().get(address)) is None:
        return None
    return Document(file.read_bytes(), _STATIC_TYPES.get(file.suffix, "text/plain"), DRAWING_POLICY, static=True)


class Site:
    """`detailed` gives a page's verdict with more evidence. `extras` are values for the templates of this mode."""

    def __init__(
        self, wiki: Wiki, mode: Mode, detailed: Callable[[str], Verdict] | None = None, **extras: object
    ) -> None:
        self.wiki = wiki
        self.mode = mode
        self.attachments: set[str] = set()  # those that the pages made so far lead to
        self._detailed = detailed or (lambda path: wiki.verdicts.get(path) or Verdict(path, "uncited"))
        self._extras: dict[str, Any] = {"version": "", "revision": None, "newest": True, **extras}

    def own_addresses(self) -> Iterator[str]:
        """Of all that is neither a page, an attachment nor static."""
        yield from self._generated
        yield from self._folders
        yield from [addresses.HOME] * (addresses.HOME not in self.wiki.addresses)

    def document(self, address: str) -> Document | None:
        if path := self.wiki.addresses.get(address):
            return self._page(address, path) if is_page(path) else self._attachment(path)
        if address == addresses.HOME:
            return self._page(address, self.wiki.home) if self.wiki.home else self._folder(address, "")
        if address in self._folders:
            return self._folder(address, self._folders[address])
        return self._generated[address]() if address in self._generated else static_document(address)

    def framed(self, address: str, template: str, title: str, here: str = "", **values: Any) -> Document:
        """A template inside the header and the tree."""
        root = root_from(address)
        frame: dict[str, Any] = {
            "root": root,
            "title": title,
            "name": self.wiki.name,
            "mode": self.mode,
            "forge": self.wiki.forge,
        }
        frame["small"] = len(self.wiki.titles) <= navigation.UNFOLDED_PAGES
        tree = navigation.tree(self.wiki, root, here)
        return html_document(template, **frame, **self._extras, tree=tree, judged=self._judged, **values)

    def not_found(self, address: str) -> Document:
        return self.framed(
            address, "message.html", "No such page", status=404, text="It may have been renamed. Try a search."
        )

    @cached_property
    def _judged(self) -> bool:
        return any(verdict.status != "uncited" for verdict in self.wiki.verdicts.values())

    @cached_property
    def _folders(self) -> dict[str, str]:
        return {addresses.folder_address(folder): folder for folder in self.wiki.folders}

    @cached_property
    def _generated(self) -> dict[str, Callable[[], Document]]:
        made: dict[str, Callable[[], Document]] = {
            addresses.GRAPH: lambda: self.framed(
                addresses.GRAPH, "graph.html", "Graph", policy=GRAPH_POLICY, statuses=STATUSES
            ),
            addresses.GRAPH_DATA: cache(lambda: _dataset("graphData", graph_data(self.wiki))),
            addresses.FRESHNESS: self._freshness,
        }
        if self.mode == "export":
            made[addresses.SEARCH_DATA] = lambda: _dataset("searchData", search_data(self.wiki))
        return made

    def _page(self, address: str, path: str) -> Document:
        wiki, root, verdict = self.wiki, root_from(address), self._detailed(path)
        page, links = wiki.graph.page(path), Links(wiki, root)
        banners = place_banners(page, verdict)
        rendered = render_page(links, path, banners.sections, banners.doubted)
        self.attachments |= links.files
        placed = {line for line, _ in rendered.parts}
        banners.top.extend(item for line, items in banners.sections.items() if line not in placed for item in items)
        return self.framed(
            address,
            "page.html",
            wiki.titles[path],
            path,
            path=path,
            own_address=page_address(path),
            summary=label("".join([*page.strings("summary"), *page.strings("description")][:1])),
            rendered=rendered,
            verdict=verdict,
            banners=banners,
            sources=[
                (cited, self._source_url(root, path, number, cited)) for number, cited in enumerate(verdict.citations)
            ],
            trail=navigation.trail(wiki, root, path),
            outline=navigation.outline(wiki, path),
            neighbours=navigation.neighbours(wiki, root, path),
            backlinks=[navigation.item(wiki, root, source) for source in list(wiki.backlinks[path])[:_MAX_BACKLINKS]],
            backlink_count=len(wiki.backlinks[path]),
        )

    def _source_url(self, root: str, path: str, number: int, cited: Cited) -> str | None:
        if self.wiki.forge:
            citation = parse_citation(CitationEntry("files", cited.citation), Listing({cited.path}))
            lines = citation.ranges[0] if citation and citation.ranges else None
            return self.wiki.forge.file_url(cited.commit or "HEAD", cited.path, lines)
        return url(root, f"_/source/{number}/{page_address(path)}", "cited") if self.mode == "local" else None

    def _attachment(self, path: str) -> Document:
        data, kind = self.wiki.snapshot.read(path), media_type(path)
        return Document(inert_svg(data) if kind == "image/svg+xml" else data, kind, ATTACHMENT_POLICY)

    def _folder(self, address: str, folder: str) -> Document:
        root, title = root_from(address), posixpath.basename(folder) or "All pages"
        items = [navigation.item(self.wiki, root, path) for path in self.wiki.folders[folder]]
        return self.framed(
            address, "folder.html", title, folder + "/", items=items, trail=navigation.trail(self.wiki, root, folder)
        )

    def _freshness(self) -> Document:
        wiki, root = self.wiki, root_from(addresses.FRESHNESS)
        verdicts = sorted(
            (wiki.verdicts[path] for path in wiki.titles if wiki.status(path) != "uncited"), key=Verdict.rank
        )
        rows = [(navigation.item(wiki, root, verdict.path), verdict) for verdict in verdicts]
        counts = Counter(verdict.status for verdict in verdicts)
        return self.framed(addresses.FRESHNESS, "freshness.html", "Freshness", rows=rows, counts=counts)


def _dataset(name: str, data: object) -> Document:
    """A script rather than JSON, so that an export also works when it is opened from disk."""
    return Document(f"window.{name} = {json.dumps(data, separators=(',', ':'))};\n".encode(), _SCRIPT)
