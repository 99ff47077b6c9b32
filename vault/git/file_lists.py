"""Which files a repository has: in a commit, in the index and in the work tree."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from vault.git.program import as_fields, ask, fields, run
from vault.git.repository import FILE_MODE, Entry, Repository, find_repository

_ID_DIGITS = {"sha1": 40, "sha256": 64}


class Version(NamedTuple):
    """One version of a repository's files: the work tree, the index, or a commit."""

    kind: Literal["work tree", "index", "commit"]
    commit: str = ""


WORK_TREE = Version("work tree")
INDEX = Version("index")


def at_commit(commit: str) -> Version:
    return Version("commit", commit)


def tree_entries(repository: Repository, revision: str, prefix: str = "") -> dict[str, Entry]:
    """Every file under `prefix` (empty, or ending in a slash) in a commit or tree, by its path below `prefix`."""
    listing = run(repository.root, "ls-tree", "-rz", "--end-of-options", revision, *filter(None, [prefix]))
    skip, digits = len(prefix), _ID_DIGITS[repository.object_format]
    return {path[skip:]: Entry(about[:6], about[-digits:]) for about, _, path in _rows(listing)}


def index_entries(repository: Repository, prefix: str = "") -> dict[str, Entry]:
    """Like `tree_entries`, for what the next commit will hold."""
    env, skip = index_environment(repository), len(prefix)
    listing = run(repository.root, "ls-files", "-sz", "--", prefix or ".", env=env)
    entries = {path[skip:]: Entry(about[:6], about[7:-2]) for about, _, path in _rows(listing)}
    if Entry(FILE_MODE, repository.blob_id(b"")) in entries.values():
        # A file added with `git add -N` is listed as an empty one, but is left out of the commit.
        options = ("--name-only", "-z", "--no-renames", "--diff-filter=A", "--", prefix or ".")
        for path in fields(run(repository.root, "--no-optional-locks", "diff", *options, env=env)):
            entries.pop(path[skip:], None)
    return entries


def index_environment(repository: Repository) -> dict[str, str]:
    """`commit -a` and `commit PATH` stage into a temporary index, and name it to the hook."""
    name = os.environ.get("GIT_INDEX_FILE")
    if not name:
        return {}
    index = Path(name).resolve()
    in_a_git_dir = (index.parent / "HEAD").exists()
    belongs_here = index.parent.samefile(repository.git_dir) if in_a_git_dir else Path.cwd() == repository.root
    return {"GIT_INDEX_FILE": str(index)} if belongs_here and index.parent.is_dir() else {}


def is_being_committed(repository: Repository) -> bool:
    """In a hook: whether the commit is being made in this repository, and not in one around it or beside it."""
    return bool(index_environment(repository)) or find_repository(Path.cwd()) == repository


def tracked_files(repository: Repository, path: str = "") -> list[str]:
    """The files in the index that are at or under `path`, from the root."""
    return _listed(repository, path, "--cached")


def untracked_files(repository: Repository, path: str = "") -> list[str]:
    """The files that git neither tracks nor ignores."""
    return _listed(repository, path, "--others", "--exclude-standard")


def unstaged_files(repository: Repository, path: str = "") -> list[str]:
    """The files that differ from the index: edited, deleted, or new and not ignored."""
    return _listed(repository, path, "--modified", "--others", "--exclude-standard")


def ignored_files(repository: Repository, path: str = "") -> list[str]:
    """The untracked files that git ignores. A folder that it ignores whole stands for its files, with a slash."""
    return _listed(repository, path, "--others", "--ignored", "--exclude-standard", "--directory")


def is_ignored(repository: Repository, path: str) -> bool:
    return ask(repository.root, "--no-literal-pathspecs", "check-ignore", "--", f"./{path}") is not None


def not_checked_out(repository: Repository, prefix: str = "") -> dict[str, Entry]:
    """The files that a sparse checkout leaves off the disk, by their paths below `prefix`."""
    if not (repository.git_dir / "info" / "sparse-checkout").exists():
        return {}
    listing = run(repository.root, "ls-files", "-stz", "--", prefix or ".")
    return {
        path[len(prefix) :]: Entry(about[2:8], about[9:-2])
        for about, _, path in _rows(listing)
        if about.startswith("S") and not os.path.lexists(repository.root / path)
    }


def attribute_values(repository: Repository, name: str, paths: Collection[str]) -> dict[str, str]:
    """The value of a git attribute for each of these paths that has one. An attribute with no value reads "set"."""
    if not paths:
        return {}
    found = fields(run(repository.root, "check-attr", "-z", "--stdin", name, input=as_fields(paths)))
    values = zip(found[0::3], found[2::3], strict=True)
    return {path: value for path, value in values if value != "unspecified"}


def filtered_files(repository: Repository, paths: Collection[str]) -> dict[str, str]:
    """The paths that git stores in another form than the user sees, such as LFS's, each with its filter's name."""
    return {path: name for path, name in attribute_values(repository, "filter", paths).items() if name != "unset"}


def hash_files(repository: Repository, paths: list[str], *, store: bool = False) -> dict[str, str]:
    """The blob ids of work-tree files, after line-end conversion and filters. With `store`, git keeps the blobs."""
    if not paths:
        return {}
    request = b"".join(_quoted(os.fsencode(path)) + b"\n" for path in paths)
    options = ["-w"] if store else []
    ids = run(repository.root, "hash-object", *options, "--stdin-paths", input=request).decode().split()
    return dict(zip(paths, ids, strict=True))


def hash_content(repository: Repository, path: str, content: bytes, *, store: bool = False) -> str:
    """The blob id that these very bytes would have as the work-tree file at `path`."""
    options = ["-w"] if store else []
    return run(repository.root, "hash-object", *options, "--stdin", f"--path={path}", input=content).decode().strip()


def _quoted(path: bytes) -> bytes:
    return b'"%b"' % b"".join(b"\\%03o" % byte for byte in path)


def _listed(repository: Repository, path: str, *options: str) -> list[str]:
    return fields(
        run(repository.root, "ls-files", "-z", *options, "--", path or ".", env=index_environment(repository))
    )


def _rows(listing: bytes) -> Iterable[tuple[str, str, str]]:
    return [row.partition("\t") for row in fields(listing)]
