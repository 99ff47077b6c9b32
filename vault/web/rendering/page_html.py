"""A page as sanitised HTML."""

import re
import secrets
from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape, unescape
from typing import Any, NamedTuple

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
from vault.web.rendering.reader_syntax import parse_body, reader_markdown
from vault.web.rendering.sanitize import sanitize

MAX_RENDER_STEPS = 4 * MAX_STEPS  # the linter skips plain text, and a reader cannot
MAX_EMBEDS = 100
MAX_EMBED_DEPTH = 4
MAX_EMBEDDED_CHARS = 2_000_000
MAX_PROPERTY_CHARS = 20_000
MAX_RAW_TAGS = 20_000  # an HTML parser takes quadratic time over tags that are never closed

_BLOCK_ID = re.compile(r"(?:^|(?<=\s))\^[A-Za-z0-9-]+$")
_RAW_REFERENCE = re.compile(
    r"""<(a|audio|iframe|img|video)\s([^<>]{0,2000}?)(?<![\w-])(?:href|src)=(["'])([^"'<>]*)\3([^<>]*)>""",
    re.IGNORECASE,
)
_SHOWN_ELSEWHERE = ("title", "summary", "description", "cssclasses", STAMP_KEY)


class Rendered(NamedTuple):
    """A page's HTML. `parts` is its body, cut after each heading that was asked for, with that heading's line."""

    title: Markup | None
    properties: list[tuple[str, Markup]]
    parts: list[tuple[int, Markup]]
    problem: str | None = None


@dataclass
class _Allowance:
    """What one document may still spend, its embeds included."""

    budget: Budget = field(default_factory=lambda: Budget(MAX_RENDER_STEPS))
    highlighter: Highlighter = field(default_factory=Highlighter)
    embeds: int = MAX_EMBEDS
    chars: int = MAX_EMBEDDED_CHARS
    tags: int = MAX_RAW_TAGS


def render_page(links: Links, path: str, cuts: Collection[int] = (), doubted: Collection[int] = ()) -> Rendered:
    """Render a page. It is cut after the headings on the lines `cuts`, and the lines `doubted` get a mark."""
    page, text = links.vault.graph.page(path), links.vault.text(path)
    unplaced = dict(links.vault.ids(path))
    writer = _Writer(links, _Allowance(), ((path, None),))
    cut = secrets.token_hex(8)  # a page cannot guess it, and so cannot make a cut inside an attribute
    try:
        if problem := next((flaw.detail for flaw in page.flaws if flaw.kind == "too-complex"), None):
            raise TooComplex(problem)
        tokens = parse_body(text, page, writer.allowance.budget)
        _mark_places(tokens, unplaced, sorted(doubted))
        title = None
        if title_heading(page) and tokens and tokens[0].tag == "h1":
            title, tokens = Markup(sanitize(writer.html(tokens[:3]))), tokens[3:]
        body = writer.html(list(_with_cuts(tokens, cuts, cut)))
        properties = list(writer.properties())
    except (TooComplex, RecursionError) as error:
        source = Markup("{}<pre>{}</pre>").format(Markup(_spare_anchors(links.vault.ids(path))), text)
        return Rendered(None, [], [(0, source)], str(error) if isinstance(error, TooComplex) else "nests too deep")
    first, *rest = re.split(rf'<hr id="{cut}-(\d+)">', sanitize(body + _spare_anchors(unplaced)))
    parts = [(0, first), *zip(map(int, rest[::2]), rest[1::2], strict=True)]
    return Rendered(title, properties, [(line, Markup(html)) for line, html in parts])


def _mark_places(tokens: list[Token], unplaced: dict[int, str], doubted: list[int]) -> None:
    """Give headings and blocks their ids, and take those out of `unplaced`."""
    holder: Token | None = None  # the last element to open: a tight list's paragraph makes none
    for token in tokens:
        if token.nesting > 0 and not token.hidden:
            holder = token
        elif token.type == "inline" and token.map and holder and holder.type != "callout_open":
            first, last = token.map[0] + 1, token.map[1]
            if first in unplaced and "id" not in holder.attrs:
                holder.attrSet("id", unplaced.pop(first))
            if bisect_left(doubted, first) < bisect_left(doubted, last + 1) and holder.tag in ("p", "li"):
                holder.attrJoin("class", "doubted")


