"""Decide what a sync sends. Everything here is a pure function of its arguments."""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from linkgraph import server_limits
from linkgraph.errors import Refusal
from linkgraph.wording import count
from sync import protocol

FREE_DELETIONS = 10
_FIRST = ("index.md", "log.md")
_TARGET_REQUESTS = 200


class Limits(NamedTuple):
    """How many pages a server takes in all, and how many files in one request."""

    pages: int = server_limits.MAX_PAGES
    files: int = protocol.MAX_FILES


class Flags(NamedTuple):
    """The options of `vault sync` that bear on the plan."""

    finalize: bool = False
    allow_deletes: int = 0
    force: bool = False


class Situation(NamedTuple):
    """What is known of both sides. Versions are opaque: equal versions mean equal content."""

    tree: Mapping[str, str]  # the vault's pages, sendable or not, and the images to publish
    server: Mapping[str, str]
    sizes: Mapping[str, int]  # of every path in `tree` that is not held and that the server may lack
    held: Mapping[str, str]  # path to reason
    renames: Mapping[str, str]  # old name to new
    doubts: Set[str] = frozenset()  # the server may hold any version of these, or none
    foreign: Set[str] = frozenset()  # on the server, and never in this vault
    limits: Limits = Limits()


class Request(NamedTuple):
    """The paths that one post carries."""

    uploads: tuple[str, ...] = ()
    deletions: tuple[str, ...] = ()


class Plan(NamedTuple):
    """What a sync sends, in order, and what it holds back, each with its reason."""

    requests: list[Request]
    held: dict[str, str]
    kept: dict[str, str]  # old names that stay until their new names can be sent
    manifest: list[str] | None  # what the finalize names; None if there is none

    @property
    def uploads(self) -> list[str]:
        return [path for request in self.requests for path in request.uploads]

    @property
    def deletions(self) -> list[str]:
        return [path for request in self.requests for path in request.deletions]


def plan(situation: Situation, flags: Flags) -> Plan:
    """Choose the requests that bring the server up to date. Raises `Refusal` where a guard stops the sync."""
    tree = situation.tree
    pages = {path for path in tree if server_limits.path_problem(path) is None}
    if not pages:
        raise Refusal("the vault has no pages to publish, so nothing was sent", "Check the folder, and `unpublished`.")
    held = {**situation.held, **_over_limits(situation, pages)}
    kept = {old: new for old, new in situation.renames.items() if new in held}
    named = pages | {path for path in (*kept, *held) if server_limits.path_problem(path) is None}
    finalize = flags.finalize and len(named) <= situation.limits.pages

    maybe_there = situation.server.keys() | situation.doubts
    gone = maybe_there - tree.keys() - held.keys() - kept.keys()
    deletions = gone if finalize else gone - situation.foreign
    _guard_deletions(situation, deletions, flags.allow_deletes)

    uploads = sorted(differing(tree, situation.server, situation.doubts) - held.keys(), key=_priority)
    for path in _surplus(situation, uploads, maybe_there - deletions):
        held[path] = f"the server takes at most {count(situation.limits.pages, 'page')}"
    sendable = [path for path in uploads if path not in held]
    requests = [*_upload_requests(sendable, situation), *_deletion_requests(sorted(deletions))]
    return Plan(requests, dict(sorted(held.items())), kept, sorted(named) if finalize else None)


def differing(tree: Mapping[str, str], server: Mapping[str, str], doubts: Set[str]) -> set[str]:
    """The paths of `tree` that the server is not known to hold as they are."""
    return {path for path, version in tree.items() if server.get(path) != version or path in doubts}


def _over_limits(situation: Situation, safe_pages: Set[str]) -> dict[str, str]:
    problems = {path: server_limits.size_problem(size) for path, size in situation.sizes.items() if path in safe_pages}
    for path in situation.tree.keys() - safe_pages:
        if not protocol.is_image(path):
            problems[path] = f"its path {server_limits.path_problem(path)}"
    return {path: problem for path, problem in problems.items() if problem}


def _guard_deletions(situation: Situation, deletions: Set[str], allowed: int) -> None:
    # Each new page excuses one old one, so merging many pages into one still counts.
    renamed = {situation.renames[path] for path in deletions if path in situation.renames}
    lost = _count_pages(deletions) - len(renamed)
    total = _count_pages(situation.server.keys() | situation.doubts)
    if lost > max(FREE_DELETIONS, allowed) and lost * 3 > total:
        raise Refusal(
            f"this sync would delete {lost:,} of the server's {count(total, 'page')}, so nothing was sent",
            f"If you mean it, add --allow-deletes {lost}. With --dry-run too, that lists them.",
        )


def _surplus(situation: Situation, uploads: list[str], staying: Set[str]) -> list[str]:
    """The new pages that the server has no room for. A renamed page takes the room of its old name."""
    moved = {new for old, new in situation.renames.items() if old not in staying}
    new_pages = [path for path in uploads if path not in staying and not protocol.is_image(path)]
    room = situation.limits.pages - _count_pages(staying) - sum(path in moved for path in new_pages)
    return [path for path in new_pages if path not in moved][max(room, 0) :]


def _upload_requests(uploads: list[str], situation: Situation) -> Iterator[Request]:
    # Small requests are cheap to retry, so they grow only where there would be hundreds.
    most = min(situation.limits.files, max(protocol.MAX_FILES, len(uploads) // _TARGET_REQUESTS))
    for paths in chunks({path: situation.sizes[path] for path in uploads}, most):
        yield Request(uploads=paths)


def _deletion_requests(deletions: list[str]) -> Iterator[Request]:
    for paths in chunks(dict.fromkeys(deletions, 0), protocol.MAX_DELETIONS):
        yield Request(deletions=paths)


def chunks(sizes: Mapping[str, int], most: int) -> Iterator[tuple[str, ...]]:
    """Split paths, in order, into groups that fit one request. An image larger than a request goes alone."""
    group: list[str] = []
    total = 0
    for path, size in sizes.items():
        if group and (len(group) == most or total + size > protocol.MAX_CONTENT_BYTES):
            yield tuple(group)
            group, total = [], 0
        group.append(path)
        total += size
    if group:
        yield tuple(group)


def _priority(path: str) -> tuple[bool, str]:
    return path not in _FIRST, path


def _count_pages(paths: Set[str]) -> int:
    return sum(not protocol.is_image(path) for path in paths)
