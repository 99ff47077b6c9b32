"""Running the `git` program in one repository, whatever repository the caller's environment points at."""

import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError

# What git exports to a hook. Left in place, they would aim every command at the hook's repository.
_HOOK_VARIABLES = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_NAMESPACE"),
    *("GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH"),
    *("GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)
SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"
_ID_DIGITS = {"sha1": 40, "sha256": 64}
_entry = tuple.__new__  # twice as fast as calling the class


class GitError(GroundvaultError):
    """A git command failed."""


class Entry(NamedTuple):
    mode: str
    id: str


def clean_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in _HOOK_VARIABLES}


def start_git(folder: Path, *args: str, env: Mapping[str, str] | None = None) -> "subprocess.Popen[bytes]":
    """Start git with all three streams piped. Paths are never patterns."""
    try:
        return subprocess.Popen(
            ["git", "-C", str(folder), "--literal-pathspecs", *args],
            env={**clean_environment(), "LC_ALL": "C", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed", "install git and put it on PATH") from error


def run_git(folder: Path, *args: str, input: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    process = start_git(folder, *args, env=env)
    output, complaint = process.communicate(input)
    if process.returncode:
        raise GitError(f"git {args[0]} failed in {folder}: {complaint.decode(errors='replace').strip()}")
    return output


def fields(output: bytes) -> list[str]:
    """The output of a `-z` command."""
    return os.fsdecode(output).split("\0")[:-1]


def _rows(listing: bytes) -> list[tuple[str, str, str]]:
    return [row.partition("\t") for row in fields(listing)]


class Repository(NamedTuple):
    root: Path
    git_dir: Path  # this work tree's own
    common_dir: Path  # shared by linked work trees
    object_format: str

    def run(self, *args: str, input: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
        """Run git at the root. Raises `GitError` if it fails."""
        return run_git(self.root, *args, input=input, env=env)

    def ask(self, *args: str) -> str | None:
        """The text that git prints, or None if it fails: for questions that may have no answer."""
        try:
            return os.fsdecode(self.run(*args)).removesuffix("\n")
        except GitError:
            return None

    def commit_id(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def fork_point(self, revision: str) -> str:
        """The commit where HEAD's history leaves that of `revision`: what `--since` compares with."""
        commit = self.commit_id(revision)
        if commit is None:
            raise GroundvaultError(
                f"`{revision}` is not a commit in {self.root}",
                "fetch it first; on GitHub Actions, check out with `fetch-depth: 0`",
            )
        return self.ask("merge-base", commit, "HEAD") or commit

    def setting(self, key: str) -> str | None:
        return self.ask("config", "--get", key)

    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents this clone lacks. Each seems to have written every file."""
        file = self.common_dir / "shallow"
        return frozenset(file.read_text().split() if file.exists() else ())

    def default_branch(self) -> str | None:
        """As `origin/main` if the remote has it, else as `main`."""
        if named := self.ask("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"):
            return named
        refs = (
            self.ask("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes/origin") or ""
        ).split()
        usual = ("main", "master", "trunk", self.setting("init.defaultBranch"))
        return next((ref for name in usual for ref in (f"origin/{name}", name) if ref in refs), None)

    def is_ancestor(self, older: str, newer: str) -> bool:
        return self.ask("merge-base", "--is-ancestor", older, newer) is not None

    def hash_files(self, paths: list[str], *options: str) -> dict[str, str]:
        """Blob ids of work-tree files, after line-end conversion and filters. The option `-w` stores them."""
        request = b"".join(b'"%b"\n' % b"".join(b"\\%03o" % byte for byte in os.fsencode(path)) for path in paths)
        ids = self.run("hash-object", *options, "--stdin-paths", input=request).decode().split() if paths else []
        return dict(zip(paths, ids, strict=True))

    def tree_entries(self, revision: str, prefix: str = "") -> dict[str, Entry]:
        """Every file under `prefix` (empty, or ending in a slash) in a commit or tree, by its path below `prefix`."""
        listing = self.run("ls-tree", "-rz", "--end-of-options", revision, *([prefix] if prefix else []))
        rows, skip, digits = _rows(listing), len(prefix), _ID_DIGITS[self.object_format]
        return {path[skip:]: _entry(Entry, (about[:6], about[-digits:])) for about, _, path in rows}

    def index_entries(self, prefix: str = "") -> dict[str, Entry]:
        """Like `tree_entries`, for what the next commit will hold."""
        env = self.index_environment()
        listing = self.run("ls-files", "-sz", "--", prefix or ".", env=env)
        skip = len(prefix)
        entries = {path[skip:]: _entry(Entry, (about[:6], about[7:-2])) for about, _, path in _rows(listing)}
        if Entry("100644", self.blob_id(b"")) in entries.values():
            # A file added with `git add -N` is listed as an empty one, but is left out of the commit.
            for path in fields(self.run("diff", "--name-only", "-z", "--no-renames", "--diff-filter=A", env=env)):
                if path.startswith(prefix):
                    entries.pop(path[skip:], None)
        return entries

    def index_environment(self) -> dict[str, str]:
        """`commit -a` and `commit PATH` stage into a temporary index, and name it to the hook."""
        if name := os.environ.get("GIT_INDEX_FILE"):
            index = Path(name).resolve()
            if index.parent == self.git_dir or Path.cwd() == self.root:
                return {"GIT_INDEX_FILE": str(index)}
        return {}

    def renames(self, *diff_args: str) -> dict[str, str]:
        """Old path to new path, from the root, for the two sides that `git diff` would take from `diff_args`."""
        options = ("--name-status", "-z", "-M", "-l0", "--diff-filter=R")
        found = fields(self.run("diff", *options, *diff_args, env=self.index_environment()))
        return dict(zip(found[1::3], found[2::3], strict=True))

    def blob_id(self, content: bytes) -> str:
        return blob_id(content, self.object_format)


def blob_id(content: bytes, object_format: str = "sha1") -> str:
    import hashlib

    return hashlib.new(object_format, b"blob %d\0%b" % (len(content), content)).hexdigest()


def find_repository(folder: Path) -> Repository | None:
    """The repository whose work tree holds `folder`."""
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None
    questions = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format")
    try:
        root, git_dir, common_dir, object_format = os.fsdecode(run_git(folder, "rev-parse", *questions)).splitlines()
    except GitError as error:
        if "not a git repository" in error.message:
            return None
        raise
    return Repository(Path(root), Path(git_dir), (folder / common_dir).resolve(), object_format)
