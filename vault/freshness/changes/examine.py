"""One citation, from one baseline to now: which files it took and takes in, and what changed in each."""

from collections.abc import Container, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from linkgraph.page import is_page
from vault.freshness.changes.baselines import Baseline
from vault.freshness.narrowing import by_citation
from vault.freshness.narrowing.by_fingerprint import fingerprint_changes
from vault.freshness.narrowing.by_name import lost_names, meant, named_changes, names_drift_in
from vault.freshness.narrowing.change import Change
from vault.freshness.narrowing.file_change import DefinitionChange, FileChange
from vault.freshness.pages.page_digest import page_digest
from vault.freshness.pages.statements import Statement
from vault.freshness.pages.subjects import Subject
from vault.git.errors import MissingObject
from vault.source.citations import Citation
from vault.source.listing import is_pattern
from vault.source.moved_lines import LineRange
from vault.source.source import MAX_COMPARED_BYTES, Source

Scope = frozenset[int | None]  # the numbers of some paragraphs; None stands for the page as a whole


class FileVersions(NamedTuple):
    """A file at a baseline and now. An id is empty where the file is absent, or its content unknown."""

    old_path: str
    old_id: str
    path: str
    id: str


class Found(NamedTuple):
    """A change, with the file that it is in and the commit that it is measured from."""

    change: Change
    file: FileVersions
    since: str | None


class Examined(NamedTuple):
    found: list[Found]
    lost: list[Found]  # names that a cited file lost, which count only if no other file has them
    now: Citation  # with its path and lines as they should read today
    files: list[FileVersions]  # those that differ


class PageText(NamedTuple):
    """What a page says, with the id under which answers about it are kept."""

    id: str
    statements: Sequence[Statement]


class _Compared(NamedTuple):
    changes: list[Change]
    lost: list[Change]
    ranges: tuple[LineRange, ...] | None = None


