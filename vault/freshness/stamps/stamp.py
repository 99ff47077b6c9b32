"""What a stamp says, wherever it is stored."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Role = Literal["person", "writer", "verifier"]


class Checker(NamedTuple):
    """Who checked a page: a person, the agent that wrote it, or a second agent. `name` is the agent's."""

    role: Role
    name: str = ""
    date: str = ""  # as in 2026-01-31


class Stamp(NamedTuple):
    """These paragraphs were checked against this code. Paragraphs go by their digests."""

    commit: str | None  # of the source; only a hint, since the code may not have been committed
    ids: Mapping[str, str]  # the id of what each citation held, by `Citation.text`
    pages: tuple[str, ...] = ()  # for a chapter: the digest of each page that it links to
    inferred: bool = False  # nobody checked the page: a repair wrote down the baseline that history gave
    checker: Checker | None = None
    paragraphs: frozenset[str] | None = None  # None in frontmatter, which stamps the page as it was, whole
    skipped: frozenset[str] = frozenset()  # the paragraphs that the page had too, and that nobody vouched for
    unsure: frozenset[str] = frozenset()  # those that an agent was asked about, and could not confirm
    asked: str = ""  # a digest of the page and its code when that happened
    # For each file, a fingerprint of what each name in the page meant. It tells what changed when the file's old
    # content is out of reach, as after a squash or in a shallow clone.
    names: Mapping[str, Mapping[str, str]] = {}
