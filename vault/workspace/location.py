"""Finding the vault, and where it stands in its repository."""

import os
import zlib
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from vault.git.file_lists import tracked_files
from vault.git.repository import Repository, find_place

CONFIG_FILE = ".vault.toml"
OBSIDIAN_SETTINGS = ".obsidian/app.json"
SETTINGS_FILES = (CONFIG_FILE, OBSIDIAN_SETTINGS)
MAX_SETTINGS_BYTES = 1 << 20
OWN_FOLDER = ".vault"  # the tracked files that are this tool's and no pages, such as stamps
LEGACY_STATE_FILE = ".flowviant-sync.json"
MARKERS = (CONFIG_FILE, ".obsidian", LEGACY_STATE_FILE)
VAULT_SETTING = "groundvault.vault"
GUARDED_SETTING = "groundvault.hook"
WIKI_SETTING = "groundvault.wiki"  # in a code repository: the path of its wiki, where that is a repository of its own


class Location(NamedTuple):
    """Where a vault is."""

    root: Path
    repository: Repository | None
    prefix: str  # the vault's path in the repository: empty, or ending in a slash
    reached_from: Repository | None = None  # the work tree of the code, if its link to the wiki led here

    @property
    def marked(self) -> bool:
        return _has_marker(self.root)

    @property
    def state_dir(self) -> Path:
        """Where this vault's caches, locks and journals live. It may not exist yet."""
        if self.repository is None:
            return user_cache_dir() / "folders" / _short_name(str(self.root))
        name = _short_name(self.prefix) if self.prefix else "root"
        return self.repository.git_dir / "groundvault" / name

    def require_marker(self) -> "Location":
        if not self.marked:
            raise GroundvaultError(f"nothing marks {self.root} as a vault", "make one with `vault init`")
        return self

    def require_repository(self) -> Repository:
        if self.repository is None:
            raise GroundvaultError(f"{self.root} is not in a git repository", "run `vault init` there")
        return self.repository


def user_cache_dir() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("groundvault")


def location_at(root: Path) -> Location:
    """Take `root` for the vault, with no search."""
    root = root.resolve()
    repository, prefix = find_place(root)
    return Location(repository.root / prefix if repository else root, repository, prefix)


def locate(start: Path) -> Location:
    """The vault that a command in `start` is about.

    That is the nearest marked folder at or above `start`, else the one that its repository holds, else the wiki that
    its repository is linked to, else `start`. A link wins over a marked folder that is outside the repository.
    """
    start = start.resolve()
    if not start.is_dir():
        raise GroundvaultError(f"{start} is not a folder", "give the vault's folder to -C")
    folders = (start, *start.parents)
    marked = next(filter(_has_marker, folders), None)
    if marked and not any(os.path.exists(folder / ".git") for folder in folders[: folders.index(marked)]):
        return location_at(marked)
    here = location_at(start)
    if here.repository and (linked := linked_wiki(here.repository)):
        return linked
    found = marked or (here.repository and _pointed_to(here.repository))
    return location_at(found) if found else here


def linked_wiki(code: Repository) -> Location | None:
    """The separate wiki that this code repository is linked to. A vault of its own comes before any link."""
    links = code.local_settings(WIKI_SETTING)
    if not links or holds_a_vault(code):
        return None
    folder = code.root / os.path.expanduser(links[-1])
    if not _has_marker(folder):
        raise GroundvaultError(
            f"this repository's wiki is no longer at {folder}",
            f"run `vault init NEW_PLACE --source .`, or forget the wiki with `git config --unset {WIKI_SETTING}`",
        )
    return location_at(folder)._replace(reached_from=code)


def holds_a_vault(repository: Repository) -> bool:
    """Whether some folder of this repository is known to be a vault."""
    if _has_marker(repository.root):
        return True
    named = [*repository.local_settings(VAULT_SETTING), *repository.local_settings(GUARDED_SETTING)]
    folders = [repository.root / name for name in named]
    # A folder that has been made a repository of its own is what a link may lead to.
    if any(folder == repository.root or (folder.is_dir() and not (folder / ".git").exists()) for folder in folders):
        return True
    return any(path.endswith((f"/{CONFIG_FILE}", f"/{OBSIDIAN_SETTINGS}")) for path in tracked_files(repository))


def vaults_about(code: Repository) -> list[Location]:
    """Every vault that this repository holds, or else the wiki that it is linked to."""
    names = {path.removesuffix(CONFIG_FILE) for path in tracked_files(code) if f"/{path}".endswith(f"/{CONFIG_FILE}")}
    names.update(f"{name}/" for name in code.local_settings(VAULT_SETTING))
    held = [Location(code.root / name, code, name) for name in sorted({"", *names}) if _has_marker(code.root / name)]
    return held or list(filter(None, [linked_wiki(code)]))


def _pointed_to(repository: Repository) -> Path | None:
    """The folder that git config names, unless git knows nothing in it and the repository has one other vault."""
    name = repository.setting(VAULT_SETTING)
    configured = repository.root / name if name and (repository.root / name).is_dir() else None
    if configured and (configured / CONFIG_FILE).exists():
        return configured
    tracked = tracked_files(repository)
    marked = [repository.root / path for path in tracked if path.endswith("/" + CONFIG_FILE)]
    if len(marked) != 1 or (configured and any(f"{path}/".startswith(f"{name}/") for path in tracked)):
        return configured
    return marked[0].parent


def _has_marker(folder: Path) -> bool:
    return any(os.path.exists(folder / marker) for marker in MARKERS)


def _short_name(path: str) -> str:
    return f"{Path(path).name[:40]}-{zlib.crc32(os.fsencode(path)):08x}"
