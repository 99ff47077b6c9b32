"""The names and forms that the wiki conventions fix."""

import re

from linkgraph.page import Page

INDEX = "index.md"
LOG = "log.md"
DOCS = "docs/"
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


def is_topic(path: str) -> bool:
    """A page that describes source, unlike the index, the log and the chapters that are compiled from pages."""
    return not is_entry_point(path) and not path.startswith(DOCS)


def declares_sources(page: Page) -> bool:
    return any(key.lower() in CITATION_KEYS for key in page.properties)
