"""The entry point. It imports only the module of the command that was asked for, and prints every error."""

import argparse
import gc
import io
import os
import sys
from collections.abc import Collection
from importlib import import_module
from pathlib import Path

from linkgraph.errors import GroundvaultError
from vault.cli.output.terminal import paint, printable_block, tell
from vault.version import __version__

# Each is a module here with `configure(parser)` and `run(args) -> int`. Its docstring is its help, with examples.
COMMANDS = {
    "init": "make a wiki, or adopt a vault",
    "lint": "check links, contracts and conventions",
    "hook": "install or remove the pre-commit hook",
    "sync": "publish the vault",
    "status": "show pending edits, what a sync would do, and counts of problems",
    "remote": "manage the servers to publish to",
    "stale": "list the pages that the code has outgrown",
    "audit": "report how much of the wiki is still true",
    "ground": "stamp pages as checked against the code",
    "covers": "list the pages that describe a source file",
    "sweep": "have your coding agent write the wiki",
    "reground": "have your coding agent update the pages that drifted",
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
_EXTRAS = {"jinja2": "web", "nh3": "web", "pygments": "web", "watchfiles": "web", "mcp": "mcp", "psycopg": "postgres"}
_EXAMPLES = """examples:
  vault init wiki          make a wiki in this code repository
  vault lint               check it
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


def _command_in(argv: list[str]) -> str | None:
    words = iter(argv)
    for word in words:
        if word == "-C":
            next(words, None)
        elif not word.startswith("-C"):
            return word if word in COMMANDS else None
    return None


def _run(argv: list[str]) -> int:
    if "_ARGCOMPLETE" in os.environ:
        from argcomplete import autocomplete

        autocomplete(build_parser(os.environ.get("COMP_LINE", "").split()))
    name = _command_in(argv)
    parser = build_parser([name], [name]) if name else build_parser([])
    args = parser.parse_args(argv)
    if args.command is None:
        parser.print_help(sys.stderr)
        return 2
    args.directory = args.directory.expanduser().resolve()
    code: int = import_module(f"vault.cli.commands.{args.command}").run(args)
    sys.stdout.flush()
    return code


def _report(error: GroundvaultError) -> int:
    print(f"{paint('error', 'red', sys.stderr)}: {printable_block(error.message)}", file=sys.stderr)
    if error.hint:
        tell(f"  fix: {error.hint}")
    return error.exit_code


def main(argv: list[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        return _run(sys.argv[1:] if argv is None else argv)
    except GroundvaultError as error:
        return _report(error)
    except ModuleNotFoundError as error:
        if (extra := _EXTRAS.get((error.name or "").partition(".")[0])) is None:
            raise
        hint = f"install groundvault with it: from its checkout, `uv tool install --force '.[{extra}]'`"
        return _report(GroundvaultError(f"this needs the `{extra}` extra, groundvault[{extra}]", hint))
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains as it exits
        return 141
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _report(GroundvaultError(f"{where}{error.strerror or error}", "check the path and its permissions"))
    except KeyboardInterrupt:
        return 130


def entry() -> None:
    """The program. A lint is short and makes few cycles, so it skips garbage collection and Python's clean-up."""
    if _command_in(sys.argv[1:]) != "lint":
        sys.exit(main())
    gc.disable()
    code = main()
    sys.stderr.flush()
    os._exit(code)
