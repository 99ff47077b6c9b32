"""The entry point. It imports only the module of the command that was asked for, and prints every error."""

import argparse
import gc
import os
import sys
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from vault.cli.failures import explained
from vault.cli.leniency import excuse, guards_a_commit
from vault.cli.output.terminal import finish_streams, is_closed_pipe, prepare_streams, print_error
from vault.version import __version__

# Each has a module with `configure(parser)` and `run(args) -> int`, whose docstring is its help, with examples.
COMMANDS = {
    "init": "make a wiki, or adopt a vault",
    "lint": "check links, contracts and conventions",
    "check": "find the sentences that the code disproves",
    "connect": "set up your coding agents to read the wiki and keep it true",
    "hook": "install or remove the pre-commit hook, and its freshness gate",
    "sync": "publish the vault",
    "status": "show pending edits, what a sync would do, and counts of problems",
    "remote": "manage the servers to publish to",
    "stale": "list the pages that the code has outgrown",
    "audit": "report how much of the wiki is still true",
    "ground": "stamp pages as checked against the code",
    "review": "go through the drifted paragraphs yourself, and stamp those that are still true",
    "covers": "list the pages that describe a source file",
    "sweep": "have your coding agent write the wiki",
    "reground": "have your coding agent update the pages that drifted",
    "verify": "have a second agent question every paragraph",
    "workflow": "run a named workflow",
    "watch": "reground and sync whenever the source moves",
    "runs": "list, review and control runs",
    "index": "add missing pages to index.md",
    "links": "list the links in a page or in the vault",
    "backlinks": "list the links to a page",
    "graph": "show hubs, orphans, clusters and wanted pages",
    "mv": "rename a page or folder and rewrite the links to it",
    "search": "search the vault",
    "open": "open the vault in Obsidian",
    "serve": "read the vault in a browser",
    "export": "write the vault as a static site",
    "mcp": "serve the vault to an agent over MCP",
    "hub": "run and manage a server",
    "doctor": "check git, the hook, the remote and the agent",
    "completion": "print the shell completion script",
}
_EXAMPLES = """examples:
  vault check              find the sentences in your Markdown that the code disproves
  vault init wiki          make a wiki in this code repository
  vault lint               check its links
  vault stale              list the pages that the code has outgrown
  vault sync --finalize    publish it

exit codes: 0 done, 1 something needs you, 2 could not run"""


class _Layout(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        super().__init__(prog, max_help_position=28, width=100)  # asking the terminal would import shutil


def build_parser(configured: Collection[str], listed: Collection[str] = COMMANDS) -> argparse.ArgumentParser:
    """A parser that names the `listed` commands, and knows the options of the `configured` ones."""
    parser = argparse.ArgumentParser(
        prog="vault", description="A wiki of a codebase that stays true.", epilog=_EXAMPLES, formatter_class=_Layout
    )
    parser.add_argument(
        "-C", dest="directory", type=Path, default=Path(), metavar="DIR", help="run as if started in DIR"
    )
    parser.add_argument("--version", action="version", version=f"groundvault {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    for name in listed:
        command = commands.add_parser(name, help=COMMANDS[name], formatter_class=_Layout)
        if name in configured:
            module = import_module(f"vault.cli.commands.{name}")
            command.description, _, command.epilog = (module.__doc__ or "").partition("\n\n")
            module.configure(command)
    return parser


def _command_in(argv: list[str]) -> tuple[Path, str | None]:
    """The folder that a command line is about, and its command. These are needed even if it cannot be parsed."""
    directory = ""
    words = iter(argv)
    for word in words:
        if not word.startswith("-C"):
            return Path(directory), word if word in COMMANDS else None
        directory = word.removeprefix("-C") or next(words, "")
    return Path(directory), None


def _run(name: str | None, argv: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:
        from argcomplete import autocomplete

        autocomplete(build_parser(os.environ.get("COMP_LINE", "").split()))
    parser = build_parser([name], [name]) if name else build_parser([])
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    args.directory = Path(os.path.expanduser(args.directory)).resolve()
    code: int = import_module(f"vault.cli.commands.{args.command}").run(args)
    sys.stdout.flush()
    return code


def main(argv: list[str] | None = None) -> int:
    """Run one command line, and give its exit code."""
    argv = sys.argv[1:] if argv is None else argv
    directory, name = _command_in(argv)
    prepare_streams()
    try:
        return _run(name, argv)
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        if guards_a_commit(name, argv):
            return excuse(error, directory)
        failure = explained(error)
        if is_closed_pipe(error):
            return 141
        if failure is None:
            raise
        print_error(failure)
        return failure.exit_code


def entry() -> None:
    """The program."""
    _, name = _command_in(sys.argv[1:])
    if name in ("lint", "hook", "check"):
        gc.disable()  # these are short, and make few cycles
    code = main()
    finish_streams()
    if not gc.isenabled():
        gc.freeze()  # or Python would still search every object for cycles as it exits
    sys.exit(code)
