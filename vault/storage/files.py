"""Writing files so that a crash leaves the old content or the new, never a part."""

import os
from pathlib import Path

from linkgraph.errors import GroundvaultError


def write_atomically(path: Path, content: bytes, *, durable: bool = True, mode: int | None = None) -> None:
    """Replace `path`, keeping its permissions unless `mode` is given. A cache need not be `durable`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if mode is None and path.exists():
        mode = path.stat().st_mode & 0o7777
    temporary = path.with_name(f".groundvault-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if mode is not None:
                temporary.chmod(mode)
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        temporary.replace(path)
    finally:
        temporary.unlink(missing_ok=True)


def inside(root: Path, path: str) -> Path:
    """The file at `path` in the folder `root`. Refuses one that is reached through `..` or a symlink."""
    file = root.resolve() / path
    if file.resolve() != file or not file.is_relative_to(root.resolve()):
        raise GroundvaultError(f"{path} leads out of {root} or through a symlink", "use a plain path in the vault")
    return file


def write_page(root: Path, path: str, content: bytes) -> None:
    write_atomically(inside(root, path), content)
