"""Which of a vault's files were renamed: in a change, and in its history."""

from collections.abc import Callable

from vault.git.repository import fields
from vault.lint.versions import Version
from vault.workspace.location import Location


def find_renames(location: Location, before: Version, after: Version) -> dict[str, str]:
    """Old path to new. git compares the content of tracked files; a file that it has not seen yet is matched too."""
    old, new = before.snapshot.files, after.snapshot.files
    gone, came = old.keys() - new.keys(), new.keys() - old.keys()
    if not gone or not came:
        return {}
    renames = {}
    for identity in (lambda files, path: path.rpartition("/")[2], lambda files, path: files[path]):
        left, right = (_unique(paths, files, identity) for paths, files in ((gone, old), (came, new)))
        renames.update({left[key]: right[key] for key in left.keys() & right.keys()})
    skip = len(location.prefix)
    found = location.require_repository().renames(*after.diff_args, *before.diff_args, "--", location.prefix or ".")
    by_git = {a[skip:]: b[skip:] for a, b in found.items() if a[skip:] in gone and b[skip:] in came}
    taken = set(by_git.values())
    return {**{a: b for a, b in renames.items() if b not in taken}, **by_git}


def _unique(paths: set[str], files: dict[str, str], identity: Callable[[dict[str, str], str], str]) -> dict[str, str]:
    by_key: dict[str, list[str]] = {}
    for path in paths:
        by_key.setdefault(identity(files, path), []).append(path)
    return {key: found[0] for key, found in by_key.items() if len(found) == 1}


def past_renames(location: Location) -> list[tuple[str, str]]:
    """Every rename in the vault's history, oldest first."""
    repository = location.repository
    if repository is None or repository.commit_id("HEAD") is None:
        return []
    options = ("--format=", "--name-status", "-z", "-M", "--diff-filter=R", "--reverse")
    found = [
        name[len(location.prefix) :] for name in fields(repository.run("log", *options, "--", location.prefix or "."))
    ]
    return list(zip(found[1::3], found[2::3], strict=True))
