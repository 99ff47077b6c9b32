"""The errors of `vault check` as evidence. They break a page whatever its stamps say."""

from collections.abc import Collection, Sequence
from contextlib import suppress

from vault.claims.checker import check_pages
from vault.claims.objection import Objection
from vault.freshness.pages.statements import Statement, statement_at
from vault.freshness.stamps.store import StampStore
from vault.freshness.verdict import Evidence
from vault.git.errors import MissingObject
from vault.source.source import Source
from vault.workspace.workspace import Workspace


def errors_by_page(
    workspace: Workspace, stamps: StampStore, pages: Collection[str], changed: Collection[str] | None
) -> dict[str, list[Objection]]:
    """What the code disproves on each of these pages. `changed` is as in `check_pages`."""

    def stamped_at(page: str) -> str | None:
        return next((stored.stamp.commit for stored in stamps.of(page)), None)

    errors: dict[str, list[Objection]] = {path: [] for path in pages}
    if pages:
        for objection in check_pages(workspace, pages, errors_only=True, changed=changed, stamped_at=stamped_at):
            errors[objection.finding.path].append(objection)
    return errors


def with_errors(
    drift: Sequence[Evidence], errors: Sequence[Objection], statements: Sequence[Statement], source: Source
) -> list[Evidence]:
    """All the evidence on a page. Where drift and an error say that the same thing is gone, it is said once."""
    evidence = list(drift)
    for error in errors:
        proved = _as_evidence(error, statements, source)
        twin = next((item for item in evidence if _says_the_same(item, proved)), None)
        if twin is None:
            evidence.append(proved)
        elif proved.paragraph:
            evidence[evidence.index(twin)] = proved._replace(
                citation=twin.citation,
                file=twin.file,
                definition=twin.definition,
                commits=twin.commits or proved.commits,
                diff=twin.diff,
            )
    return evidence


def _as_evidence(error: Objection, statements: Sequence[Statement], source: Source) -> Evidence:
    finding = error.finding
    item = Evidence(
        "broken",
        error.public,
        citation="",
        file=error.file or "",
        definition=error.definition,
        line=finding.line,
        restated=True,
        rule=finding.rule,
        column=finding.column,
        subject=finding.subject,
        proof=finding.message,
    )
    with suppress(MissingObject):
        if error.commit and error.commit in source.history:
            item = item._replace(commits=(source.history.commit(error.commit),))
    statement = statement_at(statements, finding.line)
    return item.at(statement, finding.line) if statement.line <= finding.line else item


def _says_the_same(drift: Evidence, proved: Evidence) -> bool:
    if drift.status != "broken" or drift.rule or drift.paragraph != proved.paragraph:
        return False
    subject = proved.subject or ""
    if drift.definition:
        return drift.definition.rpartition(".")[2] in subject
    return drift.file == proved.file or drift.file in subject or subject in drift.citation
