"""Whether the next commit is what breaks a vault's settings, which is the one failure to run that it is refused for."""

import re

from linkgraph.errors import GroundvaultError
from vault.lint.linter import check_rule_names, parents_of
from vault.workspace.config import stored_config
from vault.workspace.location import SETTINGS_FILES
from vault.workspace.snapshot import Snapshot
from vault.workspace.workspace import Workspace


def newly_broken_settings(staged: Workspace) -> GroundvaultError | None:
    """What is wrong with a settings file in the next commit, unless one of its parents has that fault too."""
    for name in SETTINGS_FILES:
        fault = _fault_in(staged.snapshot, name)
        if fault is None:
            continue
        earlier = (_fault_in(parent.snapshot, name) for parent in parents_of(staged))
        if not any(other and _wording(other) == _wording(fault) for other in earlier):
            return fault
    return None


def _fault_in(snapshot: Snapshot, name: str) -> GroundvaultError | None:
    data = snapshot.settings_file(name)
    if data is None:
        return None
    try:
        config = stored_config(name, data)
        check_rule_names(config)
        for matches in (config.ignored(), config.kept_private()):
            for path in snapshot.files:
                matches(path)  # a pattern may take too long on one path alone
    except GroundvaultError as fault:
        return fault
    return None


def _wording(fault: GroundvaultError) -> str:
    """The same for a fault that has only moved to another line."""
    return re.sub(r"\d+", "", fault.message)
