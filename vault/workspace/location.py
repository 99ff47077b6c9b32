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


class Location(NamedTuple):
    """Where a vault is."""

    root: Path
    repository: Repository | None
    prefix: str  # the vault's path in the repository: empty, or ending in a slash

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
    """The nearest marked folder at or above `start`, else the one that its repository points to, else `start`."""
    start = start.resolve()
    if not start.is_dir():
        raise GroundvaultError(f"{start} is not a folder", "give the vault's folder to -C")
    for folder in (start, *start.parents):
        if _has_marker(folder):
            return location_at(folder)
    here = location_at(start)
    pointed = here.repository and _pointed_to(here.repository)
    return location_at(pointed) if pointed else here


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
