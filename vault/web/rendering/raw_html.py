"""The addresses in a page's own HTML, made to lead where the linter says that they do."""

import re
from collections.abc import Callable
from html import escape, unescape

from linkgraph.markdown.web_syntax import ADDRESS_ATTRIBUTES, Tag, html_tags
from vault.web.rendering.destinations import Destination

_ADDRESS_ATTRIBUTES = {**ADDRESS_ATTRIBUTES, "iframe": "src"}
_LINK_END = re.compile(r"</a\s*>", re.IGNORECASE)
_MEDIA_ATTRIBUTES = ("align", "alt", "height", "title", "width")


class RawHtml:
    """Rewrites the HTML of one page, piece by piece. `in_link` is whether a link is open, in HTML or in Markdown."""

    def __init__(self, follow: Callable[[str], Destination]) -> None:
        self._follow = follow
        self.in_link = False

    def rewritten(self, html: str) -> str:
        pieces, done = [], 0
        for tag in html_tags(html, 0, len(html)):
            pieces += [self._passed(html[done : tag.start]), self._tag(html, tag)]
            done = tag.end
        return "".join([*pieces, self._passed(html[done:])])

    def in_place_of_media(self, destination: Destination, words: str) -> str:
        """A link to what cannot be shown. Inside a link, as a badge is, another would take that one's place."""
        return escape(words) if self.in_link else destination.link(words)

    def _passed(self, html: str) -> str:
        if _LINK_END.search(html):
            self.in_link = False
        return html

    def _tag(self, html: str, tag: Tag) -> str:
        values = {name: unescape(html[start:end]) for name, (start, end) in tag.values.items()}
        written = values.get(_ADDRESS_ATTRIBUTES.get(tag.name, ""))
        if written is None or written == "#" or written.startswith("data:"):
            return html[tag.start : tag.end]
        destination = self._follow(written.strip())
        if tag.name == "a":
            self.in_link = True
            return destination.open_tag()
        if tag.name == "iframe" or destination.look != "file":
            return self.in_place_of_media(destination, values.get("alt") or written)
        kept = "".join(f' {name}="{escape(values[name])}"' for name in _MEDIA_ATTRIBUTES if name in values)
        return f'<{tag.name} src="{escape(destination.href or "")}"{kept}>'
