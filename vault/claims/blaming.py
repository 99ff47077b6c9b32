"""Finding the witness of each claim: the commit of the code that its writer had before them.

A claim is as old as the oldest version of its page that has had it ever since, in the same sentence. Paths, line
numbers, names, line breaks and the page's own path do not count as part of that sentence, so a repair, a reflow or a
move leaves a claim its witness.
"""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import decode
from vault.claims.documents import Document
from vault.claims.kind import Claim
from vault.git.archive import Archive
from vault.git.file_lists import tree_entries
from vault.git.past.blame import Blame, Origin
from vault.source.roles import is_markdown
from vault.workspace.workspace import Workspace
from vault.workspace.written_against import current_when_written, written_against

StampedAt = Callable[[str], str | None]  # the commit of the code against which a page was last stamped

_NOT_WORDING = (
    r"<!--.{0,200}?-->|%%[^%]{0,200}%%|\[\[[^\]]{0,300}+\]\]|\]\([^()\s]{0,500}+\)|`[^`\s]{1,200}+`"
    r"|(?<![\w./:-])(?=[\w./:-]{0,200}?(?:[_/\d]|[a-z][A-Z]|\.\w))[\w./:-]++|(?u:[\W_])"
)
_SLACK = 400  # characters by which the names and paths of a sentence may have been longer
_MAX_PLACES = 50  # of one claim's text in a page


class _Wording(NamedTuple):
    """A claim as it is known in any version of its page."""

    text: str
    sentence: str
    other_words: str  # of its sentence
    reach: int  # how far from the claim they may stand


class Testimony(NamedTuple):
    """The witness of a claim, or the reason why it has none."""

    commit: str | None
    lack: str = ""  # completes "written …", and is set too if the commit is only a guess


UNCOMMITTED = "in text that is not committed"
CUT_OFF = "before the history of this shallow clone begins"
BY_DATE = "in another repository than the code, so the code of that day stood in for what their writer saw"
NO_HISTORY = "in another repository than the code, at a time of which the code has no commit"


class Blamer:
    def __init__(self, workspace: Workspace, stamped_at: StampedAt) -> None:
        self._workspace = workspace
        self._source = workspace.require_source()
        self._stamped_at = stamped_at

    def testimonies(self, document: Document, claims: Sequence[Claim]) -> list[Testimony]:
        origins = self._origins(document, claims)
        known = {origin: self._testimony(document, origin) for origin in set(origins)}
        return [known[origin] for origin in origins]

    def _testimony(self, document: Document, origin: Origin | None) -> Testimony:
        if origin is None:
            return Testimony(None, UNCOMMITTED)
        if origin.cut_off:
            # The claim is at least this old, so what changed since is still proof.
            return Testimony(origin.commit.id if document.source_path else None, CUT_OFF)
        if document.source_path:
            return Testimony(origin.commit.id)
        if named := written_against(self._workspace, origin):
            return Testimony(named)
        if stamped := self._source.commit_id(self._stamped_at(document.path) or ""):
            return Testimony(stamped)
        guess = current_when_written(self._workspace, origin)
        return Testimony(guess, BY_DATE if guess else NO_HISTORY)

    def _origins(self, document: Document, claims: Sequence[Claim]) -> list[Origin | None]:
        workspace, cache = self._workspace, self._source.cache
        repository = workspace.location.repository if document.is_page else self._source.repository
        head = workspace.head if document.is_page else self._source.commit
        if repository is None or head is None:
            return [None] * len(claims)
        archive = workspace.caches.archive(repository)
        path = document.source_path or workspace.location.prefix + document.path
        committed = archive.objects.find(f"{head}:{path}", 0) if path.isprintable() else None
        if committed is None:
            return _trace(archive, head, path, document, claims, self._removed if document.is_page else ())
        history = archive.history(head)
        writes = " ".join(write.commit.id[:12] for write in history.writes(path))
        page = path, document.blob, committed.id, writes, tuple(sorted(history.shallow))
        known: dict[tuple[int, int], Origin | None] = cache.remember(("origins", *page), dict)
        if new := [claim for claim in claims if (claim.start, claim.end) not in known]:
            traced = _trace(archive, head, path, document, new, ())
            known = known | {(claim.start, claim.end): origin for claim, origin in zip(new, traced, strict=True)}
            if not any(origin and origin.cut_off for origin in traced):  # a blob that is missing may yet be fetched
                cache.keep(("origins", *page), known)
        return [known[claim.start, claim.end] for claim in claims]

    @cached_property
    def _removed(self) -> list[str]:
        """The committed pages that this version lacks, one of which a new page may be."""
        workspace, prefix = self._workspace, self._workspace.location.prefix
        committed = tree_entries(workspace.location.require_repository(), workspace.head or "HEAD", prefix)
        return [prefix + path for path in committed if is_markdown(path) and path not in workspace.snapshot.files]


def _trace(
    archive: Archive, head: str, path: str, document: Document, claims: Sequence[Claim], removed: Collection[str]
) -> list[Origin | None]:
    text = decode(document.read())
    wordings = [_wording(text, claim) for claim in claims]

    def held_by(blob: str) -> list[_Wording]:
        version = _on_one_line(decode(archive.objects.read(blob, MAX_PARSED_BYTES)))
        return [wording for wording in set(wordings) if _holds(version, wording)]

    origins = Blame(archive, head, held_by).origins(path, wordings, removed)
    return [origins.get(wording) for wording in wordings]


def _wording(text: str, claim: Claim) -> _Wording:
    start, end = claim.around
    sentence = _on_one_line(text[start:end])
    return _Wording(_on_one_line(text[claim.start : claim.end]), sentence, _other_words(sentence), end - start + _SLACK)


def _holds(version: str, wording: _Wording) -> bool:
    if any(_places(version, wording.sentence)):
        return True
    for start, end in _places(version, wording.text):
        if wording.other_words in _other_words(version[max(start - wording.reach, 0) : end + wording.reach]):
            return True
    return False


def _places(version: str, text: str) -> Iterator[tuple[int, int]]:
    """Where a text stands whole: `a.py:1` is not in `a.py:12`."""
    start = version.find(text)
    for _ in range(_MAX_PLACES):
        if start < 0:
            return
        end = start + len(text)
        edges = version[max(start - 1, 0) : start + 1], version[end - 1 : end + 1]
        if not any(re.fullmatch(r"\w\w", edge, re.ASCII) for edge in edges):
            yield start, end
        start = version.find(text, end)


def _on_one_line(text: str) -> str:
    return " ".join(word for word in text.split() if word != ">")


@lru_cache(256)
def _other_words(text: str) -> str:
    return re.sub(_NOT_WORDING, "", text, flags=re.ASCII)
