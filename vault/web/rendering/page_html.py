"""A page as sanitised HTML."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from html import escape
from typing import Any, NamedTuple
from urllib.parse import quote

from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import OptionsDict
from markupsafe import Markup

from linkgraph.limits import MAX_STEPS, Budget, TooComplex
from linkgraph.markdown.inline import whole_link
from linkgraph.markdown.link_syntax import internal_destination, split_anchor, split_label
from linkgraph.page import is_page, scalars
from vault.freshness.stamps.in_frontmatter import STAMP_KEY
from vault.freshness.verdict import DRIFTED
from vault.source.citations import citation_key, possible_citations
from vault.source.listing import Listing
from vault.web.contents.headings import title_heading
from vault.web.rendering.destinations import Destination, Links, split_size
from vault.web.rendering.excerpts import excerpt
from vault.web.rendering.highlight import Highlighter
from vault.web.rendering.inserts import Inserts
from vault.web.rendering.raw_html import RawHtml
from vault.web.rendering.reader_syntax import parse_body, reader_markdown
from vault.web.rendering.remarks import Remark, Remarks, remarks_on, with_remarks
from vault.web.rendering.sanitize import sanitize
from vault.web.rendering.to_code import CodeAddresses, link_to_code

MAX_RENDER_STEPS = 4 * MAX_STEPS  # the linter skips plain text, and a reader cannot
MAX_EMBEDS = 100
MAX_EMBED_DEPTH = 4
MAX_EMBEDDED_CHARS = 2_000_000
MAX_PROPERTY_CHARS = 20_000
MAX_RAW_TAGS = 20_000  # an HTML parser takes quadratic time over tags that are never closed

_BLOCK_ID = re.compile(r"(?:^|(?<=\s))\^[A-Za-z0-9-]+$")
_DRAWN_BY_OBSIDIAN = {
    ".base": "Here is a Base, a table of pages that this reader does not draw.",
    ".canvas": "Here is a canvas, which this reader does not draw.",
}
_SHOWN_ELSEWHERE = ("title", "summary", "description", "cssclasses", STAMP_KEY)


class Rendered(NamedTuple):
    """A page's HTML, and the remarks that stand in it."""

    title: Markup | None
    properties: list[tuple[str, Markup]]
    body: Markup
    remarks: list[Remark]
    problem: str | None = None


@dataclass
class _Allowance:
    """What one document may still spend, its embeds included."""

    budget: Budget = field(default_factory=lambda: Budget(MAX_RENDER_STEPS))
    highlighter: Highlighter = field(default_factory=Highlighter)
    inserts: Inserts = field(default_factory=Inserts)
    embeds: int = MAX_EMBEDS
    chars: int = MAX_EMBEDDED_CHARS
    tags: int = MAX_RAW_TAGS


def render_page(links: Links, path: str, to_say: Remarks) -> Rendered:
    """Render a page, with what there is to say against its paragraphs."""
    page, text = links.vault.graph.page(path), links.vault.text(path)
    unplaced = dict(links.vault.ids(path))
    writer = _Writer(links, _Allowance(), ((path, None),))
    inserts = writer.allowance.inserts
    try:
        if problem := next((flaw.detail for flaw in page.flaws if flaw.kind == "too-complex"), None):
            raise TooComplex(problem)
        tokens = parse_body(text, page, writer.allowance.budget)
        _mark_places(tokens, unplaced)
        has_title = title_heading(page) and tokens and tokens[0].tag == "h1"
        remarks = remarks_on(tokens, to_say.evidence)
        notes = [(remark, to_say.note(remark)) for remark in remarks]
        tokens = with_remarks(tokens, text, notes, inserts, anchor_all=links.vault.shows_source)
        title = None
        if has_title:
            title, tokens = Markup(inserts.put_into(sanitize(writer.html(tokens[:3])))), tokens[3:]
        body = writer.html(tokens)
        properties = list(writer.properties())
    except (TooComplex, RecursionError) as error:
        source = Markup("{}<pre>{}</pre>").format(Markup(_spare_anchors(links.vault.ids(path))), text)
        return Rendered(None, [], source, [], str(error) if isinstance(error, TooComplex) else "nests too deep")
    html = inserts.put_into(sanitize(body + _spare_anchors(unplaced)))
    # Raw HTML that is never closed can swallow a note. Its evidence must then be shown elsewhere.
    shown = [remark for remark, note in notes if inserts.is_shown(note)]
    return Rendered(title, properties, Markup(html), shown)


def _mark_places(tokens: list[Token], unplaced: dict[int, str]) -> None:
    """Give headings and blocks their ids, and take those out of `unplaced`."""
    holder: Token | None = None  # the last element to open: a tight list's paragraph makes none
    for token in tokens:
        if token.nesting > 0 and not token.hidden:
            holder = token
        elif token.type == "inline" and token.map and holder and holder.type != "callout_open":
            first = token.map[0] + 1
            if first in unplaced and "id" not in holder.attrs:
                holder.attrSet("id", unplaced.pop(first))


