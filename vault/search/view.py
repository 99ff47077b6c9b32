"""The work tree as it is at one moment, with what a reader asks of it: passages, and whether they are still true."""

from collections.abc import Collection
from pathlib import Path

from vault.freshness.judge import judge_pages, source_of
from vault.freshness.verdict import Verdict
from vault.search.index import SearchIndex
from vault.search.passages import Passage
from vault.workspace.config import load_config
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import Location
from vault.workspace.page_cache import load_graph
from vault.workspace.path_patterns import obsidian_matcher


class View:
    def __init__(self, location: Location, given_source: Path | None = None) -> None:
        self.location = location
        self.snapshot = worktree_snapshot(location)
        self.graph = load_graph(location, self.snapshot)
        self.source = source_of(location, self.graph, given_source)

    def verdicts(self, pages: Collection[str]) -> dict[str, Verdict]:
        return judge_pages(self.location, self.snapshot, self.graph, self.source, pages) if pages else {}

    def search(self, index: SearchIndex, query: str, limit: int) -> list[tuple[Passage, Verdict]]:
        """As in Obsidian, its excluded files are not found."""
        index.update(self.snapshot, self.graph, obsidian_matcher(load_config(self.location).obsidian_excluded))
        passages = index.search(query, limit)
        verdicts = self.verdicts([passage.path for passage in passages])
        return [(passage, verdicts[passage.path]) for passage in passages]
