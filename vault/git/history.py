"""Questions to a repository's history. The `git` program answers them: dulwich is hundreds of times slower here."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from vault.git.repository import GitError, Repository, fields
from vault.source.tree import SourceTree

# Whatever the user's config says, a log is plain and complete.
_LOG = ("log", "-z", "--root", "--no-show-signature", "--no-follow", "--no-color", "--no-abbrev", "--date-order")
_FORMAT = "--format=%x01%H %cs %s"
_WORDS_PER_GREP = 500


class Commit(NamedTuple):
    id: str
    date: str
    subject: str


class Write(NamedTuple):
    """A commit gave `path` the content `blob`. `before` is the path and blob in each parent that had the file."""

    commit: Commit
    path: str
    blob: str
    before: tuple[tuple[str, str], ...]


def writes(repository: Repository, revisions: Sequence[str], folder: str, renames: bool = True) -> list[Write]:
    """What these commits did under `folder`, children before parents, with edits made in a merge."""
    options = ("--raw", "-c", "--combined-all-paths", *(("-M", "-l0") if renames else ("--no-renames",)))
    output = repository.run(*_LOG, _FORMAT, *options, "--end-of-options", *revisions, "--", *filter(None, [folder]))
    return list(_read_writes(iter(fields(output))))


def _read_writes(items: Iterator[str]) -> Iterator[Write]:
    commit = Commit("", "", "")
    for item in items:
        item = item.lstrip("\n")
        if item.startswith("\x01"):
            commit = Commit(*item[1:].split(" ", 2))
        elif item.startswith(":"):
            parents = item.count(":")
            *ids, status = item.split()[parents + 1 :]
            paths = [next(items) for _ in range(parents + 1 if parents > 1 or status[0] in "RC" else 1)]
            before = tuple((path, blob) for path, blob in zip(paths, ids[:-1], strict=False) if blob.strip("0"))
            yield Write(commit, paths[-1], ids[-1] if ids[-1].strip("0") else "", before)


def churn(repository: Repository, head: str, commits: int) -> dict[str, int]:
    """How many of the last commits changed each file, the most changed first."""
    options = ("--format=", "--name-only", "--no-renames", "--no-merges", f"--max-count={commits}")
    return dict(Counter(filter(None, fields(repository.run(*_LOG, *options, head, "--")))).most_common())


def renamed_in(repository: Repository, commit: str) -> dict[str, str]:
    """Old path to new, for one commit against its first parent."""
    try:
        return repository.renames(f"{commit}^", commit, "--")
    except GitError:  # it has no parent here
        return {}


def last_removal(repository: Repository, head: str, path: str) -> str | None:
    """The last commit that deleted or renamed a file, or a file in a folder."""
    options = ("-1", "--format=%H", "--no-patch", "--no-renames", "--diff-filter=D")
    return (repository.ask(*_LOG, *options, head, "--", path) or "").strip("\0\n") or None


def words_present(tree: SourceTree, words: Collection[str], outside: str) -> dict[str, set[str]]:
    """The files that hold each of these whole words, but for those under the folder `outside`."""
    found: dict[str, set[str]] = {word: set() for word in words}
    version = tree.diff_args or ("--untracked",)
    skip = len(f"{tree.commit}:") if version == (tree.commit,) else 0
    ordered = sorted(words)
    for start in range(0, len(ordered), _WORDS_PER_GREP):
        # Each word is an identifier, so it means itself. One alternation is far quicker than many fixed strings.
        patterns = ("-E", "-e", "|".join(ordered[start : start + _WORDS_PER_GREP]))
        options = (
            "--text",
            "-z",
            "-o",
            "-w",
            "--no-color",
            "--no-line-number",
            "--no-column",
            "--no-recurse-submodules",
        )
        try:
            output = tree.repository.run("grep", *options, *patterns, *version, env=tree.repository.index_environment())
        except GitError as error:
            if not error.message.endswith(": "):  # with nothing found, git fails and says nothing
                raise
            continue
        for row in os.fsdecode(output).split("\n"):
            path, _, word = row[skip:].rpartition("\0")
            if word in found and not (outside and path.startswith(outside)):
                found[word].add(path)
    return found
