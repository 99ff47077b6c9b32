"""Putting a failure into the words that the user is told."""

import errno
import sys

from linkgraph.errors import GroundvaultError

_EXTRAS = {"jinja2": "web", "nh3": "web", "pygments": "web", "watchfiles": "web", "mcp": "mcp", "psycopg": "postgres"}


def explained(error: Exception) -> GroundvaultError | None:
    """A failure as the user is told of it. None for a bug of ours."""
    if isinstance(error, GroundvaultError):
        return error
    if isinstance(error, ModuleNotFoundError) and error.name:
        extra = _EXTRAS.get(error.name.partition(".")[0])
        if extra is None:
            return GroundvaultError(f"the module `{error.name}` is missing from {sys.prefix}", "reinstall groundvault")
        hint = f"install groundvault with it: from its checkout, `uv tool install --force '.[{extra}]'`"
        return GroundvaultError(f"this needs the `{extra}` extra, groundvault[{extra}]", hint)
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        hint = "make room on the disk" if error.errno == errno.ENOSPC else "check the path and its permissions"
        return GroundvaultError(f"{where}{error.strerror or error}", hint)
    return None
