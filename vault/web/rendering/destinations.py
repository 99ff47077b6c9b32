"""Where a link or an embed leads, and how it looks. The linter's resolver and anchors decide."""

import posixpath
import re
from functools import cached_property
from html import escape
from typing import NamedTuple

from linkgraph.links.resolve import folders_of, is_relative, joined
from linkgraph.page import is_page
from vault.publish.redaction import UNPUBLISHED
from vault.web.contents.addresses import file_address, folder_address, page_address, url
from vault.web.contents.attachments import is_icon, media_type
from vault.web.contents.shown_vault import ShownVault

_SIZE = re.compile(r"(?:(.*)\|)? *(\d{1,5})(?:x(\d{1,5}))?")
_SVG_HEAD_BYTES = 100_000


class Destination(NamedTuple):
    """Where a link leads. With no `href`, `look` says why there is nothing to open. `line` is that of its anchor."""

    href: str | None
    look: str = ""
    path: str | None = None
    line: int | None = None

    def open_tag(self) -> str:
        hint = {"wanted": "Not written yet", "unpublished": "Not published here"}.get(self.look)
        return f"<a{_attributes({'href': self.href, 'class': self.look, 'title': hint})}>"

    def link(self, text: str) -> str:
        return f"{self.open_tag()}{escape(text)}</a>"


class Links:
    """Follows the links in one document of a site. `root` is the way from that document to the site's root."""

    def __init__(self, vault: ShownVault, root: str) -> None:
        self.vault = vault
        self.root = root

    def follow(self, source: str, target: str, anchor: str | None = None) -> Destination:
        """Where a wikilink leads."""
        if target == UNPUBLISHED:
            return Destination(None, "unpublished")
        path = self.vault.graph.resolver.resolve(source, target)
        if path is None:
            leaves_vault = is_relative(target) and joined(source, target).startswith("..")
            return self._into_code(joined(source, target)) if leaves_vault else Destination(None, "wanted")
        return self._to_file(path, anchor)

    def follow_address(self, source: str, target: str, anchor: str | None, in_html: bool = False) -> Destination:
        """Where a Markdown link or an HTML tag leads: as in Obsidian or as on GitHub, whichever finds something."""
        graph = self.vault.graph
        by_name = graph.resolver.resolve(source, target)
        if target == UNPUBLISHED or (by_name and graph.habitat.obsidian and not in_html):
            return self.follow(source, target, anchor)
        if reading := graph.addresses.read(source, target, in_html):
            return self._to_file(reading.path, anchor)
        named = [path for _, path in graph.addresses.named(source, target)]
        for folder in ("" if path == "." else path for path in named):
            if folder in self.vault.folders:
                return Destination(url(self.root, folder_address(folder)))
        if by_name is None and (without_pages := next((path for path in named if path in self._folders), None)):
            return self._to_attachments(without_pages)
        if by_name is None and named and named[0].startswith(".."):
            return self._into_code(named[0])
        return self.follow(source, target, anchor)

    @cached_property
    def _folders(self) -> set[str]:
        return folders_of(self.vault.graph.paths)

    def _to_attachments(self, folder: str) -> Destination:
        """A folder with no page to show has no listing here. The forge has one, unless that would give a name away."""
        if self.vault.prefix and folder not in self._folders_to_hide:
            return self._into_code(folder)
        return Destination(None, "unpublished")

    @cached_property
    def _folders_to_hide(self) -> set[str]:
        return folders_of([path for path in self.vault.graph.paths if is_page(path) or path in self.vault.private])

    def _to_file(self, path: str, anchor: str | None) -> Destination:
        if not self.vault.shows(path):
            return Destination(None, "unpublished")
        if not is_page(path):
            viewer_page = f"#{anchor}" if re.fullmatch(r"page=\d+", anchor or "") else ""
            return Destination(url(self.root, file_address(path)) + viewer_page, "file", path)
        line, fragment = None, None
        if anchor and anchor.strip("# "):
            line = self.vault.graph.anchor_line(path, anchor)
            if line is None and (place := self.vault.graph.web_place(path, anchor)):
                line, fragment = (None, place.name) if place.name else (place.line or None, None)
        fragment = fragment or self.vault.ids(path).get(line or 0)
        return Destination(url(self.root, page_address(path), fragment), "", path, line)

    def media(self, destination: Destination, label: str | None) -> str:
        """An embedded attachment. `label` is its description, its size (`200`, `200x100`), or both with a bar."""
        assert destination.path
        name, kind = posixpath.basename(destination.path), media_type(destination.path)
        description, width, height = split_size(label or "")
        attributes = {"src": destination.href, "width": width, "height": height}
        if kind.startswith("image/"):
            if kind == "image/svg+xml":
                attributes["class"] = self._svg_look(destination.path)
            return f"<img{_attributes({'src': destination.href, 'alt': description or name, **attributes})}>"
        if (tag := kind.partition("/")[0]) in ("audio", "video"):
            return f"<{tag}{_attributes(attributes)}></{tag}>"
        return destination.link(description or name)

    def _svg_look(self, path: str) -> str | None:
        """The classes of a drawing that takes the colour of the text around it."""
        drawing = self.vault.snapshot.read(path, _SVG_HEAD_BYTES)
        if b"currentColor" not in drawing:
            return None
        return "ink icon" if is_icon(drawing) else "ink"

    def _into_code(self, path: str) -> Destination:
        forge, prefix = self.vault.forge, self.vault.prefix
        in_repository = posixpath.normpath(prefix + path)
        if forge is None or in_repository.startswith(".."):
            return Destination(None, "unpublished")
        return Destination(forge.file_url("HEAD", in_repository), "external")


def split_size(label: str) -> tuple[str, str | None, str | None]:
    """The description, width and height in an embed's label."""
    sized = _SIZE.fullmatch(label.strip()) if len(label) < 1_000 else None
    return ((sized[1] or "").strip(), sized[2], sized[3]) if sized else (label, None, None)


def _attributes(values: dict[str, str | None]) -> str:
    return "".join(f' {name}="{escape(value)}"' for name, value in values.items() if value)
