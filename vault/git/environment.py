"""The environment for the programs that we start: git and the agent."""

import os

# What git exports to a hook. Left in place, they would aim every command at the hook's repository.
_HOOK_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_DIFF_OPTS"),
)


def outside_environment() -> dict[str, str]:
    """This process's environment, less what ties git to the repository whose hook may have started it."""
    return {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}
