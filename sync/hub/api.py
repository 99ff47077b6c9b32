"""The hub's routes, as a function from a request to a reply. The ASGI app and the embedded hub both call it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sync import protocol
from sync.hub import history, messages, writing
from sync.hub.access import Scope, ensure_project
from sync.hub.failures import NoHub
from sync.hub.messages import Rejected
from sync.hub.store import EMPTY, Kind, Revision, Store
from sync.protocol import Reply

_COMMIT_ROUTE = f"{protocol.VAULT_ROUTE}/commits/"


@dataclass(frozen=True)
class ProjectApi:
    """The API as one token sees it. No request can name a project, so none can cross into another."""

    store: Store
    project: str
    scope: Scope = "write"

    def send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        try:
            return self._post(route, body or b"") if method == "POST" else self._get(route, headers)
        except Rejected as rejected:
            return error_reply(rejected.status, str(rejected))

    def _get(self, route: str, headers: Mapping[str, str]) -> Reply:
        commit = route.removeprefix(_COMMIT_ROUTE)
        if commit != route and protocol.COMMIT_ID.fullmatch(commit):
            return json_reply({"superseded": self.store.is_superseded(self.project, commit)})
        if route != protocol.VAULT_ROUTE:
            raise Rejected("no such route", 404)
        head = self.store.head(self.project)
        if head.etag in headers.get("if-none-match", ""):  # `in`, since a compressing proxy marks the tag as weak
            return Reply(304, {"etag": head.etag}, b"")
        restored = history.standing_restore(self.store, self.project)
        return _listing_reply(head, self.store.listing(self.project, head.number), self.scope, restored)

    def _post(self, route: str, body: bytes) -> Reply:
        if self.scope != "write":
            raise Rejected("this token can only read", 403)
        if route == protocol.VAULT_ROUTE:
            return json_reply({"revision": writing.accept(self.store, self.project, messages.parse_upload(body))})
        if route == protocol.PROGRESS_ROUTE:
            self.store.set_progress(self.project, messages.parse_frame(body))
        elif route == "reground-done":
            messages.parse_object(body)  # it closes a job in a queue, and the hub keeps no queue
        else:
            raise Rejected("no such route", 404)
        return json_reply({})


class InProcessHub:
    """One project of a hub that needs no server. Only a sync that sends something makes the hub."""

    def __init__(self, database: str, project: str) -> None:
        self._database = database
        self._project = project
        self._store: Store | None = None

    def send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        writes = method == "POST"
        try:
            self._store = self._store or Store(self._database, create=writes and route == protocol.VAULT_ROUTE)
        except NoHub:
            return _listing_reply(EMPTY, {"page": {}, "image": {}, "verdict": {}}, "write", None)
        if writes:
            ensure_project(self._store, self._project)
        return ProjectApi(self._store, self._project).send(method, route, headers, body)


def _listing_reply(
    head: Revision, listing: Mapping[Kind, Mapping[str, str]], scope: Scope, restored: int | None
) -> Reply:
    document = {
        "revision": head.number,
        "files": listing["page"],
        "limits": {"pages": protocol.MAX_HUB_PAGES},
        "tag": head.tag,
        "images": listing["image"],
        "verdicts": listing["verdict"],
        "commit": head.commit._asdict() if head.commit else None,
        "groundedAtSha": head.grounding.sha,
        "repoFullName": head.grounding.repo,
        "scope": scope,
        "restored": restored,
    }
    return json_reply(document, headers={"etag": head.etag})


def json_reply(document: dict[str, Any], status: int = 200, headers: Mapping[str, str] | None = None) -> Reply:
    fixed = {"content-type": "application/json", "cache-control": "no-store", "x-content-type-options": "nosniff"}
    return Reply(status, {**fixed, **(headers or {})}, protocol.encode(document))


def error_reply(status: int, message: str, headers: Mapping[str, str] | None = None) -> Reply:
    return json_reply({"error": message}, status, headers)
