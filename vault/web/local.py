"""The reader over the work tree. It follows edits to pages and to code, and it alone shows source text."""

import os
import threading
import time
from collections.abc import Callable, Collection
from contextlib import suppress
from functools import cache

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route
from watchfiles import watch

from linkgraph.errors import GroundvaultError
from linkgraph.page import is_hidden
from sync.address import is_own_host
from vault.freshness.judge import Judge, judge_pages
from vault.freshness.verdict import Verdict
from vault.git.file_lists import WORK_TREE
from vault.search.index import SearchIndex, index_file
from vault.source.syntax.dialects import suffix_of
from vault.web.contents.shown_vault import shown_workspace
from vault.web.rendering.highlight import Highlighter
from vault.web.responses import json_document, respond, site_document
from vault.web.site.documents import Site
from vault.web.site.templating import Document
from vault.workspace.path_patterns import obsidian_matcher
from vault.workspace.workspace import Workspace

_SOURCE_POLL_MS = 2_000
_IDLE_SECONDS = 10  # with no reader for this long, the code is not polled
_MAX_SOURCE_LINES = 20_000


class _LoadedVault:
    """The site of the vault and its code as they were when last looked at. A change to either loads another."""

    def __init__(self, workspace: Workspace, index: SearchIndex) -> None:
        self.workspace = workspace
        self.judge = Judge(workspace) if workspace.source else None
        self._lock = threading.Lock()
        self.version = os.urandom(8).hex()
        vault = shown_workspace(
            workspace, judge_pages(workspace), lambda path: path not in workspace.snapshot.unreadable
        )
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

    def source(self, address: str, number: int, page_address: str) -> Document:
        """A cited file as it was at the baseline. Only a page's own citations can be asked for."""
        path, code = self.site.vault.addresses.get(page_address, ""), self.workspace.source
        with self._lock:
            cases = self.judge.cases(path) if self.judge and path in self.site.vault.titles else []
            if code is None or number >= len(cases):
                return self.site.not_found(address)
            citation, baseline = cases[number].citation, cases[number].baseline
            files, text = baseline.files or code.now(citation.path), None
            with suppress(GroundvaultError):
                text = code.read(*next(iter(files.items()))).decode(errors="replace") if len(files) == 1 else None
        lines = Highlighter().html(text or "", suffix_of(citation.path)).split("\n")[:_MAX_SOURCE_LINES]
        values = {"files": sorted(files), "lines": lines if text else [], "commit": baseline.commit}
        return self.site.framed(address, "source.html", citation.text, path, ranges=citation.ranges, **values)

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

    `complain` hears why a change could not be shown. The last good state is served meanwhile.
    """

    def __init__(
        self, open_vault: Callable[[], Workspace], hosts: Collection[str], complain: Callable[[str], None]
    ) -> None:
        self._open_vault, self._hosts, self._complain = open_vault, hosts, complain
        workspace = open_vault()
        self.root = workspace.location.root
        self._index = SearchIndex(index_file(workspace.location))
        self._now = _LoadedVault(workspace, self._index)
        self._asked_at = 0.0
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
            return respond(request, json_document(now.version))
        if "number" in request.path_params:
            return respond(request, now.source(address, request.path_params["number"], request.path_params["page"]))
        return respond(request, site_document(now.site, address, request, now.index))

    def _follow(self) -> None:
        events = watch(
            self.root,
            watch_filter=lambda _, path: not is_hidden(os.path.relpath(path, self.root)),
            debounce=400,
            stop_event=self._stop,
            rust_timeout=_SOURCE_POLL_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        for changes in events:
            try:
                if changes or (time.monotonic() - self._asked_at < _IDLE_SECONDS and self._now.code_moved()):
                    self._now = _LoadedVault(self._open_vault(), self._index)
            except (GroundvaultError, OSError) as error:
                self._complain(f"not reloaded: {error}")
