"""Make a wiki, with its settings, index, log, Obsidian settings and pre-commit hook. No existing file is changed.

examples:
  vault init wiki                         a folder in this code repository
  vault init ../app-wiki --source .       a repository of its own, about this code
  vault init wiki --connect               and set up your coding agents to use it
  vault init                              adopt the vault that you are in
"""

import os
import shlex
import sys
from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from linkgraph.errors import GroundvaultError
from linkgraph.wording import count
from vault.cli.arguments import add_source, given_path, given_source
from vault.cli.commands.connect import tell_of_connection
from vault.cli.output.terminal import say, tell
from vault.manage.connect.connecting import connect, connected_files
from vault.manage.hook_setup import install_hook
from vault.manage.new_wiki import Made, default_folder, init_vault
from vault.workspace.location import holds_a_vault


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="default: here, or `wiki` in a code repository")
    add_source(parser)
    parser.add_argument("--no-hook", action="store_true", help="do not install the pre-commit hook")
    parser.add_argument("--connect", action=BooleanOptionalAction, help="run `vault connect` too; a terminal is asked")


def run(args: Namespace) -> int:
    folder = given_path(args, args.folder) if args.folder else default_folder(args.directory)
    made = init_vault(folder, given_source(args))
    if made.source:
        say(f"The wiki is in {made.location.root}, and describes {made.source.root}.")
    else:
        say(f"The wiki is in {made.location.root}.")
    if made.written:
        say(f"  wrote {', '.join(made.written)}")
        say("  commit these, so that a clone has the settings too")
    else:
        say("  it had all its files already")
    if made.adopted:
        say(f"  kept {count(made.adopted, 'page')}")
    if not args.no_hook:
        try:
            place, _, edited = install_hook(made.location)
        except GroundvaultError as error:
            tell(f"  left out the pre-commit hook: {error.message}; {error.hint}")
        else:
            say(f"  installed the pre-commit hook in {place}")
            if edited:
                say(f"  commit the new line in {edited} too")
    for line in _advice(made, args, _connect(made, args)):
        say(line)
    return 0


def _advice(made: Made, args: Namespace, is_connected: bool) -> list[str]:
    location, source = made.location, made.source
    sides = [location.require_repository().root]
    if source and not holds_a_vault(source):
        sides.append(source.root)
    if not source:
        first = [("vault init --source REPO", "say which code the wiki describes"), ("vault lint", "check the pages")]
    elif made.adopted > len(("index", "log")):
        first = [("vault lint", "check the pages"), ("vault audit", "see how much of the wiki is still true")]
    else:
        first = [("vault sweep", "have your coding agent write the pages")]
    if source and not is_connected:
        first.append(("vault connect", "have your coding agents read them, and keep them true"))
    steps = [*first, ("vault open", "read them in Obsidian"), ("vault sync --finalize", "publish them")]
    is_found = any(map(args.directory.is_relative_to, sides))
    return [
        "",
        "Next:" if is_found else f"Next, after `cd {shlex.quote(str(location.root))}`:",
        *(f"  {command:<26}{purpose}" for command, purpose in steps),
    ]


def _connect(made: Made, args: Namespace) -> bool:
    """Connect the agents if the user asked for that, or agrees to it at a terminal."""
    if made.source is None:
        if args.connect:
            tell("  connected no agent, since no code is known: pass --source REPO")
        return False
    try:
        if not args.connect and connected_files(made.source):
            return True
        if not (args.connect or (args.connect is None and _agrees())):
            return False
        outcome = connect(made.location, made.source)
    except GroundvaultError as error:
        tell(f"  connected no agent: {error.message}; {error.hint}")
        return False
    say()
    tell_of_connection(outcome, made.source)
    return True


def _agrees() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()) or os.environ.get("CI"):
        return False
    try:
        answer = input("Set up Claude Code and Codex to use the wiki? `vault connect --undo` takes that back. [y/N] ")
    except EOFError:
        return False
    return answer.strip().lower() in ("y", "yes")
