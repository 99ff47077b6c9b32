"""Rename a page, attachment or folder, and rewrite every link that would break or change its meaning.

examples:
  vault mv modules/auth.md concepts/session.md
  vault mv auth sign-in                the page that [[auth]] means, in its own folder
  vault mv modules/auth.md concepts/   into a folder
  vault mv modules parts --dry-run
"""

import os
import posixpath
from argparse import ArgumentParser, Namespace
from pathlib import PurePosixPath

from linkgraph.edit.relink import Move
from linkgraph.errors import GroundvaultError
from linkgraph.links.resolve import folders_of
from linkgraph.wording import count
from vault.cli.arguments import find_page, open_workspace, vault_paths
from vault.cli.output.terminal import say, tell
from vault.manage.move import carry_out, plan_move
from vault.workspace.location import Location
from vault.workspace.snapshot import Snapshot
from vault.workspace.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="a path, or a page's name")
    parser.add_argument("new", metavar="NEW")
    parser.add_argument("--dry-run", action="store_true", help="say what would change")


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location, snapshot, private = workspace.location, workspace.snapshot, workspace.config.kept_private()
    plan = plan_move(workspace, _move(args, location, snapshot))
    git_ignored = [plan.move.apply(path) for path in snapshot.files if workspace.is_git_ignored(path)]
    unstaged = [] if args.dry_run else carry_out(location, plan)
    move, (pages, links, captured) = plan.move, plan.relinked
    moved, rewrote = ("would move", "rewrite") if args.dry_run else ("moved", "rewrote")
    say(f"{moved} {move.old} to {move.new}, and {rewrote} {count(links, 'link')} in {count(len(pages), 'page')}")
    for path in sorted(pages):
        say(f"  {path} (not staged: it has other edits)" if path in unstaged else f"  {path}")
    for edge in captured:
        tell(f"note: {edge.source}:{edge.link.line}: {edge.link} led nowhere, and now leads to {edge.resolved}")
    for path in plan.unread:
        tell(f"warning: the links in {path} are unknown, so none was rewritten; `vault lint` says why")
    if any(private(path) and not private(move.apply(path)) for path in snapshot.files):
        tell(f"warning: `unpublished` in .vault.toml does not cover {move.new}, so the next sync publishes it")
    if not args.dry_run and git_ignored and not all(map(Workspace(location).is_git_ignored, git_ignored)):
        tell(f"warning: git ignored {move.old} but does not ignore {move.new}, so the next sync may publish it")
    return 0


def _move(args: Namespace, location: Location, snapshot: Snapshot) -> Move:
    """What the user meant by the two names, as paths in the vault."""
    folders = folders_of(snapshot.files)
    typed = args.new.replace(os.sep, "/")
    olds, news = vault_paths(args, location, args.old), vault_paths(args, location, typed)
    if not news:
        raise GroundvaultError(f"{args.new} is outside the vault at {location.root}", "give a path in the vault")
    old = next((path for path in olds if path in folders or path in snapshot.files), None)
    new = news[-1] if olds and old != olds[0] else news[0]  # both from the current folder, or both from the root
    if old is None:
        old = find_page(args, location, snapshot.files, args.old)
        if "/" not in typed and new not in (".", *folders):
            new = posixpath.join(posixpath.dirname(old), typed)
    suffix = PurePosixPath(old).suffix if old in snapshot.files else ""
    if typed.endswith("/") or ((location.root / new).is_dir() and new.lower() != old.lower()):
        new = posixpath.normpath(posixpath.join(new, posixpath.basename(old)))
    elif not new.endswith(suffix) and (suffix == ".md" or "." not in posixpath.basename(new)):
        new += suffix
    return Move(old, new)
