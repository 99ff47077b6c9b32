"""What all surveys share. A survey decides which pages the wiki needs, by writing an index."""

from linkgraph.conventions import INDEX, is_index, is_topic
from linkgraph.links.graph import LinkGraph
from vault.runs.steps.prompting import MAX_PART_CHARS, quoted
from vault.runs.survey.wanted import unwritten, wanted_pages
from vault.runs.workbench import Workbench
from vault.workspace.workspace import Workspace

_ROOM_FOR_CHAPTERS = 10


def lacking(bench: Workbench, graph: LinkGraph, index: str = INDEX) -> str | None:
    """What is wrong with the plan that a survey leaves in this index, if anything."""
    planned = _planned(graph)
    if index == INDEX and not planned and not any(map(is_topic, graph.pages)):
        return f"{INDEX} asks for no page"
    if planned and len(graph.pages) + planned > bench.config.max_pages:
        return f"{index} brings the plan to {planned:,} more pages, which is over `max-pages`"
    return None


def room(bench: Workbench, graph: LinkGraph) -> int:
    """How many more pages may be asked for."""
    return max(bench.config.max_pages - len(graph.pages) - _planned(graph) - _ROOM_FOR_CHAPTERS, 0)


def whole_page(workspace: Workspace, path: str) -> str:
    """A page for a prompt. One that is too long is not cut: the agent has it as a file."""
    text = workspace.text(path) if path in workspace.graph.paths else ""
    if len(text) > MAX_PART_CHARS:
        return f"It is too long to show here. Read `{path}` in your working copy."
    return quoted(text)


def _planned(graph: LinkGraph) -> int:
    return len(wanted_pages(graph)) + len({page.path for page in unwritten(graph) if is_index(page.path)})
