"""Verdicts on a vault's pages."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property

from vault.claims.checker import claimed_words
from vault.claims.objection import Objection
from vault.freshness.changes import weighing
from vault.freshness.changes.baselines import Baselines
from vault.freshness.changes.cases import Case, Cases
from vault.freshness.changes.examine import Found
from vault.freshness.false_statements import errors_by_page, with_errors
from vault.freshness.kept_verdicts import KeptVerdicts, grounds_of
from vault.freshness.page_evidence import own_evidence
from vault.freshness.pages.page_history import PageHistory
from vault.freshness.pages.statements import Statement
from vault.freshness.pages.subjects import Subjects
from vault.freshness.stamps.store import StampStore
from vault.freshness.verdict import Cited, Evidence, Verdict, by_weight, worst
from vault.git.errors import MissingObject
from vault.git.file_lists import WORK_TREE
from vault.source.citations import possible_citations
from vault.source.listing import Listing
from vault.workspace.workspace import Workspace

_MAX_SEARCHED_FILES = 300  # for other definitions of a name


def judge_pages(
    workspace: Workspace, pages: Collection[str] | None = None, *, commits: bool = False
) -> dict[str, Verdict]:
    """The verdicts on these pages, or on all. Where no code is known, a page that cites some is `unknown`."""
    if workspace.source:
        return Judge(workspace).verdicts(pages, commits=commits)
    history = PageHistory(workspace)
    stamps = StampStore(workspace, history)
    verdicts = {}
    for path in workspace.graph.pages if pages is None else pages:
        citations = [
            item for item in possible_citations(workspace.graph.page(path), Listing(())) if not item.entry.doubtful
        ]
        evidence = own_evidence(workspace.graph, history, stamps, path)
        evidence += [Evidence("unknown", "no code repository is known", item.text, item.path) for item in citations[:1]]
        cited = tuple(Cited(item.text, item.path, "unknown") for item in citations)
        verdicts[path] = Verdict(path, worst(*(item.status for item in evidence)), cited, tuple(evidence))
    return verdicts


class Judge:
    """Judges the pages of a workspace against its code.

    `fallback` is a source commit to use as the baseline where a page has none.
    """

    def __init__(self, workspace: Workspace, fallback: str | None = None) -> None:
        self.workspace = workspace
        self.graph = workspace.graph
        self.source = workspace.require_source()
        self.history = PageHistory(workspace)
        self.stamps = StampStore(workspace, self.history)
        self.subjects = Subjects(workspace, self.history)
        self._fallback = fallback
        self._cases = Cases(workspace, self.history, Baselines(workspace, self.history, self.stamps, fallback))
        self._errors: dict[str, list[Objection]] = {}

    def verdicts(
        self,
        pages: Collection[str] | None = None,
        *,
        since: str | None = None,
        commits: bool = False,
        diff: bool = False,
        changed: Collection[str] | None = None,
    ) -> dict[str, Verdict]:
        """The verdicts on these pages, or on all. `commits` and `diff` add to the evidence.

        `since` is a source commit to use as every paragraph's baseline. That asks what one change did, so statements
        are not checked. With `changed`, a verdict holds only what those source files can have done to the page.
        """
        paths = list(self.graph.pages if pages is None else pages)
        kept = None if since or diff or changed is not None else self._kept
        if kept is None:
            return self._judged(paths, since, commits, diff, changed)
        known = {path: verdict for path in paths if (verdict := kept.find(path, commits))}
        new = self._judged([path for path in paths if path not in known], None, commits, False, None)
        for path, words in claimed_words(self.workspace, new).items():
            if self._is_settled(path):
                said = self.history.statements(path), self.subjects.of(path), words
                kept.keep(new[path], commits, grounds_of(self.source, self.cases(path), *said))
        kept.save()
        return {path: known.get(path) or new[path] for path in paths}

    @cached_property
    def _kept(self) -> KeptVerdicts | None:
        if self._fallback or self.source.tree.version != WORK_TREE or self.workspace.version != WORK_TREE:
            return None
        kept = KeptVerdicts(self.workspace)
        return kept if kept.is_usable else None

    def _is_settled(self, path: str) -> bool:
        """False if a verdict may change with no change to the code, as when a stamp's commit is yet to be fetched."""
        baselines = [case.baseline for case in self.cases(path)]
        commits = [stored.stamp.commit for stored in self.stamps.of(path)] + [item.commit for item in baselines]
        is_past = all(commit != self.source.commit and commit in self.source.history for commit in commits)
        return is_past and not any(item.doubt or item.differs for item in baselines)

    def _judged(
        self, paths: list[str], since: str | None, commits: bool, diff: bool, changed: Collection[str] | None
    ) -> dict[str, Verdict]:
        within = None if changed is None else Listing(set(changed))
        cases = {path: self.cases(path, since, within) for path in self.source.track(paths, "Judging pages")}
        gone = self._gone({item.change.word or "" for found in cases.values() for case in found for item in case.lost})
        errors = {} if since else self._errors_on(paths, changed)
        verdicts = {path: self._verdict(path, cases[path], gone, errors.get(path, []), commits, diff) for path in paths}
        self.workspace.caches.save()
        return verdicts

    def cases(self, path: str, since: str | None = None, within: Listing | None = None) -> list[Case]:
        """One for each citation of the page, or for each that may take in one of the files `within`."""
        subjects = self.subjects.of(path)
        if within is not None:  # a citation that names nothing may stand for any file, since it may have moved
            now = self.source.matches
            subjects = [item for item in subjects if within.matches(item.citation.path) or not now(item.citation.path)]
        return [case for subject in subjects if (case := self._cases.under(path, subject, since))]

    def _errors_on(self, paths: list[str], changed: Collection[str] | None) -> Mapping[str, list[Objection]]:
        if changed is not None:
            return errors_by_page(self.workspace, self.stamps, paths, changed)
        unchecked = [path for path in paths if path not in self._errors]
        self._errors |= errors_by_page(self.workspace, self.stamps, unchecked, None)
        return self._errors

    def _gone(self, names: set[str]) -> set[str]:
        """Those of these names that no file of the repository has."""
        with suppress(MissingObject):
            return {name for name, files in self.source.holders(names).items() if not files} if names else set()
        return set()

    def _verdict(
        self, path: str, cases: list[Case], gone: set[str], errors: list[Objection], commits: bool, diff: bool
    ) -> Verdict:
        @cache
        def owners(name: str) -> int:
            files = {file: blob for case in cases for file, blob in self.source.now(case.now.path).items()}
            return sum(self._definitions_named(name, *file) for file in list(files.items())[:_MAX_SEARCHED_FILES])

        cited: list[Cited] = []
        citation_of: dict[Found, str] = {}
        for case in cases:
            weighed = [
                weighing.with_many_owners(item, owners)
                for item in weighing.with_lost_names(case.found, case.lost, gone)
            ]
            citation_of = dict.fromkeys(weighed, case.citation.text) | citation_of
            if case.subject.kind != "inherited":
                status = worst("fresh", *(item.change.status for item in weighed))
                moved = case.now.text if case.now != case.citation else None
                cited.append(
                    Cited(
                        case.citation.text,
                        case.citation.path,
                        status,
                        case.baseline.commit,
                        case.baseline.inferred,
                        moved,
                    )
                )
        found = weighing.without_repeats(list(citation_of))
        evidence = [_evidence(item, citation_of, self.history.statements(path)) for item in found]
        if commits or diff:
            from vault.freshness.changes.details import with_details

            evidence = with_details(self.source, list(zip(evidence, found, strict=True)), commits=commits, diff=diff)
        evidence += own_evidence(self.graph, self.history, self.stamps, path)
        if errors:
            evidence = with_errors(evidence, errors, self.history.statements(path), self.source)
        statuses = [item.status for item in evidence]
        if cited or any(case.baseline.files for case in cases):
            statuses.append("fresh")
        checker = next((stored.stamp.checker for stored in self.stamps.of(path) if stored.stamp.checker), None)
        return Verdict(path, worst(*statuses), tuple(cited), tuple(sorted(evidence, key=by_weight)), checker)

    def _definitions_named(self, name: str, path: str, blob: str) -> int:
        def count() -> int:
            file = self.source.file(path, blob)
            return len({item.name for item in file.by_name.get(name, ())}) if name.encode() in file.words() else 0

        with suppress(MissingObject):
            return self.source.cache.remember(("definitions named", name, path, blob), count)
        return 0


def _evidence(found: Found, citations: Mapping[Found, str], statements: Sequence[Statement]) -> Evidence:
    change, file = found.change, found.file.path
    subject = f"`{change.definition}` in {file}" if change.definition else file
    item = Evidence(change.status, f"{subject} {change.predicate}", citations[found], file, change.definition)
    if change.statement is None or not change.line:
        return item
    return item.at(statements[change.statement], change.line)._replace(restated=change.restated)
