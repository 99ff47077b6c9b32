"""Turns the names, paths and labels in a page's text into links to the code."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape

from markdown_it.token import Token

from vault.freshness.code_links.links import IN_PROSE, CodePlace, PageLinks
from vault.web.contents.shown_vault import ShownVault
from vault.web.contents.source_addresses import source_url
from vault.web.rendering.inserts import Inserts, text_token
from vault.web.rendering.leaves import leaves

_RAW_LINK = re.compile(r"<(/?)a[\s>]", re.IGNORECASE)


class CodeAddresses:
    """Where one page's links into the code lead: to the source view if the site has one, and else to the forge."""

    def __init__(self, vault: ShownVault, root: str, page: str) -> None:
        known = vault.code_links(page) if vault.shows_source or vault.forge else None
        self.are_known = known is not None
        self.links = known or PageLinks()
        self._vault, self._root, self._page = vault, root, page

    def of(self, place: CodePlace | None) -> str | None:
        if place and self._vault.shows_source:
            return source_url(self._root, self._page, place)
        if place and place.commit and self._vault.forge:
            return self._vault.forge.file_url(place.commit, place.path, place.lines)
        return None

    def opening_tag(self, written: str, line: int) -> str | None:
        """The start of a link around these words. Where no preview says where it leads, its title does."""
        place = self.links.in_text(written, line)
        href = self.of(place)
        if place is None or href is None:
            return None
        where = f"{place.path}:{place.lines[0]}" if place.lines else place.path
        title = "" if self._vault.shows_source else f' title="{escape(where)}"'
        return f'<a class="to-code" href="{escape(href)}"{title}>'


def link_to_code(tokens: Sequence[Token], addresses: CodeAddresses, inserts: Inserts) -> None:
    if not addresses.links.links:
        return
    for leaf in leaves(tokens):

        def linked(written: str, token: Token, line: int = leaf.line) -> list[Token]:
            opening = addresses.opening_tag(written, line)
            return inserts.around(opening, token, "</a>") if opening else [token]

        for inline in leaf.texts:
            inline.children = list(_outside_links(inline.children or (), linked))


def _outside_links(children: Sequence[Token], linked: Callable[[str, Token], list[Token]]) -> Iterator[Token]:
    in_link = False
    for token in children:
        if token.type in ("link_open", "link_close"):
            in_link = token.nesting > 0
        elif token.type == "html_inline" and (tag := _RAW_LINK.match(token.content)):
            in_link = not tag[1]
        if in_link or token.type not in ("code_inline", "source_label", "text"):
            yield token
        elif token.type == "text":
            yield from _in_prose(token.content, linked)
        else:
            yield from linked(token.content, token)


def _in_prose(text: str, linked: Callable[[str, Token], list[Token]]) -> Iterator[Token]:
    done = 0
    for match in IN_PROSE.finditer(text):
        yield text_token(text[done : match.start()])
        yield from linked(match[0], text_token(match[0]))
        done = match.end()
    yield text_token(text[done:])
