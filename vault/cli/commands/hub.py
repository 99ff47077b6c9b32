"""Run and manage a hub: the server that takes syncs, keeps every revision and serves the reader.

examples:
  vault hub token add shop                 prints a write token, and makes the project
  vault hub token add shop --read
  vault hub serve --db /srv/wiki/hub.db --allow-host wiki.example.com
  vault hub log shop
  vault hub restore shop 41
  vault hub export shop out/
"""

import logging
import os
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.wording import count, listed
from sync.address import is_loopback
from sync.hub import access, writing
from sync.hub.app import DEFAULT_RATE, Hub
from sync.hub.store import Kind, Revision, Store
from vault.cli.arguments import add_json, given_path
from vault.cli.listening import serve
from vault.cli.output.terminal import print_json, say, tell
from vault.publish.embedded import embedded_database
from vault.storage.files import inside, write_atomically

DEFAULT_PORT = 8470
Action = Callable[[Store, Namespace], None]


def configure(parser: ArgumentParser) -> None:
    def define(command: ArgumentParser, action: Action, *positional: str) -> ArgumentParser:
        command.set_defaults(action=action)
        command.add_argument("--db", metavar="PATH|URL", help="default: GROUNDVAULT_DB, or the embedded hub's")
        for name in positional:
            command.add_argument(name, metavar=name.upper())
        return command

    actions = parser.add_subparsers(metavar="ACTION", required=True)
    server = define(actions.add_parser("serve", help="listen for syncs and readers"), _serve)
    server.add_argument("--host", default="127.0.0.1", metavar="H", help="default: loopback")
    server.add_argument("--port", type=int, default=DEFAULT_PORT, metavar="N", help=f"default: {DEFAULT_PORT}")
    server.add_argument("--allow-host", action="append", default=[], metavar="NAME", help="a host name to answer to")
    server.add_argument("--rate", type=int, default=DEFAULT_RATE, metavar="N", help="requests a second for an address")
    tokens = actions.add_parser("token", help="add, list or revoke tokens").add_subparsers(
        metavar="ACTION", required=True
    )
    adding = define(tokens.add_parser("add", help="print a new token; it cannot be shown again"), _add_token, "project")
    adding.add_argument("--scope", choices=("read", "write"), default="write")
    adding.add_argument("--read", dest="scope", action="store_const", const="read", help="the same as --scope read")
    adding.add_argument("--label", default="", help="who or what holds it")
    listing = define(tokens.add_parser("list", help="list tokens by id"), _list_tokens)
    listing.add_argument("project", nargs="?", metavar="PROJECT")
    add_json(listing)
    define(tokens.add_parser("revoke", help="revoke a token, given its id or itself"), _revoke, "token")
    define(actions.add_parser("projects", help="list the projects"), _projects)
    opening = define(actions.add_parser("public", help="let anyone read a project"), _publicity, "project")
    opening.set_defaults(public=True)
    shutting = define(actions.add_parser("private", help="require a token again"), _publicity, "project")
    shutting.set_defaults(public=False)
    add_json(define(actions.add_parser("log", help="list a project's revisions"), _log, "project"))
    restoring = define(actions.add_parser("restore", help="make an old revision current again"), _restore, "project")
    restoring.add_argument("number", nargs="?", type=int, metavar="N", help="the revision, from `vault hub log`")
    restoring.add_argument("--revision", type=int, metavar="N", help="the same")
    exporting = define(actions.add_parser("export", help="write a revision's pages"), _export, "project", "dir")
    exporting.add_argument("--revision", type=int, metavar="N", help="default: the newest")
    exporting.add_argument("--images", action="store_true", help="write the embedded images too")


def run(args: Namespace) -> int:
    database = args.db or os.environ.get("GROUNDVAULT_DB") or str(embedded_database())
    database = database if "://" in database else str(given_path(args, database))
    with closing(Store(database, create=args.action in (_serve, _add_token))) as store:
        args.action(store, args)
    return 0


