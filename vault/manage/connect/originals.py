"""What the agents' files held before they were connected, so that an undo can give back the very bytes.

It is kept in the git directory. Without it, as in a teammate's clone, an undo still takes out all that is ours.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Mapping
from pathlib import Path

from vault.git.repository import Repository
from vault.storage.files import write_atomically

_FORMAT_VERSION = 1


def load_originals(code: Repository) -> dict[str, bytes | None]:
    """By path. None stands for a file that was not there."""
    try:
        stored = json.loads(_file(code).read_bytes())
        files = stored["files"] if stored["version"] == _FORMAT_VERSION else {}
        return {path: None if text is None else b64decode(text) for path, text in files.items()}
    except (OSError, ValueError, TypeError, KeyError, AttributeError):
        return {}


def save_originals(code: Repository, originals: Mapping[str, bytes | None]) -> None:
    if not originals:
        _file(code).unlink(missing_ok=True)
        return
    files = {path: None if content is None else b64encode(content).decode() for path, content in originals.items()}
    # Only the user may read it, since an agent's settings can hold keys.
    write_atomically(_file(code), json.dumps({"version": _FORMAT_VERSION, "files": files}).encode(), mode=0o600)


def _file(code: Repository) -> Path:
    return code.git_dir / "groundvault" / "before-connect.json"
