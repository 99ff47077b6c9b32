"""The wire protocol's names and limits, shared by the client and the hub. docs/protocol.md describes it."""

import hashlib
import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

API_BASES = ("/api/v2/fleet", "/api/fleet")
VAULT_ROUTE = "wiki-vault"
PROGRESS_ROUTE = "wiki-progress"

MAX_FILES = 30
MAX_CONTENT_BYTES = 700_000
MAX_DELETIONS = 200
TIMEOUT_SECONDS = 60
MAX_RECENT_LINES = 24

# The rest is the hub's extension.
MAX_HUB_PAGES = 100_000
MAX_BATCH_FILES = 1_000
MAX_IMAGE_BYTES = 5_000_000
MAX_VERDICT_BYTES = 65_536
MAX_LINK_FACTS_BYTES = 500_000
MAX_CAPTION_CHARS = 300
IMAGE_SUFFIXES = (".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp")

# Both travel in URLs, headers and git's arguments, so neither side takes anything else.
TAG = re.compile(r"[0-9a-f]{32}")
COMMIT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


class Reply(NamedTuple):
    """An HTTP reply. Header names are in lower case."""

    status: int
    headers: Mapping[str, str]
    body: bytes


class Commit(NamedTuple):
    """A commit of the vault, with its committer date in seconds."""

    id: str
    time: int


class Caption(NamedTuple):
    """What a hub's history says of a commit. Either part may be unknown, or withheld."""

    subject: str | None = None
    author: str | None = None


class LinkFacts(NamedTuple):
    """What a hub cannot tell from the pages, and needs in order to follow their links as the vault does."""

    obsidian: bool = True  # otherwise a Markdown link is followed as on GitHub first
    prefix: str = ""  # the vault's folder in its repository
    unpublished: Mapping[str, list[str]] = {}  # by page, the `link_digest` of each link to a file that is not sent


class Grounding(NamedTuple):
    """The source that the pages describe: `groundedAtSha` and `repoFullName`."""

    sha: str | None = None
    repo: str | None = None

    def over(self, older: "Grounding") -> "Grounding":
        """What a server holds after it is sent this: a field that is left out keeps its value."""
        return Grounding(self.sha or older.sha, self.repo or older.repo)


def may_pass(status: int) -> bool:
    """Whether a request that got this status is worth sending again."""
    return status in (408, 429) or (status >= 500 and status != 501)


def is_image(path: str) -> bool:
    return path.lower().endswith(IMAGE_SUFFIXES)


def link_digest(target: str) -> str:
    """How `LinkFacts` names a link: by its target as the page writes it, less the anchor."""
    return digest(target.encode(errors="replace"))[:16]


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def encode(document: Any) -> bytes:
    """JSON in one spelling, so that equal documents have equal digests."""
    return json.dumps(document, ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode(errors="replace")


def decode(body: bytes) -> dict[str, Any] | None:
    """The JSON object in a body, or None if it holds anything else."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None
