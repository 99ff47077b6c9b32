"""Install or remove the pre-commit hook, which runs `vault lint --staged`. An existing hook keeps running.

examples:
  vault hook install
  vault hook install --gate    also refuse a commit that outgrows a paragraph and leaves it as it was
  vault hook uninstall         puts back the hook that was there before
  vault hook run               check what is staged, as the hook does

`after-edit` and `before-stop` are for Claude Code, which calls them once `vault connect` has run.
"""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from linkgraph.errors import GroundvaultError
from vault.cli.main import main
from vault.cli.output.terminal import say
from vault.manage.guarded import guarded_folders, is_gated
from vault.workspace.location import GUARDED_SETTING, WIKI_SETTING, Location, linked_wiki, locate, location_at

if TYPE_CHECKING:
    from vault.manage.hook_setup import Installed


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall", "run", "after-edit", "before-stop"))
    parser.add_argument("--gate", action=BooleanOptionalAction, help="with `install`: add or remove the freshness gate")


def run(args: Namespace) -> int:
    if args.gate is not None and args.action != "install":
        raise GroundvaultError("--gate goes with `install`", "to remove only the gate: `vault hook install --no-gate`")
    if args.action == "install":
        return _install(locate(args.directory), args.gate)
    if args.action == "uninstall":
        return _uninstall(args.directory)
    if args.action == "run":
        return _run_checks(args.directory)
    from vault.cli.hooks.claude_code import answer

    return answer(args.action, args.directory)


def _install(location: Location, gate: bool | None) -> int:
    """With `gate` None, a gate stays as it is."""
    from vault.manage.hook_setup import install_gate, install_hook, uninstall_gate
    from vault.workspace.source_link import NoSource
    from vault.workspace.workspace import Workspace

    code = None if gate is None else Workspace(location).source_repository
    if gate and code is None:
        raise NoSource(location)
    if gate and code and code.common_dir == location.require_repository().common_dir:
        installed = gated = install_gate(location, code)
    else:
        installed, gated = install_hook(location), None
    say(f"installed the hook in {installed.place}: it refuses a commit that brings new errors to {location.root}")
    _tell_of_neighbours(installed)
    if gate and code:
        gated = gated or install_gate(location, code)
        say(f"installed the gate in {gated.place}: it refuses a commit that outgrows a paragraph")
        if gated != installed:
            _tell_of_neighbours(gated)
    elif code and uninstall_gate(code):
        say("removed the gate")
    return 0


def _tell_of_neighbours(installed: "Installed") -> None:
    if installed.kept:
        say(f"your earlier hook runs first, and is kept as {installed.kept.name}")
    if installed.edited:
        say(f"commit the new line in {installed.edited}; it does nothing in a clone that has not installed the hook")


def _uninstall(directory: Path) -> int:
    """Of a separate wiki, the gate in the code repository goes too, from whichever side this is run."""
    from contextlib import suppress

    from vault.manage.hook_setup import uninstall_gate, uninstall_hook
    from vault.workspace.source_link import find_source

    location = here = location_at(directory)
    code, had_gate = here.repository, False
    with suppress(GroundvaultError):  # a wiki or code that has gone must not keep the hook in place
        location = locate(directory)
        if here.repository and here.repository != location.repository and not location.reached_from:
            location = here  # the vault has become a submodule
        code = find_source(location)
    if code and code.local_settings(WIKI_SETTING) and not code.local_settings(GUARDED_SETTING):
        had_gate = uninstall_gate(code)
    say("removed the hook" if uninstall_hook(location) or had_gate else "the hook was not installed")
    return 0


def _run_checks(directory: Path) -> int:
    """`vault/cli/leniency.py` decides what it means if a check cannot run."""
    repository = location_at(directory).require_repository()
    folders = guarded_folders(repository)
    codes = [main(["-C", str(folder), "lint", "--staged"]) for folder in folders]
    if is_gated(repository):
        from vault.cli.hooks.gate import run_gate

        vaults = list(map(location_at, folders)) or filter(None, [linked_wiki(repository)])
        codes += map(run_gate, vaults)
    return max(codes, default=0)
