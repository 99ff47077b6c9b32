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
from typing import Any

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
            print_json(
                as_json(Synced(remote.name, None, [], [], {}, False, [], 0, None, [])) | {"refused": refusal.message}
            )
        raise
    if args.json:
        print_json(as_json(synced))
    elif args.dry_run:
        for line in (*(f"upload {path}" for path in synced.uploaded), *(f"delete {path}" for path in synced.deleted)):
            say(line)
    return report(location, synced, dry_run=args.dry_run, quiet=args.json)


def as_json(synced: Synced) -> dict[str, object]:
    return synced._asdict() | {"held": [{"path": path, "reason": reason} for path, reason in synced.held.items()]}


def describe(synced: Synced, dry_run: bool) -> str:
    sent, deleted = ("would upload", "delete") if dry_run else ("uploaded", "deleted")
    images = f" and {count(len(synced.images), 'image')}" * bool(synced.images)
    done = f"{sent} {count(len(synced.uploaded), 'page')}{images}, {deleted} {len(synced.deleted):,}"
    parts = [done if synced.uploaded or synced.deleted or synced.images else "no page to send"]
    parts += [f"{len(synced.held):,} held back"] * bool(synced.held)
    parts += ["then finalize" if dry_run else "finalized"] * synced.finalized
    parts += [f"revision {synced.revision}"] * bool(synced.revision)
    return f"{synced.remote}: {', '.join(parts)}" + (f" (commit {synced.commit[:7]})" if synced.commit else "")


def report(location: Location, synced: Synced, *, dry_run: bool = False, quiet: bool = False) -> int:
    """Print the outcome, and give the exit code."""
    for note in synced.notes:
        tell(f"warning: {note}")
    for path, reason in synced.held.items():
        tell(f"held back: {path}: {reason}")
    (tell if quiet else say)(describe(synced, dry_run))
    if synced.remote == LOCAL:
        database = f" --db {shlex.quote(str(embedded_database()))}" * ("GROUNDVAULT_DB" in os.environ)
        tell(
            f"`local` is the hub in {embedded_database()}, and this vault is its project {embedded_project(location)}."
        )
        token = f"vault hub token add {embedded_project(location)} --read{database}"
        tell(f"To read it there: `{token}`, then `vault hub serve{database}`.")
        tell("To publish to a server: `vault remote add origin URL`.")
    return int(bool(synced.held))


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """It appears only on a terminal, and only for a sync of several requests."""
    with ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars and total > 1 and is_fancy(sys.stderr):
                from rich.console import Console
                from rich.progress import Progress as Bar

                bars.append(stack.enter_context(Bar(console=Console(stderr=True), transient=True)))
                bars[0].add_task("Publishing")
            for bar in bars:
                bar.update(bar.task_ids[0], completed=done, total=total)

        yield advance
