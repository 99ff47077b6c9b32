"""A git vault as the sync sees it."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from linkgraph.errors import GroundvaultError
from linkgraph.page import has_links, is_hidden, is_page
from sync.protocol import COMMIT_ID, Commit, Grounding, digest, is_image
from vault.git.committing import commit_changes, read_head, uncommitted
from vault.git.file_lists import at_commit, tree_entries
from vault.git.object_reader import ObjectReader
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry
from vault.publish.holding import content_hold
from vault.publish.pending import MAX_READ_BYTES, Pending, gather, is_content, peek
from vault.workspace.caches import Caches
from vault.workspace.config import load_config
from vault.workspace.location import Location
from vault.workspace.snapshot import SYMLINK, entries_snapshot
from vault.workspace.source_link import find_source, grounded_commit
from vault.workspace.workspace import Workspace

_NAMED_EDITS = 10


class Publishable:
    """HEAD, and with `commits` the pending changes on top of it. `sync.interfaces.Edition` says what each member is."""

    def __init__(self, location: Location, *, commits: bool) -> None:
        self._location = location
        self._repository = repository = location.require_repository()
        self._blobs = ObjectReader(repository)
        self._config = load_config(location)
        self._private = self._config.kept_private()
        self._head = read_head(repository)
        committed = tree_entries(repository, self._head.id, location.prefix) if self._head else {}
        found = uncommitted(repository, location.prefix)
        self.edited = sorted(filter(is_content, found.paths))
        self._pending = gather(location, committed, found) if commits else Pending({}, {}, _left_out(self.edited))
        self.notes = self._pending.notes
        self.files = {
            path: entry
            for path, entry in (committed | self._pending.changes).items()
            if entry and entry.mode != SUBMODULE_MODE and not is_hidden(path)
        }
        self.pages = {path: entry.id for path, entry in self.files.items() if is_page(path) and not self._private(path)}
        links = {path: SYMLINK for path in self.pages if self.files[path].mode == SYMLINK_MODE}
        self.held = links | {path: why for path, why in self._pending.held.items() if not self._private(path)}
        try:
            self._source = find_source(location)
        except GroundvaultError as error:  # the pages can go without it
            self._source = None
            self.notes.append(f"{error.message}, so no freshness is published")

    @property
    def head(self) -> Commit | None:
        return Commit(self._head.id, self._head.time) if self._head else None

    @property
    def pending(self) -> bool:
        return bool(self._pending.changes)

    @cached_property
    def grounding(self) -> Grounding:
        sha, source = self._grounded, self._source
        if sha and not COMMIT_ID.fullmatch(sha):  # a subject's short form would replace the server's whole one
            sha = source.commit_id(sha) if source else None
        return Grounding(sha, self._forge["name"] if self._forge else None)

    @property
    def basis(self) -> str:
        return digest(repr((self.head, self._source_commit, self._forge, self._config.unpublished)).encode())

    def sizes(self, blobs: Iterable[str]) -> Mapping[str, int]:
        return self._blobs.sizes(blobs)

    def read(self, blob: str) -> bytes:
        return self._blobs.read(blob, MAX_READ_BYTES)

    def peek(self, path: str) -> bytes | None:
        return peek(self._location.root, path) if path in self.held else self.read(self.pages[path])

    def flaw(self, blob: str) -> str | None:
        hold = content_hold(self.read(blob))
        return hold.reason if hold else None

    def former_files(self) -> Mapping[str, str]:
        prefix = self._location.prefix
        history = Caches(self._location).archive(self._repository).history(self._head.id if self._head else None)
        writes = (
            write for path in history.paths() if path.startswith(prefix) for write in reversed(history.writes(path))
        )
        return {write.path[len(prefix) :]: write.blob for write in writes if write.blob}

    def descends_from(self, commit: str) -> bool | None:
        if self._head and self._repository.is_ancestor(commit, self._head.id):
            return True
        return None if self._repository.shallow_commits() else False

    def images(self, pages: Mapping[str, str]) -> Mapping[str, str]:
        offered = {
            path: entry.id
            for path, entry in self.files.items()
            if is_image(path) and entry.mode != SYMLINK_MODE and not self._private(path)
        }
        if not offered:
            return {}
        others = {path: entry for path, entry in self.files.items() if not has_links(path)}
        entries = others | {path: Entry("100644", blob) for path, blob in pages.items()}
        graph = Workspace(self._location, snapshot=entries_snapshot(self._location, entries)).graph
        edges = (edge for source in graph.linkers(offered) for edge in graph.links(source))
        shown = {edge.resolved for edge in edges if edge.link.embed and edge.link.place != "comment"}
        return {path: blob for path, blob in offered.items() if path in shown}

    def verdicts(self) -> Mapping[str, Mapping[str, Any]] | None:
        if not (self._source and self._source_commit and self._head):
            return None
        from vault.publish.shared_verdicts import published_verdicts

        snapshot = entries_snapshot(self._location, self.files)
        workspace = Workspace(self._location, snapshot=snapshot, source_version=at_commit(self._source_commit))
        return published_verdicts(workspace, self._forge)

    def commit(self, *, finalize: bool) -> None:
        if self._pending.changes:
            subject = ("sweep" if finalize else "update") + (f" @ {self._grounded[:7]}" if self._grounded else "")
            self._head = commit_changes(self._repository, self._head, self._pending.changes, subject)
            self._pending = self._pending._replace(changes={})

    @cached_property
    def _grounded(self) -> str | None:
        return self._source_commit if self._location.prefix else grounded_commit(self._location)

    @cached_property
    def _source_commit(self) -> str | None:
        if self._location.prefix:
            return self._head.id if self._head else None
        return self._source.commit_id("HEAD") if self._source else None

    @cached_property
    def _forge(self) -> dict[str, str] | None:
        if (url := self._source.setting("remote.origin.url") if self._source else None) is None:
            return None
        from vault.git.forge import forge_of

        forge = forge_of(url)
        return forge._asdict() if forge else None


def _left_out(edited: list[str]) -> list[str]:
    named = ", ".join(edited[:_NAMED_EDITS]) + f" and {len(edited) - _NAMED_EDITS:,} more" * (
        len(edited) > _NAMED_EDITS
    )
    return [f"HEAD is what is published, so the edits to {named} are left out until you commit them"] if edited else []
