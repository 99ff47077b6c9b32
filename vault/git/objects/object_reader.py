"""Reading many objects through one `git cat-file`.

Only git can read every kind of repository, and fetch what a partial clone lacks.
"""

from _thread import allocate_lock
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import IO, NamedTuple

from vault.git.errors import GitError, MissingObject
from vault.git.program import NO_HOOKS, Conversation, as_lines, run
from vault.git.repository import Repository

_CHUNK = 1 << 20
_STORAGE_KEYS = r"^(filter\..*\.(clean|process)|remote\..*\.promisor|extensions\.partialclone)$"
# As git itself fetches an object that a partial clone lacks.
_FETCH = (
    *(*NO_HOOKS, "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--stdin", "--filter=blob:none", "--quiet"),
    *("--no-tags", "--no-write-fetch-head", "--no-auto-gc", "--recurse-submodules=no"),
)


class StoredObject(NamedTuple):
    """An object as git hands it over."""

    id: str
    kind: str  # "blob", "tree", "commit" or "tag"
    content: bytes


class ObjectReader:
    """Reads a repository's objects. Threads may share it."""

    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self._git = Conversation(repository.root, "cat-file", "--batch")
        self._lock = allocate_lock()
        self._out_of_reach: set[str] = set()

    def read(self, object_id: str, limit: int | None = None) -> bytes:
        """An object's content, cut off after `limit` bytes. Raises `MissingObject`."""
        found = self.find(object_id, limit) if object_id.isalnum() else None
        if found is None:
            raise MissingObject(
                f"{self.repository.root} lacks the object {object_id}", "run `git fetch`, or `git fsck`"
            )
        return found.content

    def commit_id(self, name: str) -> str | None:
        """The whole id of the commit that an id, or the start of one, names."""
        found = self.find(f"{name}^{{commit}}", 0) if name.isalnum() else None
        return found.id if found else None

    def find(self, name: str, limit: int | None = None) -> StoredObject | None:
        """The object that a one-line name means to git, or None if it has none."""
        if name in self._out_of_reach:
            return None
        with self._lock, suppress(EOFError):
            return self._git.ask(name.encode() + b"\n", lambda replies: _next_object(replies, limit))
        return None

    def sizes(self, blobs: Iterable[str]) -> dict[str, int]:
        """The size of each blob. Raises `MissingObject`."""
        wanted = list(dict.fromkeys(blobs))
        if not wanted:
            return {}
        self.prefetch(wanted)
        for blob in self._out_of_reach.intersection(wanted):
            self.read(blob)
        output = run(self.repository.root, "cat-file", "--batch-check=%(objectsize)", input=as_lines(wanted))
        sizes = zip(wanted, output.decode().splitlines(), strict=True)
        return {blob: int(size) if size.isdecimal() else len(self.read(blob)) for blob, size in sizes}

    def prefetch(self, blobs: Iterable[str]) -> None:
        """In a partial clone, fetch those that are missing with one request. git alone would make one for each."""
        if self._promisor is None:
            return
        missing = self._missing(set(blobs) - self._out_of_reach)
        if not missing:
            return
        with suppress(GitError):
            env = {"GIT_TERMINAL_PROMPT": "0"}
            run(self.repository.root, *_FETCH, "--", self._promisor, input=as_lines(missing), env=env)
        self._out_of_reach |= self._missing(missing)

    @property
    def is_partial(self) -> bool:
        return self._promisor is not None

    @property
    def has_filters(self) -> bool:
        """Whether any filter is set up here. Without one, a blob holds a file as the user sees it."""
        return any(key.startswith("filter.") for key in self._settings)

    @cached_property
    def _settings(self) -> dict[str, str]:
        return self.repository.settings_matching(_STORAGE_KEYS)

    @cached_property
    def _promisor(self) -> str | None:
        """The remote from which a partial clone fetches what it lacks."""
        for key, value in self._settings.items():
            if key.startswith("extensions."):
                return value
            if key.startswith("remote.") and value != "false":
                return key.removeprefix("remote.").removesuffix(".promisor")
        return None

    def _missing(self, blobs: set[str]) -> set[str]:
        """Those that this clone lacks. Most ways of asking would have git fetch them."""
        if not blobs:
            return set()
        options = ("--objects", "--ignore-missing", "--missing=allow-any", "--stdin")
        present = run(self.repository.root, "rev-list", *options, input=as_lines(blobs))
        return blobs.difference(present.decode().split())


def _next_object(replies: IO[bytes], limit: int | None) -> StoredObject | None:
    header = replies.readline()
    if not header.endswith(b"\n"):
        raise EOFError
    if not header.split()[-1].isdigit():  # but "missing" or "ambiguous"
        return None
    object_id, kind, digits = header.split()
    size = int(digits)
    content = replies.read(size if limit is None else min(size, limit))
    unread = size + 1 - len(content)
    while unread and (skipped := replies.read(min(unread, _CHUNK))):
        unread -= len(skipped)
    if unread:
        raise EOFError
    return StoredObject(object_id.decode(), kind.decode(), content)
