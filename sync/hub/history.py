"""Reading a project's past: the versions of a page, the pages that a revision changed, and the age of its verdicts."""

import json
from typing import Any, NamedTuple

from sqlalchemy import and_, bindparam, select

from sync.hub.schema import entries, revisions
from sync.hub.store import IN_REVISION, Revision, Store

_PAGES = and_(entries.c.project == bindparam("project"), entries.c.kind == "page")
_VERSIONS = select(*entries.c["path", "since", "until", "hash"]).where(_PAGES)
_OF_PATH = _VERSIONS.where(entries.c.path == bindparam("path")).order_by(entries.c.since)
_WRITTEN = _VERSIONS.where(entries.c.since == bindparam("number"))
_RETIRED = _VERSIONS.where(entries.c.until == bindparam("number"))
_VERDICT_STARTS = select(entries.c.path, entries.c.since).where(IN_REVISION, entries.c.kind == "verdict")
_LAST_VERDICT = (
    select(entries.c.hash)
    .where(entries.c.project == bindparam("project"), entries.c.kind == "verdict")
    .where(entries.c.since <= bindparam("number"))
    .order_by(entries.c.since.desc())
    .limit(1)
)


class PageVersion(NamedTuple):
    """The text that a path had in the revisions from `since` to just before `until`, which is None for the newest."""

    path: str
    since: int
    until: int | None
    hash: str

    def is_in(self, number: int) -> bool:
        return self.since <= number and (self.until is None or number < self.until)


class ChangedPages(NamedTuple):
    """What one revision did, by path: the versions that it wrote, and those that it replaced or deleted."""

    written: dict[str, PageVersion]
    retired: dict[str, PageVersion]

    @property
    def added(self) -> dict[str, PageVersion]:
        return {path: version for path, version in self.written.items() if path not in self.retired}

    @property
    def deleted(self) -> dict[str, PageVersion]:
        return {path: version for path, version in self.retired.items() if path not in self.written}


def page_versions(store: Store, project: str, path: str) -> list[PageVersion]:
    """Every text that a path has had, oldest first."""
    if "\0" in path:  # no page has one, and PostgreSQL refuses to be asked
        return []
    return [PageVersion(*row) for row in store.rows(_OF_PATH, project=project, path=path)]


def changed_pages(store: Store, project: str, number: int) -> ChangedPages:
    written, retired = (store.rows(query, project=project, number=number) for query in (_WRITTEN, _RETIRED))
    return ChangedPages(
        {row.path: PageVersion(*row) for row in written}, {row.path: PageVersion(*row) for row in retired}
    )


def judging_revisions(store: Store, project: str, number: int) -> dict[str, Revision]:
    """For each verdict in a revision, the last sync that is known to have worked it out.

    A client that names the commit which it judged against answers for every verdict that it leaves standing. Another
    answers only for those that it sends. A verdict that no sync answers for is left out.
    """
    judged = store.revisions(project, 1, revisions.c.number <= number, revisions.c.judged_at_sha.is_not(None))
    affirmed = max((revision.number for revision in judged), default=0)
    starts = store.rows(_VERDICT_STARTS, project=project, number=number)
    numbers = {path: max(since, affirmed) for path, since in starts}
    found = store.numbered_revisions(project, numbers.values())
    return {path: found[judging] for path, judging in numbers.items() if found[judging].origin == "sync"}


def last_verdict(store: Store, project: str, number: int) -> dict[str, Any]:
    """The verdict that was stored last, up to a revision, even if it has been withdrawn. It is empty if none was."""
    row = store.first_row(_LAST_VERDICT, project=project, number=number)
    verdict: dict[str, Any] = json.loads(store.content(project, row.hash)) if row else {}
    return verdict


def standing_restore(store: Store, project: str) -> int | None:
    """The number of the revision that was restored, if no sync has been published since."""
    last = store.revisions(project, 1, revisions.c.origin != "plain")
    return last.pop().restores if last else None
