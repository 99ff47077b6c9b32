"""Our own refs, under `refs/vault/`. Only git moves them, since only git knows every way of storing refs."""

from contextlib import suppress
from typing import NamedTuple

from linkgraph.errors import Refusal
from vault.git.errors import GitError
from vault.git.program import NO_HOOKS, lines, run
from vault.git.repository import Repository

REF_PREFIX = "refs/vault/"


class RefCommit(NamedTuple):
    """The commit that a ref points at. `body` is its message after the subject."""

    id: str
    tree: str
    body: str


def read_refs(repository: Repository, prefix: str) -> dict[str, RefCommit]:
    """The refs under `prefix`, by name. Each must point at a commit whose body is one line."""
    listing = run(repository.root, "for-each-ref", "--format=%(refname) %(objectname) %(tree) %(body)", prefix)
    rows = (line.split(" ", 3) for line in lines(listing.decode()))
    return {name: RefCommit(*rest) for name, *rest in rows}


def move_ref(repository: Repository, name: str, old: str | None, new: str | None) -> None:
    """Set a ref, or delete it if `new` is None, provided that it is at `old`, or absent if that is None.

    The caller holds the lock under which all of our commands move this ref.
    """
    assert name.startswith(REF_PREFIX)
    if old is None and new is None:
        return
    with suppress(OSError):  # under the caller's lock, git's own lock on the ref can only be a dead process's
        (repository.common_dir / f"{name}.lock").unlink()
    change = (name, new) if new else ("-d", name)
    try:
        run(repository.root, *NO_HOOKS, "update-ref", "--no-deref", *change, old or "")
    except GitError as error:
        raise Refusal(
            f"{name} could not be moved: {error.message}", "let any other git command end, then try again"
        ) from error
