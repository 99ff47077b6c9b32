"""Whole verdicts, kept between commands, so that a change to the code costs only the pages that it can affect.

They are those of one state of the vault against one commit of the code. Each is kept with all in the code that it rests
on: some paths, and some words in any file. Wherever that might not be all, nothing is kept.
"""

import hashlib
import posixpath
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from vault.claims.checker import words_of_files
from vault.freshness.changes.cases import Case
from vault.freshness.pages.statements import Statement
from vault.freshness.pages.subjects import Subject
from vault.freshness.stamps.in_files import MAX_STAMP_BYTES, is_stamp_file
from vault.freshness.verdict import Verdict
from vault.git.errors import MissingObject
from vault.git.past.history import Write
from vault.source.listing import Listing
from vault.source.source import FileAt, Source
from vault.storage.cache import Cache
from vault.workspace.workspace import Workspace

_MAX_VERSIONS = 500  # of changed files; past this, judging every page is quicker than reading them
_BEARING_ON_ALL = (".gitignore", ".gitattributes", ".gitmodules")


class Grounds(NamedTuple):
    """What in the code a verdict rests on."""

    paths: tuple[str, ...]  # files, folders and globs
    words: frozenset[str]
    misses_a_file: bool  # which any new file may turn out to be


def grounds_of(
    source: Source,
    cases: Sequence[Case],
    statements: Sequence[Statement],
    subjects: Sequence[Subject],
    claimed: frozenset[str],
) -> Grounds:
    """For one page. `claimed` are the words of the claims that `vault check` finds in it."""
    cited = [subject.citation for subject in subjects] + [case.now for case in cases]
    paths = {citation.path for citation in cited}
    paths.update(path for case in cases for file, _ in case.files for path in (file.old_path, file.path))
    words = {mention.name for statement in statements for mention in statement.mentions}
    words.update(name for statement in statements for name in statement.files)
    words.update(word for citation in cited for word in re.findall(r"\w+", citation.definition or ""))
    return Grounds(tuple(paths), claimed | words, misses_a_file=not all(map(source.matches, paths)))


class _Page(NamedTuple):
    grounds: Grounds
    verdicts: dict[bool, Verdict]  # by whether the evidence has its commits


class _Stored(NamedTuple):
    vault: str = ""
    commit: str = ""
    pages: Mapping[str, _Page] = {}


class _Change(NamedTuple):
    """A change to the code, as far as it can bear on a verdict."""

    files: Listing
    words: set[str]
    adds_a_file: bool

    def reaches(self, grounds: Grounds) -> bool:
        if grounds.misses_a_file and self.adds_a_file:
            return True
        return not self.words.isdisjoint(grounds.words) or any(map(self.files.matches, grounds.paths))


class KeptVerdicts:
    """The verdicts that still hold in one workspace."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._source = workspace.require_source()
        self._cache = Cache(workspace.caches.file("verdicts"))
        self._is_unsaved = False

    @cached_property
    def is_usable(self) -> bool:
        """A clone that may yet fetch what it lacks gives other answers afterwards, with no commit between."""
        source = self._source
        is_whole = not (source.repository.shallow_commits() or source.archive.objects.is_partial)
        return is_whole and bool(source.commit) and not source.tree.submodules and self._uncommitted is not None

    def find(self, path: str, commits: bool) -> Verdict | None:
        page = self._pages.get(path)
        return page.verdicts.get(commits) if page and self._holds(page.grounds) else None

    def keep(self, verdict: Verdict, commits: bool, grounds: Grounds) -> None:
        if self._holds(grounds):
            self._pages.setdefault(verdict.path, _Page(grounds, {})).verdicts[commits] = verdict
            self._is_unsaved = True

    def save(self) -> None:
        if self._is_unsaved:
            self._cache.keep("verdicts", _Stored(self._vault, self._source.commit or "", self._pages))
            self._cache.save()
            self._is_unsaved = False

    def _holds(self, grounds: Grounds) -> bool:
        """Whether a verdict is the same for the commit and for the code as it is."""
        return self._uncommitted is not None and not self._uncommitted.reaches(grounds)

    @cached_property
    def _pages(self) -> dict[str, _Page]:
        stored = self._cache.remember("verdicts", _Stored)
        if stored.vault != self._vault:
            return {}
        if stored.commit == self._source.commit:
            return dict(stored.pages)
        change = self._committed_since(stored.commit)
        self._is_unsaved = True
        return {path: page for path, page in stored.pages.items() if change and not change.reaches(page.grounds)}

    @cached_property
    def _vault(self) -> str:
        """A digest of all but the code: the pages, the stamps, the settings and a separate vault's history."""
        workspace, source = self._workspace, self._source
        snapshot, vault = workspace.snapshot, workspace.location.repository
        stamps = []
        for file in sorted(filter(is_stamp_file, snapshot.hidden)):
            with suppress(OSError, MissingObject):
                stamps.append(snapshot.read(file, MAX_STAMP_BYTES))
        pages = sorted(snapshot.files.items()), sorted(snapshot.unreadable), sorted(snapshot.hidden), stamps
        history = (workspace.head, sorted(vault.shallow_commits())) if vault and not workspace.inside_source else None
        code = str(source.repository.root), source.repository.setting("remote.origin.url")
        return hashlib.sha256(repr((pages, workspace.config, history, code)).encode()).hexdigest()

    def _committed_since(self, commit: str) -> _Change | None:
        """None if it can bear on any verdict."""
        source = self._source
        history = source.history
        if not history.is_on_main_line(commit):
            return None
        commits = history.commits_since(commit)
        writes = [write for new in commits for write in history.written_by(new)]
        if any(source.in_vault(write.path) for write in writes) or self._predates_the_vault(commits):
            return None
        return self._change(_versions(writes), [write.path for write in writes if not write.before])

    def _predates_the_vault(self, commits: Sequence[str]) -> bool:
        """A separate vault's pages are matched with the code of their day, which a late fetch may bring."""
        workspace = self._workspace
        if workspace.inside_source or workspace.head is None:
            return False
        archive = workspace.caches.archive(workspace.location.require_repository())
        written, _ = archive.history(workspace.head).order(workspace.head)
        return any(time <= written for time, _ in map(self._source.history.order, commits))

    @cached_property
    def _uncommitted(self) -> _Change | None:
        """None if it can bear on any verdict."""
        source = self._source
        commit = source.commit or ""
        paths = [path for path in source.changed_since(commit) if not source.in_vault(path)]
        if len(paths) > _MAX_VERSIONS:
            return None
        before = {path: blob for name in paths for path, blob in source.then(commit, name).items()}
        now = source.tree.ids(source.tree.entries.keys() & paths)
        return self._change([FileAt(*item) for item in (*before.items(), *now.items())], now.keys() - before.keys())

    def _change(self, versions: Sequence[FileAt], added: Iterable[str]) -> _Change | None:
        paths, added = {file.path for file in versions}, list(added)
        if len(versions) > _MAX_VERSIONS or any(posixpath.basename(path) in _BEARING_ON_ALL for path in paths):
            return None
        # A path that comes back changes what its renamed file is taken for.
        if any(not write.blob for path in added for write in self._source.history.writes(path)):
            return None
        with suppress(MissingObject):
            return _Change(Listing(paths), words_of_files(self._source, versions), bool(added))
        return None


def _versions(writes: Sequence[Write]) -> list[FileAt]:
    versions = (FileAt(write.path, blob) for write in writes for blob in (write.blob, *write.before) if blob)
    return list(dict.fromkeys(versions))
