"""Documents that come from the package's own files: the templates, and the scripts and styles that they load."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from linkgraph.wording import count, listed
from vault.freshness.statuses import MEANINGS
from vault.web.contents import addresses
from vault.web.contents.source_addresses import paragraph_id
from vault.web.rendering.highlight import Highlighter
from vault.web.rendering.sanitize import DRAWING_POLICY, POLICY
from vault.web.site.page_verdict import CHECKERS

HTML = "text/html; charset=utf-8"
SCRIPT = "text/javascript; charset=utf-8"
_STATIC_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".js": SCRIPT,
    ".html": HTML,
    ".svg": "image/svg+xml",
    ".woff2": "font/woff2",
}


class Document(NamedTuple):
    """What is at one address of a site, with the Content Security Policy to serve it under."""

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
    environment.globals.update(addresses=addresses, url=addresses.url, meanings=MEANINGS, checkers=CHECKERS)
    environment.globals.update(paragraph_id=paragraph_id, counted=count)
    environment.filters["listed"] = lambda items: listed(items, 3)
    environment.filters["ticks"] = lambda text: Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(text))))
    environment.filters["highlight"] = lambda code, language: Markup(Highlighter().html(code, language))
    return environment


def macro(template: str, name: str) -> Callable[..., str]:
    found: Callable[..., str] = getattr(templates().get_template(template).module, name)
    return found


def html_document(template: str, policy: str = POLICY, status: int = 200, **values: Any) -> Document:
    text = templates().get_template(template).render(policy=policy, **values)
    return Document(text.encode(errors="replace"), HTML, policy, status)


@cache
def static_files() -> dict[str, Path]:
    """The scripts, styles and fonts, by address. No request is ever turned into a path."""
    folder = Path(__file__).parent.parent / "static"
    files = (file for file in folder.rglob("*") if file.is_file() and not file.name.startswith("."))
    return {addresses.STATIC + file.relative_to(folder).as_posix(): file for file in files}


def static_document(address: str) -> Document | None:
    if (file := static_files().get(address)) is None:
        return None
    return Document(file.read_bytes(), _STATIC_TYPES.get(file.suffix, "text/plain"), DRAWING_POLICY, static=True)
