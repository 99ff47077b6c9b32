"""Moving a page or folder on disk and in git's index, with the links to it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from linkgraph.edit.relink import Move, Relinked, relink
from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.links.resolve import fold, folders_of
from linkgraph.page import has_links
from linkgraph.server_limits import name_problem
from vault.git.committing import move_tracked, stage
from vault.git.errors import GitError
from vault.git.file_lists import not_checked_out, tracked_files, unstaged_files
from vault.storage.files import inside
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot, is_dependency
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, changing_files


class MovePlan(NamedTuple):
    """A move with all that it changes. `rewrites` are by the paths from before the move."""

    move: Move
    relinked: Relinked
    rewrites: dict[str, Rewrite]
    unread: list[str]  # pages whose links are unknown


def plan_move(workspace: Workspace, move: Move) -> MovePlan:
    """Raises rather than plan a move that would overwrite a file or break a link."""
    location, snapshot, graph = workspace.location, workspace.snapshot, workspace.graph
    _check(location, snapshot, move)
    read = cache(snapshot.read_exactly)
    relinked = relink(graph, move, read, lambda path: os.path.lexists(location.root / path))
    edited = (path for path in graph.sources if move.apply(path) in relinked.pages)
    rewrites = {path: Rewrite(read(path), relinked.pages[move.apply(path)]) for path in edited}
    return MovePlan(move, relinked, rewrites, [path for path in graph.sources if graph.page(path).opaque])


def _check(location: Location, snapshot: Snapshot, move: Move) -> None:
    old, new = move
    if old == new or new.startswith(old + "/"):
        raise GroundvaultError(f"{old} cannot be moved onto or into itself", "give another new name")
    for path in snapshot.files:
        if move.apply(path) != path and (problem := name_problem(move.apply(path))):
            raise GroundvaultError(f"the new path {move.apply(path)} {problem}", "choose another name")
    if is_dependency(new):
        raise GroundvaultError(f"{new} is among installed packages, and so outside the vault", "choose another name")
    if old in snapshot.files and has_links(old) and Path(old).suffix != Path(new).suffix:
        raise GroundvaultError(f"{new} would be another kind of file than {old}", "keep the extension")
    staying = [path for path in snapshot.files if move.apply(path) == path]
    taken = {fold(path): path for path in (*staying, *folders_of(staying))}
    if fold(new) in taken:
        raise _exists(taken[fold(new)])
    _require_free(location, move)


def _require_free(location: Location, move: Move) -> None:
    """On macOS and Windows a change of letter case finds the file itself in the way, and that is no obstacle."""
    source, destination = inside(location.root, move.old), inside(location.root, move.new)
    if destination.exists() and not (fold(move.old) == fold(move.new) and destination.samefile(source)):
        raise _exists(move.new)


def _exists(path: str) -> Refusal:
    return Refusal(f"{path} already exists", "choose another name, or move that one first")


def carry_out(location: Location, plan: MovePlan) -> list[str]:
    """Make the move, and stage it as `git mv` does, with the rewritten pages.

    A rewritten page that had other edits is left unstaged. Those pages are returned.
    """
    (old, new), prefix = plan.move, location.prefix
    repository = location.repository
    if repository and (not_checked_out(repository, f"{prefix}{old}/") or not os.path.lexists(location.root / old)):
        raise Refusal(
            f"the sparse checkout leaves out some of {old}", "bring it in with `git sparse-checkout add FOLDER`"
        )
    if repository is None or not tracked_files(repository, prefix + old):
        with changing_files(location, plan.rewrites, "`vault mv`"), _folder_for(location.root / new):
            _require_free(location, plan.move)  # a rename would overwrite a file that was saved since the plan
            (location.root / old).rename(location.root / new)
        return []
    had_edits = {path.removeprefix(prefix) for path in unstaged_files(repository, prefix)}
    with changing_files(location, plan.rewrites, "`vault mv`"), _folder_for(location.root / new):
        move_tracked(repository, prefix + old, prefix + new)
    tracked = {path.removeprefix(prefix) for path in tracked_files(repository, prefix)}
    clean = {plan.move.apply(path) for path in plan.rewrites if path not in had_edits} & tracked
    try:
        stage(repository, [prefix + path for path in clean])
    except GitError as error:
        raise Refusal(
            f"{old} was moved and its links were rewritten, but they are not staged: {error.message}",
            "stage them with `git add`",
        ) from error
    return sorted(plan.relinked.pages.keys() - clean)


@contextmanager
def _folder_for(destination: Path) -> Iterator[None]:
    """Make the folders that a move needs, and take them away again if it fails."""
    missing = [folder for folder in destination.parents if not folder.exists()]
    destination.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield
    except BaseException:
        with suppress(OSError):  # one that has gained a file stays
            for folder in missing:
                folder.rmdir()
        raise
