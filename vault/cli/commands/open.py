"""Open the vault, or a page of it, in Obsidian.

A wiki of some code also gets a note, "Needs attention", which lists its false and drifted paragraphs. git ignores it.

examples:
  vault open
  vault open modules/auth.md
  vault open 'auth#Sessions'     at a heading
  vault open auth --print        print the obsidian:// address and start nothing
"""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from linkgraph.conventions import INDEX
from linkgraph.errors import GroundvaultError
from linkgraph.links.suggest import Suggestions
from linkgraph.markdown.link_syntax import split_anchor, split_label
from linkgraph.page import is_page
from linkgraph.wording import count
from vault.cli.arguments import add_source, find_page, given_source, vault_paths
from vault.cli.output.progress_line import progress_line
from vault.cli.output.terminal import say, tell
from vault.manage import obsidian
from vault.manage.mending.note import write_note
from vault.workspace.attention_note import NOTE
from vault.workspace.location import Location, locate
from vault.workspace.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("page", nargs="?", metavar="PAGE", help="a page's path or name, with any #heading or #^block")
    parser.add_argument("--print", action="store_true", help="print the address, and do not start Obsidian")
    add_source(parser)


def run(args: Namespace) -> int:
    location = locate(args.directory)
    file = _destination(args, location) if args.page else None
    _write_note(Workspace(location, source=given_source(args)))
    vaults = obsidian.known_vaults()
    if (vault_id := obsidian.nearest_vault(vaults, location.root)) is None:
        if args.print:
            say(obsidian.open_uri(path=str(location.root / (file or ""))))
        _introduce(location, start=not args.print)
        return 0 if args.print else 1
    if (outer := vaults[vault_id]) != location.root:
        tell(f"Obsidian knows this folder as part of the vault {outer}, where its links may resolve differently.")
        if file is None and (location.root / INDEX).is_file():
            file = INDEX
        if file:
            file = f"{location.root.relative_to(outer).as_posix()}/{file}"
    # By id, since a vault's name is its folder's, and many are called `wiki`.
    uri = obsidian.open_uri(vault=vault_id, file=file)
    say(uri)
    if not args.print:
        obsidian.launch(uri)
    return 0


def _write_note(workspace: Workspace) -> None:
    """The vault opens with or without it."""
    try:
        if workspace.source:
            workspace.source.track = progress_line()
            tell(f"The note {NOTE} lists {count(write_note(workspace), 'paragraph')} that the code has outgrown.")
    except GroundvaultError as error:
        tell(f"The note on freshness is not written: {error.message}; {error.hint}")


def _destination(args: Namespace, location: Location) -> str:
    """The page that the user named, with its anchor, as Obsidian's address takes it."""
    graph = Workspace(location).lazy_graph
    if any("#" in path and path in graph.paths for path in vault_paths(args, location, args.page)):
        raise GroundvaultError(f"Obsidian would read the # in `{args.page}` as a heading", "rename it with `vault mv`")
    target, _ = split_label(args.page.removeprefix("[[").removesuffix("]]"))
    name, anchor = split_anchor(target)
    path = find_page(args, location, graph.paths, name)
    if anchor and is_page(path) and graph.anchor_line(path, anchor) is None:
        close = Suggestions(graph).for_anchor(path, anchor)
        hint = f"did you mean #{close}?" if close else "leave it out to open the page"
        raise GroundvaultError(f"{path} has no heading or block `{anchor}`", hint)
    return f"{path}#{anchor}" if anchor else path


def _introduce(location: Location, start: bool) -> None:
    tell("Obsidian does not know this folder yet. Add it once:")
    tell("  1. In Obsidian (https://obsidian.md), select the vault's name at the bottom left, then Manage Vaults.")
    tell("  2. Beside 'Open folder as vault', select Open.")
    tell(f"  3. Choose {location.root}")
    tell("From then on, `vault open` goes straight there.")
    if start:
        with suppress(GroundvaultError):  # it only saves the first step
            obsidian.launch(obsidian.VAULT_MANAGER_URI)
