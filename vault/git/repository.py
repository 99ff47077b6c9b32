"""A git repository: where it is, its settings, and what its branches and revisions name."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from vault.git.errors import GitError
from vault.git.program import ask, lines, run

SYMLINK_MODE = "120000"
SUBMODULE_MODE = "160000"
FILE_MODE = "100644"
EXECUTABLE_MODE = "100755"


class Entry(NamedTuple):
    """A file as git lists it."""

    mode: str
    id: str


class Repository(NamedTuple):
    """One work tree of a repository."""

    root: Path
    git_dir: Path  # this work tree's own
    common_dir: Path  # shared by linked work trees
    object_format: str

    def commit_id(self, revision: str) -> str | None:
        return ask(self.root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def merge_base(self, one: str, other: str) -> str | None:
        return ask(self.root, "merge-base", one, other)

    def fork_point(self, revision: str) -> str:
        """The commit where HEAD's history leaves that of `revision`: what `--since` compares with."""
        commit = self.commit_id(revision)
        if commit is None:
            raise GroundvaultError(
                f"`{revision}` is not a commit in {self.root}",
                "fetch it first; on GitHub Actions, check out with `fetch-depth: 0`",
            )
        return self.merge_base(commit, "HEAD") or commit

    def is_ancestor(self, older: str, newer: str) -> bool:
        return ask(self.root, "merge-base", "--is-ancestor", older, newer) is not None

    def shallow_commits(self) -> frozenset[str]:
        """The commits whose parents this clone lacks. Each seems to have written every file."""
        file = self.common_dir / "shallow"
        return frozenset(file.read_text().split() if file.exists() else ())

    def merge_heads(self) -> list[str]:
        """The other parents of the next commit, while a merge is under way."""
        file = self.git_dir / "MERGE_HEAD"
        if file.exists():
            return file.read_text().split()
        # A merge with no conflicts runs its hook before it writes that file, and names the commits in variables.
        named = (name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_"))
        return [commit for commit in named if self.commit_id(commit)]

    def current_branch(self) -> str | None:
        """None if HEAD is detached."""
        return ask(self.root, "symbolic-ref", "--quiet", "--short", "HEAD")

    def default_branch(self) -> str | None:
        """The main branch: as `origin/main` if the remote has it, and else as `main`."""
        if named := ask(self.root, "symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD"):
            return named
        listing = ask(self.root, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads", "refs/remotes/origin")
        refs = (listing or "").split()
        usual = ("main", "master", "trunk", self.setting("init.defaultBranch"))
        return next((ref for name in usual for ref in (f"origin/{name}", name) if ref in refs), None)

    def has_remotes(self) -> bool:
        return bool(ask(self.root, "remote"))

    def fetch(self) -> None:
        run(self.root, "fetch", "--quiet", env={"GIT_TERMINAL_PROMPT": "0"})

    def hooks_folder(self) -> Path:
        folder = os.fsdecode(run(self.root, "rev-parse", "--git-path", "hooks")).removesuffix("\n")
        return (self.root / folder).resolve()

    def setting(self, key: str, kind: str | None = None) -> str | None:
        """A value of git config. `kind` is "bool" or "path", for git to put it in its one form."""
        typed = [f"--type={kind}"] if kind else []
        return ask(self.root, "config", *typed, "--get", key)

    def settings_matching(self, pattern: str) -> dict[str, str]:
        """The values whose keys match a regular expression."""
        rows = (ask(self.root, "config", "-z", "--get-regexp", pattern) or "").split("\0")[:-1]
        return {key: value for key, _, value in (row.partition("\n") for row in rows)}

    def local_settings(self, key: str) -> list[str]:
        """Every value of a key in this repository's own config, which a clone cannot bring."""
        return lines(ask(self.root, "config", "--local", "--get-all", key))

    def set_setting(self, key: str, value: str) -> None:
        run(self.root, "config", "--local", "--replace-all", key, value)

    def add_setting(self, key: str, value: str) -> None:
        """Give a key one more value."""
        run(self.root, "config", "--local", "--add", key, value)

    def unset_setting(self, key: str, value: str | None = None) -> None:
        """Remove one value of a key, or all of them. It is no error if there is none."""
        which = [key] if value is None else ["--fixed-value", key, value]
        ask(self.root, "config", "--local", "--unset-all", *which)

    def remove_settings(self, section: str) -> None:
        run(self.root, "config", "--local", "--remove-section", section)

    def blob_id(self, content: bytes) -> str:
        return blob_id(content, self.object_format)


def blob_id(content: bytes, object_format: str = "sha1") -> str:
    import hashlib

    return hashlib.new(object_format, b"blob %d\0%b" % (len(content), content)).hexdigest()


def has_id(content: bytes, blob: str) -> bool:
    """Whether these are the bytes that a blob id names."""
    return blob == blob_id(content, "sha1" if len(blob) == 40 else "sha256")


def find_repository(folder: Path) -> Repository | None:
    """The repository whose work tree holds `folder`."""
    repository, _ = find_place(folder)
    return repository


def find_place(folder: Path) -> tuple[Repository | None, str]:
    """The repository around `folder`, and the folder's path in it: empty, or ending in a slash.

    The path is as the disk spells it, which on macOS need not be as it was typed.
    """
    if not any((parent / ".git").exists() for parent in (folder, *folder.parents)):
        return None, ""
    questions = ("--show-toplevel", "--absolute-git-dir", "--git-common-dir", "--show-object-format", "--show-prefix")
    try:
        answers = os.fsdecode(run(folder, "rev-parse", *questions))
    except GitError as error:
        if "not a git repository" in error.message:
            return None, ""
        raise
    root, git_dir, common_dir, object_format, prefix = answers.removesuffix("\n").split("\n", 4)
    return Repository(Path(root), Path(git_dir), (folder / common_dir).resolve(), object_format), prefix


def create_repository(folder: Path) -> None:
    run(folder, "init", "--quiet")


def git_version() -> tuple[int, ...]:
    """The version of the installed program, as in (2, 39, 5)."""
    return tuple(map(int, re.findall(r"\d+", run(Path(), "version").decode())[:3]))
