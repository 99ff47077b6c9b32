"""What the code held when a paragraph, or a whole page, was last true."""

import posixpath
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from vault.freshness.pages.page_history import PageHistory
from vault.freshness.pages.subjects import Subject
from vault.freshness.stamps.stamp import Stamp
from vault.freshness.stamps.store import StampStore
from vault.git.errors import MissingObject
from vault.git.past.blame import Origin
from vault.source.citations import Citation, CitationEntry, parse_citation
from vault.source.listing import Listing
from vault.source.moved_lines import LineRange
from vault.workspace.workspace import Workspace
from vault.workspace.written_against import current_when_written, written_against


class Baseline(NamedTuple):
    """What one citation held. `files` gives the id of each file that it took in, or is None if that is not known."""

    files: Mapping[str, str] | None
    commit: str | None = None
    inferred: bool = True
    differs: bool = False  # the stamp shows a change, though the old content cannot be read
    doubt: str | None = None  # why the citation cannot be called fresh
    ranges: tuple[LineRange, ...] | None = None  # the cited lines as they were numbered then, if that was otherwise
    names: Mapping[str, Mapping[str, str]] = {}  # as in `Stamp`


_MAX_LANDINGS = 20
_NO_COMMIT = "the page has no stamp, and is not committed yet"
_CUT_OFF = "the page has no stamp, and this clone is too shallow to show when it was written"
_NO_SOURCE_COMMIT = "the page has no stamp, and the commit that wrote it names no commit of the source"
_NOT_STAMPED = "the page's stamp does not cover this citation"


class Baselines:
    """Finds baselines in stamps, and else in history. `fallback` is a source commit to use where both are silent."""

    def __init__(self, workspace: Workspace, history: PageHistory, stamps: StampStore, fallback: str | None) -> None:
        self._workspace = workspace
        self._source = workspace.require_source()
        self._history = history
        self._stamps = stamps
        self._fallback = fallback

    def of_page(self, page: str, subject: Subject) -> list[Baseline]:
        """One for each stamp. With none, it is the oldest paragraph's, so that no small edit vouches for the page."""
        if stamps := self._stamps.of(page):
            return self._stamped(page, subject, [stored.stamp for stored in stamps])
        return [self._inferred(page, subject)]

    def of_paragraph(self, page: str, subject: Subject, digest: str) -> list[Baseline]:
        """One for each stamp that covers the paragraph. With none, it is the code that it was written for."""
        stamps = self._stamps.of(page)
        if covering := [stored.stamp for stored in stamps if stored.covers(digest)]:
            return self._stamped(page, subject, covering)
        origins = self._history.origins(page)
        if digest in origins:
            return [self._written(page, subject, origins[digest], self.is_edited(page, digest))]
        return [self._now(subject) if origins or stamps else self._none(subject, _NO_COMMIT)]

    def provenance(self, page: str, digest: str) -> object:
        """A value that two paragraphs of a page share only if they have the same baselines."""
        if covering := tuple(stored.file for stored in self._stamps.of(page) if stored.covers(digest)):
            return covering
        return self._history.origins(page).get(digest), self.is_edited(page, digest)

    def is_edited(self, page: str, digest: str) -> bool:
        """Whether the page has been stamped, and this paragraph was written after that."""
        stamps = self._stamps.of(page)
        return bool(stamps) and not any(stored.saw(digest) for stored in stamps)

    def at(self, commit: str, citation: Citation) -> Baseline:
        source = self._source
        try:
            files = source.then(commit, citation.path)
            if not files:  # the citation may have followed a rename since
                olds = (source.predecessor(path, commit) for path in source.matches(citation.path))
                files = {old: source.then(commit, old)[old] for old in olds if old}
        except MissingObject:
            return Baseline(None, doubt=f"this clone lacks the files of commit {commit[:7]}")
        return Baseline(files, commit)

    def _inferred(self, page: str, subject: Subject) -> Baseline:
        origins, paragraphs = self._history.origins(page), self._history.now(page).paragraphs
        if not origins:
            return self._none(subject, _NO_COMMIT)
        oldest = min((origins[digest] for digest in paragraphs & origins.keys()), key=_order, default=None)
        if oldest is None:
            return self._now(subject)
        baseline = self._at_origin(subject, oldest)
        # Line numbers mean something only in the code that they were written for, and a file may be the newer.
        if subject.kind != "inherited" and (subject.citation.ranges or baseline.files == {}):
            later = self._when_cited(page, subject)
            return later if later.files or subject.citation.ranges else baseline
        return baseline

    def _written(self, page: str, subject: Subject, origin: Origin, after_stamp: bool) -> Baseline:
        """The baseline of a paragraph, with the cited lines as the page gave them when the paragraph was written."""
        if not subject.citation.ranges:
            return self._at_origin(subject, origin, after_stamp)
        now, then = self._history.now(page).citations, self._history.at(origin.blob).citations
        earlier = _counterpart(subject.citation, _parsed(now), _parsed(then))
        if earlier is None:
            return self._when_cited(page, subject)
        return self._at_origin(subject, origin, after_stamp)._replace(ranges=earlier.ranges)

    def _when_cited(self, page: str, subject: Subject) -> Baseline:
        origins, citation = self._history.origins(page), subject.citation
        texts = self._history.now(page).citations
        spellings = [text for text in texts if any(_is_alike(citation, other) for other in _parsed([text]))]
        origin = min(
            (origins[text] for text in [citation.entry.written, *spellings] if text in origins),
            key=_order,
            default=None,
        )
        return self._at_origin(subject, origin) if origin else self._now(subject)

    def _at_origin(self, subject: Subject, origin: Origin, after_stamp: bool = False) -> Baseline:
        # The subject of a commit that holds an edit by hand names the last stamp's code, which the edit came after.
        commit = (current_when_written if after_stamp else written_against)(self._workspace, origin)
        if commit is None:
            return self._none(subject, _CUT_OFF if origin.cut_off else _NO_SOURCE_COMMIT)
        return self.at(commit, subject.citation)

    def _now(self, subject: Subject) -> Baseline:
        return Baseline(self._source.now(subject.citation.path), self._source.commit)

    def _none(self, subject: Subject, reason: str) -> Baseline:
        baseline = self.at(self._fallback, subject.citation) if self._fallback else Baseline(None)
        return baseline._replace(doubt=reason)

    def _stamped(self, page: str, subject: Subject, stamps: Sequence[Stamp]) -> list[Baseline]:
        found = [baseline for stamp in stamps if (baseline := self._in_stamp(page, subject, stamp))]
        if found:
            return found
        hint = next((commit for stamp in stamps if (commit := self._source.commit_id(stamp.commit or ""))), None)
        if subject.kind == "frontmatter":
            return [self._inferred(page, subject)._replace(doubt=_NOT_STAMPED)]
        # It came with an edit since, or from a linked page, or the stamp is from a release that read only frontmatter.
        baseline = (
            self.at(hint, subject.citation) if hint and not subject.citation.ranges else self._when_cited(page, subject)
        )
        return [baseline._replace(doubt=None)]

    def _in_stamp(self, page: str, subject: Subject, stamp: Stamp) -> Baseline | None:
        citation = subject.citation
        if citation.text in stamp.ids:
            return self._held(page, citation.path, stamp.ids[citation.text], stamp)
        stamped = {text: earlier for text in stamp.ids for earlier in _parsed([text])}
        earlier = _counterpart(citation, _parsed(self._history.now(page).citations), list(stamped.values()))
        if earlier is None or (earlier.path != citation.path and self._source.listing.has(earlier.path)):
            return None
        baseline = self._held(page, earlier.path, stamp.ids[earlier.entry.written], stamp)
        is_respelled = earlier.ranges == citation.ranges or subject.kind != "frontmatter"
        return baseline._replace(ranges=earlier.ranges, doubt=None if is_respelled else _NOT_STAMPED)

    def _held(self, page: str, path: str, stamped: str, stamp: Stamp) -> Baseline:
        """The files behind a stamp's id, from wherever they can still be found."""
        source = self._source
        if source.content_id(path) == stamped:
            return Baseline(source.now(path), stamp.commit, stamp.inferred)
        hint = source.commit_id(stamp.commit or "")
        try:
            return self._held_earlier(page, path, stamped, stamp, hint)
        except MissingObject:  # as when a shallow submodule lacks the stamped commit
            return Baseline(None, hint, stamp.inferred, differs=True, names=stamp.names)

    def _held_earlier(self, page: str, path: str, stamped: str, stamp: Stamp, hint: str | None) -> Baseline:
        source = self._source
        for commit in filter(None, [hint, *self._landings(page)]):
            if source.content_id(path, commit) == stamped:
                return Baseline(source.then(commit, path), commit, stamp.inferred, names=stamp.names)
        files = source.stored(stamped, path)
        if (
            files is None
            and (renamed := source.successor(path, stamped, None))
            and source.now(renamed)[renamed] == stamped
        ):
            files = {path: stamped}
        return Baseline(files, hint, stamp.inferred, differs=files is None, names=stamp.names)

    def _landings(self, page: str) -> list[str]:
        """The commits that brought the page's stamps. The code often came in one, which a stamp cannot name."""
        if not self._workspace.inside_source:
            return []
        history = self._source.archive.history(self._workspace.head)
        files = (self._workspace.location.prefix + (stored.file or page) for stored in self._stamps.of(page))
        return [write.commit.id for file in files for write in history.writes(file)[:_MAX_LANDINGS]]


