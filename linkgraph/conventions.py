"""The names and forms that the wiki conventions fix."""

import re
from collections.abc import Iterable

from linkgraph.page import Page

INDEX = "index.md"
LOG = "log.md"
DOCS = "docs/"
AREAS = "areas/"  # in a large wiki, each folder in here has an index of its own
LOG_COMPACT_BYTES = 150_000
CITATION_KEYS = ("files", "source-files", "covers", "sources", "source")

LOG_ENTRY = re.compile(r"\[([0-9a-fA-F]{7,64})\] +\S")  # the text of a `##` heading in the log
COMPACTED_HEADING = "Earlier entries"  # the `##` heading of what compaction leaves of the oldest entries
CHAPTER = re.compile(r"(?:00-start-here|01-architecture|[1-8]\d-[^/]+|90-decisions|91-glossary)\.md")

# Files for the repository's visitors and their agents, which are not about a topic.
_HOUSEKEEPING = ("readme.md", "agents.md", "claude.md")


def is_entry_point(path: str) -> bool:
    """Readers reach these without a link."""
    return path.lower() in (INDEX, LOG, *_HOUSEKEEPING)


def area_index_for(path: str) -> str | None:
    """Where the index of the area that holds this page is, or would be. None for a page outside every area."""
    if not path.startswith(AREAS):
        return None
    area, slash, _ = path.removeprefix(AREAS).partition("/")
    return f"{AREAS}{area}/{INDEX}" if slash else None


def is_index(path: str) -> bool:
    """The top index, or an area's."""
    return path.lower() == INDEX or path == area_index_for(path)


def indexes_among(paths: Iterable[str]) -> list[str]:
    """The top index if it is there, and then those of the areas."""
    found = [path for path in paths if path == INDEX or path == area_index_for(path)]
    return sorted(found, key=lambda path: (path != INDEX, path))


def is_topic(path: str) -> bool:
    """A page that describes source, unlike the indexes, the log and the chapters that are compiled from pages."""
    return not is_entry_point(path) and not is_index(path) and not path.startswith(DOCS)


def declares_sources(page: Page) -> bool:
    return any(key.lower() in CITATION_KEYS for key in page.properties)
