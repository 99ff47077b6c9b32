"""A check that git runs before a commit refuses only what that commit did.

If the check cannot run, it says so and lets the commit through, unless the commit itself broke the vault's settings.
This module imports little, since a missing library is one of the failures that it has to outlive.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from linkgraph.errors import GroundvaultError
from vault.cli.failures import explained
from vault.cli.output.terminal import print_error, tell

# The commands that judge the next commit when they are given `--staged`.
_CHECKS = ("lint", "stale", "check")


def in_hook() -> bool:
    """Whether git is waiting for this process before it commits. It names the commit's index to every such hook."""
    return "GIT_INDEX_FILE" in os.environ


def guards_a_commit(command: str | None, argv: Sequence[str]) -> bool:
    """Whether the exit code of this command line decides if a commit is made."""
    if command == "hook":
        return "run" in argv and in_hook()
    return command in _CHECKS and "--staged" in argv and in_hook()


def excuse(error: Exception, directory: Path) -> int:
    """Report why a check of the vault in `directory` could not run, and give the exit code for git."""
    bug = GroundvaultError(f"groundvault failed with {error!r}", "to see where, run the check by hand")
    failure, fault = explained(error) or bug, None
    with suppress(Exception):  # what stopped the check may well stop this too, and is then not the commit's doing
        fault = _fault_of_the_commit(directory)
    with suppress(OSError):  # the output may be going to the disk that is full
        if fault:
            print_error(fault)
        else:
            tell(f"groundvault: this commit is not checked: {' '.join(failure.message.split())}")
            if failure.hint:
                tell(f"  fix: {failure.hint}")
    return 1 if fault else 0


def _fault_of_the_commit(directory: Path) -> GroundvaultError | None:
    from vault.git.file_lists import INDEX, is_being_committed
    from vault.lint.settings_check import newly_broken_settings
    from vault.workspace.location import locate
    from vault.workspace.workspace import Workspace

    location = locate(directory)
    if not is_being_committed(location.require_repository()):
        return None
    return newly_broken_settings(Workspace(location, INDEX))
