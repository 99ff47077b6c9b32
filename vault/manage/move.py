"""Moving a page or folder on disk and in git's index, with the links to it."""

import os
from typing import NamedTuple

from linkgraph.edit.relink import Move, Relinked, relink
from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.links.resolve import fold, folders_of
from linkgraph.page import has_links
from linkgraph.server_limits import name_problem
from vault.git.repository import fields
from vault.storage.files import inside, write_page
from vault.workspace.location import Location
from vault.workspace.page_cache import load_graph
from vault.workspace.snapshot import Snapshot


class MovePlan(NamedTuple):
    move: Move
    relinked: Relinked
    unread: list[str]  # pages whose links are unknown


def plan_move(location: Location, snapshot: Snapshot, move: Move) -> MovePlan:
    """Raises rather than plan a move that would overwrite a file or break a link."""
    _check(location, snapshot, move)
    graph = load_graph(location, snapshot)
    relinked = relink(graph, move, snapshot.read, lambda path: os.path.lexists(location.root / path))
    return MovePlan(move, relinked, [path for path in graph.sources if graph.page(path).opaque])


def _check(location: Location, snapshot: Snapshot, move: Move) -> None:
    old, new = move
    if old == new or new.startswith(old + "/"):
        raise GroundvaultError(f"{old} cannot be moved onto or into itself", "give another new name")
    for path in snapshot.files:
        if move.apply(path) != path and (problem := name_problem(move.apply(path))):
            raise GroundvaultError(f"the new path {move.apply(path)} {problem}", "choose another name")
    if old in snapshot.files and has_links(old) and os.path.splitext(old)[1] != os.path.splitext(new)[1]:
        raise GroundvaultError(f"{new} would be another kind of file than {old}", "keep the extension")
    staying = [path for path in snapshot.files if move.apply(path) == path]
    taken = {fold(path): path for path in (*staying, *folders_of(staying))}
    source, destination = inside(location.root, old), inside(location.root, new)
    if fold(new) in taken or (destination.exists() and not (fold(old) == fold(new) and destination.samefile(source))):
        raise Refusal(f"{taken.get(fold(new), new)} already exists", "choose another name, or move that one first")


def carry_out(location: Location, plan: MovePlan) -> list[str]:
    """Stage the move as `git mv` does, and the rewritten pages with it, but for the returned ones, which had edits."""
    (old, new), pages = plan.move, plan.relinked.pages
    repository, prefix = location.repository, location.prefix
    (location.root / new).parent.mkdir(parents=True, exist_ok=True)
    tracked = repository and repository.run("ls-files", "--", prefix + old)
    unstaged: set[str] = set()
    if repository and tracked:
        repository.run("mv", "--", prefix + old, prefix + new)
        dirty = fields(repository.run("ls-files", "-z", "--modified", "--others", "--", prefix or "."))
        unstaged = {path[len(prefix) :] for path in dirty} & pages.keys()
    else:
        (location.root / old).rename(location.root / new)
    for path, content in pages.items():
        write_page(location.root, path, content)
    if repository and tracked and (clean := [prefix + path for path in pages if path not in unstaged]):
        repository.run("update-index", "-z", "--stdin", input=os.fsencode("\0".join(clean) + "\0"))
    return sorted(unstaged)
