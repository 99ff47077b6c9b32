"""The routes of the reader on a hub: published revisions, behind a token unless the project is public."""

import time
from functools import lru_cache, partial

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from sync.hub.store import Project, Store
from vault.web.contents.addresses import root_from
from vault.web.hub.history_pages import HistoryPages
from vault.web.hub.past import Past
from vault.web.hub.places import NEWEST, NEWS, PROGRESS, Place, place_of
from vault.web.hub.revision_sites import RevisionSites
from vault.web.hub.run_notice import is_running, run_notice
from vault.web.hub.sign_in import FrontDesk
from vault.web.responses import json_document, redirect, respond, site_document
from vault.web.site.templating import Document, html_document, static_document

_KEPT_PASTS = 12


class HubReader:
    """Serves the sites of a hub's projects."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._desk = FrontDesk(store)
        self._sites = RevisionSites(store)
        self._past = lru_cache(_KEPT_PASTS)(partial(Past, store))
        self.app = Starlette(
            routes=[
                Route("/login", self._desk.sign_in, methods=["POST"]),
                Route("/logout", self._desk.sign_out, methods=["POST"]),
                *(Route(path, self._desk.front) for path in ("/", "/login", "/logout")),
                Route("/{rest:path}", self._read),
            ]
        )

    def _read(self, request: Request) -> Response:
        path = request.scope["path"]
        place = place_of(path)
        if document := static_document(place.address if place else path[1:]):
            return respond(request, document)
        if place is None:
            return self._desk.front(request, 404, "There is no such page.")
        project = self._store.project(place.project)
        if project is None or not self._desk.may_read(request, project):  # one answer, so that no name is given away
            return self._desk.ask_to_sign_in(request)
        if not (place.address or path.endswith("/")):
            return RedirectResponse(f"./{path.removeprefix('/p/')}/")
        answer = self._answer(request, place, project)
        return answer if isinstance(answer, Response) else respond(request, answer, storable=project.public)

    def _answer(self, request: Request, place: Place, project: Project) -> Document | Response:
        head = self._store.head(project.name)
        if place.address in (NEWS, PROGRESS):
            frame, at = self._store.progress(project.name) or ({}, 0)
            age = time.time() - at
            if place.address == PROGRESS:
                return json_document(frame if is_running(frame, age) else None)
            return json_document({"notice": run_notice(frame, age), "revision": head.number})
        revision = head if place.revision is None else self._store.revision(project.name, place.revision)
        if revision is None:
            root = root_from(place.address)
            return html_document("hub/no_revision.html", status=404, root=root, place=place, head=head)
        site, index = self._sites.get(project.name, revision, newest=revision == head, public=project.public)
        history = HistoryPages(self._store, self._past(project.name), site, place, revision.number, head.number)
        if place.address.startswith(NEWEST):
            life = history.life(place.address.removeprefix(NEWEST))
            return RedirectResponse(place.page_link(life[-1].version.path) if life else place.link())
        document = site_document(site, place.address, request, index)
        if document.status != 404:
            return document
        return history.document(request.query_params) or redirect(site, place.address) or document