def _spare_anchors(ids: dict[int, str]) -> str:
    """Anchors for places that are not shown, such as a heading in a comment, so that links to them lead somewhere."""
    return "".join(f'<span id="{escape(name)}"></span>' for name in ids.values())


def _not_drawn(source: str, suffix: str) -> str:
    notice = f"{_DRAWN_BY_OBSIDIAN[suffix]} Open the vault in Obsidian to see it."
    return f'<div class="embed"><p><em>{notice}</em></p><div class="embed-from">{source}</div></div>'


class _Writer(RendererHTML):
    """Tokens to HTML that is not sanitised yet. `trail` is the page, then each embed down to this one."""

    def __init__(self, links: Links, allowance: _Allowance, trail: tuple[tuple[str, int | None], ...]) -> None:
        super().__init__()
        self.links, self.allowance, self.trail = links, allowance, trail
        self.source, _ = trail[-1]
        self.embedded = len(trail) > 1
        self._to_code = CodeAddresses(links.vault, links.root, self.source)
        self._raw = RawHtml(partial(self._follow, in_html=True))
        self._source_labels = cache(self._read_source_labels)

    def html(self, tokens: list[Token]) -> str:
        for token in tokens:
            if token.type == "inline" and token.children and token.children[-1].type == "text":
                token.children[-1].content = _BLOCK_ID.sub("", token.children[-1].content)
        link_to_code(tokens, self._to_code, self.allowance.inserts)
        return self.render(tokens, reader_markdown().options, {})

    def properties(self) -> Iterator[tuple[str, Markup]]:
        room = MAX_PROPERTY_CHARS
        cites = self.links.vault.status(self.source) != "uncited"
        for key, value in self.links.vault.graph.page(self.source).properties.items():
            if key.lower() in _SHOWN_ELSEWHERE or (cites and citation_key(key)):
                continue
            shown = []
            for text in scalars(value):
                room -= len(text)
                if room >= 0:
                    shown.append(f"<span>{self._property(text)}</span>")
            if shown:
                yield key, Markup(sanitize(" ".join(shown)))

    def _read_source_labels(self) -> dict[str, str]:
        citations = possible_citations(self.links.vault.graph.page(self.source), Listing(()))
        return {f"[@{citation.entry.label}]": citation.text for citation in citations}

    def _property(self, text: str) -> str:
        if whole_link(text, self.allowance.budget) or re.fullmatch(r"https?://\S+", text):
            return self.html(reader_markdown().parseInline(text, {"budget": self.allowance.budget}))
        return escape(text)

    def _follow(self, written: str, in_html: bool = False) -> Destination:
        """Where the URL of a Markdown link or an HTML tag leads."""
        internal = internal_destination(written)
        if internal is None:
            return Destination(written or None, "external" if written else "")
        target, anchor = split_anchor(internal)
        destination = self._or_code(self.links.follow_address(self.source, target, anchor, in_html), internal)
        if destination.look == "external" and anchor and is_page(target):  # the forge renders it, headings and all
            return destination._replace(href=f"{destination.href}#{quote(anchor)}")
        return destination

    def _or_code(self, destination: Destination, written: str) -> Destination:
        """A link to no page, folder of pages or attachment may be to a source file."""
        if destination.look and (href := self._to_code.of(self._to_code.links.linked(written))):
            return Destination(href, "" if self.links.vault.shows_source else "external")
        return destination

    def _embed(self, destination: Destination, written: str, label: str | None) -> str:
        path, allowance = destination.path, self.allowance
        suffix = posixpath.splitext(path or split_anchor(written)[0])[1].lower()
        if suffix in _DRAWN_BY_OBSIDIAN and destination.look != "wanted":
            return _not_drawn(destination.link(label or written), suffix)
        if path is None:  # an image on another site is a link too: showing it would tell that site of the reader
            return self._raw.in_place_of_media(destination, split_size(label or "")[0] or written)
        if not is_page(path):
            return self.links.media(destination, label)
        place = path, destination.line
        allowance.embeds -= 1
        spent = min(allowance.embeds, allowance.chars, allowance.budget.left - MAX_RENDER_STEPS // 4) < 0
        lost = destination.line is None and split_anchor(written)[1]
        page = self.links.vault.graph.page(path)
        if spent or lost or page.opaque or place in self.trail or len(self.trail) > MAX_EMBED_DEPTH:
            return destination.link(label or written)
        allowance.chars -= page.size
        try:
            tokens = parse_body(self.links.vault.text(path), page, allowance.budget)
            body = _Writer(self.links, allowance, (*self.trail, place)).html(excerpt(tokens, destination.line))
        except TooComplex:
            allowance.embeds, allowance.budget = 0, Budget(MAX_RENDER_STEPS)  # the page itself is still shown
            return destination.link(label or written)
        status = self.links.vault.status(path)
        note = f'<span class="embed-note">{status}</span>' if status in DRIFTED else ""
        origin = destination.link(self.links.vault.titles[path])
        return f'<div class="embed"><div class="embed-from">{origin}{note}</div>{body}</div>'

    # From here on, markdown-it calls each method for the tokens of that type.

    def insert(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return tokens[idx].content

    def wikilink(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        written, label = split_label(tokens[idx].content)
        meta, shown = tokens[idx].meta, label or " › ".join(filter(None, written.split("#")))
        destination = self._or_code(self.links.follow(self.source, *split_anchor(written)), written)
        if meta["embed"]:
            return self._embed(destination, written, label)
        if destination.look == "wanted" and "address" in meta:  # to GitHub, it is the label of a Markdown link
            return self._follow(meta["address"]).link(f"[{shown}]")
        return destination.link(shown) + escape(meta.get("tail", ""))

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        self._raw.in_link = True
        return self._follow(str(tokens[idx].attrs["href"])).open_tag()

    def link_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        self._raw.in_link = False
        return "</a>"

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        written, label = str(tokens[idx].attrs["src"]), tokens[idx].content
        if written.startswith("data:image/"):
            return f'<img src="{escape(written)}" alt="{escape(label)}">'
        return self._embed(self._follow(written), internal_destination(written) or written, label or None)

    def html_block(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        self.allowance.tags -= tokens[idx].content.count("<")
        if self.allowance.tags < 0:
            raise TooComplex(f"has more than {MAX_RAW_TAGS:,} HTML tags")
        return self._raw.rewritten(tokens[idx].content)

    html_inline = html_block

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        code, language = tokens[idx].content, tokens[idx].info.strip().partition(" ")[0]
        if language.lower() == "mermaid":
            return f'<div class="diagram"><pre>{escape(code)}</pre></div>'
        if language.lower() == "math":
            return f'<span class="math display">{escape(code)}</span>'
        if language.lower() == "base":
            return _not_drawn(f"<details><summary>Its definition</summary><pre>{escape(code)}</pre></details>", ".base")
        return f'<div class="code"><pre><code>{self.allowance.highlighter.html(code, language)}</code></pre></div>'

    code_block = fence

    def heading_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        name = tokens[idx - 2].attrs.get("id")
        anchor = f'<a class="anchor" href="#{escape(str(name))}" title="Link to this section"></a>' if name else ""
        return f"{anchor}</{tokens[idx].tag}>"

    def table_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return '<div class="scroller"><table>'

    def table_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return "</table></div>"

    def td_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return self.renderToken(tokens, idx, options, env).replace('style="text-align:', 'align="')

    th_open = td_open

    def callout_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        kind, fold = escape(tokens[idx].meta["kind"]), tokens[idx].meta["fold"]
        box, title = ("details", "summary") if fold else ("div", "div")
        unfolded = " open" if fold == "+" else ""
        return f'<{box} class="callout" data-callout="{kind}"{unfolded}><{title} class="callout-title"><span>'

    def callout_body(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return f'</span></{"summary" if tokens[idx].meta["fold"] else "div"}><div class="callout-body">'

    def callout_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return f"</div></{'details' if tokens[idx].meta['fold'] else 'div'}>"

    def checkbox(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return "<input>" if tokens[idx].content == " " else "<input checked>"

    def highlight_mark(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return "=="  # it found no partner

    def tag(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return f'<span class="tag">{escape(tokens[idx].content)}</span>'

    def source_label(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        written = tokens[idx].content
        if written not in self._source_labels():
            return escape(written)
        return f'<span class="cite" title="{escape(self._source_labels()[written])}">{escape(written[2:-1])}</span>'

    def math_inline(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        look = "math" if tokens[idx].type == "math_inline" else "math display"
        formula = tokens[idx].content.strip("`")  # GitHub also takes $`x`$
        return f'<span class="{look}">{escape(formula)}</span>'

    math_inline_double = math_block = math_inline

    def footnote_ref(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        number, use = tokens[idx].meta["id"] + 1, tokens[idx].meta.get("subId", 0)
        page = self.links.follow(self.source, "").href if self.embedded else ""
        own_id = "" if self.embedded else f' id="ref.{number}.{use}"'
        return f'<sup class="footnote-ref"><a href="{escape(page or "")}#note.{number}"{own_id}>{number}</a></sup>'

    def footnote_block_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return '<ol class="footnotes">'

    def footnote_block_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return "</ol>"

    def footnote_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return f'<li id="note.{tokens[idx].meta["id"] + 1}">'

    def footnote_close(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return "</li>"

    def footnote_anchor(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        place = f"ref.{tokens[idx].meta['id'] + 1}.{tokens[idx].meta['subId']}"
        return f' <a class="footnote-back" href="#{place}" title="Back to the text">↑</a>'
