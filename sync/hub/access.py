"""Who may read or write a project. Of a token or a sign-in, only the hash is stored."""

import secrets
import time
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import bindparam, delete, insert, select, update

from linkgraph.errors import GroundvaultError
from sync.hub.failures import DatabaseFailure
from sync.hub.schema import projects, sign_ins, tokens
from sync.hub.store import PROJECT_NAME, Store
from sync.protocol import digest

Scope = Literal["read", "write"]

SIGN_IN_SECONDS = 30 * 86_400
MAX_SIGN_INS = 5_000  # with one token, which a whole company may share


@dataclass(frozen=True)
class Grant:
    """What one token allows. Writing includes reading."""

    id: int
    project: str
    scope: Scope
    label: str
    created: int
    revoked: int | None


_GRANTS = select(*tokens.c["id", "project", "scope", "label", "created", "revoked"]).order_by(tokens.c.id)
_LIVE_GRANT = _GRANTS.where(tokens.c.digest == bindparam("digest"), tokens.c.revoked.is_(None))
_SIGNED_IN = _GRANTS.join(sign_ins).where(
    sign_ins.c.digest == bindparam("digest"), sign_ins.c.expires > bindparam("now"), tokens.c.revoked.is_(None)
)


def ensure_project(store: Store, name: str) -> None:
    """Make a project, unless it is there."""
    if not PROJECT_NAME.fullmatch(name):
        raise GroundvaultError(
            f"{name!r} cannot name a project",
            "Use up to 100 letters, digits, dots, dashes and underscores, starting with a letter or digit.",
        )
    if store.project(name):
        return
    try:
        with store.engine.begin() as connection:
            connection.execute(insert(projects).values(name=name, public=False))
    except DatabaseFailure:
        if store.project(name) is None:  # otherwise another process got there first
            raise


def add_token(store: Store, project: str, scope: Scope = "write", label: str = "") -> str:
    """Make a token, and the project if it is new. The token cannot be shown again."""
    ensure_project(store, project)
    token = f"gv_{secrets.token_urlsafe(32)}"
    values = {"project": project, "digest": _digest(token), "scope": scope, "label": label, "created": int(time.time())}
    with store.engine.begin() as connection:
        connection.execute(insert(tokens), values)
    return token


def authenticate(store: Store, token: str) -> Grant | None:
    """The grant behind a token; None if it is unknown or revoked."""
    row = store.first_row(_LIVE_GRANT, digest=_digest(token))
    return Grant(*row) if row else None


def sign_in(store: Store, grant: Grant) -> str:
    """Make the secret with which a browser reads a project. It cannot publish, and it ends when its token does."""
    secret, now = secrets.token_urlsafe(32), int(time.time())
    newest_first = select(sign_ins.c.digest).where(sign_ins.c.token == grant.id).order_by(sign_ins.c.expires.desc())
    surplus = sign_ins.c.digest.in_(newest_first.offset(MAX_SIGN_INS - 1))
    with store.engine.begin() as connection:
        connection.execute(delete(sign_ins).where(surplus | (sign_ins.c.expires <= now)))
        connection.execute(
            insert(sign_ins).values(digest=_digest(secret), token=grant.id, expires=now + SIGN_IN_SECONDS)
        )
    return secret


def signed_in(store: Store, secret: str) -> Grant | None:
    """The grant behind a browser's secret; None once it has expired or signed out, or its token is revoked."""
    row = store.first_row(_SIGNED_IN, digest=_digest(secret), now=int(time.time()))
    return Grant(*row) if row else None


def sign_out(store: Store, secret: str) -> None:
    with store.engine.begin() as connection:
        connection.execute(delete(sign_ins).where(sign_ins.c.digest == _digest(secret)))


def grants(store: Store, project: str | None = None) -> list[Grant]:
    """The tokens of one project or of all, revoked ones included."""
    query = _GRANTS.where(tokens.c.project == project) if project else _GRANTS
    return [Grant(*row) for row in store.rows(query)]


def revoke(store: Store, id_or_token: str) -> Grant:
    """Revoke by the id in `grants`, or by the token itself, which is all that the finder of a leak has."""
    by_id = {str(grant.id): grant for grant in grants(store)}
    grant = by_id.get(id_or_token) or authenticate(store, id_or_token)
    if grant is None:
        raise GroundvaultError("the hub has no such token", "`vault hub token list` shows the ids.")
    with store.engine.begin() as connection:
        connection.execute(
            update(tokens).where(tokens.c.id == grant.id).values(revoked=grant.revoked or int(time.time()))
        )
    return grant


def _digest(token: str) -> str:
    # A token is 256 random bits, so a fast hash with no salt is enough.
    return digest(token.encode(errors="replace"))
