"""Make a wiki, with its settings, index, log, Obsidian settings and pre-commit hook. No existing file is changed.

examples:
  vault init wiki                         a folder in this code repository
  vault init ../app-wiki --source .       a repository of its own, about this code
  vault init                              adopt the vault that you are in
"""

import shlex
from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from linkgraph.wording import count
from vault.cli.arguments import add_source, given_path, given_source
from vault.cli.output.terminal import say, tell
from vault.manage.hook_setup import install_hook
from vault.manage.new_wiki import Made, default_folder, init_vault


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", nargs="?", metavar="DIR", help="default: here, or `wiki` in a code repository")
    add_source(parser)
    parser.add_argument("--no-hook", action="store_true", help="do not install the pre-commit hook")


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
    for line in _advice(made, args):
        say(line)
    return 0


def _advice(made: Made, args: Namespace) -> list[str]:
    root = shlex.quote(str(made.location.root))
    found = args.directory.is_relative_to(made.location.require_repository().root)
    if not made.source:
        first = [("vault init --source REPO", "say which code the wiki describes"), ("vault lint", "check the pages")]
    elif made.adopted > len(("index", "log")):
        first = [("vault lint", "check the pages"), ("vault audit", "see how much of the wiki is still true")]
    else:
        first = [("vault sweep", "have your coding agent write the pages")]
    steps = [*first, ("vault open", "read them in Obsidian"), ("vault sync --finalize", "publish them")]
    return [
        "",
        "Next:" if found else f"Next, after `cd {root}`:",
        *(f"  {command:<26}{purpose}" for command, purpose in steps),
        "",
        "To point a coding agent at the wiki, run one of these in the code repository:",
        f"  claude mcp add wiki -- groundvault -C {root} mcp",
        f"  codex mcp add wiki -- groundvault -C {root} mcp",
        "and add this line to its CLAUDE.md or AGENTS.md:",
        "  Before you read or change code, look it up with the `wiki` MCP tools, and check any page that is not fresh.",
    ]
