"""Where a link or an embed leads, and how it looks. The linter's resolver and anchors decide."""

import posixpath
import re
from html import escape
from typing import NamedTuple

from linkgraph.links.resolve import is_relative, joined
from linkgraph.page import is_page
from vault.web.addresses import file_address, page_address, url
from vault.web.attachments import media_type
from vault.web.wiki import Wiki

_SIZE = re.compile(r"(?:(.*)\|)? *(\d{1,5})(?:x(\d{1,5}))?")
_SVG_HEAD_BYTES = 1_000


class Destination(NamedTuple):
    """With no `href`, `look` says why there is nothing to open. `line` is that of the heading or block."""

    href: str | None
    look: str = ""
    path: str | None = None
    line: int | None = None

    def open_tag(self) -> str:
        hint = {"wanted": "Not written yet", "unpublished": "Not published here"}.get(self.look)
        attributes = {"href": self.href, "class": self.look, "title": hint}
        return "<a" + "".join(f' {name}="{escape(value)}"' for name, value in attributes.items() if value) + ">"

    def link(self, text: str) -> str:
        return f"{self.open_tag()}{escape(text)}</a>"


class Links:
    """For one document of a site. `files` gathers the attachments that it leads to."""

    def __init__(self, wiki: Wiki, root: str) -> None:
        self.wiki = wiki
        self.root = root
        self.files: set[str] = set()

    def follow(self, source: str, target: str, anchor: str | None = None) -> Destination:
        path = self.wiki.graph.resolver.resolve(source, target)
        if path is None:
            leaves_vault = is_relative(target) and joined(source, target).startswith("..")
            return self._into_code(joined(source, target)) if leaves_vault else Destination(None, "wanted")
        if not self.wiki.shows(path):
            return Destination(None, "unpublished")
        if not is_page(path):
            self.files.add(path)
            viewer_page = f"#{anchor}" if re.fullmatch(r"page=\d+", anchor or "") else ""
            return Destination(url(self.root, file_address(path)) + viewer_page, "file", path)
        line = self.wiki.graph.anchor_line(path, anchor) if anchor and anchor.strip("# ") else None
        return Destination(url(self.root, page_address(path), self.wiki.ids(path).get(line or 0)), "", path, line)

    def media(self, destination: Destination, label: str | None) -> str:
        """An embedded attachment. `label` is its description, its size (`200`, `200x100`), or both with a bar."""
        assert destination.path and destination.href
        name, kind = posixpath.basename(destination.path), media_type(destination.path)
        description, width, height = split_size(label or "")
        size = f' width="{width}"' * bool(width) + f' height="{height}"' * bool(height)
        if kind.startswith("image/"):
            look = ' class="ink"' * (kind == "image/svg+xml" and self._takes_text_colour(destination.path))
            return f'<img src="{escape(destination.href)}" alt="{escape(description or name)}"{size}{look}>'
        if (tag := kind.partition("/")[0]) in ("audio", "video"):
            return f'<{tag} src="{escape(destination.href)}"{size}></{tag}>'
        return destination.link(description or name)

    def _takes_text_colour(self, path: str) -> bool:
        return b"currentColor" in self.wiki.snapshot.read(path, _SVG_HEAD_BYTES)

    def _into_code(self, path: str) -> Destination:
        forge, prefix = self.wiki.forge, self.wiki.prefix
        in_repository = posixpath.normpath(prefix + path)
        if forge is None or in_repository.startswith(".."):
            return Destination(None, "unpublished")
        return Destination(forge.file_url("HEAD", in_repository), "external")


def split_size(label: str) -> tuple[str, str | None, str | None]:
    sized = _SIZE.fullmatch(label.strip()) if len(label) < 1_000 else None
    return ((sized[1] or "").strip(), sized[2], sized[3]) if sized else (label, None, None)