def _order(origin: Origin) -> tuple[int, str]:
    return origin.order


def _parsed(texts: Sequence[str]) -> list[Citation]:
    citations = (parse_citation(CitationEntry("files", text), Listing(())) for text in texts)
    return [citation for citation in citations if citation]


def _is_alike(one: Citation, other: Citation) -> bool:
    """Whether two citations may be one, spelled from different folders."""
    return _file_name(one) == _file_name(other) and (one.ranges, one.definition) == (other.ranges, other.definition)


def _counterpart(citation: Citation, now: Sequence[Citation], then: Sequence[Citation]) -> Citation | None:
    """What a citation read in an earlier list, before its path or its line numbers were changed."""
    if alike := [earlier for earlier in then if _is_alike(citation, earlier)]:
        return min(alike, key=lambda earlier: earlier.path != citation.path)

    def unmatched(these: Sequence[Citation], others: Sequence[Citation]) -> list[Citation]:
        left = [one for one in these if not any(_is_alike(one, other) for other in others)]
        return list({(_file_name(one), one.ranges, one.definition): one for one in left}.values())

    def could_be(one: Citation) -> bool:
        return len(one.ranges) == len(citation.ranges) and one.definition == citation.definition

    came, went = list(filter(could_be, unmatched(now, then))), list(filter(could_be, unmatched(then, now)))
    if namesakes := [one for one in went if _file_name(one) == _file_name(citation)]:
        came, went = [one for one in came if _file_name(one) == _file_name(citation)], namesakes
    pairs = zip(came, went, strict=True) if len(came) == len(went) else ()
    return next((earlier for later, earlier in pairs if _is_alike(later, citation)), None)


def _file_name(citation: Citation) -> str:
    return posixpath.basename(citation.path)
