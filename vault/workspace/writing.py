"""The one way in which a user's files are written.

A change says what each file held when it was read. It is made only if they all still hold that, and under a lock
against our other commands. If any part of it fails, the files that were already written are put back.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.wording import listed
from vault.git.file_lists import not_checked_out
from vault.storage.files import inside, remove_leftovers, write_atomically
from vault.storage.locks import locked
from vault.workspace.location import Location
from vault.workspace.snapshot import ChangedMeanwhile

_PATIENCE_SECONDS = 30


class Rewrite(NamedTuple):
    """What a file held when it was read, and what it is to hold. None stands for no file."""

    before: bytes | None
    after: bytes | None


def write_lock(location: Location, doing: str) -> AbstractContextManager[None]:
    """While this is held, no other command of ours changes the vault's files. `doing` names the holder to others."""
    return locked(location.state_dir / "write.lock", doing, _PATIENCE_SECONDS)


def write_files(location: Location, rewrites: Mapping[str, Rewrite], doing: str, root: Path | None = None) -> None:
    """Make all of these changes, or none. Paths are from `root`, which is the vault's unless another is given."""
    with changing_files(location, rewrites, doing, root):
        pass


@contextmanager
def changing_files(
    location: Location, rewrites: Mapping[str, Rewrite], doing: str, root: Path | None = None
) -> Iterator[None]:
    """Like `write_files`, with a last step such as a commit. If that step raises, the files are put back too."""
    root = root or location.root
    changes = {path: rewrite for path, rewrite in rewrites.items() if rewrite.before != rewrite.after}
    with write_lock(location, doing):
        _require_checked_out(location, [root / path for path in changes])
        for path, rewrite in changes.items():
            _require_content(root, path, rewrite.before)
        for folder in {inside(root, path).parent for path in changes}:
            remove_leftovers(folder)
        written: list[str] = []
        try:
            # Deletions come last, so that text which moves between files is on disk wherever a crash comes.
            for path in sorted(changes, key=lambda path: changes[path].after is None):
                written.append(path)  # first, since Ctrl-C may come just after the file is replaced
                _write(root, path, changes[path])
            yield
        except BaseException:
            for path in reversed(written):
                with suppress(GroundvaultError, OSError):  # what the user has saved since then stays
                    _write(root, path, Rewrite(changes[path].after, changes[path].before))
            raise


def read_file(root: Path, path: str) -> bytes | None:
    """What a file holds, as the `before` of a rewrite."""
    try:
        return inside(root, path).read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def _write(root: Path, path: str, rewrite: Rewrite) -> None:
    file = inside(root, path)
    try:
        if rewrite.after is None:
            _require_content(root, path, rewrite.before)
            file.unlink()
            _remove_empty_folders(root, path)
        else:
            write_atomically(file, rewrite.after, last_check=lambda: _require_content(root, path, rewrite.before))
    except OSError as error:
        hint = "check its permissions and the room on the disk, then try again"
        raise GroundvaultError(f"{path} cannot be written, so nothing was changed: {error.strerror}", hint) from error


def _remove_empty_folders(root: Path, path: str) -> None:
    """Remove those that a deleted file was in, up to the first that is not empty."""
    with suppress(OSError):
        for folder in Path(path).parents[:-1]:
            (root / folder).rmdir()


def _require_content(root: Path, path: str, expected: bytes | None) -> None:
    if os.path.isdir(root / path) or read_file(root, path) != expected:
        raise ChangedMeanwhile(path)


def _require_checked_out(location: Location, files: list[Path]) -> None:
    repository = location.repository
    if repository is None or not files:
        return
    left_out = not_checked_out(repository)
    inner = (file.relative_to(repository.root).as_posix() for file in files if file.is_relative_to(repository.root))
    if absent := [path for path in inner if path in left_out]:
        raise Refusal(
            f"this would change {listed(absent)}, which the sparse checkout leaves out, so nothing was changed",
            "bring it in with `git sparse-checkout add FOLDER`, then try again",
        )
