"""What a search of an opened vault gives: passages, each with whether its page is still true."""

from vault.freshness.judge import judge_pages
from vault.freshness.verdict import Verdict
from vault.search.index import SearchIndex
from vault.search.passages import Passage
from vault.workspace.path_patterns import obsidian_matcher
from vault.workspace.workspace import Workspace


def search_vault(workspace: Workspace, index: SearchIndex, query: str, limit: int) -> list[tuple[Passage, Verdict]]:
    """As in Obsidian, its excluded files are not found."""
    index.update(workspace.snapshot, workspace.graph, obsidian_matcher(workspace.config.obsidian_excluded))
    passages = index.search(query, limit)
    verdicts = judge_pages(workspace, [passage.path for passage in passages]) if passages else {}
    return [(passage, verdicts[passage.path]) for passage in passages]
