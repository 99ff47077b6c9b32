"""The hub's front page, signing in and out, and whether a request may read a project."""

import re
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from sync.hub import access
from sync.hub.app import read_body
from sync.hub.messages import Rejected
from sync.hub.store import Project, Store
from vault.web.contents.addresses import root_from
from vault.web.hub.places import place_of
from vault.web.responses import respond
from vault.web.site.templating import html_document

_COOKIE = "groundvault-"  # and the project's name
_MAX_FORM_BYTES = 10_000


class FrontDesk:
    """Lets readers in and out. A browser holds a sign-in for each project, and never the token itself."""

    def __init__(self, store: Store) -> None:
        self._store = store

    def may_read(self, request: Request, project: Project) -> bool:
        if project.public:
            return True
        secret = request.cookies.get(_COOKIE + project.name)
        token = request.headers.get("authorization", "").removeprefix("Bearer ")
        grants = (secret and access.signed_in(self._store, secret), token and access.authenticate(self._store, token))
        return any(grant.project == project.name for grant in grants if grant)

    def front(self, request: Request, status: int = 200, problem: str = "", wanted: str = "") -> Response:
        """The projects that this reader may open, and the form. `wanted` is the link to go on to after signing in."""
        names = [project.name for project in self._store.projects() if self.may_read(request, project)]
        document = html_document(
            "front.html",
            status=status,
            root=root_from(request.scope["path"][1:]),
            projects=[(name, self._store.head(name)) for name in names],
            signed_in=any(name.startswith(_COOKIE) for name in request.cookies),
            problem=problem,
            wanted=wanted,
        )
        return respond(request, document, storable=False)

    def ask_to_sign_in(self, request: Request) -> Response:
        path, query = quote(request.scope["path"][1:], safe="/@", errors="replace"), request.scope["query_string"]
        wanted = f"{path}?{query.decode(errors='replace')}" if query else path
        return self.front(request, 401, "Sign in to read this wiki.", wanted)

    async def sign_in(self, request: Request) -> Response:
        try:
            form = dict(parse_qsl((await read_body(request, _MAX_FORM_BYTES)).decode(errors="replace")))
        except Rejected:
            form = {}
        return await run_in_threadpool(self._admit, request, form.get("token", "").strip(), form.get("next", ""))

    def sign_out(self, request: Request) -> Response:
        """Ends this browser's sign-ins on the hub, so that a copy of a cookie is worth nothing."""
        response = RedirectResponse("./", 303)
        for name, secret in request.cookies.items() if _from_here(request) else ():
            if re.fullmatch(rf"{_COOKIE}[\w.-]+", name, re.ASCII):
                access.sign_out(self._store, secret)
                response.delete_cookie(name, secure=_is_secure(request), httponly=True)
        return response

    def _admit(self, request: Request, token: str, wanted: str) -> Response:
        if not _from_here(request):
            return self.front(request, 401, "That form came from another site. Sign in here.")
        place = place_of(unquote(urlsplit(f"/{wanted}").path)) if wanted.startswith("p/") else None
        grant = access.authenticate(self._store, token)
        if grant is None:
            return self.front(request, 401, "That token is unknown or revoked.", wanted)
        if place and place.project != grant.project:
            problem = f"That token is for the project {grant.project}, and this page is in {place.project}."
            return self.front(request, 403, problem, wanted)
        name = _COOKIE + grant.project
        if name in request.cookies:
            access.sign_out(self._store, request.cookies[name])
        response = RedirectResponse(f"./{wanted}" if place else f"./p/{grant.project}/", 303)
        secret = access.sign_in(self._store, grant)
        response.set_cookie(name, secret, access.SIGN_IN_SECONDS, secure=_is_secure(request), httponly=True)
        return response


def _from_here(request: Request) -> bool:
    """Whether a form was sent from this site. Another must not sign a reader in or out."""
    return request.headers.get("sec-fetch-site", "same-origin") in ("same-origin", "none")


def _is_secure(request: Request) -> bool:
    return bool(request.scope["scheme"] == "https")
