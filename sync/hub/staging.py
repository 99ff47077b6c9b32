"""Unfinished batches: the parts of a sync that have arrived and that no reader can see yet."""

import time

from sqlalchemy import Connection, and_, bindparam, delete, except_, insert, select, update

from sync.hub.messages import Key, Part, Rejected
from sync.hub.schema import batches, blobs, entries, revisions, staged

Changes = dict[Key, str | None]

MAX_OPEN_BATCHES = 16
MAX_BATCH_BYTES = 2_000_000_000
MAX_IDLE_SECONDS = 3600
_ROW_BYTES = 1_000  # what each change weighs beyond its content, so that empty ones are bounded too

_OPEN = select(batches).where(batches.c.project == bindparam("owner")).order_by(batches.c.touched.desc())
_THIS_BATCH = and_(batches.c.project == bindparam("owner"), batches.c.id == bindparam("batch_id"))
_ITS_ROWS = and_(staged.c.project == bindparam("owner"), staged.c.batch == bindparam("batch_id"))
_STAGED = select(*staged.c["kind", "path", "hash"]).where(_ITS_ROWS).order_by(staged.c.part)
_ADVANCE = update(batches).where(_THIS_BATCH)
_FORGET = (delete(staged).where(_ITS_ROWS), delete(batches).where(_THIS_BATCH))
_FREE_BLOBS = delete(blobs).where(
    blobs.c.project == bindparam("owner"),
    blobs.c.hash.in_(
        except_(
            select(staged.c.hash).where(_ITS_ROWS),
            select(staged.c.hash).where(
                staged.c.project == bindparam("owner"), staged.c.batch != bindparam("batch_id")
            ),
            select(entries.c.hash).where(entries.c.project == bindparam("owner")),
            select(revisions.c.link_facts).where(revisions.c.project == bindparam("owner")),
        )
    ),
)


def admit(connection: Connection, project: str, part: Part, sizes: list[int]) -> bool:
    """Record that a part has arrived. False if it has been here before, and its reply was lost."""
    now = int(time.time())
    others = {row.id: row for row in connection.execute(_OPEN, {"owner": project})}
    batch = others.pop(part.batch, None)
    received, weight = (batch.received, batch.weight) if batch else (0, 0)
    if part.number <= received:
        return False
    if part.number > received + 1:
        raise Rejected("the hub no longer has the earlier parts of this sync", 409)
    weight += sum(sizes) + _ROW_BYTES * len(sizes)
    if weight > MAX_BATCH_BYTES:
        raise Rejected(f"one sync may send at most {MAX_BATCH_BYTES:,} bytes", 413)
    values = {"received": part.number, "weight": weight, "touched": now}
    if batch:
        connection.execute(_ADVANCE, {"owner": project, "batch_id": part.batch, **values})
        return True
    # The idlest batch gives way, so that clients that died cannot lock a project.
    for rank, other in enumerate(others.values(), 1):
        if rank >= MAX_OPEN_BATCHES or other.touched < now - MAX_IDLE_SECONDS:
            _discard(connection, project, other.id)
    connection.execute(insert(batches), {"project": project, "id": part.batch, **values})
    return True


def stage(connection: Connection, project: str, part: Part, changes: Changes) -> None:
    """Keep a part's changes until its batch is whole."""
    place = {"project": project, "batch": part.batch, "part": part.number}
    if changes:
        rows = [{**place, "kind": kind, "path": path, "hash": sha} for (kind, path), sha in changes.items()]
        connection.execute(insert(staged), rows)


def take(connection: Connection, project: str, batch: str) -> Changes:
    """Close a batch, and return all that it staged."""
    names = {"owner": project, "batch_id": batch}
    changes = {(kind, path): sha for kind, path, sha in connection.execute(_STAGED, names)}
    for statement in _FORGET:
        connection.execute(statement, names)
    return changes


def discard_all(connection: Connection, project: str) -> None:
    """Drop a project's unfinished batches, with the content that only they hold."""
    for batch in connection.execute(_OPEN, {"owner": project}).all():
        _discard(connection, project, batch.id)


def _discard(connection: Connection, project: str, batch: str) -> None:
    for statement in (_FREE_BLOBS, *_FORGET):
        connection.execute(statement, {"owner": project, "batch_id": batch})
