"""The reader over the work tree. It follows edits to pages and to code, and it alone shows source text."""

import os
import threading
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from watchfiles import watch

from linkgraph.errors import GroundvaultError
from linkgraph.page import is_hidden
from sync.address import is_own_host
from vault.freshness.code_links.linker import Linker
from vault.freshness.code_links.links import PageLinks
from vault.freshness.judge import Judge, judge_pages
from vault.freshness.verdict import Verdict
from vault.git.file_lists import WORK_TREE
from vault.search.index import SearchIndex, index_file
from vault.storage.tracker import Tracker, untracked
from vault.web.contents.addresses import root_from
from vault.web.contents.shown_vault import shown_workspace
from vault.web.contents.source_addresses import CODE, source_url
from vault.web.responses import json_document, redirect, respond, site_document
from vault.web.site.documents import Site
from vault.web.site.templating import Document
from vault.web.source_view.view import SourceView
from vault.workspace.location import SETTINGS_FILES
from vault.workspace.path_patterns import obsidian_matcher
from vault.workspace.workspace import Workspace

_SOURCE_POLL_MS = 2_000
_IDLE_SECONDS = 10  # with no reader for this long, the code is not polled


class _LoadedVault:
    """The site of the vault and its code as they were when last looked at. A change to either loads another."""

    def __init__(self, workspace: Workspace, index: SearchIndex) -> None:
        self.workspace = workspace
        self.judge = Judge(workspace) if workspace.source else None
        self._linker = Linker(self.judge) if self.judge else None
        self._lock = threading.RLock()  # the judge and the linker serve one thread at a time
        self.version = os.urandom(8).hex()
        verdicts = self.judge.verdicts() if self.judge else judge_pages(workspace)
        readable = shown_workspace(workspace, verdicts, lambda path: path not in workspace.snapshot.unreadable)
        vault = replace(readable, code_links=cache(self._code_links), shows_source=True)
        self.site = Site(vault, "local", cache(self._detailed), version=self.version)
        self.code_state = _code_state(workspace)
        excluded = obsidian_matcher(workspace.config.obsidian_excluded)

        @cache
        def current_index() -> SearchIndex:
            index.update(vault.snapshot, vault.graph, excluded)
            return index

        self.index: Callable[[], SearchIndex] = current_index

    def code_moved(self) -> bool:
        return _code_state(self.workspace.against(WORK_TREE)) != self.code_state

    def code(self, address: str, query: Mapping[str, str]) -> Document:
        if self.judge is None:
            return self.site.not_found(address)
        with self._lock:
            return SourceView(self.site, self.judge).document(address, query)

    def cited_url(self, address: str, number: int, page_address: str) -> str | None:
        """Where a page's citation is shown, for the address that counts its citations."""
        path = self.site.vault.addresses.get(page_address, "")
        verdict, links = self.site.vault.verdicts.get(path), self.site.vault.code_links(path)
        if verdict is None or links is None or number >= len(verdict.citations):
            return None
        place = links.cited(verdict.citations[number].citation)
        return source_url(root_from(address), path, place) if place else None

    def _code_links(self, path: str) -> PageLinks | None:
        if self._linker is None or path not in self.site.vault.titles:
            return None
        with self._lock:
            from_evidence = self._linker.from_evidence(self.site.vault.verdicts.get(path))
            links = PageLinks([*self._linker.links(path).links, *from_evidence])
            self.workspace.caches.save()
        return links

    def _detailed(self, path: str) -> Verdict:
        verdict = self.site.vault.verdicts[path]
        if not verdict.evidence or self.judge is None:
            return verdict
        with self._lock:
            return self.judge.verdicts([path], commits=True, diff=verdict.drifted)[path]


def _code_state(workspace: Workspace) -> object:
    return workspace.source and (workspace.source.commit, workspace.source.tree.files)


class LocalReader:
    """Serves the work tree, and calls `open_vault` again after each change.

    `complain` hears why a change could not be shown. The last good state is served meanwhile, under a notice.
    `track` is told how far the first reading of the code has come.
    """

    def __init__(
        self,
        open_vault: Callable[[], Workspace],
        hosts: Collection[str],
        complain: Callable[[str], None],
        track: Tracker = untracked,
    ) -> None:
        self._open_vault, self._hosts, self._complain = open_vault, hosts, complain
        workspace = open_vault()
        if workspace.source:
            workspace.source.track = track
        self.root = workspace.location.root
        self._index = SearchIndex(index_file(workspace.location))
        self._now = _LoadedVault(workspace, self._index)
        self._asked_at = 0.0
        self._trouble = ""  # why the last change could not be shown
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._follow, daemon=True)
        self._watcher.start()
        self.app = Starlette(
            routes=[Route("/_/source/{number:int}/{page:path}", self._answer), Route("/{rest:path}", self._answer)]
        )

    def close(self) -> None:
        self._stop.set()
        self._watcher.join(5)

    def _answer(self, request: Request) -> Response:
        if not is_own_host(request.headers.get("host", ""), self._hosts):
            return PlainTextResponse("This reader does not answer to that host name.", 421)
        now, address, self._asked_at = self._now, request.scope["path"][1:], time.monotonic()
        if address == "_/version.json":
            return respond(request, json_document({"version": now.version, "trouble": self._trouble}))
        if address.startswith(CODE):
            return respond(request, now.code(address, request.query_params))
        if "number" in request.path_params:
            url = now.cited_url(address, request.path_params["number"], request.path_params["page"])
            return RedirectResponse(url) if url else respond(request, now.site.not_found(address))
        document = site_document(now.site, address, request, now.index)
        return (redirect(now.site, address) if document.status == 404 else None) or respond(request, document)

    def _follow(self) -> None:
        events = watch(
            self.root,
            watch_filter=lambda _, path: _matters(Path(os.path.relpath(path, self.root)).as_posix()),
            debounce=400,
            stop_event=self._stop,
            rust_timeout=_SOURCE_POLL_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for changes in events:
            try:
                is_read = time.monotonic() - self._asked_at < _IDLE_SECONDS
                if changes or (is_read and (self._trouble or self._now.code_moved())):
                    self._now, self._trouble = _LoadedVault(self._open_vault(), self._index), ""
            except (GroundvaultError, OSError) as error:
                if str(error) != self._trouble:
                    self._complain(f"not reloaded: {error}")
                self._trouble = str(error)


def _matters(path: str) -> bool:
    return path in SETTINGS_FILES or not is_hidden(path)
