"""A run's view of its two sides: the draft so far, and the source commit."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from vault.freshness.judge import Judge
from vault.freshness.memo import Memo
from vault.git.repository import Entry, find_repository
from vault.runs.drafts import Contents, Drafts
from vault.runs.journal import Journal, Run
from vault.runs.source_copy import readable_files
from vault.source.tree import source_tree
from vault.workspace.config import load_config
from vault.workspace.location import Location
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import Snapshot


class Workbench:
    """Not for several threads at once."""

    def __init__(self, location: Location, run: Run) -> None:
        source = find_repository(Path(run.source)) if Path(run.source).is_dir() else None
        if source is None or source.commit_id(run.commit) is None:
            raise GroundvaultError(f"{run.source} no longer has the commit {run.commit[:7]}", "start a new run")
        self.location, self.run, self.source = location, run, source
        self.journal, self.drafts = Journal(location), Drafts(location)
        self.config = load_config(location)
        self.tree = source_tree(source, run.commit)
        self._pages, self._memo = PageCache(location), Memo(location)
        ignored = self.config.ignored()
        self.is_ours: Callable[[str], bool] = lambda path: not ignored(path)

    @cached_property
    def readable(self) -> dict[str, Entry]:
        inside = self.source.common_dir == self.drafts.repository.common_dir
        return readable_files(self.source, self.run.commit, self.location.prefix * inside, self.config.source_exclude)

    def look(self, contents: Contents | None = None) -> tuple[Snapshot, LinkGraph]:
        snapshot = self.drafts.snapshot(self.run.tip, contents)
        return snapshot, self._pages.graph(snapshot)

    def judge(self, contents: Contents | None = None) -> Judge:
        run = self.run
        return Judge(self.location, *self.look(contents), self.tree, head=run.head, fallback=run.since, memo=self._memo)

    def record(self, contents: Contents | None = None, message: str = "") -> None:
        """Add to the draft, then journal. The ref only keeps the commits from git's garbage collection."""
        if contents:
            self.run.tip = self.drafts.extend(self.run.tip, contents, message)
        if contents is not None:
            self.drafts.point(self.run.ref, self.run.tip)
        self.journal.save(self.run)
