"""Installing the pre-commit hook for a vault, removing it, and checking that git will run it."""

import os
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hooks import install as script
from hooks import managers
from linkgraph.errors import GroundvaultError, Refusal
from vault.git.repository import Repository
from vault.manage.guarded import GATE_SETTING, is_gated, name_of, names_that_lead_to, present_prefix
from vault.workspace.location import GUARDED_SETTING, Location, location_at
from vault.workspace.source_link import require_link
from vault.workspace.writing import Rewrite, read_file, write_files

_PYTHON_SETTING = "groundvault.python"
_REINSTALL = "run `vault hook install`"


class Installed(NamedTuple):
    """What an installation did."""

    place: Path  # the hooks folder, or the hook manager's file that calls our script
    kept: Path | None = None  # an earlier hook, which still runs
    edited: Path | None = None  # a file of the project's that gained a line, and is to be committed


def install_hook(location: Location) -> Installed:
    """Raises `Refusal` if all is ready but for a line that the user must add to a hook manager's settings."""
    return _install(location, partial(_guard, location))


def install_gate(location: Location, code: Repository) -> Installed:
    """Have the hook of the code repository refuse a commit that outgrows a paragraph. Raises as `install_hook` does."""
    is_separate = location.require_repository().common_dir != code.common_dir
    if is_separate:
        require_link(code, location)

    def record() -> None:
        code.set_setting(_PYTHON_SETTING, sys.executable)
        code.set_setting(GATE_SETTING, "true")
        if not is_separate:
            _guard(location)

    return _install(location_at(code.root) if is_separate else location, record)


def uninstall_gate(code: Repository) -> bool:
    """Whether there was a gate. The script stays for as long as it guards a vault."""
    was_gated = is_gated(code)
    code.unset_setting(GATE_SETTING)
    if was_gated and not code.local_settings(GUARDED_SETTING):
        _remove_script(location_at(code.root))
    return was_gated


def _install(location: Location, record: Callable[[], None]) -> Installed:
    """Put the script in the repository of `location`. `record` notes in git config what it is to check."""
    repository = location.require_repository()
    folder = repository.hooks_folder()
    if folder.exists() and not folder.is_dir():
        raise GroundvaultError(f"core.hooksPath is {folder}, which turns hooks off", "unset it, or name a folder")
    husky = managers.husky_script(repository.root, folder)
    place_for_call = managers.place_for_call(folder)
    if husky or place_for_call:
        script.write_script(_waiting_script(repository))
    edited = husky if husky and _add_call(location, husky) else None
    if husky and managers.is_huskys(folder):
        script.uninstall(folder)
        installed = Installed(husky, edited=edited)
    elif place_for_call:
        installed = _beside_manager(location, folder, place_for_call, record)
    else:
        installed = Installed(folder, script.install(folder), edited)
        if _is_shared(repository, folder):
            script.record_user(folder, repository.common_dir, uses=True)
    record()
    return installed


def uninstall_hook(location: Location) -> bool:
    """Whether the hook guarded this vault. The script stays for as long as it guards another."""
    repository = location.require_repository()
    guarded = repository.local_settings(GUARDED_SETTING)
    leaving = [name for name in guarded if _leaves_with(location, name)]
    for name in leaving:
        repository.unset_setting(GUARDED_SETTING, name)
    if leaving == guarded:
        _remove_script(location)
    return bool(leaving)


def _remove_script(location: Location) -> None:
    repository = location.require_repository()
    repository.unset_setting(_PYTHON_SETTING)
    repository.unset_setting(GATE_SETTING)
    folder = repository.hooks_folder()
    if not (_is_shared(repository, folder) and script.record_user(folder, repository.common_dir, uses=False)):
        script.uninstall(folder)
    _waiting_script(repository).unlink(missing_ok=True)
    if husky := managers.husky_script(repository.root, folder):
        before = read_file(husky.parent, husky.name)
        if before and managers.has_call(husky):
            _rewrite(location, husky, Rewrite(before, managers.without_call(before) or None))


