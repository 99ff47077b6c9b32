"""Which vaults of a repository the pre-commit hook guards, and with which interpreter. Both are in local git config."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from hooks import install as shim
from linkgraph.errors import GroundvaultError
from vault.git.repository import Repository
from vault.workspace.location import Location

_PYTHON_SETTING = "groundvault.python"
_GUARDED_SETTING = "groundvault.hook"
_REINSTALL = "run `vault hook install`"


class Installed(NamedTuple):
    folder: Path
    kept: Path | None  # an earlier hook, which still runs


def install_hook(location: Location) -> Installed:
    repository = location.require_repository()
    folder = repository.hooks_folder()
    if folder.exists() and not folder.is_dir():
        raise GroundvaultError(f"core.hooksPath is {folder}, which turns hooks off", "unset it, or name a folder")
    kept = shim.install(folder)
    if _is_shared(repository, folder):
        shim.record_user(folder, repository.common_dir, True)
    repository.set_setting(_PYTHON_SETTING, sys.executable)
    if _name(location) not in repository.local_settings(_GUARDED_SETTING):
        repository.add_setting(_GUARDED_SETTING, _name(location))
    return Installed(folder, kept)


def uninstall_hook(location: Location) -> bool:
    """Whether the hook guarded this vault. The shim stays for as long as it guards another."""
    repository = location.require_repository()
    guarded = repository.local_settings(_GUARDED_SETTING)
    leaving = [name for name in guarded if name == _name(location) or not (repository.root / name).is_dir()]
    for name in leaving:
        repository.unset_setting(_GUARDED_SETTING, name)
    if leaving == guarded:
        repository.unset_setting(_PYTHON_SETTING)
        folder = repository.hooks_folder()
        if not (_is_shared(repository, folder) and shim.record_user(folder, repository.common_dir, False)):
            shim.uninstall(folder)
    return bool(leaving)


def check_hook(location: Location) -> str:
    """Say where the working hook is, or raise an error that says why a commit would not be linted."""
    repository = location.require_repository()
    folder = repository.hooks_folder()
    script = shim.installed_shim(folder)
    python = next(reversed(repository.local_settings(_PYTHON_SETTING)), None)
    if script is None or python is None or _name(location) not in repository.local_settings(_GUARDED_SETTING):
        framework = repository.root / ".pre-commit-config.yaml"
        if framework.is_file() and b"vault-lint" in framework.read_bytes() and (folder / "pre-commit").exists():
            return "run by the pre-commit framework"
        raise GroundvaultError("the hook is not installed", _REINSTALL)
    if not os.access(script, os.X_OK):
        raise GroundvaultError(f"{script} is not executable", _REINSTALL)
    if not os.access(python, os.X_OK):
        raise GroundvaultError(f"the hook's interpreter {python} is gone", _REINSTALL)
    return str(script)


def _is_shared(repository: Repository, folder: Path) -> bool:
    return not folder.is_relative_to(repository.common_dir) and not folder.is_relative_to(repository.root)


def _name(location: Location) -> str:
    return location.prefix.removesuffix("/") or "."
