"""Write the vault as a static site that works under any base path. Exits 1 if a page is held back, as a sync would.

examples:
  vault export ../site
  vault export public --source ../app
"""

from argparse import ArgumentParser, Namespace

from linkgraph.wording import count
from vault.cli.arguments import add_source, given_path, open_workspace
from vault.cli.output.terminal import say, tell


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a new folder, or that of an earlier export")
    add_source(parser)


def run(args: Namespace) -> int:
    from vault.web.export import export_site

    folder = given_path(args, args.folder)
    exported = export_site(open_workspace(args), folder)
    for note in exported.notes:
        tell(f"warning: {note}")
    for path in exported.uncommitted:
        tell(f"included, though not committed: {path}")
    for path, reason in exported.held.items():
        tell(f"held back: {path}: {reason}")
    left_out = f", and left out {count(exported.private, 'private page')}" if exported.private else ""
    say(f"wrote {count(exported.pages, 'page')}{left_out}; open {folder / 'index.html'}")
    return 1 if exported.held else 0