def check_hook(location: Location) -> str:
    """Say where the working hook is, or raise an error that says why a commit would not be checked."""
    names = names_that_lead_to(location)
    place = _check_script(location.require_repository(), bool(names))
    if _has_other_script(location.require_repository()):
        if names and name_of(location) not in names:
            raise GroundvaultError(f"the vault has moved, and {place} is too old to follow it", _REINSTALL)
        return f"{place}, from another version; `vault hook install` updates it"
    return place


def check_gate(code: Repository | None) -> str:
    """Like `check_hook`. Having no gate is no problem."""
    if code is None or not is_gated(code):
        return "off; `vault hook install --gate` has git refuse a commit that outgrows a paragraph"
    try:
        place = _check_script(code, True)
        if _has_other_script(code):
            raise GroundvaultError(f"{place} is from another version, and may not run the gate")
    except GroundvaultError as error:
        raise GroundvaultError(error.message, "run `vault hook install --gate`") from error
    return place


def _has_other_script(repository: Repository) -> bool:
    installed = script.installed_script(repository.hooks_folder())
    return installed is not None and not script.is_current(installed)


def _check_script(repository: Repository, is_recorded: bool) -> str:
    folder = repository.hooks_folder()
    pythons = repository.local_settings(_PYTHON_SETTING)
    in_folder = script.installed_script(folder)
    place = in_folder or _caller(repository, folder)
    if not (place and pythons and is_recorded):
        framework_settings = script.content_of(repository.root / ".pre-commit-config.yaml")
        if b"vault-lint" in framework_settings and (folder / script.HOOK).exists():
            return "run by the pre-commit framework"
        raise GroundvaultError("the hook is not installed", _REINSTALL)
    if not os.access(pythons[-1], os.X_OK):
        raise GroundvaultError(f"the hook's interpreter {pythons[-1]} is gone", _REINSTALL)
    if in_folder and not os.access(in_folder, os.X_OK):
        raise GroundvaultError(f"{in_folder} is not executable", _REINSTALL)
    return str(place)


def _guard(location: Location) -> None:
    """Record the interpreter, and this vault under its present name alone."""
    repository = location.require_repository()
    repository.set_setting(_PYTHON_SETTING, sys.executable)
    for name in names_that_lead_to(location):
        repository.unset_setting(GUARDED_SETTING, name)
    repository.add_setting(GUARDED_SETTING, name_of(location))


def _leaves_with(location: Location, name: str) -> bool:
    """Whether a guarded name means this vault, or one that is no longer part of the repository."""
    repository = location.require_repository()
    if name == name_of(location):
        return True
    prefix = present_prefix(repository, name)
    if prefix is None or prefix == location.prefix:
        return True
    return bool(prefix) and (repository.root / prefix / ".git").exists()


def _beside_manager(location: Location, folder: Path, place_for_call: str, record: Callable[[], None]) -> Installed:
    settings = managers.settings_with_call(location.require_repository().root)
    if settings is None:
        record()
        raise Refusal(
            f"another tool writes {folder / script.HOOK}, and would wipe out a hook that was put there",
            f"make this line {place_for_call}: {managers.CALL}",
        )
    script.uninstall(folder)
    return Installed(settings)


def _caller(repository: Repository, folder: Path) -> Path | None:
    """The hook manager's file that calls our script."""
    if not _waiting_script(repository).exists():
        return None
    husky = managers.husky_script(repository.root, folder)
    if husky and managers.is_huskys(folder):
        return husky if managers.has_call(husky) else None
    return managers.settings_with_call(repository.root) if managers.place_for_call(folder) else None


def _add_call(location: Location, husky: Path) -> bool:
    """Have husky's script call ours. False if it does so already."""
    if managers.has_call(husky):
        return False
    script.uninstall(husky.parent)  # until husky 9, this was the hooks folder
    before = read_file(husky.parent, husky.name)
    _rewrite(location, husky, Rewrite(before, managers.with_call(before or b"")))
    return True


def _rewrite(location: Location, file: Path, rewrite: Rewrite) -> None:
    write_files(location, {file.name: rewrite}, "`vault hook`", file.parent)


def _waiting_script(repository: Repository) -> Path:
    return repository.common_dir / managers.SCRIPT_NAME


def _is_shared(repository: Repository, folder: Path) -> bool:
    return not folder.is_relative_to(repository.common_dir) and not folder.is_relative_to(repository.root)
