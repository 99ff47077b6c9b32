"""What is not committed yet, and staging or committing exactly some of it."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from linkgraph.errors import Refusal
from vault.git.errors import GitError
from vault.git.file_lists import index_entries
from vault.git.program import NO_HOOKS, as_fields, ask, failure, fields, run, start
from vault.git.repository import Entry, Repository

TRAILER = "Committed-by: groundvault"
_ROLES = ("AUTHOR", "COMMITTER")
_CONFIGURED_ONLY = ("-c", "user.useConfigOnly=true")  # or git makes up an identity from this computer's name
_FALLBACK_IDENTITY = {
    f"GIT_{role}_{field}": value
    for role in _ROLES
    for field, value in (("NAME", "groundvault"), ("EMAIL", "groundvault@localhost"))
}
_FILES_OF_OPERATIONS = {"MERGE_HEAD": "merge", "rebase-merge": "rebase", "rebase-apply": "rebase"}
_REFS_OF_OPERATIONS = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}  # no files, under reftable
# git reports what it cannot look at on standard error, and carries on as if nothing there had changed.
_UNSEEN = re.compile(r"^warning: could not open directory '(.*)': (.*)$|^(?!warning: )(.+): (Permission denied)$", re.M)


class Head(NamedTuple):
    """The commit that is checked out."""

    id: str
    tree: str
    time: int


class Uncommitted(NamedTuple):
    """The paths, below a prefix, that may differ between HEAD and the work tree.

    `unreadable` gives a reason for each file, or folder with a trailing slash, that git could not look at.
    """

    paths: list[str]
    unreadable: dict[str, str]


def read_head(repository: Repository) -> Head | None:
    found = ask(repository.root, "log", "-1", "--format=%H %T %ct", "HEAD", "--")
    if not found:
        return None
    commit, tree, time = found.split()
    return Head(commit, tree, int(time))


def uncommitted(repository: Repository, prefix: str) -> Uncommitted:
    """What `git status` shows under `prefix`."""
    options = ("--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
    process = start(repository.root, "--no-optional-locks", "status", *options, "--", prefix or ".")
    output, complaints = process.communicate()
    if process.returncode:
        raise failure(repository.root, ["status"], complaints)
    unreadable = {}
    for folder, folder_reason, file, file_reason in _UNSEEN.findall(os.fsdecode(complaints)):
        if (folder or file).startswith(prefix):
            unreadable[(folder or file).removeprefix(prefix)] = f"cannot be read: {folder_reason or file_reason}"
    return Uncommitted(list(dict.fromkeys(row[3 + len(prefix) :] for row in fields(output))), unreadable)


def operation_under_way(repository: Repository) -> str | None:
    """The name of the merge, rebase or the like that the user has begun and not finished."""
    for file, name in _FILES_OF_OPERATIONS.items():
        if (repository.git_dir / file).exists():
            return name
    return next((name for ref, name in _REFS_OF_OPERATIONS.items() if repository.commit_id(ref)), None)


def has_our_commit(repository: Repository) -> bool:
    """Whether this tool has ever committed on the current branch."""
    return bool(ask(repository.root, "log", "-1", "--format=%H", "--fixed-strings", f"--grep={TRAILER}"))


def move_tracked(repository: Repository, old: str, new: str) -> None:
    """Move a file or folder on disk and in the index."""
    run(repository.root, *NO_HOOKS, "mv", "--", old, new)


def stage(repository: Repository, paths: Collection[str]) -> None:
    """Put these paths in the index as they are on disk, whether they are new, edited or deleted."""
    if paths:
        run(repository.root, *NO_HOOKS, "update-index", "--add", "--remove", "-z", "--stdin", input=as_fields(paths))


def commit_changes(
    repository: Repository, head: Head | None, changes: Mapping[str, Entry | None], subject: str
) -> Head:
    """Commit these very blobs on top of `head`, whatever the files hold by now. Other staged changes stay staged.

    No hook runs. git makes the commit, so that the user's identity and signing apply.
    If that fails, the index is as it was.
    """
    from vault.git.objects.object_writer import ObjectWriter

    tree = ObjectWriter(repository).write_tree(head.tree if head else None, changes)
    commit = _commit_tree(repository, tree, head, subject)
    staged = index_entries(repository)
    expected = head.id if head else ""
    try:
        set_in_index(repository, changes)
        run(repository.root, *NO_HOOKS, "update-ref", "-m", f"commit: {subject}", "HEAD", commit, expected)
    except GitError as error:
        with suppress(GitError):
            set_in_index(repository, {path: staged.get(path) for path in changes})
        hint = "let the other git command end, then try again"
        raise Refusal(f"nothing was committed: {error.message}", hint) from error
    return Head(commit, tree, int(run(repository.root, "log", "-1", "--format=%ct", commit, "--")))


def _commit_tree(repository: Repository, tree: str, head: Head | None, subject: str) -> str:
    signing = ["-S"] if repository.setting("commit.gpgSign", "bool") == "true" else []
    parent = ["-p", head.id] if head else []
    command = ("commit-tree", *signing, *parent, "-m", subject, "-m", TRAILER, tree)
    has_identity = all(ask(repository.root, *_CONFIGURED_ONLY, "var", f"GIT_{role}_IDENT") for role in _ROLES)
    try:
        return run(repository.root, *command, env=None if has_identity else _FALLBACK_IDENTITY).decode().strip()
    except GitError as error:
        hint = "see that `git commit` works here, with its signing key if it has one, then try again"
        raise GitError(f"nothing was committed: {error.message}", hint) from error


def set_in_index(repository: Repository, changes: Mapping[str, Entry | None]) -> None:
    absent = Entry("0", "0" * len(repository.blob_id(b"")))
    removals_first = sorted(changes, key=lambda path: changes[path] is not None)  # a file may replace a folder
    rows = (f"{' '.join(changes[path] or absent)}\t{path}" for path in removals_first)
    run(repository.root, *NO_HOOKS, "update-index", "-z", "--index-info", input=as_fields(rows))
