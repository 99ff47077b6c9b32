"""The site of each revision: its pages as a reader may see them, and only the verdicts that a sync answers for."""

import threading
import time
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from linkgraph.links.graph import Habitat, LinkGraph
from linkgraph.page import is_page
from sync.hub import history
from sync.hub.store import Revision, Store
from sync.protocol import digest, encode
from vault.freshness.verdict import Evidence, Verdict
from vault.publish.redaction import shown_on_hub
from vault.search.index import SearchIndex
from vault.source.citations import page_citations
from vault.source.listing import Listing
from vault.web.contents.shown_vault import ShownVault
from vault.web.received_links import received_links
from vault.web.received_verdicts import received_forge, received_verdict
from vault.web.site.documents import Site
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import Snapshot

_KEPT_SITES = 12
_UNJUDGED = Evidence(
    "unknown",
    "no sync has judged this text against the current code, as happens when a page is held back or restored",
    citation="",
    file="",
)


class RevisionSite(NamedTuple):
    """A site, and the search index that is built for it on first use."""

    site: Site
    search_index: Callable[[], SearchIndex]


class RevisionSites:
    """Builds sites one at a time, and keeps the last few."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._building = threading.Lock()
        self._site = lru_cache(_KEPT_SITES)(self._build)
        # Shared by a project's revisions, so that a new one costs only its changed pages.
        self._caches = lru_cache(_KEPT_SITES)(lambda project: (PageCache(), SearchIndex()))

    def get(self, project: str, revision: Revision, *, newest: bool, public: bool) -> RevisionSite:
        with self._building:
            return self._site(project, revision, newest, public)

    def _build(self, project: str, revision: Revision, newest: bool, public: bool) -> RevisionSite:
        store, (pages, shared_index) = self._store, self._caches(project)
        links = store.link_facts(project, revision)
        snapshot = _snapshot(store, project, revision, links.unpublished)
        graph = pages.graph(snapshot, Habitat(links.obsidian, links.prefix))
        sent = store.verdicts(project, revision.number)
        judged = history.judging_revisions(store, project, revision.number)
        verdicts = _unjudged(graph, judged) | {path: received_verdict(path, sent[path]) for path in judged}
        forge, prefix = received_forge(history.last_verdict(store, project, revision.number))
        code_links = cache(lambda path: received_links(sent.get(path, {})))
        vault = ShownVault(project, snapshot, graph, verdicts, forge, prefix, code_links=code_links)

        @cache
        def index() -> SearchIndex:
            chosen = shared_index if newest else SearchIndex()
            chosen.update(snapshot, graph)
            return chosen

        site = Site(vault, "hub", revision=revision, newest=newest, public=public, judged_in=judged, when=_when)
        return RevisionSite(site, index)


def _snapshot(store: Store, project: str, revision: Revision, unpublished: Mapping[str, list[str]]) -> Snapshot:
    listing = store.listing(project, revision.number)
    files = listing["page"] | listing["image"]

    def read(path: str, limit: int | None) -> bytes:
        """Pages lose their comments and their links to what is not here before anything is parsed, indexed or shown."""
        content = store.content(project, files[path])
        return (shown_on_hub(content, unpublished.get(path, ())) if is_page(path) else content)[:limit]

    edited = {path: digest(encode([files[path], links])) for path, links in unpublished.items() if path in files}
    return Snapshot(files | edited, read)


def _unjudged(graph: LinkGraph, judged: Mapping[str, Revision]) -> dict[str, Verdict]:
    """A page that cites code and has no verdict is of unknown truth. It must not pass for one that cites nothing."""
    citing = (path for path in graph.pages if path not in judged and page_citations(graph.page(path), Listing(())))
    return {path: Verdict(path, "unknown", evidence=(_UNJUDGED,)) for path in citing}


def _when(revision: Revision) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(revision.created))
