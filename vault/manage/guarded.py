"""Which vaults of a repository the pre-commit hook guards. Local git config names their folders."""

from pathlib import Path

from vault.git.repository import Repository
from vault.workspace.location import CONFIG_FILE, GUARDED_SETTING, Location

GATE_SETTING = "groundvault.gate"
_TOP = "."  # the name of a vault that is the whole repository


def guarded_folders(repository: Repository) -> list[Path]:
    """Where the guarded vaults are today. One that this branch or a sparse checkout lacks is left out."""
    prefixes = (present_prefix(repository, name) for name in repository.local_settings(GUARDED_SETTING))
    return [repository.root / prefix for prefix in dict.fromkeys(prefixes) if prefix is not None]


def is_gated(repository: Repository) -> bool:
    """Whether the hook also refuses a commit that outgrows a paragraph."""
    return repository.local_settings(GATE_SETTING)[-1:] == ["true"]


def present_prefix(repository: Repository, name: str) -> str | None:
    """The path in the repository of the vault that was guarded under `name`, and may have been moved since."""
    if name == _TOP:
        return ""
    prefix = f"{name}/"
    if not (repository.root / name / CONFIG_FILE).exists():
        from vault.workspace.relocation import later_prefix

        prefix = later_prefix(repository, prefix)
    return prefix if (repository.root / prefix).is_dir() else None


def names_that_lead_to(location: Location) -> list[str]:
    """The names under which this vault is guarded: its own, and those of folders that it was moved from."""
    repository = location.require_repository()
    names = repository.local_settings(GUARDED_SETTING)
    return [name for name in names if name == name_of(location) or present_prefix(repository, name) == location.prefix]


def name_of(location: Location) -> str:
    return location.prefix.removesuffix("/") or _TOP
