"""A repository's history, read once and then kept, so that a later command reads only the new commits.

The `git` program walks it: dulwich is hundreds of times slower at that.
"""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from vault.git.program import as_lines, ask, lines, run
from vault.git.repository import Repository
from vault.storage.cache import CacheFile

_HEADER = "%x01%H %P%x02%ct %cs %s"
_LOG = ("log", "-z", "--raw", "-c", "--no-renames", "--no-abbrev", "--topo-order", "--reverse", f"--format={_HEADER}")
_KEPT_TIPS = 100

# A commit's time, its parents, its date, its subject and what it wrote. The time is raised to be later than each
# parent's, so it orders any two commits in the same way whatever else has been read.
_Record = tuple[int, tuple[str, ...], str, str, str]


class Commit(NamedTuple):
    """A commit, as it is shown to the user."""

    id: str
    date: str
    subject: str


class Write(NamedTuple):
    """A commit gave `path` the content `blob`, which is empty for a deletion. `before` has each parent's content."""

    commit: Commit
    path: str
    blob: str
    before: tuple[str, ...]


class CommitLog:
    """Every commit of a repository that has been asked about, with the files that it wrote."""

    def __init__(self, repository: Repository, cache: CacheFile) -> None:
        self.repository = repository
        self.shallow = repository.shallow_commits()
        self._cache = cache
        kept = cache.load()
        if kept.get("shallow") != self.shallow:  # a deepened clone gives old commits new parents
            kept = {}
        self.records: dict[str, _Record] = kept.get("records", {})
        self.writers: dict[str, str] = kept.get("writers", {})  # for each path, the ids of the commits that wrote it
        self._tips: list[str] = kept.get("tips", [])

    def history(self, head: str | None) -> "History":
        """The history of one commit, given by its whole id. Before the first commit there is none."""
        if head is not None and head not in self.records:
            self._read(head)
        return History(self, head)

    def time_of(self, commit: str) -> int:
        time, *_ = self.records[commit]
        return time

    def _read(self, head: str) -> None:
        request = as_lines([head, *(f"^{tip}" for tip in self._tips)])
        output = run(self.repository.root, *_LOG, "--ignore-missing", "--stdin", "--", input=request)
        writers: dict[str, list[str]] = {}
        for chunk in ("\0" + os.fsdecode(output)).split("\0\x01")[1:]:
            header, _, writes = chunk.partition("\0")
            ids, _, about = header.partition("\x02")
            commit, *parents = ids.split()
            if commit not in self.records:
                time, date, subject = about.split(" ", 2)
                later = max((self.time_of(parent) + 1 for parent in parents if parent in self.records), default=0)
                writes = writes.strip("\n\0")
                self.records[commit] = max(int(time or 0), later), tuple(parents), date, subject, writes
                for path in writes.split("\0")[1::2]:
                    writers.setdefault(path, []).append(commit)
        for path, commits in writers.items():
            self.writers[path] = " ".join([self.writers.get(path, ""), *commits])
        self._tips = [*self._tips[-_KEPT_TIPS:], head]
        self._cache.save(
            {"shallow": self.shallow, "records": self.records, "writers": self.writers, "tips": self._tips}
        )


