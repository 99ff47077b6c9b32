"""The Obsidian app on this computer: which folders it knows as vaults, and the URIs that open them."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import quote

from platformdirs import user_config_path

from linkgraph.errors import GroundvaultError

VAULT_MANAGER_URI = "obsidian://choose-vault"
_SANDBOXED_SETTINGS = (".var/app/md.obsidian.Obsidian/config/obsidian", "snap/obsidian/current/.config/obsidian")
_LAUNCH_SECONDS = 3


def known_vaults() -> dict[str, Path]:
    """The folder of each vault, by its id. Obsidian rewrites this list as it runs, so it is only ever read."""
    folders = [user_config_path("obsidian", appauthor=False, roaming=True)]
    folders += [Path.home() / folder for folder in _SANDBOXED_SETTINGS]
    return {name: root for folder in folders for name, root in _listed(folder / "obsidian.json").items()}


def _listed(file: Path) -> dict[str, Path]:
    if not file.is_file():
        return {}
    try:
        vaults = json.loads(file.read_bytes()).get("vaults", {})
        return {name: Path(os.path.realpath(entry["path"])) for name, entry in vaults.items()}
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        hint = "start Obsidian and open the folder there"
        raise GroundvaultError(f"{file} is not a list of vaults that this version can read", hint) from error


def nearest_vault(vaults: dict[str, Path], root: Path) -> str | None:
    """The id of the vault at `root`, or else of the innermost one around it that can see it."""
    around = [
        name
        for name, folder in vaults.items()
        if root.is_relative_to(folder) and not any(part.startswith(".") for part in root.relative_to(folder).parts)
    ]
    return max(around, key=lambda name: len(vaults[name].parts), default=None)


def open_uri(**parameters: str | None) -> str:
    """The address that has Obsidian open a vault or a file."""
    given = (f"{name}={quote(os.fsencode(value), safe='')}" for name, value in parameters.items() if value)
    return "obsidian://open?" + "&".join(given)


def launch(uri: str) -> None:
    """Hand `uri` to the desktop."""
    problem = "the desktop could not open an obsidian:// address"
    hint = "start Obsidian once; on Linux it also needs xdg-open, and a .desktop file whose Exec line ends in %u"
    try:
        if sys.platform == "win32":
            os.startfile(uri)
            return
        opener = subprocess.Popen(
            ["open" if sys.platform == "darwin" else "xdg-open", uri],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
    except OSError as error:
        raise GroundvaultError(problem, hint) from error
    with suppress(subprocess.TimeoutExpired):  # xdg-open may last as long as the app that it started
        if opener.wait(_LAUNCH_SECONDS):
            raise GroundvaultError(problem, hint)
