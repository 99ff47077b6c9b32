"""Connecting a code repository's agents to its wiki, and undoing that. Either every file is changed, or none is."""

import os
from collections.abc import Callable
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from vault.git.repository import Repository
from vault.manage.connect.additions import Addition, additions
from vault.manage.connect.originals import load_originals, save_originals
from vault.workspace.location import CONFIG_FILE, Location, vaults_about
from vault.workspace.source_link import require_link
from vault.workspace.writing import Rewrite, changing_files, read_file

_MAX_FILE_BYTES = 4 << 20


class Outcome(NamedTuple):
    """What was done to the agents' files."""

    changed: dict[str, str]  # each path, with the purpose of our part of it
    outside: list[str]  # files that were left alone, since a symlink takes them out of the repository


def connect(location: Location, code: Repository) -> Outcome:
    is_separate = location.require_repository().common_dir != code.common_dir
    if not (location.root / CONFIG_FILE).is_file():
        raise GroundvaultError(f"{location.root} has no {CONFIG_FILE}", "run `vault init` there first")
    if is_separate:
        require_link(code, location)
    files, outside = _real_files(code, _additions_for(location, code))
    rewrites = {}
    for path, addition in files.items():
        before = _read(code, path)
        if before is not None or addition.makes_file:
            rewrites[path] = Rewrite(before, _applied(addition.add, path, before))
    changed = {path: rewrite for path, rewrite in rewrites.items() if rewrite.before != rewrite.after}
    with changing_files(location, changed, "`vault connect`", code.root):
        save_originals(code, load_originals(code) | {path: rewrite.before for path, rewrite in changed.items()})
    return Outcome({path: files[path].purpose for path in changed}, outside)


def disconnect(location: Location, code: Repository) -> Outcome:
    """A file that has not been edited since gets its old bytes back. Any other only loses our part."""
    files, outside = _real_files(code, _additions_for(location, code))
    originals, rewrites = load_originals(code), {}
    for path, addition in files.items():
        now = _read(code, path)
        if now is None or _applied(addition.remove, path, now) == now:
            continue
        is_untouched = path in originals and _applied(addition.add, path, originals[path]) == now
        rewrites[path] = Rewrite(now, _without_ours(addition, path, originals[path] if is_untouched else now))
    with changing_files(location, rewrites, "`vault connect`", code.root):
        save_originals(code, {})
    return Outcome({path: files[path].purpose for path in rewrites}, outside)


def connected_files(code: Repository) -> list[str]:
    """The agents' files that have our part."""
    files, _ = _real_files(code, additions(None, []))
    contents = {path: _read(code, path) or b"" for path in files}
    return [path for path, content in contents.items() if _applied(files[path].remove, path, content) != content]


def _without_ours(addition: Addition, path: str, content: bytes | None) -> bytes | None:
    """A file that we made, and that holds nothing else, goes."""
    if not content:
        return content
    rest = _applied(addition.remove, path, content)
    return None if addition.makes_file and not rest else rest


def _additions_for(location: Location, code: Repository) -> list[Addition]:
    """The MCP server finds the wiki by itself, unless the repository has other vaults too."""
    if location.require_repository().common_dir != code.common_dir:
        return additions(None, ["mcp"])
    has_others = any(other.prefix != location.prefix for other in vaults_about(code))
    return additions(location.prefix, ["-C", f"./{location.prefix}", "mcp"] if has_others else ["mcp"])


def _real_files(code: Repository, wanted: list[Addition]) -> tuple[dict[str, Addition], list[str]]:
    """Each addition by the file that its path leads to, since CLAUDE.md is often a symlink to AGENTS.md.

    The second value lists the paths that lead out of the work tree.
    """
    root = code.root.resolve()
    files: dict[str, Addition] = {}
    outside = []
    for addition in wanted:
        file = root / os.path.realpath(root / addition.path)
        if file.is_relative_to(root) and ".git" not in file.relative_to(root).parts:
            files.setdefault(file.relative_to(root).as_posix(), addition)
        else:
            outside.append(addition.path)
    return files, outside


def _read(code: Repository, path: str) -> bytes | None:
    file = code.root / path
    if file.is_file() and file.stat().st_size > _MAX_FILE_BYTES:
        raise GroundvaultError(f"{path} is larger than {_MAX_FILE_BYTES:,} bytes", "shorten it")
    return read_file(code.root, path)


def _applied(change: Callable[[bytes], bytes], path: str, content: bytes | None) -> bytes:
    try:
        return change(content or b"")
    except GroundvaultError as error:
        raise GroundvaultError(f"{path} cannot be edited, since {error.message}", error.hint) from error
