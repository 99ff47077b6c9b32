"""A person's way through the paragraphs in doubt on one page."""

from collections.abc import Hashable

from vault.freshness.judge import Judge
from vault.freshness.pages.statements import statement_at
from vault.freshness.stamps.questions import findings_in
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.manage.mending.doubts import Doubt, doubts_from
from vault.manage.mending.vouching import partial_stamp, save_stamp
from vault.workspace.workspace import Workspace


def doubts_to_review(judge: Judge, verdict: Verdict, touched: bool) -> list[Doubt]:
    """The paragraphs that drifted, and those that `vault check` doubts and nobody has vouched for."""
    wanted = (*DRIFTED, "touched") if touched else DRIFTED
    evidence = [item for item in verdict.evidence if item.status in wanted]
    return doubts_from(judge, verdict.path, [*evidence, *_warnings(judge, verdict)])


def _warnings(judge: Judge, verdict: Verdict) -> list[Evidence]:
    if verdict.status == "uncited":  # it can take no stamp, so the same question would come every time
        return []
    statements, stamps = judge.history.statements(verdict.path), judge.stamps.of(verdict.path)
    vouched = [stored for stored in stamps if not stored.stamp.inferred]
    return [
        Evidence("unknown", finding.message, "", "", line=finding.line)
        for finding in findings_in(judge, verdict.path)
        if finding.severity == "warning"
        and not any(stored.covers(statement_at(statements, finding.line).digest) for stored in vouched)
    ]


class PageReview:
    """The answers so far. Each holds only for the text and the code that were shown, since both may be edited."""

    def __init__(self, workspace: Workspace, page: str, touched: bool) -> None:
        self.page = page
        self._workspace = workspace
        self._touched = touched
        self._confirmed: set[Hashable] = set()
        self._skipped: set[str] = set()
        self._written: set[str] = set()
        self.look_again()

    def look_again(self) -> None:
        """Read the page and the code afresh, with new git processes too, since Ctrl-C ends the old ones."""
        self._judge = judge = Judge(Workspace(self._workspace.location, source=self._workspace.given_source))
        verdicts = judge.verdicts({self.page}.intersection(judge.graph.pages), diff=True)
        doubts = [doubt for verdict in verdicts.values() for doubt in doubts_to_review(judge, verdict, self._touched)]
        self._shown_as = {doubt: (doubt.digest, doubt.section, self._code_under(doubt)) for doubt in doubts}
        self._paragraphs = judge.history.now(self.page).paragraphs if verdicts else frozenset()

    def doubts(self) -> list[Doubt]:
        """All that the page has, answered or not."""
        return list(self._shown_as)

    def pending(self) -> list[Doubt]:
        """Those that have no answer yet, worst first."""
        return [doubt for doubt in self.unsettled() if doubt.digest not in self._skipped]

    def unsettled(self) -> list[Doubt]:
        return [doubt for doubt, shown in self._shown_as.items() if doubt.is_false or shown not in self._confirmed]

    def confirm(self, doubt: Doubt) -> None:
        self._confirmed.add(self._shown_as[doubt])

    def skip(self, doubt: Doubt) -> None:
        self._skipped.add(doubt.digest)

    def take_edit(self) -> None:
        """The person has had the page in an editor, and vouches for what they wrote."""
        before = self._paragraphs
        self.look_again()
        self._written |= self._paragraphs - before

    def stamp(self) -> bool:
        """Stamp what is settled. False if nothing is. Raises `Refusal`."""
        if not self._confirmed and not self._written:
            return False
        self.look_again()
        confirmed = {doubt.digest for doubt in self._shown_as} | (self._written & self._paragraphs)
        checked = confirmed - {doubt.digest for doubt in self.unsettled()}
        if checked:
            contents = partial_stamp(self._judge, self.page, checked, self.unsettled())
            save_stamp(self._judge, self.page, contents, "`vault review`")
        return bool(checked)

    def _code_under(self, doubt: Doubt) -> tuple[str | None, ...]:
        files = sorted({item.file for item in doubt.evidence if item.file})
        return tuple(self._judge.source.content_id(file) for file in files)
