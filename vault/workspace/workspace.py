"""An opened vault. Every command, server and run starts from one."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import LinkGraph
from linkgraph.page import decode, has_links
from vault.git.file_lists import INDEX, WORK_TREE, Version, at_commit, ignored_files
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import Repository
from vault.workspace.caches import Caches
from vault.workspace.config import Config, load_config
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import CONFIG_FILE, Location
from vault.workspace.obsidian_signs import habitat_of
from vault.workspace.snapshot import Snapshot, stored_snapshot
from vault.workspace.source_link import NoSource, cites_own_repository, find_source

if TYPE_CHECKING:
    from vault.source.source import Source


class Workspace:
    """One version of a vault's pages, with its settings and the code that they describe.

    Each part is read when it is first asked for, and then stays as it is: open a new workspace to look afresh.
    `source` is the code repository that the user named, if any.
    """

    def __init__(
        self,
        location: Location,
        version: Version = WORK_TREE,
        *,
        source: Path | None = None,
        caches: Caches | None = None,
        snapshot: Snapshot | None = None,
        source_version: Version | None = None,
        objects: ObjectReader | None = None,
    ) -> None:
        """A `snapshot` takes the place of the files of `version`, as a draft does. It then stems from that version."""
        self.location = location
        self.version = version
        self.caches = caches or Caches(location)
        self.given_source = source
        self._given_snapshot = snapshot
        self._source_version = source_version
        # The versions of a vault share one reader, which spares the hook several git processes.
        self._objects = objects or (ObjectReader(location.repository) if location.repository else None)

    def at(
        self, version: Version, *, snapshot: Snapshot | None = None, source_version: Version | None = None
    ) -> "Workspace":
        """Another version of the same vault. Code that is in the vault's repository is of that version too."""
        return Workspace(
            self.location,
            version,
            source=self.given_source,
            caches=self.caches,
            snapshot=snapshot,
            source_version=source_version,
            objects=self._objects,
        )

    def earlier(self, commit: str) -> "Workspace":
        """The same vault in an earlier commit, where it may have been in another folder."""
        then = self.at(at_commit(commit))
        old, new = then.snapshot, self.snapshot
        gained_settings = CONFIG_FILE in new.hidden and CONFIG_FILE not in old.hidden
        if not new.files or (old.files and not gained_settings):
            return then
        from vault.workspace.relocation import earlier_prefix

        repository = self.location.require_repository()
        prefix = earlier_prefix(repository, commit, self.version, self.location.prefix, [*new.files, *new.hidden])
        if prefix == self.location.prefix:
            return then
        location = Location(repository.root / prefix, repository, prefix)
        return Workspace(location, then.version, source=self.given_source, caches=self.caches, objects=self._objects)

    def against(self, source_version: Version) -> "Workspace":
        """The same pages, with another version of the code."""
        return self.at(self.version, snapshot=self.snapshot, source_version=source_version)

    @cached_property
    def snapshot(self) -> Snapshot:
        if self._given_snapshot is not None:
            return self._given_snapshot
        if self.version == WORK_TREE:
            return worktree_snapshot(self.location, self.caches.file("stats"))
        return stored_snapshot(self.location, self.version, self._objects)

    @cached_property
    def config(self) -> Config:
        """The settings on disk. The next commit is judged by those that it will hold."""
        return load_config(self.location, self.snapshot if self.version == INDEX else None)

    @cached_property
    def head(self) -> str | None:
        """The vault's commit that this version is, or stems from."""
        repository = self.location.repository
        return repository.commit_id(self.version.commit or "HEAD") if repository else None

    @cached_property
    def graph(self) -> LinkGraph:
        """The pages and their links. All that the cache has not seen are parsed at once."""
        self.caches.pages.parse(self.snapshot)
        self.caches.pages.save()
        return self.lazy_graph

    @cached_property
    def lazy_graph(self) -> LinkGraph:
        """The same graph, for a command that looks at few pages: each is parsed when it is asked for."""
        return self.caches.pages.graph(self.snapshot, habitat_of(self.location, self.snapshot))

    def text(self, path: str) -> str:
        """The text of a page, to which the places in its `Page` refer. One that cannot be read has none."""
        if self.is_unreadable(path):
            return ""
        return decode(self.snapshot.read_exactly(path, MAX_PARSED_BYTES))

    def is_unreadable(self, path: str) -> bool:
        """Whether this is a page whose text cannot be had, as when a partial clone lacks it and is offline."""
        if path not in self.snapshot.files or not has_links(path):
            return False
        return any(flaw.kind == "unreadable" for flaw in self.lazy_graph.page(path).flaws)

    @cached_property
    def is_git_ignored(self) -> Callable[[str], bool]:
        """A test for the untracked files that git ignores. There are none if it ignores the whole vault."""
        repository, prefix = self.location.repository, self.location.prefix
        found = ignored_files(repository, prefix) if repository and self.version == WORK_TREE else []
        paths = {path[len(prefix) :] for path in found} - {""}
        folders = tuple(path for path in paths if path.endswith("/"))
        return lambda path: path in paths or path.startswith(folders)

    @cached_property
    def source_repository(self) -> Repository | None:
        """The repository of the code. A vault at the top of a repository may describe that repository's own files."""
        found = find_source(self.location, self.given_source)
        if found is None and cites_own_repository(self.location, lambda: self.graph):
            return self.location.repository
        return found

    @property
    def inside_source(self) -> bool:
        """Whether the pages and the code share one history."""
        vault, source = self.location.repository, self.source_repository
        return vault is not None and source is not None and vault.common_dir == source.common_dir

    @cached_property
    def source(self) -> "Source | None":
        """The code, if any is known."""
        repository = self.source_repository
        if repository is None:
            return None
        from vault.source.source import Source

        version = self._source_version or (self.version if repository == self.location.repository else WORK_TREE)
        vault = self.location.prefix if self.inside_source else ""
        word_index = partial(self.caches.word_index, repository)
        return Source(self.caches.archive(repository), version, vault, word_index, self.location.root)

    def require_source(self) -> "Source":
        if self.source is None:
            raise NoSource(self.location)
        return self.source
