"""Arguments that several commands share."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Collection
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.links.resolve import Resolver
from vault.git.file_lists import INDEX, WORK_TREE
from vault.workspace.caches import Caches
from vault.workspace.location import Location, locate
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
    return Workspace(
        locate(args.directory),
        INDEX if given.get("staged") else WORK_TREE,
        source=given_source(args) if "source" in given else None,
        source_version=INDEX if given.get("staged") and given["command"] != "lint" else None,
        caches=Caches(None) if given.get("no_cache") else None,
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
    best = Resolver(paths).best("", text.removeprefix("[[").removesuffix("]]")) if text.strip("[]") else []
    if len(best) == 1:
        return best[0]
    if best:
        raise GroundvaultError(f"`{text}` could be {' or '.join(best)}", "give the whole path")
    from difflib import get_close_matches

    close = get_close_matches(text, paths, 1)
    hint = f"did you mean {close[0]}?" if close else "give its path in the vault, or its name"
    raise GroundvaultError(f"the vault at {location.root} has no page `{text}`", hint)
