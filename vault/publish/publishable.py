"""A git vault as a sync sees it: the commit to publish, less what may not leave."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any

from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.page import has_links, is_page
from linkgraph.wording import listed
from sync.manifest import UNSEEN
from sync.protocol import COMMIT_ID, MAX_IMAGE_BYTES, Caption, Commit, Grounding, LinkFacts, digest, is_image
from vault.git.committing import Uncommitted, commit_changes, read_head, uncommitted
from vault.git.errors import MissingObject
from vault.git.file_lists import WORK_TREE, at_commit
from vault.git.forge import Forge
from vault.git.objects.object_reader import ObjectReader
from vault.git.past.history import commit_author, commit_message
from vault.git.repository import Entry
from vault.publish.auto_commit import Gathered, gather, is_content, peek
from vault.publish.clearance import private_only_on_disk
from vault.publish.clearance_facts import (
    NESTED,
    NOT_FETCHED,
    SPARSE,
    committed_entries,
    committed_unpublished,
    nested_repositories,
    read_clearance,
)
from vault.publish.content_checks import MAX_READ_BYTES
from vault.publish.published_links import embedded_images, targets_leading_to
from vault.storage.cache import Cache
from vault.workspace.location import CONFIG_FILE
from vault.workspace.obsidian_signs import habitat_of
from vault.workspace.snapshot import Snapshot, entries_snapshot
from vault.workspace.source_link import find_source, grounded_commit
from vault.workspace.workspace import Workspace
from vault.workspace.writing import write_lock


class PublishableCommit:
    """HEAD, and with `commits` the pending changes on top of it. `sync.interfaces.Publishable` describes its members.

    Every byte comes from git's objects by its id, so what is checked is what is committed and sent.
    """

    def __init__(self, work_tree: Workspace, *, commits: bool) -> None:
        self._work_tree = work_tree
        self._location = location = work_tree.location
        self._repository = location.require_repository()
        self._blobs = ObjectReader(self._repository)
        with write_lock(location, "a sync"):  # or half of a `vault mv` could be committed
            self._head = read_head(self._repository)
            committed = committed_entries(location, self._head.id if self._head else None)
            found = uncommitted(self._repository, location.prefix)
            gathered = self._gather(committed, found) if commits else Gathered({}, {}, [])
            entries = {path: entry for path, entry in (committed | gathered.changes).items() if entry}
            self._clearance = clearance = read_clearance(work_tree, entries)
        self._changes = gathered.changes
        self._snapshot = entries_snapshot(location, entries, self._blobs)
        self._unreadable = {**self._snapshot.unreadable, **gathered.held, **clearance.held}
        self.held = {
            path: reason
            for path, reason in self._unreadable.items()
            if (is_page(path) or path.endswith("/")) and not self.is_private(path)
        }
        self.pages = {
            path: blob
            for path, blob in self._snapshot.files.items()
            if is_page(path) and path not in clearance.private and self.held.get(path) != NOT_FETCHED
        }
        edited = sorted(path for path in found.paths if is_content(path) and not self.is_private(path))
        self.left_out = [] if commits else edited
        self.notes = [*filter(clearance.may_quote, gathered.notes), *clearance.notes()]
        if self.left_out:
            edits = f"the edits to {listed(edited)}"
            self.notes.append(f"HEAD is what is published, so {edits} are left out until you commit them")
        try:
            self._source = find_source(location)
        except GroundvaultError as error:  # the pages can go without it
            self._source = None
            self.notes.append(f"{error.message}, so no freshness is published")

    @property
    def head(self) -> Commit | None:
        return Commit(self._head.id, self._head.time) if self._head else None

    @property
    def caption(self) -> Caption:
        if self._head is None:
            return Caption()
        subject, _ = commit_message(self._repository, self._head.id)
        author = commit_author(self._repository, self._head.id)
        return Caption(self._clearance.caption(subject), self._clearance.caption(author))

    @property
    def pending(self) -> bool:
        return bool(self._changes)

    @cached_property
    def grounding(self) -> Grounding:
        sha, source = self._grounded, self._source
        if sha and not COMMIT_ID.fullmatch(sha):  # a subject's short form would replace the server's whole one
            sha = source.commit_id(sha) if source else None
        return Grounding(sha, (self._forge.name or None) if self._forge else None)

    @property
    def basis(self) -> str:
        return digest(repr((self.head, self.source_commit, self._forge, self._privacy)).encode())

    def is_private(self, path: str) -> bool:
        return self._clearance.is_private(path)

    def sizes(self, blobs: Iterable[str]) -> Mapping[str, int]:
        return self._blobs.sizes(blobs)

    def read(self, blob: str) -> bytes:
        return self._blobs.read(blob, MAX_READ_BYTES)

    def peek(self, path: str) -> bytes | None:
        if path not in self.held:
            return self.read(self.pages[path])
        if self.held[path] == NESTED:  # its pages on disk are held by their own names, and are compared there
            return b""
        on_disk = peek(self._location.root, path)
        if on_disk is None and self.held[path] == SPARSE:
            return self.read(self.pages[path])
        return on_disk

    def flaw(self, blob: str) -> str | None:
        return self._clearance.hold("page.md", self.read(blob))

    def former_files(self) -> Mapping[str, str]:
        prefix = self._location.prefix
        history = self._work_tree.caches.archive(self._repository).history(self._head.id if self._head else None)
        paths = [path for path in history.paths() if path.startswith(prefix)]
        writes = (write for path in paths for write in reversed(history.writes(path)))
        former = {write.path.removeprefix(prefix): write.blob for write in writes if write.blob}
        gone = {path: blob for path, blob in former.items() if is_page(path) and path not in self.pages}
        self._blobs.prefetch(gone.values())
        lacking = [path for path, blob in gone.items() if self._blobs.find(blob, 0) is None]
        return former | dict.fromkeys(lacking, "")  # in a partial clone that is offline, only their names are known

    def descends_from(self, commit: str) -> bool | None:
        if self._head and self._repository.is_ancestor(commit, self._head.id):
            return True
        return None if self._repository.shallow_commits() else False

    def images(self, pages: Mapping[str, str]) -> Mapping[str, str]:
        files = self._snapshot.files
        offered = {path for path in files if is_image(path) and path not in self._clearance.private}
        if not offered:
            return {}
        embedded = {path: files[path] for path in embedded_images(self._graph_of(pages, files), offered)}
        self._blobs.prefetch(embedded.values())
        checked = Cache(self._work_tree.caches.file("images"))
        for path, blob in sorted(embedded.items()):
            if reason := self._image_hold(path, blob, checked):
                self.notes.append(f"the image {path} {reason}, and was not sent")
                embedded[path] = ""
        checked.save()
        return embedded

    def link_facts(self, published: Mapping[str, str]) -> LinkFacts:
        absent = {*self._snapshot.files, *self._clearance.private, *self.held} - published.keys()
        readable = {path: blob for path, blob in published.items() if is_page(path) and not blob.startswith(UNSEEN)}
        targets = targets_leading_to(self._graph_of(readable, [*absent, *published]), absent) if absent else {}
        return self._clearance.link_facts(habitat_of(self._location, self._snapshot), targets)

    def verdicts(self) -> Mapping[str, Mapping[str, Any]] | None:
        if not (self._source and self.source_commit and self._head):
            return None
        from vault.publish.shared_verdicts import sent_verdicts

        source_version = at_commit(self.source_commit)
        published = self._work_tree.at(WORK_TREE, snapshot=self._snapshot, source_version=source_version)
        return sent_verdicts(published, self.pages.keys() - self.held.keys(), self._clearance, self._forge)

    def commit(self, *, finalize: bool) -> None:
        if not self._changes:
            return
        subject = "sweep" if finalize else "update"
        if self._grounded:
            subject += f" @ {self._grounded[:7]}"
        with write_lock(self._location, "a sync"):
            self._head = commit_changes(self._repository, self._head, self._changes, subject)
        self._changes = {}

    def _gather(self, committed: Mapping[str, Entry], found: Uncommitted) -> Gathered:
        """Another repository's files are not ours to commit. Nor is a page that a second clone would then publish."""
        if not found.paths:
            return gather(self._location, committed, found)
        nested = nested_repositories(self._work_tree, committed)
        settings = {path: entry for path, entry in committed.items() if path == CONFIG_FILE}
        is_exposed = private_only_on_disk(
            committed_unpublished(entries_snapshot(self._location, settings, self._blobs)),
            self._work_tree.config.unpublished,
        )
        paths = [path for path in found.paths if not (path.startswith(nested) or is_exposed(path))]
        return gather(self._location, committed, found._replace(paths=paths))

    def _graph_of(self, pages: Mapping[str, str], others: Iterable[str]) -> LinkGraph:
        """The links in these versions of the pages. The other files are there by name, and are not read."""
        ids = dict.fromkeys(others, "") | dict(pages)
        unread = {path: "is not published" for path in ids.keys() - pages.keys() if has_links(path)}
        snapshot = Snapshot(ids, lambda path, limit: self._blobs.read(ids[path], limit), unread, self._blobs.prefetch)
        return self._work_tree.at(WORK_TREE, snapshot=snapshot).graph

    def _image_hold(self, path: str, blob: str, checked: Cache) -> str | None:
        def scan() -> str | None:
            return self._clearance.hold(path, self._blobs.read(blob, MAX_IMAGE_BYTES))  # a larger one is not sent

        try:
            return self._unreadable.get(path) or checked.remember((blob, self._privacy), scan)
        except MissingObject:
            return NOT_FETCHED

    @cached_property
    def _privacy(self) -> str:
        """A token that changes whenever what is private does."""
        facts = self._clearance.facts
        patterns = facts.committed.unpublished, facts.work_tree.unpublished
        return digest(ascii((patterns, sorted(self._clearance.private), sorted(self._unreadable))).encode())

    @cached_property
    def _grounded(self) -> str | None:
        return self.source_commit if self._location.prefix else grounded_commit(self._location)

    @cached_property
    def source_commit(self) -> str | None:
        if self._location.prefix:
            return self._head.id if self._head else None
        return self._source.commit_id("HEAD") if self._source else None

    @cached_property
    def _forge(self) -> Forge | None:
        if self._source is None:
            return None
        return self._clearance.forge(self._source.setting("remote.origin.url"), self._work_tree.config.forge)
