"""The reader on a hub: published revisions, behind a token unless the project is public."""

import re
import threading
import time
from collections.abc import Callable
from functools import cache, lru_cache
from urllib.parse import parse_qs

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from linkgraph.page import is_page
from sync.hub.access import authenticate
from sync.hub.app import read_body
from sync.hub.messages import Rejected
from sync.hub.store import EMPTY, Revision, Store
from vault.publish.redaction import without_any_comment
from vault.search.index import SearchIndex
from vault.web.contents import addresses
from vault.web.contents.addresses import page_address, root_from
from vault.web.contents.shown_vault import ShownVault
from vault.web.received_verdicts import received_forge, received_verdict
from vault.web.responses import json_document, respond, site_document
from vault.web.site.documents import Site
from vault.web.site.templating import Document, html_document, static_document
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import Snapshot

_COOKIE = "groundvault-"  # and the project's name
_COOKIE_SECONDS = 30 * 86_400
_HISTORY = "_/history/"
_KEPT_SITES = 12
_MAX_HISTORY = 500
_MAX_FORM_BYTES = 10_000
_RUN_IS_DEAD_SECONDS = 30
_PLACE = re.compile(r"/p/(?P<project>[^/@]+)(?:@(?P<revision>\d{1,9}))?(?:/(?P<address>.*))?", re.DOTALL)


class HubReader:
    """Serves the sites of a hub's projects. A project is at `/p/NAME/`, and its revision 3 at `/p/NAME@3/`."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._building = threading.Lock()
        self._site = lru_cache(_KEPT_SITES)(self._build)
        # Shared by a project's revisions, so that a new one costs only its changed pages.
        self._caches = lru_cache(_KEPT_SITES)(lambda project: (PageCache(), SearchIndex()))
        self.app = Starlette(
            routes=[
                Route("/", self._front),
                Route("/login", self._sign_in, methods=["POST"]),
                Route("/logout", self._sign_out, methods=["POST"]),
                Route("/{rest:path}", self._read),
            ]
        )

    def _may_read(self, request: Request, name: str) -> bool:
        project = self._store.project(name)
        if project is None or project.public:
            return project is not None
        tokens = (
            request.cookies.get(_COOKIE + name, ""),
            request.headers.get("authorization", "").removeprefix("Bearer "),
        )
        grants = (authenticate(self._store, token) for token in tokens if token)
        return any(grant.project == name for grant in grants if grant)

    def _front(self, request: Request, status: int = 200, problem: str = "") -> Response:
        names = [project.name for project in self._store.projects() if self._may_read(request, project.name)]
        address = request.scope["path"][1:]
        document = html_document(
            "front.html",
            status=status,
            root=root_from(address),
            projects=[(name, self._store.head(name)) for name in names],
            signed_in=any(name.startswith(_COOKIE) for name in request.cookies),
            problem=problem,
            next=address,
        )
        return respond(request, document)

    async def _sign_in(self, request: Request) -> Response:
        try:
            form = parse_qs((await read_body(request, _MAX_FORM_BYTES)).decode(errors="replace"))
        except Rejected:
            form = {}
        token, wanted = (form.get(name, [""])[0].strip() for name in ("token", "next"))
        grant = await run_in_threadpool(authenticate, self._store, token) if _from_here(request) else None
        if grant is None:
            return await run_in_threadpool(self._front, request, 401, "That token is unknown or revoked.")
        place = _PLACE.fullmatch("/" + wanted)
        back = wanted if place and place["project"] == grant.project else f"p/{grant.project}/"
        response = RedirectResponse(addresses.url("./", back).replace("%40", "@"), 303)
        secure = request.url.scheme == "https"
        response.set_cookie(
            _COOKIE + grant.project, token, _COOKIE_SECONDS, secure=secure, httponly=True, samesite="lax"
        )
        return response

    def _sign_out(self, request: Request) -> Response:
        response = RedirectResponse("./", 303)
        for name in request.cookies if _from_here(request) else ():
            if re.fullmatch(rf"{_COOKIE}[\w.-]+", name, re.ASCII):
                response.delete_cookie(name)
        return response

    def _read(self, request: Request) -> Response:
        place = _PLACE.fullmatch(request.scope["path"])
        address = (place["address"] or "") if place else request.scope["path"][1:]
        if document := static_document(address):
            return respond(request, document)
        if place is None:
            return self._front(request, 404, "There is no such page.")
        project = place["project"]
        if not self._may_read(request, project):  # the same answer, whether or not there is such a project
            return self._front(request, 401, "Sign in to read this wiki.")
        if place["address"] is None:
            return RedirectResponse(f"./{place[0].removeprefix('/p/')}/")
        if address == "_/progress.json":
            return respond(request, json_document(self._progress(project)))
        newest = place["revision"] is None
        revision = self._store.head(project) if newest else self._store.revision(project, int(place["revision"]))
        with self._building:
            site, index = self._site(project, revision or EMPTY, newest)
        if revision is None:
            return respond(request, site.not_found(address))
        if address.startswith(_HISTORY):
            return respond(request, self._history(site, project, address))
        return respond(request, site_document(site, address, request, index))

    def _build(self, project: str, revision: Revision, newest: bool) -> tuple[Site, Callable[[], SearchIndex]]:
        store, (pages, shared_index) = self._store, self._caches(project)
        listing = store.listing(project, revision.number)
        files = listing["page"] | listing["image"]

        def read(path: str, limit: int | None) -> bytes:
            """Pages lose their comments here, before anything is parsed, indexed or shown."""
            content = store.content(project, files[path])
            return (without_any_comment(content) if is_page(path) else content)[:limit]

        snapshot = Snapshot(files, read)
        sent = store.verdicts(project, revision.number)
        verdicts = {path: received_verdict(path, verdict) for path, verdict in sent.items()}
        forge, prefix = received_forge(next(iter(sent.values()), {}))
        vault = ShownVault(project, snapshot, pages.graph(snapshot), verdicts, forge, prefix)

        @cache
        def index() -> SearchIndex:
            chosen = shared_index if newest else SearchIndex()
            chosen.update(snapshot, vault.graph)
            return chosen

        return Site(vault, "hub", revision=revision, newest=newest), index

    def _history(self, site: Site, project: str, address: str) -> Document:
        """The history of one page, or with no page named, of the project."""
        path = site.vault.addresses.get(address.removeprefix(_HISTORY), "")
        if not path and address != _HISTORY:
            return site.not_found(address)
        if path:
            changes = self._store.history(project, path)
        else:
            changes = [(item, "") for item in self._store.revisions(project, _MAX_HISTORY)]
        rows = [
            (item, time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(item.created)), sha is None) for item, sha in changes
        ]
        title = f"History of {site.vault.titles.get(path, project)}"
        return site.framed(address, "history.html", title, path, rows=rows, page=page_address(path) if path else "")

    def _progress(self, project: str) -> object:
        frame, at = self._store.progress(project) or ({}, 0)
        return None if frame.get("done") or time.time() - at > _RUN_IS_DEAD_SECONDS else frame


def _from_here(request: Request) -> bool:
    """Whether a form was sent from this site. Another must not sign a reader in or out."""
    return request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")
