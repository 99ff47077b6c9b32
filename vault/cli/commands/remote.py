"""Manage the servers that this vault publishes to. They are kept in local git config, and never in a tracked file.

examples:
  vault remote add origin https://wiki.example.com --token-stdin < token.txt
  vault remote add origin http://127.0.0.1:8470     the token then comes from GROUNDVAULT_TOKEN
  vault remote list
  vault remote remove origin
"""

import sys
from argparse import ArgumentParser, Namespace

from vault.cli.output.terminal import say, tell
from vault.publish.remotes import add_remote, list_remotes, remove_remote
from vault.workspace.location import locate


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION")
    add = actions.add_parser("add", help="add a server, or replace its token")
    add.add_argument("name", metavar="NAME")
    add.add_argument("url", metavar="URL")
    add.add_argument("--token-stdin", action="store_true", help="read a token, and store it for this user alone")
    add.add_argument("--allow-http", action="store_true", help="send the token unencrypted to another host")
    actions.add_parser("list", help="list the servers")
    actions.add_parser("remove", help="forget a server and its token").add_argument("name", metavar="NAME")


def run(args: Namespace) -> int:
    location = locate(args.directory)
    if args.action == "add":
        remote = add_remote(location, args.name, args.url, _token() if args.token_stdin else None, args.allow_http)
        say(f"added {remote.name}: {remote.url}")
    elif args.action == "remove":
        remove_remote(location, args.name)
        say(f"removed {args.name}")
    elif remotes := list_remotes(location):
        for remote in remotes.values():
            remark = "  (token stored)" if remote.credential else ""
            say(f"{remote.name}  {remote.url}{remark}")
    else:
        tell("No remotes, so a sync goes to `local`, the embedded hub. Add one with `vault remote add NAME URL`.")
    return 0


def _token() -> str:
    from getpass import getpass

    if sys.stdin.isatty():
        return getpass("Token: ")
    return sys.stdin.buffer.readline(10_000).decode("utf-8-sig", "replace")
