"""What a page may put in a reader's browser. nh3 enforces it, and the Content Security Policy stands behind nh3."""

import re

import nh3

from vault.web.contents.addresses import FILES
from vault.web.rendering.highlight import HIGHLIGHT_CLASSES

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; media-src 'self'; "
    "font-src 'self'; connect-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'"
)
# The graph library adds a style sheet. Its page shows no page's markup.
GRAPH_POLICY = POLICY.replace("style-src 'self'", "style-src 'self' 'unsafe-inline'")
ATTACHMENT_POLICY = "default-src 'none'; img-src data:; media-src 'self'; style-src 'unsafe-inline'"
# Mermaid cannot draw without inline styles, so it draws in a frame of its own, and the page gets an image.
DRAWING_POLICY = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'"

_TAGS = """a abbr audio b bdi blockquote br caption center cite code dd del details dfn div dl dt em figcaption figure
h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark ol p pre q rp rt ruby s samp small source span strike strong sub
summary sup table tbody td tfoot th thead tr u ul var video wbr"""
_ATTRIBUTES = {
    "*": {"align", "class", "dir", "id", "lang", "title"},
    "a": {"href", "name"},
    "audio": {"src"},
    "details": {"open", "data-callout"},
    "div": {"data-callout"},
    "img": {"alt", "height", "src", "width"},
    "input": {"checked"},
    "ol": {"start"},
    "source": {"src"},
    "td": {"colspan", "rowspan"},
    "th": {"colspan", "rowspan"},
    "video": {"src", "width"},
}
_FORCED = {
    "audio": {"controls": "", "preload": "none"},
    "img": {"loading": "lazy"},
    "input": {"type": "checkbox", "disabled": "", "aria-label": "Task"},
    "video": {"controls": "", "preload": "metadata"},
}
# Only those of the renderer, so that a page cannot dress up as a verdict.
_CLASSES = HIGHLIGHT_CLASSES | set(
    """anchor callout callout-body callout-title cite code diagram display embed embed-from embed-note external
    file footnote-back footnote-ref footnotes icon ink math scroller tag task unpublished wanted""".split()
)
_OWN_MEDIA = re.compile(rf"(?:\.\.?/)+{FILES}[\w.-]+|data:image/(?:gif|jpeg|png|webp);base64,[\w+/=]+", re.ASCII)
_ID = re.compile(r"[^.]+|(?:note|ref)\.[\d.]+")


def _allowed(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "class":
        return " ".join(name for name in value.split() if name in _CLASSES) or None
    pattern = {"src": _OWN_MEDIA, "id": _ID}.get(attribute)
    is_data_link = attribute == "href" and "data:" in "".join(filter(str.isprintable, value)).strip()[:5].lower()
    return None if is_data_link or (pattern and not pattern.fullmatch(value)) else value


def sanitize(html: str) -> str:
    return nh3.clean(
        html,
        tags=set(_TAGS.split()),
        attributes=_ATTRIBUTES,
        attribute_filter=_allowed,
        set_tag_attribute_values=_FORCED,
        url_schemes={"data", "http", "https", "mailto", "obsidian", "tel"},
    )
