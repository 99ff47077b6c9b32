"""A run's view of its two sides: the draft so far, and the source commit."""

from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.page import decode
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.git.diffs import hunks
from vault.git.file_lists import WORK_TREE, at_commit
from vault.git.past.history import commit_message
from vault.git.repository import Entry, find_repository
from vault.publish.clearance import Clearance
from vault.publish.clearance_facts import read_clearance
from vault.runs.draft.drafts import Contents, Drafts
from vault.runs.record.journal import Journal
from vault.runs.record.run import Run
from vault.runs.source_copy import readable_in
from vault.workspace.location import OWN_FOLDER, Location
from vault.workspace.snapshot import Snapshot
from vault.workspace.workspace import Workspace
from vault.workspace.writing import read_file

BRIEF = f"{OWN_FOLDER}/brief.md"
MAX_BRIEF_BYTES = 40_000
PROMPTS_SETTING = "groundvault.prompts"
_KEPT_DIFFS = 128


class Workbench:
    """Not for several threads at once."""

    def __init__(self, location: Location, run: Run) -> None:
        source = find_repository(Path(run.source)) if Path(run.source).is_dir() else None
        if source is None or source.commit_id(run.commit) is None:
            raise GroundvaultError(f"{run.source} no longer has the commit {run.commit[:7]}", "start a new run")
        self.location, self.run, self.source = location, run, source
        self.journal, self.drafts = Journal(location), Drafts(location)
        self._vault = Workspace(location, source=source.root)
        self.config = self._vault.config
        ignored = self.config.ignored()
        self._judge_of = lru_cache(1)(lambda tip, since: Judge(self.workspace(), since))
        # Many pages cite the same files, and each of these takes a git process.
        self.hunks = lru_cache(_KEPT_DIFFS)(hunks)
        self.commit_message = lru_cache(None)(partial(commit_message, source))
        self.is_ours: Callable[[str], bool] = lambda path: not ignored(path)

    @cached_property
    def readable(self) -> dict[str, Entry]:
        return readable_in(self.workspace().require_source(), self.config.source_exclude)

    @cached_property
    def clearance(self) -> Clearance:
        """What is private in the user's vault, and so must not be named in the index or the log."""
        return read_clearance(self._vault)

    @cached_property
    def brief(self) -> str:
        """What the team wants of its wiki, for every prompt."""
        data = read_file(self.location.root, BRIEF)
        if data is None:  # as in a sparse checkout, or where `watch` has run ahead of the work tree
            base = self.drafts.snapshot(self.run.base)
            data = base.read(BRIEF) if BRIEF in base.hidden else b""
        if len(data) > MAX_BRIEF_BYTES:
            raise GroundvaultError(
                f"{BRIEF} is larger than {MAX_BRIEF_BYTES:,} bytes", "shorten it: each prompt has it"
            )
        return decode(data)

    @cached_property
    def own_prompts(self) -> Path | None:
        """The folder of the user's own prompts."""
        given = self.drafts.repository.setting(PROMPTS_SETTING, "path")
        if given and not (self.drafts.repository.root / given).is_dir():
            raise GroundvaultError(f"{PROMPTS_SETTING} is {given}, which is no folder", "correct it with `git config`")
        return self.drafts.repository.root / given if given else None

    def workspace(self, contents: Contents | None = None) -> Workspace:
        """The draft so far, with `contents` laid over it, and the source commit."""
        run = self.run
        stems_from = at_commit(run.head) if run.head else WORK_TREE
        snapshot = self.drafts.snapshot(run.tip, contents)
        return self._vault.at(stems_from, snapshot=snapshot, source_version=at_commit(run.commit))

    def look(self, contents: Contents | None = None) -> tuple[Snapshot, LinkGraph]:
        workspace = self.workspace(contents)
        return workspace.snapshot, workspace.graph

    def judge(self, contents: Contents | None = None) -> Judge:
        """The judge of the draft itself is kept until the draft moves on, with all that it has found."""
        if contents:
            return Judge(self.workspace(contents), self.run.since)
        return self._judge_of(self.run.tip, self.run.since)

    def verdicts(self) -> dict[str, Verdict]:
        """On each page of the draft that runs may write."""
        judge = self.judge()
        return judge.verdicts(list(filter(self.is_ours, judge.graph.pages)))

    def record(self) -> None:
        """Journal the run. Its ref only keeps the draft's commits from git's garbage collection."""
        self.drafts.point(self.run.ref, self.run.tip)
        self.journal.save(self.run)
