"""Reading a hub: projects, revisions and what they hold. A revision never changes, so readers need no locks."""

import json
import re
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from sqlalchemy import ColumnElement, Connection, Select, and_, bindparam, func, or_, select, update

from linkgraph.errors import GroundvaultError
from sync.hub.database import open_database, read_rows, shown
from sync.hub.failures import DAMAGED, DatabaseFailure
from sync.hub.schema import blobs, entries, projects, revisions
from sync.protocol import Caption, Commit, Grounding, LinkFacts, decode, digest, encode

Kind = Literal["page", "image", "verdict"]

NO_CAPTION = Caption()
PROJECT_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
RESTORE = "restore "  # how the origin of a restore starts, before the number of the revision that it restores
_MAX_REVISION = 2**31 - 1
_NUMBERS_PER_QUERY = 3_000
_NEWEST_FIRST = select(revisions).where(revisions.c.project == bindparam("project")).order_by(revisions.c.number.desc())
_HEAD = _NEWEST_FIRST.limit(1)
_PROJECTS = select(projects.c.name, projects.c.public).order_by(projects.c.name)
IN_REVISION = and_(
    entries.c.project == bindparam("project"),
    entries.c.since <= bindparam("number"),
    or_(entries.c.until.is_(None), entries.c.until > bindparam("number")),
)
_LISTING = select(entries.c.kind, entries.c.path, entries.c.hash).where(IN_REVISION)


@dataclass(frozen=True)
class Project:
    """One wiki on a hub. Anyone may read a public one."""

    name: str
    public: bool


@dataclass(frozen=True)
class Revision:
    """One published state. `tag` is random, so it also tells revision 12 from the 12 of a hub that was reset."""

    number: int
    tag: str
    created: int
    origin: str
    commit: Commit | None
    grounding: Grounding
    pages: int
    uploaded: int
    deleted: int
    caption: Caption = NO_CAPTION
    judged_at_sha: str | None = None  # the source commit against which this sync worked out every verdict
    link_facts: str | None = None  # the hash of what `Store.link_facts` gives

    @property
    def restores(self) -> int | None:
        """The revision whose content this one brought back, if it is a restore."""
        return int(self.origin.removeprefix(RESTORE)) if self.origin.startswith(RESTORE) else None

    @property
    def etag(self) -> str:
        return f'"{self.tag}"'


EMPTY = Revision(0, "0" * 32, 0, "", None, Grounding(), 0, 0, 0)


