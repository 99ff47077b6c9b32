"""Where things are in a site. An address is a path from the site's root, and every link between two is relative."""

import hashlib
import os
import posixpath
import re
from urllib.parse import quote

from vault.web.contents.attachments import MEDIA_TYPES

HOME = "index.html"
STATIC = "_/static/"
FILES = "_/files/"
FOLDERS = "_/folders/"
ALL_PAGES = "_/pages.html"
GRAPH = "_/graph.html"
GRAPH_DATA = "_/graph-data.js"
FRESHNESS = "_/freshness.html"
SEARCH = "_/search.json"
SEARCH_DATA = "_/search-data.js"

_UNDERSCORES = re.compile(r"_+/")


def page_address(path: str) -> str:
    """Where a page is. A top folder named only with underscores gains one, since `_/` holds all that is no page."""
    address = path.removesuffix(".md") + ".html"
    return f"_{address}" if _UNDERSCORES.match(path) else address


def file_address(path: str) -> str:
    """Where an attachment is. A type that a browser might run becomes text, even on a host that goes by the suffix.

    The name differs from the attachment's own, so an export inside the vault makes no link ambiguous.
    """
    stem, suffix = posixpath.splitext(posixpath.basename(path))
    if suffix.lower() not in MEDIA_TYPES:
        stem, suffix = stem + suffix, ".txt"
    name = re.sub(r"[^A-Za-z0-9]+", "-", stem).strip("-")[:60] or "file"
    return f"{FILES}{name}-{hashlib.sha256(os.fsencode(path)).hexdigest()[:10]}{suffix.lower()}"


def folder_address(folder: str) -> str:
    return f"{FOLDERS}{folder}.html" if folder else ALL_PAGES


def root_from(address: str) -> str:
    """The way from a document back to the site's root."""
    return "../" * address.count("/") or "./"


def url(root: str, address: str, fragment: str | None = None) -> str:
    return root + quote(address, errors="replace") + (f"#{quote(fragment)}" if fragment else "")
