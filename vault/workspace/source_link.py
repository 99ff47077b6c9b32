"""The code repository that a vault describes, and the commit of it that the vault was last checked against."""

import re
from pathlib import Path

from linkgraph.errors import GroundvaultError
from vault.git.repository import Repository, find_repository
from vault.workspace.location import Location

SOURCE_SETTING = "groundvault.source"
_GROUNDED_SETTING = "groundvault.groundedAt"
_SUBJECT_SHA = re.compile(r" @ ([0-9a-f]{7,64})$")


def find_source(location: Location, given: Path | None = None) -> Repository | None:
    """`given` (from `--source`), else the one in git config, else the repository that the vault is a folder of."""
    repository = location.repository
    if given is None and repository and not location.prefix and (configured := repository.setting(SOURCE_SETTING)):
        given = location.root / Path(configured).expanduser()
    if given is None:
        return repository if location.prefix else None
    source = find_repository(given.resolve()) if given.is_dir() else None
    if source is None:
        raise GroundvaultError(
            f"the source {given} is not a git repository",
            f"give the code's checkout to --source, or set it with `git config {SOURCE_SETTING} PATH`",
        )
    return source


def require_source(location: Location, given: Path | None = None) -> Repository:
    source = find_source(location, given)
    if source is None:
        raise GroundvaultError(
            f"nothing says which code the vault at {location.root} describes",
            "pass --source REPO, or record it once with `vault init --source REPO`",
        )
    return source


def subject_commit(subject: str) -> str | None:
    """The source commit that a vault commit's subject names, as in `sweep @ 1a2b3c4`."""
    match = _SUBJECT_SHA.search(subject)
    return match[1] if match else None


def record_grounded(location: Location, commit: str) -> None:
    """Note the source commit that a run or `vault ground` read. A vault inside its code repository needs no note."""
    if (repository := location.repository) and not location.prefix:
        repository.run("config", "--local", _GROUNDED_SETTING, f"{commit} {repository.commit_id('HEAD') or ''}".strip())


def grounded_commit(location: Location) -> str | None:
    """For a vault in its own repository: what `record_grounded` noted, unless a later commit names another."""
    repository = location.require_repository()
    noted, _, noted_at = (repository.setting(_GROUNDED_SETTING) or "").partition(" ")
    last = ("log", "-1", "--format=%s", "--no-show-signature", "-E", "--grep= @ [0-9a-f]{7,64}$", "--end-of-options")
    named = subject_commit(repository.ask(*last, f"{noted_at}..HEAD" if noted_at else "HEAD", "--") or "")
    return named if named and not noted.startswith(named) else noted or None
