"""What each citation held when its page was last true."""

from collections.abc import Mapping
from typing import NamedTuple

from vault.claims.citations import Citation
from vault.freshness.page_history import Origins, Version
from vault.freshness.stamps import Stamp
from vault.source.source import Code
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

    def __init__(self, code: Code, origins: Origins, inside: bool, fallback: str | None = None) -> None:
        self._code = code
        self._origins = origins
        self._inside = inside
        self._fallback = fallback

    def of(self, page: str, citation: Citation, stamp: Stamp | None) -> Baseline:
        if stamp is None:
            return self._inferred(page, citation)
        if citation.text not in stamp.ids:
            return self._inferred(page, citation)._replace(doubt=_NOT_STAMPED)
        return self._stamped(page, citation, stamp)

    def at(self, commit: str, citation: Citation) -> Baseline:
        code = self._code
        files = code.then(commit, citation.path)
        if not files:  # the citation may have followed a rename since
            olds = (code.predecessor(path, commit) for path in code.matches(citation.path))
            files = {old: code.then(commit, old)[old] for old in olds if old}
        return Baseline(files, commit)

    def _stamped(self, page: str, citation: Citation, stamp: Stamp) -> Baseline:
        code, path, stamped = self._code, citation.path, stamp.ids[citation.text]
        hint = stamp.commit
        if code.content_id(path) == stamped:
            return Baseline(code.now(path), hint, stamp.inferred)
        hint = hint and code.commit_id(hint)
        # Code and page often go in one commit, which the stamp could not name.
        later = [version.commit.id for version in reversed(self._origins.versions(page))] if self._inside else []
        for commit in filter(None, [hint, *later]):
            if code.memo(("id", commit, path), lambda: code.content_id(path, commit)) == stamped:  # noqa: B023
                return Baseline(code.then(commit, path), commit, stamp.inferred)
        files = code.stored(stamped, path)
        if files is None and (renamed := code.successor(path, stamped, None)) and code.now(renamed)[renamed] == stamped:
            files = {path: stamped}
        return Baseline(files, hint, stamp.inferred, differs=files is None)

    def _inferred(self, page: str, citation: Citation) -> Baseline:
        versions = self._origins.versions(page)
        if not versions:
            return self._none(citation, _NO_COMMIT)
        version: Version | None = versions[0]
        if citation.ranges and self._inside:
            # Line numbers mean something only in the code that they were written for.
            version = None
            for newer in reversed(versions):
                if citation.entry.written not in newer.citations:
                    break
                version = newer
        if version is None:
            return Baseline(self._code.now(citation.path), self._code.tree.commit)
        if version.cut_off:
            return self._none(citation, _CUT_OFF)
        named = subject_commit(version.commit.subject)
        commit = version.commit.id if self._inside else named and self._code.commit_id(named)
        return self.at(commit, citation) if commit else self._none(citation, _NO_SOURCE_COMMIT)

    def _none(self, citation: Citation, reason: str) -> Baseline:
        baseline = self.at(self._fallback, citation) if self._fallback else Baseline(None)
        return baseline._replace(doubt=reason)
