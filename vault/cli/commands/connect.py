"""Set up the code repository's coding agents to read the wiki, and to keep it true as they change the code.

It adds a short block to AGENTS.md and to any CLAUDE.md, the MCP server for Claude Code and Codex, and two hooks for
Claude Code. Your own content stays, and the files can be committed.

examples:
  vault connect
  vault connect --undo    put the files back as they were
"""

import shutil
from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from vault.cli.arguments import add_source, open_workspace
from vault.cli.output.terminal import say, tell
from vault.git.repository import Repository
from vault.manage.connect.additions import PROGRAM
from vault.manage.connect.connecting import Outcome, connect, disconnect
from vault.workspace.location import Location
from vault.workspace.source_link import NoSource


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--undo", action="store_true", help="take out what this command added")
    add_source(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location, code = workspace.location, workspace.source_repository
    if args.undo:
        return _undo(location, code or location.require_repository())
    location.require_marker()
    if code is None:
        raise NoSource(location)
    tell_of_connection(connect(location, code), code)
    return 0


def tell_of_connection(outcome: Outcome, code: Repository) -> None:
    if outcome.changed:
        say(f"Connected the agents of {code.root} to the wiki:")
        for path, purpose in outcome.changed.items():
            say(f"  {path:<23} {purpose}")
        say("Commit these files to share them. Claude Code asks once before it starts the server, and Codex starts it")
        say("in a project that you trust. To have git refuse a commit that outgrows a page: vault hook install --gate")
    else:
        say(f"The agents of {code.root} are connected already.")
    _tell_of_symlinks(outcome)
    if shutil.which(PROGRAM) is None:
        tell(f"note: the agents will not find `{PROGRAM}` until it is on PATH")
    if find_spec("mcp") is None:
        tell("note: the MCP server will not start until you install the `mcp` extra, groundvault[mcp]")


def _undo(location: Location, code: Repository) -> int:
    outcome = disconnect(location, code)
    say(f"Took groundvault out of {', '.join(outcome.changed)}." if outcome.changed else "No agent was connected.")
    _tell_of_symlinks(outcome)
    return 0


def _tell_of_symlinks(outcome: Outcome) -> None:
    for path in outcome.outside:
        tell(f"note: left {path} alone, since a symlink leads it out of the repository")