def _serve(store: Store, args: Namespace) -> None:
    if args.rate < 1:
        raise GroundvaultError("--rate starts at 1", "give a larger number")
    try:
        from vault.web.hub.reader import HubReader
    except ModuleNotFoundError:
        tell("Serving the API alone: the reader needs the `web` extra, groundvault[web].")
        reader = None
    else:
        reader = HubReader(store).app
    if not is_loopback(args.host):
        tell("warning: the hub speaks plain HTTP, so put a proxy with TLS in front of it")
    if not access.grants(store):
        tell("There is no token yet. Make one with `vault hub token add PROJECT`.")
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("groundvault").setLevel(logging.INFO)
    hosts = {name.lower().partition(":")[0] for name in (args.host, *args.allow_host)}
    serve(Hub(store, hosts, args.rate, reader), args.host, args.port, lambda url: print(f"Hub at {url}", flush=True))


def _add_token(store: Store, args: Namespace) -> None:
    say(access.add_token(store, args.project, args.scope, args.label))


def _list_tokens(store: Store, args: Namespace) -> None:
    grants = access.grants(store, args.project)
    if args.json:
        print_json({"tokens": [vars(grant) for grant in grants]})
        return
    for grant in grants:
        state = f"revoked {_date(grant.revoked)}" if grant.revoked else f"made {_date(grant.created)}"
        say(f"{grant.id:<4} {grant.project}  {grant.scope:<5}  {state}  {grant.label}".rstrip())


def _revoke(store: Store, args: Namespace) -> None:
    grant = access.revoke(store, args.token)
    say(f"revoked token {grant.id} of {grant.project}")


def _projects(store: Store, args: Namespace) -> None:
    for project in store.projects():
        head = store.head(project.name)
        line = f"{project.name}  revision {head.number}, {count(head.pages, 'page')}"
        say(f"{line}, public" if project.public else line)


def _publicity(store: Store, args: Namespace) -> None:
    store.set_public(args.project, args.public)
    if args.public:
        say(f"{args.project} can be read by anyone, with its history")
    else:
        say(f"{args.project} can be read only with a token")


def _log(store: Store, args: Namespace) -> None:
    store.require(args.project)
    revisions = store.revisions(args.project)
    if args.json:
        print_json({"revisions": [_revision_json(item) for item in revisions]})
        return
    for item in revisions:
        origin = f"sync {item.commit.id[:7]}" if item.commit and item.origin == "sync" else item.origin
        changes = f"{count(item.pages, 'page')}, {item.uploaded:,} uploaded, {item.deleted:,} deleted"
        caption = ", by ".join(filter(None, item.caption))
        say(f"{item.number:<5} {_date(item.created)}  {origin:<13} {changes}  {caption}".rstrip())


def _revision_json(revision: Revision) -> dict[str, object]:
    commit = revision.commit.id if revision.commit else None
    fields = {name: value for name, value in vars(revision).items() if name not in ("caption", "link_facts")}
    return fields | revision.caption._asdict() | {"commit": commit, "grounding": revision.grounding._asdict()}


def _restore(store: Store, args: Namespace) -> None:
    number = args.revision if args.number is None else args.number
    if number is None:
        raise GroundvaultError("name the revision to restore", f"`vault hub log {args.project}` lists them")
    head = writing.restore(store, args.project, number)
    say(f"revision {head.number} of {args.project} holds the {count(head.pages, 'page')} of revision {number}")
    tell("The next sync will undo this, unless the vault is put back too.")


def _export(store: Store, args: Namespace) -> None:
    revision, folder = writing.find_revision(store, args.project, args.revision), given_path(args, args.dir)
    if folder.exists() and any(folder.iterdir()):
        raise Refusal(f"{folder} is not empty, and an export overwrites nothing", "name a new or empty folder")
    folder.mkdir(parents=True, exist_ok=True)
    kinds: tuple[Kind, ...] = ("page", "image") if args.images else ("page",)
    failed = []
    for kind in kinds:
        for path, content in store.contents(args.project, revision.number, kind):
            try:
                _write_new(inside(folder, path), content)
            except OSError as error:
                failed.append(f"{path} ({error.strerror})")
    if failed:
        raise Refusal(f"all was written but {listed(failed)}", "read those in the hub's reader")
    say(f"wrote the {count(revision.pages, 'page')} of revision {revision.number} to {folder}")


def _write_new(file: Path, content: bytes) -> None:
    if file.exists():
        raise FileExistsError(0, "this file system takes it for another page's name")
    write_atomically(file, content, durable=False)


def _date(seconds: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))