class Examiner:
    """Compares cited files with their baselines."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._file_change = lru_cache(256)(self._new_file_change)
        self._compared: dict[object, DefinitionChange] = {}

    def examine(
        self, page: PageText, subject: Subject, baseline: Baseline, scope: Scope, spared: Container[str] = ()
    ) -> Examined:
        """What changed for the paragraphs in `scope`. The files that are `spared` are not looked into."""
        result = self._examine(page, subject, baseline, scope, spared)
        found, lost = (
            [item for item in items if item.change.statement in scope] for items in (result.found, result.lost)
        )
        return result._replace(found=found, lost=lost)

    def _examine(
        self, page: PageText, subject: Subject, baseline: Baseline, scope: Scope, spared: Container[str]
    ) -> Examined:
        source, citation = self._source, subject.citation
        path, files = _file_versions(source, citation.path, baseline)
        whole = FileVersions(citation.path, "", path, "")
        result = Examined([], [], citation._replace(path=path), [file for file in files if file.old_id != file.id])
        if not source.matches(path):
            gone = Change("broken", "is gone" if baseline.files else "is not in the repository")
            places = [gone.at(number, page.statements[number]) for number in sorted(subject.statements)]
            return result._replace(found=[Found(change, whole, baseline.commit) for change in places or [gone]])
        if baseline.differs:
            files = [FileVersions(file, "", file, blob) for file, blob in source.now(path).items()]
            result.found.extend(found for file in files for found in self._unseen(page, subject, file, baseline))
            result.files.extend(files)
        elif baseline.doubt:
            result.found.append(
                Found(Change("unknown", f"cannot be checked: {baseline.doubt}"), whole, baseline.commit)
            )
        then = subject._replace(citation=citation._replace(ranges=baseline.ranges or citation.ranges))
        for file in () if baseline.differs else result.files:
            if file.path in spared:
                continue
            try:
                compared = self._compare(page, then, file, baseline.commit, scope)
            except MissingObject:
                result.found.extend(self._unseen(page, subject, file, baseline))
                continue
            result.found.extend(Found(change, file, baseline.commit) for change in compared.changes)
            result.lost.extend(Found(change, file, baseline.commit) for change in compared.lost)
            if compared.ranges and then == subject:
                result = result._replace(now=result.now._replace(ranges=compared.ranges))
        if citation.definition and not result.found and self._never_had(path, citation.definition):
            result.found.append(Found(Change("broken", "is not there", citation.definition), whole, baseline.commit))
        return result

    def _compare(
        self, page: PageText, subject: Subject, file: FileVersions, since: str | None, scope: Scope
    ) -> _Compared:
        if not file.old_id:
            return _Compared([Change("touched", "is newer than the baseline")], [])
        citation, cache = subject.citation, self._source.cache
        key = "compared", page.id, scope, citation.text, citation.entry.label, *subject[1:], self._source.vault, *file
        if key in cache:
            return cache.remember(key, lambda: _Compared([], []))
        if not file.id:
            return cache.remember(key, lambda: self._deleted(page, file))
        change = self._file_change(file, since)
        compared = self._changed(page, subject, change, scope)
        if not change.looked_elsewhere:  # an answer that rests on other files would not hold for long
            cache.keep(key, compared)
        return compared

    def _changed(self, page: PageText, subject: Subject, change: FileChange, scope: Scope) -> _Compared:
        old, new, citation, statements = change.old, change.new, subject.citation, page.statements
        if self._source.in_vault(new.path) and is_page(new.path) and page_digest(old.read()) == page_digest(new.read()):
            return _Compared([], [])  # or two pages that cite each other could never both be stamped
        # Half, because a file may have been cut off before its CRLFs were dropped.
        if max(len(old.read()), len(new.read())) >= MAX_COMPARED_BYTES // 2:
            return _Compared([Change("touched", "changed, and is too large to look into")], [])
        named = named_changes(change, statements, [number for number in scope if number is not None])
        lost = lost_names(old, new, statements)
        if subject.kind == "inherited":
            return _Compared(named, lost)
        is_told = partial(names_drift_in, change, statements)
        concern = by_citation.Concern(citation, subject.statements, statements, scope, is_told)
        if citation.ranges:
            cited = by_citation.range_changes(change, citation.ranges, concern)
            return _Compared(named + cited, lost, by_citation.followed_ranges(change, citation.ranges))
        found = by_citation.definition_changes(change, citation.definition, concern) if citation.definition else None
        if found is None:
            found = by_citation.broad_changes(change, concern)
            found += by_citation.unnamed_changes(change, statements) if None in scope else []
        return _Compared(named + found, lost)

    def _deleted(self, page: PageText, file: FileVersions) -> _Compared:
        """One of the files of a cited folder or glob is gone."""
        old = self._source.file(file.old_path, file.old_id)
        named = [
            Change("stale", "is gone", None, number, mention.line)
            for number, statement in enumerate(page.statements)
            for mention in statement.mentions
            if mention.font == "code" and meant(old, mention)
        ]
        return _Compared(named or [Change("touched", "is gone")], lost_names(old, None, page.statements))

    def _unseen(self, page: PageText, subject: Subject, file: FileVersions, baseline: Baseline) -> list[Found]:
        seen = baseline.names.get(file.old_path, {}) if baseline.names else None
        try:
            now = self._source.file(file.path, file.id)
            changes = fingerprint_changes(now, seen, page.statements, subject.citation, subject.statements)
        except MissingObject:
            changes = [Change("stale", "changed, and its content is not here")]
        return [Found(change, file, baseline.commit) for change in changes]

    def _new_file_change(self, file: FileVersions, since: str | None) -> FileChange:
        source = self._source
        old, new = source.file(file.old_path, file.old_id), source.file(file.path, file.id)
        return FileChange(old, new, lambda definition: source.home_of(definition, new, since), self._compared)

    def _never_had(self, path: str, name: str) -> bool:
        word = name.replace("::", ".").replace("#", ".").rpartition(".")[2].rstrip("?!=")
        blob = self._source.now(path).get(path)
        if blob is None or not word.isidentifier() or not (file := self._source.file(path, blob)).grammar:
            return False
        try:
            return not self._source.cache.remember(("has", blob, word), lambda: word.encode() in file.words())
        except MissingObject:
            return False


def _file_versions(source: Source, cited: str, baseline: Baseline) -> tuple[str, list[FileVersions]]:
    """The cited path as it should read now, and each file that it took or takes in."""
    old = baseline.files
    if old is None:
        return (cited if source.matches(cited) else source.successor(cited, None, None) or cited), []
    names = {
        path: path if path in source.tree.entries else source.successor(path, old[path], baseline.commit)
        for path in old
    }
    if not source.matches(cited):
        cited = _moved(cited, names) or (not old and source.successor(cited, None, None)) or cited
    new = source.now(cited)
    if len(old) == 1 and cited in new and new.keys().isdisjoint(names.values()):
        names = dict.fromkeys(old, cited)  # the citation has followed a rename already
    kept = [
        FileVersions(path, old[path], name, new[name])
        if name and name in new
        else FileVersions(path, old[path], path, "")
        for path, name in names.items()
    ]
    return cited, kept + [FileVersions(path, "", path, new[path]) for path in sorted(new.keys() - set(names.values()))]


def _moved(cited: str, names: Mapping[str, str | None]) -> str | None:
    """Where a file went, or a folder whose files went together."""
    if cited in names or is_pattern(cited):
        return names.get(cited)
    below = {old: old[len(cited) :] for old in names}
    folders = {new.removesuffix(below[old]) for old, new in names.items() if new and new.endswith(below[old])}
    return folders.pop() if len(folders) == 1 else None
