"""Making a wiki: a repository of its own, or a folder in a code repository. No existing file is changed."""

import os
from pathlib import Path
from typing import NamedTuple

from linkgraph.conventions import INDEX, is_entry_point
from linkgraph.errors import GroundvaultError
from linkgraph.page import ATTACHMENT_SUFFIXES, is_hidden, is_page
from vault.git.file_lists import is_ignored, not_checked_out, tracked_files
from vault.git.repository import Repository, create_repository
from vault.manage.scaffold import wiki_files
from vault.workspace.folder_scan import folder_snapshot
from vault.workspace.location import VAULT_SETTING, Location, locate, location_at
from vault.workspace.source_link import SOURCE_SETTING, find_source, link_to_wiki
from vault.workspace.writing import Rewrite, write_files

_USUAL_FOLDER = "wiki"
_HOME_PAGES = {"home.md", "readme.md"}


class Made(NamedTuple):
    """What `vault init` made or found."""

    location: Location
    source: Repository | None
    written: list[str]
    adopted: int  # pages that were there already


def default_folder(here: Path) -> Path:
    """The vault that `here` belongs to; at the top of a code repository, a folder in it; else `here`."""
    location = locate(here)
    if location.marked or location.repository is None or location.prefix:
        return location.root
    files = [path for path in tracked_files(location.repository) if not is_hidden(path)]
    code = [path for path in files if not path.lower().endswith((".md", "license", *ATTACHMENT_SUFFIXES))]
    notes = [path for path in files if is_page(path) and path.lower() != "readme.md"]
    return here / _USUAL_FOLDER if len(code) > len(notes) else here


def init_vault(folder: Path, given_source: Path | None) -> Made:
    """Make `folder` a wiki, in a repository, with a note of the code that it describes."""
    if folder.exists() and not folder.is_dir():
        raise GroundvaultError(f"{folder} is a file", "name a folder for the wiki")
    source = find_source(Location(folder, None, ""), given_source)
    if source and folder.exists() and folder.samefile(source.root):
        raise GroundvaultError(
            "the wiki cannot be its own source", f"name a folder, as in `vault init {_USUAL_FOLDER}`"
        )
    folder.mkdir(parents=True, exist_ok=True)
    location = _in_repository(location_at(folder), source)
    repository = location.require_repository()
    if location.prefix and not repository.setting(VAULT_SETTING):
        repository.set_setting(VAULT_SETTING, location.prefix.removesuffix("/"))
    elif source and not location.prefix:
        repository.set_setting(SOURCE_SETTING, str(source.root))
    source = find_source(location)
    if source and source.common_dir != repository.common_dir:
        link_to_wiki(source, location)
    pages = list(filter(is_page, folder_snapshot(location.root).files))
    return Made(location, source, _write_missing(location, (source or repository).root.name, pages), len(pages))


def _in_repository(location: Location, source: Repository | None) -> Location:
    """A folder joins the repository around it, unless that ignores it or is not the code that it describes."""
    around = location.repository
    if around and not location.prefix:
        return location
    if around:
        tracked = bool(tracked_files(around, location.prefix))
        foreign = source is not None and source.common_dir != around.common_dir
        if foreign and tracked:
            raise GroundvaultError(
                f"{location.root} is tracked in {around.root}, so that is the code it describes",
                "leave out --source here, and give it to each command that needs it",
            )
        ignored = is_ignored(around, location.prefix)
        if tracked or not (foreign or ignored):
            return location
    create_repository(location.root)
    made = location_at(location.root)
    if around and source is None:
        made.require_repository().set_setting(SOURCE_SETTING, str(around.root))
    return made


def _write_missing(location: Location, name: str, pages: list[str]) -> list[str]:
    root = location.root
    present = {entry.lower() for entry in os.listdir(root)}
    ignore_file = root / ".gitignore"
    ignores_device_files = ignore_file.is_file() and b"workspace" in ignore_file.read_bytes()
    needs_second_gitignore = ".gitignore" in present and not ignores_device_files
    folders = {page.partition("/")[0] for page in pages if "/" in page}
    left_out = not_checked_out(location.require_repository(), location.prefix)

    def is_missing(path: str) -> bool:
        taken = path in present or path in left_out or os.path.lexists(root / path)
        return not taken and not (root / path).parent.is_symlink()

    files = wiki_files(name, folders, needs_second_gitignore, is_new=all(map(is_entry_point, pages)))
    if len(pages) > 1 and present & _HOME_PAGES:  # an empty index would take its place as the first page
        del files[INDEX]
    rewrites = {path: Rewrite(None, text.encode()) for path, text in files.items() if is_missing(path)}
    write_files(location, rewrites, "`vault init`")
    return list(rewrites)
