"""Writing a hub. Each write is one transaction under its project's lock, and history is only ever added to."""

import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from sqlalchemy import Connection, and_, bindparam, insert, select, update

from linkgraph.errors import GroundvaultError
from sync import protocol
from sync.hub import staging
from sync.hub.messages import Key, Part, Rejected, Upload
from sync.hub.schema import blobs, entries, projects, revisions
from sync.hub.staging import Changes
from sync.hub.store import NO_CAPTION, RESTORE, Kind, Revision, Store, read_head

_PATHS_PER_QUERY = 3_000
_CONTENT: tuple[Kind, ...] = ("page", "image")

_LOCK = update(projects).where(projects.c.name == bindparam("owner")).values(public=projects.c.public)
_NUMBER = select(revisions.c.number).where(
    revisions.c.project == bindparam("owner"), revisions.c.tag == bindparam("tag")
)
_STORED = select(blobs.c.hash).where(blobs.c.project == bindparam("owner"), blobs.c.hash.in_(bindparam("hashes")))
_IS_CURRENT = and_(entries.c.project == bindparam("owner"), entries.c.until.is_(None))
_CURRENT = select(*entries.c["kind", "path", "hash"]).where(_IS_CURRENT)
_CURRENT_AT = _CURRENT.where(entries.c.kind.in_(["page", "image", "verdict"]), entries.c.path.in_(bindparam("paths")))
_RETIRE = update(entries).where(_IS_CURRENT, entries.c.kind == bindparam("of_kind"), entries.c.path == bindparam("at"))


def accept(store: Store, project: str, upload: Upload) -> int | None:
    """Take one request. Returns the revision that holds it, or None while its batch is unfinished."""
    with _locked(store, project) as (connection, head):
        if upload.part:
            return _accept_part(connection, project, head, upload, upload.part)
        changes = _store_blobs(connection, project, upload)
        if upload.manifest is not None:
            unnamed = (_current(connection, project).keys() | changes.keys()) - upload.manifest
            changes |= {(kind, path): None for kind, path in unnamed if kind == "page"}
        draft = replace(_derived(head, "plain"), grounding=upload.grounding.over(head.grounding))
        return _append(connection, project, head, draft, changes)


def restore(store: Store, project: str, number: int | None) -> Revision:
    """Make an old revision's content current, as a new revision. Returns the head after it."""
    old = find_revision(store, project, number)
    listing = store.listing(project, old.number)
    wanted: Changes = {(kind, path): sha for kind in _CONTENT for path, sha in listing[kind].items()}
    with _locked(store, project) as (connection, head):
        removed: Changes = {(kind, path): None for kind, path in _current(connection, project) if kind in _CONTENT}
        _append(connection, project, head, _derived(old, f"{RESTORE}{old.number}"), removed | wanted)
        return read_head(connection, project)


def find_revision(store: Store, project: str, number: int | None) -> Revision:
    """The revision that a user named, or the newest."""
    store.require(project)
    found = store.revision(project, store.head(project).number if number is None else number)
    if found is None:
        which = "revisions yet" if number is None else f"revision {number}"
        raise GroundvaultError(f"{project} has no {which}", f"`vault hub log {project}` lists them.")
    return found


def _derived(revision: Revision, origin: str) -> Revision:
    """The draft of a revision that builds on another, and that no sync describes."""
    return replace(revision, tag=secrets.token_hex(16), origin=origin, caption=NO_CAPTION, judged_at_sha=None)


@contextmanager
def _locked(store: Store, project: str) -> Iterator[tuple[Connection, Revision]]:
    with store.engine.begin() as connection:
        # A write that changes nothing takes the row's lock in PostgreSQL and the file's in SQLite.
        connection.execute(_LOCK, {"owner": project})
        yield connection, read_head(connection, project)


def _accept_part(connection: Connection, project: str, head: Revision, upload: Upload, part: Part) -> int | None:
    # A revision takes its batch's id as its tag, so a last part whose reply was lost is answered again.
    finished: int | None = connection.scalar(_NUMBER, {"owner": project, "tag": part.batch})
    if finished:
        return finished
    if part.base != head.tag:
        raise Rejected("another revision was published during this sync", 409)
    sizes = [len(content or b"") for content in upload.changes.values()]
    if part.of > 1 and not staging.admit(connection, project, part, sizes):
        return None
    changes = _store_blobs(connection, project, upload)
    if part.number < part.of:
        staging.stage(connection, project, part, changes)
        return None
    if part.of > 1:
        changes = staging.take(connection, project, part.batch) | changes
    links = {protocol.digest(upload.link_facts): upload.link_facts} if upload.link_facts else {}
    _store_contents(connection, project, links)
    draft = replace(
        head,
        tag=part.batch,
        origin="sync",
        commit=upload.commit or head.commit,
        grounding=upload.grounding.over(head.grounding),
        caption=upload.caption,
        judged_at_sha=upload.judged_at_sha,
        link_facts=next(iter(links), None),
    )
    return _append(connection, project, head, draft, changes)


