"""What a vault inside this one, or around it, keeps private.

Opening a repository or a subfolder in Obsidian marks it as a vault too, and that must not undo anyone's `unpublished`.
"""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.links.resolve import folders_of
from vault.workspace.config import parse_config, read_settings_file
from vault.workspace.location import CONFIG_FILE, Location
from vault.workspace.snapshot import Snapshot


def private_to_others(location: Location, paths: Collection[str], stored: Snapshot | None = None) -> set[str]:
    """Those of `paths` that another vault's settings list under `unpublished`, on disk or in the version `stored`."""
    root = location.root
    private: set[str] = set()
    for folder, data in [*_on_disk(location, paths), *(_stored(root, stored) if stored else ())]:
        try:
            is_unpublished = parse_config(data).kept_private()
        except GroundvaultError as error:
            raise GroundvaultError(f"what is private in {folder} is not known: {error.message}", error.hint) from error
        inside = (file for file in map(root.joinpath, paths) if file.is_relative_to(folder))
        private.update(
            file.relative_to(root).as_posix() for file in inside if is_unpublished(file.relative_to(folder).as_posix())
        )
    return private


def _on_disk(location: Location, paths: Collection[str]) -> Iterator[tuple[Path, bytes]]:
    around = location.root.parents[: location.prefix.count("/")]
    for folder in [*around, *(location.root / name for name in folders_of(paths))]:
        if os.path.isfile(folder / CONFIG_FILE):  # a folder that cannot be entered is held back whole
            yield folder, read_settings_file(folder / CONFIG_FILE)


def _stored(root: Path, stored: Snapshot) -> Iterator[tuple[Path, bytes]]:
    for path in stored.hidden:
        if path.endswith(f"/{CONFIG_FILE}") and (data := stored.settings_file(path)):
            yield (root / path).parent, data
