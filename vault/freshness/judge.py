"""Verdicts on a vault's pages."""

from collections.abc import Collection, Container, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from vault.claims.objection import Objection
from vault.freshness import weighing
from vault.freshness.baselines import Baseline, Baselines
from vault.freshness.examine import Examined, Examiner, FileVersions, Found, PageText, Scope
from vault.freshness.false_statements import errors_by_page, with_errors
from vault.freshness.page_evidence import own_evidence
from vault.freshness.page_history import PageHistory
from vault.freshness.stamps.store import StampStore
from vault.freshness.statements import Statement
from vault.freshness.subjects import Subject, Subjects
from vault.freshness.verdict import Cited, Evidence, Verdict, by_weight, worst
from vault.git.errors import MissingObject
from vault.source.citations import Citation, possible_citations
from vault.source.listing import Listing
from vault.workspace.workspace import Workspace

_MAX_SEARCHED_FILES = 300  # for other definitions of a name


class Case(NamedTuple):
    """All that was found under one citation. `baseline` is that of the page as a whole."""

    subject: Subject
    baseline: Baseline
    now: Citation  # with its path and lines as they should read today
    found: list[Found]
    lost: list[Found]
    files: list[tuple[FileVersions, str | None]]  # each that differs from any baseline, with that baseline's commit

    @property
    def citation(self) -> Citation:
        return self.subject.citation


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
        self._baselines = Baselines(workspace, self.history, self.stamps, fallback)
        self._examiner = Examiner(self.source)
        self._cases: dict[tuple[str, Subject, str | None], Case | None] = {}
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
        for subject in subjects:
            if (path, subject, since) not in self._cases:
                self._cases[path, subject, since] = self._case(path, subject, since)
        return [case for subject in subjects if (case := self._cases[path, subject, since])]

    def _errors_on(self, paths: list[str], changed: Collection[str] | None) -> Mapping[str, list[Objection]]:
        if changed is not None:
            return errors_by_page(self.workspace, self.stamps, paths, changed)
        unchecked = [path for path in paths if path not in self._errors]
        self._errors |= errors_by_page(self.workspace, self.stamps, unchecked, None)
        return self._errors

    def _case(self, path: str, subject: Subject, since: str | None) -> Case | None:
        """Each paragraph is judged from its own baselines, and what concerns no paragraph from those of the page."""
        page = PageText(self.workspace.snapshot.files[path], self.history.statements(path))
        whole = [self._baselines.at(since, subject.citation)] if since else self._baselines.of_page(path, subject)
        ever_there = whole[0].files or whole[0].differs or self.source.matches(subject.citation.path)
        if subject.citation.entry.doubtful and not ever_there:
            return None
        files: dict[tuple[FileVersions, str | None], None] = {}

        def against(baselines: Sequence[Baseline], scope: Scope, spared: Container[str] = ()) -> Examined:
            results = [self._examiner.examine(page, subject, baseline, scope, spared) for baseline in baselines]
            for baseline, result in zip(baselines, results, strict=True):
                files.update(dict.fromkeys((file, baseline.commit) for file in result.files))
            return results[0]._replace(
                found=weighing.in_all([result.found for result in results]),
                lost=weighing.in_all([result.lost for result in results]),
            )

        found: list[Found] = []
        lost: list[Found] = []
        for baselines, scope, edited in self._groups(path, subject, page.statements, whole if since else None):
            of_paragraphs = against(baselines, scope)
            found += of_paragraphs.found
            lost += of_paragraphs.lost
            if edited:
                found += map(weighing.since_edited, against(whole, scope).found)
        # Of a file that is cited whole there is only a vague word left to say, which a precise one would replace.
        spared = () if subject.citation.part else weighing.precisely_told(found)
        of_page = against(whole, frozenset() if subject.kind == "inherited" else frozenset([None]), spared)
        return Case(subject, whole[0], of_page.now, of_page.found + found, of_page.lost + lost, list(files))

    def _groups(
        self, path: str, subject: Subject, statements: Sequence[Statement], fixed: list[Baseline] | None
    ) -> list[tuple[list[Baseline], Scope, bool]]:
        """For paragraphs that share baselines: those, their numbers, and whether they were edited since a stamp."""
        numbers = subject.statements if subject.kind == "inherited" else range(len(statements))
        if fixed:
            return [(fixed, frozenset(numbers), False)]
        groups: dict[object, set[int]] = {}
        for number in numbers:
            groups.setdefault(self._baselines.provenance(path, statements[number].digest), set()).add(number)
        found: list[tuple[list[Baseline], Scope, bool]] = []
        for group in groups.values():
            digest = statements[min(group)].digest
            baselines = self._baselines.of_paragraph(path, subject, digest)
            found.append((baselines, frozenset(group), self._baselines.is_edited(path, digest)))
        return found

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
            from vault.freshness.details import with_details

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
