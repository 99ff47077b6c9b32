"""Install or remove the pre-commit hook, which runs `vault lint --staged`. An existing hook keeps running.

examples:
  vault hook install
  vault hook uninstall    puts back the hook that was there before
  vault hook run          check what is staged, as the hook does
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from vault.cli.main import main
from vault.cli.output.terminal import say
from vault.manage.guarded import guarded_folders
from vault.workspace.location import locate, location_at

# What the hook runs in each vault. `vault/cli/leniency.py` decides what it means if one of them cannot run.
_CHECKS = (("lint", "--staged"),)


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall", "run"))


def run(args: Namespace) -> int:
    actions = {"install": _install, "uninstall": _uninstall, "run": _run_checks}
    return actions[args.action](args.directory)


def _install(directory: Path) -> int:
    from vault.manage.hook_setup import install_hook

    location = locate(directory)
    place, kept, edited = install_hook(location)
    say(f"installed the hook in {place}: it refuses a commit that brings new errors to {location.root}")
    if kept:
        say(f"your earlier hook runs first, and is kept as {kept.name}")
    if edited:
        say(f"commit the new line in {edited}; it does nothing in a clone that has not installed the hook")
    return 0


def _uninstall(directory: Path) -> int:
    from vault.manage.hook_setup import uninstall_hook

    location, here = locate(directory), location_at(directory)
    if here.repository and here.repository != location.repository:  # the vault has become a submodule
        location = here
    say("removed the hook" if uninstall_hook(location) else "the hook was not installed")
    return 0


def _run_checks(directory: Path) -> int:
    folders = guarded_folders(location_at(directory).require_repository())
    return max((main(["-C", str(folder), *check]) for folder in folders for check in _CHECKS), default=0)
