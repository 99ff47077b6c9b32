"""Publish the vault. Only a page that is verifiably gone is deleted. Exits 1 if a page is held back or a guard refuses.

examples:
  vault sync --finalize            publish, and prune the pages that the vault does not have
  vault sync --dry-run
  GROUNDVAULT_TOKEN=... vault sync --remote https://wiki.example.com
"""

import os
import shlex
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TYPE_CHECKING

from linkgraph.errors import Refusal
from linkgraph.wording import count
from sync.plan import Flags
from sync.publishing import Progress
from vault.cli.arguments import add_json
from vault.cli.output.terminal import is_fancy, print_json, say, tell
from vault.publish.embedded import embedded_database, embedded_project
from vault.publish.remotes import LOCAL, choose_remote
from vault.publish.syncing import Synced, sync_vault
from vault.workspace.location import Location, locate

if TYPE_CHECKING:
    import rich.progress


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--finalize", action="store_true", help="also prune every page that this vault does not have")
    parser.add_argument("--dry-run", action="store_true", help="print the plan; commit and send nothing")
    parser.add_argument("--remote", metavar="NAME|URL", help="default: GROUNDVAULT_URL, `origin`, or the only one")
    parser.add_argument("--no-commit", action="store_true", help="publish HEAD, and leave pending changes alone")
    parser.add_argument("--allow-deletes", type=int, default=0, metavar="N", help="let up to N pages be deleted")
    parser.add_argument("--force", action="store_true", help="publish off the default branch, or over a newer commit")
    parser.add_argument("--allow-http", action="store_true", help="send the token unencrypted to another host")
    add_json(parser)


def run(args: Namespace) -> int:
    location = locate(args.directory)
    remote = choose_remote(location, args.remote, args.allow_http)
    flags = Flags(args.finalize, args.allow_deletes, args.force)
    try:
        with _progress_bar() as progress:
            synced = sync_vault(
                location,
                remote,
                flags,
                dry_run=args.dry_run,
                commit=not args.no_commit,
                progress=progress,
                waiting=tell,
            )
    except Refusal as refusal:
        if args.json:
            nothing = Synced(remote.name, None, [], [], {}, False, [], 0, None, [])
            print_json(as_json(nothing) | {"refused": refusal.message})
        raise
    if args.json:
        print_json(as_json(synced))
    elif args.dry_run:
        for path in synced.uploaded:
            say(f"upload {path}")
        for path in synced.deleted:
            say(f"delete {path}")
    return report(location, synced, dry_run=args.dry_run, quiet=args.json)


def as_json(synced: Synced) -> dict[str, object]:
    return synced._asdict() | {"held": [{"path": path, "reason": reason} for path, reason in synced.held.items()]}


def describe(synced: Synced, dry_run: bool) -> str:
    """The outcome in one line, as in "origin: uploaded 2 pages, deleted 0, revision 7 (commit 1a2b3c4)"."""
    sent = count(len(synced.uploaded), "page")
    if synced.images:
        sent += f" and {count(len(synced.images), 'image')}"
    if not (synced.uploaded or synced.deleted or synced.images):
        line = f"{synced.remote}: no page to send"
    elif dry_run:
        line = f"{synced.remote}: would upload {sent}, delete {len(synced.deleted):,}"
    else:
        line = f"{synced.remote}: uploaded {sent}, deleted {len(synced.deleted):,}"
    if synced.held:
        line += f", {len(synced.held):,} held back"
    if synced.finalized:
        line += ", then finalize" if dry_run else ", finalized"
    if synced.revision:
        line += f", revision {synced.revision}"
    return f"{line} (commit {synced.commit[:7]})" if synced.commit else line


def report(location: Location, synced: Synced, *, dry_run: bool = False, quiet: bool = False) -> int:
    """Print the outcome, and give the exit code."""
    for note in synced.notes:
        tell(f"warning: {note}")
    for path, reason in synced.held.items():
        tell(f"held back: {path}: {reason}")
    show = tell if quiet else say
    show(describe(synced, dry_run))
    if synced.remote == LOCAL:
        _explain_embedded_hub(location)
    return 1 if synced.held else 0


def _explain_embedded_hub(location: Location) -> None:
    database, project = embedded_database(), embedded_project(location)
    option = f" --db {shlex.quote(str(database))}" if "GROUNDVAULT_DB" in os.environ else ""
    tell(f"`local` is the hub in {database}, and this vault is its project {project}.")
    tell(f"To read it there: `vault hub token add {project} --read{option}`, then `vault hub serve{option}`.")
    tell("To publish to a server: `vault remote add origin URL`.")


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """A bar that appears only on a terminal, and only for a sync of several requests."""
    with ExitStack() as stack:

        @cache
        def bar() -> "rich.progress.Progress":
            import rich.console
            import rich.progress

            shown = stack.enter_context(
                rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
            )
            shown.add_task("Publishing")
            return shown

        def advance(done: int, total: int) -> None:
            if total > 1 and is_fancy(sys.stderr):
                bar().update(bar().task_ids[0], completed=done, total=total)

        yield advance
