"""What is not committed yet, and committing exactly some of it on the user's branch."""

import os
import re
from collections.abc import Mapping
from typing import NamedTuple

from linkgraph.errors import Refusal
from vault.git.repository import Entry, GitError, Repository, fields, start_git

TRAILER = "Committed-by: groundvault"
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
_FALLBACK_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "groundvault"), ("EMAIL", "groundvault@localhost"))
}
_UNDER_WAY = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# git reports what it cannot look at on standard error, and carries on as if nothing there had changed.
_UNSEEN = re.compile(r"^warning: could not open directory '(.*)': (.*)$|^(?!warning: )(.+): (Permission denied)$", re.M)


class Head(NamedTuple):
    id: str
    tree: str
    time: int


class Uncommitted(NamedTuple):
    """Paths are below the prefix. `unreadable` gives a reason for each file, or folder with a trailing slash."""

    paths: list[str]
    unreadable: dict[str, str]


def read_head(repository: Repository) -> Head | None:
    found = (repository.ask("log", "-1", "--no-show-signature", "--format=%H %T %ct", "HEAD", "--") or "").split()
    return Head(found[0], found[1], int(found[2])) if found else None


def uncommitted(repository: Repository, prefix: str) -> Uncommitted:
    """The paths that may differ between HEAD and the work tree, but for ignored ones."""
    options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
    process = start_git(repository.root, "--no-optional-locks", "status", *options, "--", prefix or ".")
    output, complaints = process.communicate()
    if process.returncode:
        raise GitError(f"git status failed in {repository.root}: {complaints.decode(errors='replace').strip()}")
    unreadable = {
        (found[1] or found[3]).removeprefix(prefix): f"cannot be read: {found[2] or found[4]}"
        for found in _UNSEEN.finditer(os.fsdecode(complaints))
        if (found[1] or found[3]).startswith(prefix)
    }
    return Uncommitted(list(dict.fromkeys(row[3 + len(prefix) :] for row in fields(output))), unreadable)


def operation_under_way(repository: Repository) -> str | None:
    return next((name for file, name in _UNDER_WAY.items() if (repository.git_dir / file).exists()), None)


def commit_changes(
    repository: Repository, head: Head | None, changes: Mapping[str, Entry | None], subject: str
) -> Head:
    """Commit these very blobs on top of `head`, whatever the files hold by now. Other staged changes stay staged.

    No hook runs. git makes the commit, so that the user's identity and signing apply.
    """
    from vault.git.objects import ObjectStore

    with ObjectStore(repository) as objects:
        tree = objects.edit_tree(head and head.tree, changes)
    signing = ["-S"] * (repository.ask("config", "--type=bool", "commit.gpgSign") == "true")
    command = ("commit-tree", *signing, *(("-p", head.id) if head else ()), "-m", subject, "-m", TRAILER, tree)
    try:
        commit = repository.run("-c", "user.useConfigOnly=true", *command).decode().strip()
    except GitError:
        commit = repository.run(*command, env=_FALLBACK_IDENTITY).decode().strip()
    absent = Entry("0", "0" * len(commit))
    ordered = sorted(changes.items(), key=lambda row: row[1] is not None)  # a file may take the place of a folder
    rows = "".join(f"{' '.join(entry or absent)}\t{path}\0" for path, entry in ordered)
    try:
        repository.run(*_NO_HOOKS, "update-index", "-z", "--index-info", input=os.fsencode(rows))
        repository.run(*_NO_HOOKS, "update-ref", "-m", f"commit: {subject}", "HEAD", commit, head.id if head else "")
    except GitError as error:
        raise Refusal(
            f"nothing was committed: {error.message}", "let the other git command end, then try again"
        ) from error
    made = read_head(repository)
    if made is None or made.id != commit:
        raise Refusal("another commit was made at the same moment", "try again")
    return made