class Store:
    """A hub's projects, in the database at `location`: a path or a PostgreSQL URL. Safe to share between threads.

    Any method may raise `DatabaseFailure`.
    """

    def __init__(self, location: str, *, create: bool = True) -> None:
        self.engine = open_database(location, create=create)

    def close(self) -> None:
        self.engine.dispose()

    def rows(self, query: Select[*tuple[Any, ...]], **values: object) -> list[Any]:
        with self.engine.connect() as connection:
            return read_rows(connection, query, values)

    def first_row(self, query: Select[*tuple[Any, ...]], **values: object) -> Any | None:
        return next(iter(self.rows(query, **values)), None)

    def projects(self) -> list[Project]:
        return [Project(*row) for row in self.rows(_PROJECTS)]

    def project(self, name: str) -> Project | None:
        if not PROJECT_NAME.fullmatch(name):
            return None
        row = self.first_row(_PROJECTS.where(projects.c.name == name))
        return Project(*row) if row else None

    def require(self, name: str) -> None:
        if self.project(name) is None:
            raise GroundvaultError(f"the hub has no project named {name}", "`vault hub projects` lists them.")

    def head(self, project: str) -> Revision:
        """The newest revision; EMPTY before the first."""
        with self.engine.connect() as connection:
            return read_head(connection, project)

    def revision(self, project: str, number: int) -> Revision | None:
        if not 0 < number <= _MAX_REVISION:
            return None
        row = self.first_row(_NEWEST_FIRST.where(revisions.c.number == number), project=project)
        return _revision(row) if row else None

    def revisions(self, project: str, limit: int | None = None, *conditions: ColumnElement[bool]) -> list[Revision]:
        """A project's revisions, newest first."""
        return [_revision(row) for row in self.rows(_NEWEST_FIRST.where(*conditions).limit(limit), project=project)]

    def numbered_revisions(self, project: str, numbers: Iterable[int]) -> dict[int, Revision]:
        """Those of these revisions that there are, by number, newest first."""
        wanted = sorted(set(numbers), reverse=True)
        groups = (wanted[start : start + _NUMBERS_PER_QUERY] for start in range(0, len(wanted), _NUMBERS_PER_QUERY))
        found = (item for group in groups for item in self.revisions(project, None, revisions.c.number.in_(group)))
        return {revision.number: revision for revision in found}

    def listing(self, project: str, number: int) -> dict[Kind, dict[str, str]]:
        """Path to sha256, for each kind of thing that a revision holds."""
        found: dict[Kind, dict[str, str]] = {"page": {}, "image": {}, "verdict": {}}
        for kind, path, sha in self.rows(_LISTING, project=project, number=number):
            if kind not in found:
                raise self._damaged(f"revision {number} of {project} cannot be listed")
            found[kind][path] = sha
        return found

    def content(self, project: str, sha: str) -> bytes:
        """The bytes behind a hash from a listing, or from a page's history."""
        row = self.first_row(select(blobs.c.content).where(blobs.c.project == project, blobs.c.hash == sha))
        return self._verified(row.content if row else None, sha, f"a file of {project}")

    def contents(self, project: str, number: int, kind: Kind = "page") -> Iterator[tuple[str, bytes]]:
        """Every path of one kind with its bytes, streamed from a single query."""
        query = (
            select(entries.c.path, entries.c.hash, blobs.c.content)
            .outerjoin_from(entries, blobs, and_(blobs.c.project == entries.c.project, blobs.c.hash == entries.c.hash))
            .where(IN_REVISION, entries.c.kind == kind)
            .execution_options(yield_per=100)
        )
        with self.engine.connect() as connection:
            for path, sha, content in connection.execute(query, {"project": project, "number": number}):
                yield path, self._verified(content, sha, f"{path} of {project}")

    def verdicts(self, project: str, number: int) -> dict[str, dict[str, Any]]:
        """Freshness by page, as the publisher sent it. It is as untrusted as the pages are."""
        return {path: json.loads(content) for path, content in self.contents(project, number, "verdict")}

    def link_facts(self, project: str, revision: Revision) -> LinkFacts:
        """How a revision's links are followed. Where its client did not say, that is as in Obsidian."""
        return (
            LinkFacts(**json.loads(self.content(project, revision.link_facts))) if revision.link_facts else LinkFacts()
        )

    def is_superseded(self, project: str, commit: str) -> bool:
        """Whether this commit was first published before the current one was."""
        current = self.head(project).commit
        if current is None:
            return False
        query = (
            select(revisions.c.commit_id, func.min(revisions.c.number))
            .where(revisions.c.project == project, revisions.c.commit_id.in_([commit, current.id]))
            .group_by(revisions.c.commit_id)
        )
        first = dict(self.rows(query))
        return commit in first and first[commit] < first[current.id]

    def progress(self, project: str) -> tuple[dict[str, Any], int] | None:
        """The last `wiki-progress` frame, and when it came."""
        query = select(projects.c.progress, projects.c.progress_at).where(projects.c.name == project)
        row = self.first_row(query)
        frame = decode(row.progress) if row and row.progress else None
        return (frame, row.progress_at) if row and frame else None

    def set_progress(self, project: str, frame: dict[str, Any]) -> None:
        self._update(project, progress=encode(frame), progress_at=int(time.time()))

    def set_public(self, project: str, public: bool) -> None:
        self.require(project)
        self._update(project, public=public)

    def _update(self, project: str, **values: object) -> None:
        with self.engine.begin() as connection:
            connection.execute(update(projects).where(projects.c.name == project).values(**values))

    def _verified(self, content: object, sha: str, name: str) -> bytes:
        # SQLite keeps no checksums, so it hands over damaged content as if it were sound.
        if not isinstance(content, bytes) or digest(content) != sha:
            raise self._damaged(f"{name} is not as it was published")
        return content

    def _damaged(self, detail: str) -> DatabaseFailure:
        return DatabaseFailure(shown(self.engine.url), DAMAGED, detail)


def read_head(connection: Connection, project: str) -> Revision:
    """The newest revision, as the transaction of `connection` sees it."""
    newest = read_rows(connection, _HEAD, {"project": project})
    return _revision(newest.pop()) if newest else EMPTY


def _revision(row: Any) -> Revision:
    commit = Commit(row.commit_id, row.commit_time) if row.commit_id else None
    return Revision(
        number=row.number,
        tag=row.tag,
        created=row.created,
        origin=row.origin,
        commit=commit,
        grounding=Grounding(row.grounded_at_sha, row.repo_full_name),
        pages=row.pages,
        uploaded=row.uploaded,
        deleted=row.deleted,
        caption=Caption(row.commit_subject, row.commit_author),
        judged_at_sha=row.judged_at_sha,
        link_facts=row.link_facts,
    )