def _store_blobs(connection: Connection, project: str, upload: Upload) -> Changes:
    changes: Changes = {}
    contents = {}
    for key, content in upload.changes.items():
        changes[key] = None
        if content is not None:
            sha = changes[key] = protocol.digest(content)
            contents[sha] = content
    _store_contents(connection, project, contents)
    return changes


def _store_contents(connection: Connection, project: str, contents: dict[str, bytes]) -> None:
    stored = set(connection.scalars(_STORED, {"owner": project, "hashes": list(contents)})) if contents else set()
    rows = [{"project": project, "hash": sha, "content": contents[sha]} for sha in contents.keys() - stored]
    if rows:
        connection.execute(insert(blobs), rows)


def _current(connection: Connection, project: str, paths: Iterable[str] | None = None) -> dict[Key, str]:
    """The hashes in the newest revision, of everything or of what is at these paths."""
    if paths is None:
        return {(kind, path): sha for kind, path, sha in connection.execute(_CURRENT, {"owner": project})}
    wanted = list(paths)
    found: dict[Key, str] = {}
    for start in range(0, len(wanted), _PATHS_PER_QUERY):
        rows = connection.execute(_CURRENT_AT, {"owner": project, "paths": wanted[start : start + _PATHS_PER_QUERY]})
        found |= {(kind, path): sha for kind, path, sha in rows}
    return found


def _append(connection: Connection, project: str, head: Revision, draft: Revision, changes: Changes) -> int:
    """Write the next revision, unless a plain request or a restore would leave everything as it is."""
    before = _current(connection, project, {path for _, path in changes})
    # A verdict is about one version of a page, and goes with it.
    outdated: Changes = {
        ("verdict", path): None
        for (kind, path), sha in changes.items()
        if kind == "page" and sha != before.get((kind, path))
    }
    changes = {key: sha for key, sha in (outdated | changes).items() if sha != before.get(key)}
    if not changes and draft.origin != "sync" and (draft.commit, draft.grounding) == (head.commit, head.grounding):
        return head.number
    if _outdates_verdicts(head, draft):
        verdicts: dict[Key, str] = {
            (kind, path): sha for (kind, path), sha in _current(connection, project).items() if kind == "verdict"
        }
        before |= verdicts
        changes |= dict.fromkeys(verdicts)
    number = head.number + 1
    _write_entries(connection, project, number, before, changes)
    pages = {(kind, path): sha for (kind, path), sha in changes.items() if kind == "page"}
    deleted = sum(sha is None for sha in pages.values())
    count = head.pages + len(pages.keys() - before.keys()) - deleted
    if count > protocol.MAX_HUB_PAGES:
        raise Rejected(f"a project holds at most {protocol.MAX_HUB_PAGES:,} pages")
    row = {"project": project, "number": number, "tag": draft.tag, "created": int(time.time()), "origin": draft.origin}
    row["commit_id"], row["commit_time"] = draft.commit or (None, None)
    row["grounded_at_sha"], row["repo_full_name"] = draft.grounding
    row["commit_subject"], row["commit_author"] = draft.caption
    row |= {"judged_at_sha": draft.judged_at_sha, "link_facts": draft.link_facts}
    connection.execute(insert(revisions), row | {"pages": count, "uploaded": len(pages) - deleted, "deleted": deleted})
    staging.discard_all(connection, project)  # their base is gone, so none of them can finish
    return number


def _outdates_verdicts(head: Revision, draft: Revision) -> bool:
    """Whether the pages and the code have parted, with no sync to judge them again."""
    code_moved = draft.origin == "plain" and draft.grounding.sha != head.grounding.sha
    return code_moved or draft.restores is not None


def _write_entries(connection: Connection, project: str, number: int, before: dict[Key, str], changes: Changes) -> None:
    retired = [
        {"owner": project, "of_kind": kind, "at": path, "until": number}
        for kind, path in changes.keys() & before.keys()
    ]
    added = [
        {"project": project, "kind": kind, "path": path, "since": number, "hash": sha}
        for (kind, path), sha in changes.items()
        if sha
    ]
    for statement, rows in ((_RETIRE, retired), (insert(entries), added)):
        if rows:
            connection.execute(statement, rows)
