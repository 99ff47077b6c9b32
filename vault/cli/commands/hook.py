"""Install or remove the pre-commit hook, which runs `vault lint --staged`. An existing hook keeps running.

examples:
  vault hook install
  vault hook uninstall    puts back the hook that was there before
"""

from argparse import ArgumentParser, Namespace

from vault.cli.output.terminal import say
from vault.manage.hook_setup import install_hook, uninstall_hook
from vault.workspace.location import locate


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("action", choices=("install", "uninstall"))


def run(args: Namespace) -> int:
    location = locate(args.directory)
    if args.action == "uninstall":
        say("removed the hook" if uninstall_hook(location) else "the hook was not installed")
        return 0
    folder, kept = install_hook(location)
    say(f"installed the hook in {folder}: it refuses a commit that brings new errors to {location.root}")
    if kept:
        say(f"your earlier hook runs first, and is kept as {kept.name}")
    return 0
