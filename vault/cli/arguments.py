"""Arguments that several commands share."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.links.resolve import Resolver
from linkgraph.wording import listed
from vault.cli.leniency import in_hook
from vault.cli.output.terminal import tell
from vault.git.file_lists import INDEX, WORK_TREE, is_being_committed
from vault.workspace.caches import Caches
from vault.workspace.location import Location, locate, vaults_about
from vault.workspace.workspace import Workspace


def add_json(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON document")


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument("--source", metavar="REPO", help="the code repository that the vault describes")


def given_path(args: Namespace, text: str) -> Path:
    """A path from the command line. As in git, it is relative to the folder that `-C` names."""
    return Path(os.path.normpath(args.directory / os.path.expanduser(text)))


def given_source(args: Namespace) -> Path | None:
    return given_path(args, args.source) if args.source else None


def open_workspace(args: Namespace) -> Workspace:
    """The vault that the command is about, as its options `--source`, `--staged` and `--no-cache` have it."""
    given = vars(args)
    staged = given.get("staged", False)
    judges_code = staged and args.command != "lint"
    location = locate(args.directory)
    if not staged and args.command != "check":
        _tell_of_several_vaults(location)
    # A commit of the code takes no page of a separate wiki along, so the gate reads those from the disk.
    gates_code_alone = args.command == "stale" and location.reached_from is not None
    workspace = Workspace(
        location,
        INDEX if staged and not gates_code_alone else WORK_TREE,
        source=given_source(args) if "source" in given else None,
        source_version=INDEX if judges_code else None,
        caches=Caches(None) if given.get("no_cache") else None,
    )
    if staged and in_hook():
        _require_part_of_the_commit(workspace, judges_code)
    return workspace


def _tell_of_several_vaults(location: Location) -> None:
    """At the top of a repository that has several, none is chosen, and its Markdown is taken for one vault."""
    if location.repository is None or location.prefix or location.marked:
        return
    folders = [vault.prefix.rstrip("/") for vault in vaults_about(location.repository)]
    if len(folders) > 1:
        tell(f"note: reading the whole repository as one vault. To read one of {listed(folders)}, give it to -C.")


def _require_part_of_the_commit(workspace: Workspace, judges_code: bool) -> None:
    """What is staged in another repository, such as a vault that has become a submodule, is not this commit's doing."""
    if is_being_committed(workspace.location.require_repository()):
        return
    if judges_code and workspace.source_repository and is_being_committed(workspace.source_repository):
        return
    raise GroundvaultError(
        f"the vault at {workspace.location.root} is in another repository",
        "run `vault hook install` there, and `vault hook uninstall` here",
    )


def vault_paths(args: Namespace, location: Location, text: str) -> list[str]:
    """What `text` may mean in the vault: a path from the current folder, then one from the vault's root."""
    given = given_path(args, text)
    files = (given, given.parent.resolve() / given.name, Path(os.path.normpath(location.root / text)))
    return [file.relative_to(location.root).as_posix() for file in files if file.is_relative_to(location.root)]


def find_page(args: Namespace, location: Location, paths: Collection[str], text: str) -> str:
    """The file among `paths` that `text` names: by its path, or as a wikilink would."""
    for path in vault_paths(args, location, text):
        if path in paths:
            return path
    name = text.removeprefix("[[").removesuffix("]]")
    best = Resolver(paths).best("", name) if name else []
    if len(best) == 1:
        return best[0]
    if best:
        raise GroundvaultError(f"`{text}` could be {' or '.join(best)}", "give the whole path")
    from difflib import get_close_matches

    close = get_close_matches(text, paths, 1)
    hint = f"did you mean {close[0]}?" if close else "give its path in the vault, or its name"
    raise GroundvaultError(f"the vault at {location.root} has no page `{text}`", hint)
