"""What a sync asks of a vault. Git answers in `vault.publish`; the state machine answers from memory."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol

from sync.manifest import Manifest
from sync.protocol import Caption, Commit, Grounding, LinkFacts


class Publishable(Protocol):
    """The vault as it is about to be published: its last commit, with the changes that `commit` will add."""

    @property
    def pages(self) -> Mapping[str, str]:
        """Path to blob id, for every page that is not private, sendable or not."""

    @property
    def held(self) -> Mapping[str, str]:
        """What is known to be unsendable before any blob is read, with the reason. A folder's path ends in /."""

    @property
    def head(self) -> Commit | None: ...

    @property
    def caption(self) -> Caption:
        """The subject and author of `head`, as far as they may leave."""

    @property
    def source_commit(self) -> str | None:
        """The commit of the code against which `verdicts` judges."""

    @property
    def pending(self) -> bool:
        """Whether `commit` has anything to add."""

    @property
    def grounding(self) -> Grounding: ...

    @property
    def basis(self) -> str:
        """A token that changes whenever `images` or `verdicts` might, so a sync with nothing to do need not ask."""

    def is_private(self, path: str) -> bool:
        """Whether a path must leave the server, and be named in no manifest, whatever else is held back."""

    def sizes(self, blobs: Iterable[str]) -> Mapping[str, int]: ...

    def read(self, blob: str) -> bytes: ...

    def peek(self, path: str) -> bytes | None:
        """A page's newest text, even if it is held back, to compare and never to send. None if it is unreadable."""

    def flaw(self, blob: str) -> str | None:
        """Why this text must not be published."""

    def former_files(self) -> Mapping[str, str]:
        """Every path in the vault's history, with its last blob, which is empty if this clone lacks it."""

    def descends_from(self, commit: str) -> bool | None:
        """Whether `head` builds on this commit. None where the history is too short to tell."""

    def images(self, pages: Mapping[str, str]) -> Mapping[str, str]:
        """The images that these versions of the pages embed. The blob of one that is held back is empty."""

    def link_facts(self, published: Mapping[str, str]) -> LinkFacts:
        """What a hub that holds these versions of the files needs to know of their links."""

    def verdicts(self) -> Mapping[str, Mapping[str, Any]] | None:
        """Freshness by page, once committed. None if it cannot be worked out."""

    def commit(self, *, finalize: bool) -> None: ...


class ManifestStore(Protocol):
    """Where the manifest of one server is kept."""

    def load(self) -> Manifest | None: ...

    def save(self, manifest: Manifest) -> None:
        """Replace the stored manifest, atomically, and durably before returning."""

    def seen_hub(self) -> bool:
        """Whether this URL has ever answered as a hub, with any token."""

    def inherited(self) -> Mapping[str, str] | None:
        """The hashes that the Node client left, if they may still be adopted."""