class History:
    """The commits that lead to one commit. Lists of them start with the newest."""

    def __init__(self, log: CommitLog, head: str | None) -> None:
        self.head = head
        self.shallow = log.shallow
        self._log = log
        self._records = log.records
        self._writes: dict[str, list[Write]] = {}
        self._by_path: dict[str, dict[str, str]] = {}  # for a commit, git's raw form of each of its writes
        self._side_branches: dict[str, tuple[set[str], int]] = {}

    def __contains__(self, commit: object) -> bool:
        return commit in self._landed

    def commit(self, commit: str) -> Commit:
        _, _, date, subject, _ = self._records[commit]
        return Commit(commit, date, subject)

    def parents(self, commit: str) -> tuple[str, ...]:
        _, parents, *_ = self._records[commit]
        return parents

    def order(self, commit: str) -> tuple[int, str]:
        """A key that sorts older commits first, and each parent before its children."""
        return self._log.time_of(commit), commit

    def writes(self, path: str) -> list[Write]:
        """What the commits did to one file. A merge counts only where it differs from all of its parents."""
        if path not in self._writes:
            self._writes[path] = [self._write(commit, path) for commit in self._writers(path)]
        return list(self._writes[path])

    def writes_since(self, path: str, base: str) -> list[Write]:
        """Those of `writes` that the commit `base` does not have."""
        return [self._write(commit, path) for commit in self._writers(path) if not self.leads_to(commit, base)]

    def leads_to(self, commit: str, later: str) -> bool:
        """Whether one of these commits is `later`, or an ancestor of it. `later` may be on any branch."""
        if later not in self._side_branches:
            self._side_branches[later] = self._side_branch(later)
        own, fork = self._side_branches[later]
        return commit in own or self._landed[commit] <= fork

    def is_on_main_line(self, commit: str) -> bool:
        """Whether a commit is the head, or is reached from it by first parents."""
        return commit in self._main_line

    def commits_since(self, base: str) -> list[str]:
        """Those that the commit `base` does not have, in no fixed order."""
        return [commit for commit in self._landed if not self.leads_to(commit, base)]

    def paths(self) -> Iterator[str]:
        """Every path that any of the commits wrote."""
        return (
            path for path, commits in self._log.writers.items() if not self._landed.keys().isdisjoint(commits.split())
        )

    def written_by(self, commit: str) -> list[Write]:
        items = self._raw_writes(commit).split("\0")
        return [self._parsed(commit, about, path) for about, path in zip(items[0::2], items[1::2], strict=False)]

    def churn(self, commits: int) -> Counter[str]:
        """How many of the last commits changed each file. Merges do not count."""
        newest_first = sorted(self._landed, key=self.order, reverse=True)
        plain = (commit for commit in newest_first if len(self.parents(commit)) < 2)
        return Counter(write.path for commit in islice(plain, commits) for write in self.written_by(commit))

    @cached_property
    def _main_line(self) -> dict[str, int]:
        """The head and its first parents, numbered from the oldest."""
        line = []
        commit = self.head
        while commit in self._records:
            line.append(commit)
            commit = next(iter(self.parents(commit)), None)
        return {commit: number for number, commit in enumerate(reversed(line))}

    @cached_property
    def _landed(self) -> dict[str, int]:
        """For each commit, the number of the first on the main line that has it. This spares many walks."""
        landed: dict[str, int] = {}
        for tip, number in self._main_line.items():
            pending = [tip]
            while pending:
                commit = pending.pop()
                if commit not in landed and commit in self._records:
                    landed[commit] = number
                    pending += self.parents(commit)
        return landed

    def _side_branch(self, tip: str) -> tuple[set[str], int]:
        """The commits between `tip` and the main line, and the number of the latest there that it has."""
        self._log.history(tip)
        own: set[str] = set()
        fork, pending = -1, [tip]
        while pending:
            commit = pending.pop()
            if commit in self._main_line:
                fork = max(fork, self._main_line[commit])
            elif commit not in own and commit in self._records:
                own.add(commit)
                pending += self.parents(commit)
        return own, fork

    def _writers(self, path: str) -> list[str]:
        commits = (commit for commit in self._log.writers.get(path, "").split() if commit in self._landed)
        return sorted(commits, key=self.order, reverse=True)

    def _raw_writes(self, commit: str) -> str:
        *_, writes = self._records[commit]
        return writes

    def _write(self, commit: str, path: str) -> Write:
        if commit not in self._by_path:
            items = self._raw_writes(commit).split("\0")
            self._by_path[commit] = dict(zip(items[1::2], items[0::2], strict=False))
        return self._parsed(commit, self._by_path[commit][path], path)

    def _parsed(self, commit: str, about: str, path: str) -> Write:
        """`about` is git's raw form: a colon for each parent, the modes, the ids and the kind of change."""
        parents = about.count(":")
        *before, blob = (found if found.strip("0") else "" for found in about.split()[parents + 1 : -1])
        return Write(self.commit(commit), path, blob, tuple(filter(None, before)))


def commit_message(repository: Repository, commit: str) -> tuple[str, str]:
    """A commit's subject and body."""
    subject, _, body = (ask(repository.root, "log", "-1", "--format=%s%n%b", commit, "--") or "").partition("\n")
    return subject, body.strip()


def commit_author(repository: Repository, commit: str) -> str:
    """The name of a commit's author, as the repository's mailmap has it."""
    return ask(repository.root, "log", "-1", "--format=%aN", commit, "--") or ""


def commits_between(repository: Repository, since: str, head: str, most: int) -> list[Commit]:
    """The newest commits that `head` has and `since` lacks."""
    found = ask(repository.root, "log", "--format=%H %cs %s", f"--max-count={most}", f"{since}..{head}", "--")
    return [Commit(*line.split(" ", 2)) for line in lines(found)]


def last_commit_in(repository: Repository, folder: str) -> str | None:
    """The newest commit of the current branch that wrote or deleted a file in this folder."""
    return ask(repository.root, "rev-list", "-1", "HEAD", "--", folder) or None


def last_subject_matching(repository: Repository, pattern: str, since: str | None) -> str | None:
    """The subject of the newest commit since that one whose message matches a regular expression."""
    revisions = f"{since}..HEAD" if since else "HEAD"
    return ask(
        repository.root, "log", "-1", "--format=%s", "-E", f"--grep={pattern}", "--end-of-options", revisions, "--"
    )
