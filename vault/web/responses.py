"""A site's documents as HTTP responses, for the local server and the hub alike."""

import json
import zlib
from collections.abc import Callable

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from vault.search.index import SearchIndex
from vault.web.contents import addresses
from vault.web.site.datasets import search_results
from vault.web.site.documents import Site
from vault.web.site.templating import Document

_RESULTS = 12


def json_document(value: object) -> Document:
    return Document(json.dumps(value).encode(), "application/json")


def site_document(site: Site, address: str, request: Request, index: Callable[[], SearchIndex]) -> Document:
    """The document at an address of a site that a server can also search."""
    if address == addresses.SEARCH:
        return json_document(search_results(site.vault, index().search(request.query_params.get("q", ""), _RESULTS)))
    try:
        return site.document(address or addresses.HOME) or site.not_found(address)
    except OSError:  # the file went after the vault was listed
        return site.not_found(address)


def redirect(site: Site, address: str) -> Response | None:
    """For `a/b.md`, as commands print it, or `a/b` or `a/`: the way to that page or folder."""
    meant = site.vault.address_meant_by(address)
    return RedirectResponse(addresses.url(addresses.root_from(address), meant)) if meant else None


def respond(request: Request, document: Document, *, storable: bool = True) -> Response:
    """A browser shows what it has stored on Back without asking, so what needs a sign-in is not `storable`."""
    headers = {
        "content-security-policy": f"{document.policy}; frame-ancestors 'self'",
        # The frame that draws diagrams is sandboxed, so to it even our own scripts are of another origin.
        "cross-origin-resource-policy": "cross-origin" if document.static else "same-origin",
        "x-content-type-options": "nosniff",
        "referrer-policy": "same-origin",
        "cache-control": "private, no-cache" if storable else "no-store",
        "etag": f'"{len(document.body):x}-{zlib.crc32(document.body):08x}"',
    }
    if document.status == 200 and request.headers.get("if-none-match") == headers["etag"]:
        return Response(status_code=304, headers=headers)
    return Response(document.body, document.status, headers, document.media_type)