def _spare_anchors(ids: dict[int, str]) -> str:
    """Anchors for places that are not shown, such as a heading in a comment, so that links to them lead somewhere."""
    return "".join(f'<span id="{escape(name)}"></span>' for name in ids.values())


def _with_cuts(tokens: list[Token], cuts: Collection[int], cut: str) -> Iterator[Token]:
    for index, token in enumerate(tokens):
        yield token
        if token.type == "heading_close" and (lines := tokens[index - 2].map) and lines[0] + 1 in cuts:
            yield Token("hr", "hr", 0, attrs={"id": f"{cut}-{lines[0] + 1}"})


class _Writer(RendererHTML):
    """Tokens to HTML that is not sanitised yet. `trail` is the page, then each embed down to this one."""

    def __init__(self, links: Links, allowance: _Allowance, trail: tuple[tuple[str, int | None], ...]) -> None:
        super().__init__()
        self.links, self.allowance, self.trail = links, allowance, trail
        self.source, _ = trail[-1]
        self.embedded = len(trail) > 1
        self._source_labels = cache(self._read_source_labels)

    def html(self, tokens: list[Token]) -> str:
        for token in tokens:
            if token.type == "inline" and token.children and token.children[-1].type == "text":
                token.children[-1].content = _BLOCK_ID.sub("", token.children[-1].content)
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

    def _follow(self, written: str) -> Destination:
        """Where the URL of a Markdown link leads."""
        internal = internal_destination(written)
        if internal is None:
            return Destination(written or None, "external" if written else "")
        return self.links.follow(self.source, *split_anchor(internal))

    def _embed(self, destination: Destination, written: str, label: str | None) -> str:
        path, allowance = destination.path, self.allowance
        if path is None:  # an image on another site is a link too: showing it would tell that site of the reader
            return destination.link(split_size(label or "")[0] or written)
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

    def _raw_reference(self, match: re.Match[str]) -> str:
        tag, written = match[1].lower(), unescape(match[4])
        if written.startswith(("#", "data:")):
            return match[0]
        destination = self._follow(written)
        if tag == "a":
            return destination.open_tag()
        if tag != "iframe" and destination.look == "file":
            return f'<{tag} src="{escape(destination.href or "")}" {match[2]}{match[5]}>'
        return destination.link(written)

    # From here on, markdown-it calls each method for the tokens of that type.

    def wikilink(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        written, label = split_label(tokens[idx].content)
        destination = self.links.follow(self.source, *split_anchor(written))
        if tokens[idx].meta["embed"]:
            return self._embed(destination, written, label)
        return destination.link(label or " › ".join(filter(None, written.split("#"))))

    def link_open(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        return self._follow(str(tokens[idx].attrs["href"])).open_tag()

    def image(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        written, label = str(tokens[idx].attrs["src"]), tokens[idx].content
        if written.startswith("data:image/"):
            return f'<img src="{escape(written)}" alt="{escape(label)}">'
        return self._embed(self._follow(written), internal_destination(written) or written, label or None)

    def html_block(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        self.allowance.tags -= tokens[idx].content.count("<")
        if self.allowance.tags < 0:
            raise TooComplex(f"has more than {MAX_RAW_TAGS:,} HTML tags")
        return _RAW_REFERENCE.sub(self._raw_reference, tokens[idx].content)

    html_inline = html_block

    def fence(self, tokens: Sequence[Token], idx: int, options: OptionsDict, env: Any) -> str:
        code, language = tokens[idx].content, tokens[idx].info.strip().partition(" ")[0]
        if language.lower() == "mermaid":
            return f'<div class="diagram"><pre>{escape(code)}</pre></div>'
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
        return f'<span class="{look}">{escape(tokens[idx].content)}</span>'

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
