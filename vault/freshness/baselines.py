"""What each citation held when its page was last true."""

from collections.abc import Mapping
from typing import NamedTuple

from vault.freshness.page_history import PageHistory, PageVersion
from vault.freshness.stamps import Stamp
from vault.source.citations import Citation
from vault.source.source import Source
from vault.workspace.source_link import subject_commit


class Baseline(NamedTuple):
    """`files` gives the id of each file that the citation took in, or is None if that cannot be known."""

    files: Mapping[str, str] | None
    commit: str | None = None
    inferred: bool = True
    differs: bool = False  # the stamp shows a change, though the old content cannot be read
    doubt: str | None = None  # why the citation cannot be called fresh


_NO_COMMIT = "the page has no stamp, and is not committed yet"
_CUT_OFF = "the page has no stamp, and this clone is too shallow to show when it was written"
_NO_SOURCE_COMMIT = "the page has no stamp, and the commit that wrote it names no commit of the source"
_NOT_STAMPED = "the page's stamp does not cover this citation"


class Baselines:
    """`inside` says that the vault's commits are the source's. `fallback` stands in where there is no baseline."""

    def __init__(self, source: Source, history: PageHistory, inside: bool, fallback: str | None = None) -> None:
        self._source = source
        self._history = history
        self._inside = inside
        self._fallback = fallback

    def of(self, page: str, citation: Citation, stamp: Stamp | None) -> Baseline:
        if stamp is None:
            return self._inferred(page, citation)
        if citation.text not in stamp.ids:
            return self._inferred(page, citation)._replace(doubt=_NOT_STAMPED)
        return self._stamped(page, citation, stamp)

    def at(self, commit: str, citation: Citation) -> Baseline:
        source = self._source
        files = source.then(commit, citation.path)
        if not files:  # the citation may have followed a rename since
            olds = (source.predecessor(path, commit) for path in source.matches(citation.path))
            files = {old: source.then(commit, old)[old] for old in olds if old}
        return Baseline(files, commit)

    def _stamped(self, page: str, citation: Citation, stamp: Stamp) -> Baseline:
        source, path, stamped = self._source, citation.path, stamp.ids[citation.text]
        hint = stamp.commit
        if source.content_id(path) == stamped:
            return Baseline(source.now(path), hint, stamp.inferred)
        hint = hint and source.commit_id(hint)
        # Code and page often go in one commit, which the stamp could not name.
        later = [version.commit.id for version in reversed(self._history.versions(page))] if self._inside else []
        for commit in filter(None, [hint, *later]):
            if source.content_id(path, commit) == stamped:
                return Baseline(source.then(commit, path), commit, stamp.inferred)
        files = source.stored(stamped, path)
        if (
            files is None
            and (renamed := source.successor(path, stamped, None))
            and source.now(renamed)[renamed] == stamped
        ):
            files = {path: stamped}
        return Baseline(files, hint, stamp.inferred, differs=files is None)

    def _inferred(self, page: str, citation: Citation) -> Baseline:
        versions = self._history.versions(page)
        if not versions:
            return self._none(citation, _NO_COMMIT)
        version: PageVersion | None = versions[0]
        if citation.ranges and self._inside:
            # Line numbers mean something only in the code that they were written for.
            version = None
            for newer in reversed(versions):
                if citation.entry.written not in newer.citations:
                    break
                version = newer
        if version is None:
            return Baseline(self._source.now(citation.path), self._source.commit)
        if version.cut_off:
            return self._none(citation, _CUT_OFF)
        named = subject_commit(version.commit.subject)
        commit = version.commit.id if self._inside else named and self._source.commit_id(named)
        return self.at(commit, citation) if commit else self._none(citation, _NO_SOURCE_COMMIT)

    def _none(self, citation: Citation, reason: str) -> Baseline:
        baseline = self.at(self._fallback, citation) if self._fallback else Baseline(None)
        return baseline._replace(doubt=reason)
