"""All that changed under one citation of a page, with each paragraph measured from its own baselines."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from vault.freshness.changes import weighing
from vault.freshness.changes.baselines import Baseline, Baselines
from vault.freshness.changes.examine import Examined, Examiner, FileVersions, Found, PageText, Scope
from vault.freshness.pages.page_history import PageHistory
from vault.freshness.pages.statements import Statement
from vault.freshness.pages.subjects import Subject
from vault.source.citations import Citation
from vault.workspace.workspace import Workspace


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


class Cases:
    """Finds the cases in one workspace, each once."""

    def __init__(self, workspace: Workspace, history: PageHistory, baselines: Baselines) -> None:
        self._snapshot = workspace.snapshot
        self._source = workspace.require_source()
        self._history = history
        self._baselines = baselines
        self._examiner = Examiner(self._source)
        self._found: dict[tuple[str, Subject, str | None], Case | None] = {}

    def under(self, path: str, subject: Subject, since: str | None) -> Case | None:
        """None if the subject never named any code. `since` is a commit to use as every baseline."""
        if (path, subject, since) not in self._found:
            self._found[path, subject, since] = self._find(path, subject, since)
        return self._found[path, subject, since]

    def _find(self, path: str, subject: Subject, since: str | None) -> Case | None:
        """Each paragraph is judged from its own baselines, and what concerns no paragraph from those of the page."""
        page = PageText(self._snapshot.files[path], self._history.statements(path))
        whole = [self._baselines.at(since, subject.citation)] if since else self._baselines.of_page(path, subject)
        ever_there = whole[0].files or whole[0].differs or self._source.matches(subject.citation.path)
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
