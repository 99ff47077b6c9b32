"""Keeping the wiki up with a branch of the source: fetch, reground, sync, and again."""

import time

from linkgraph.errors import GroundvaultError
from vault.agent.settings import connect_agents
from vault.git.errors import GitError
from vault.git.repository import Repository
from vault.manage.mending.note import refresh_note
from vault.publish.remotes import choose_remote
from vault.runs.decisions import WatchMove, next_watch_move
from vault.runs.kinds.interface import RunRequest
from vault.runs.kinds.reground import Reground
from vault.runs.lifecycle import RunOptions, publish, resume_run, start_run
from vault.runs.record.journal import Journal
from vault.runs.record.reasons import HaltCause, remedy
from vault.runs.record.run import Run
from vault.workspace.location import Location

RETRY_SECONDS = 900


class Watcher:
    """Follows `branch` of the source, or its default branch. Raises at once if the agent or the remote is unfit."""

    def __init__(self, location: Location, source: Repository, branch: str | None, options: RunOptions) -> None:
        connect_agents(options.settings_for(location))
        self._syncs = not location.prefix  # inside its code, a wiki is published once its draft has been accepted
        if self._syncs:
            choose_remote(location)
        self._location = location
        self._source = source
        self._given_branch = branch
        self._options = options
        self._display = options.display
        self._interrupted = False
        self._harmless_commit: str | None = None  # the last one that needed no run
        self._published_commit: str | None = None
        self._noted: tuple[str | None, ...] = ()  # the commits as they were when the note for Obsidian was written
        self._retry_at = 0.0

    def keep_watching(self, interval: float) -> None:
        """Make passes until the user interrupts a run. An error is told once, however long it lasts."""
        self._display.note(f"Watching {self._branch()} of {self._source.root}. Ctrl-C ends this.")
        last_error = None
        while True:
            try:
                self.make_pass()
                last_error = None
            except GroundvaultError as error:
                if error.message != last_error:
                    self._display.note(f"{error.message}; {error.hint or 'it will be tried again'}")
                last_error = error.message
            if self._interrupted:
                return
            time.sleep(interval)

    def make_pass(self) -> bool:
        """Fetch, reground and sync once. Gives whether all went well."""
        commit = self._fetch()
        caught_up = self._catch_up(commit)
        if self._noted != (noted := (commit, self._source.commit_id("HEAD"), self._vault_commit())):
            refresh_note(self._location, self._source.root)
            self._noted = noted
        if not self._syncs or self._interrupted or self._vault_commit() == self._published_commit:
            return caught_up
        held_back = publish(self._location, None, self._display)
        self._published_commit = self._vault_commit()
        return caught_up and not held_back

    def _fetch(self) -> str:
        """The commit that the watched branch is at."""
        if self._source.has_remotes():
            try:
                self._source.fetch()
            except GitError as error:
                raise GroundvaultError(error.message, "check the source's remote") from error
        commit = self._source.commit_id(self._branch())
        if commit is None:
            raise GroundvaultError(f"{self._source.root} has no `{self._branch()}`", "name the branch with --branch")
        return commit

    def _catch_up(self, commit: str) -> bool:
        runs = [run for run in Journal(self._location).runs() if run.follows_commit]
        settings = self._options.settings_for(self._location)
        match next_watch_move(runs, commit, settings):
            case WatchMove.REST:
                return True
            case WatchMove.START:
                return self._start(commit)
            case WatchMove.RESUME:
                if time.monotonic() < self._retry_at:
                    return False
                self._retry_at = time.monotonic() + RETRY_SECONDS  # in case it ends in an error again
                return self._conclude(resume_run(self._location, runs[-1].id, self._options))
            case WatchMove.RESUME_WITH_NEW_SETTINGS:
                return self._conclude(resume_run(self._location, runs[-1].id, self._options, settings))
            case WatchMove.WAIT_FOR_USER:
                raise _waiting_for_user(runs[-1])

    def _start(self, commit: str) -> bool:
        if commit == self._harmless_commit:
            return True
        run = start_run(self._location, RunRequest(Reground(), self._source, commit, unattended=True), self._options)
        if run:
            return self._conclude(run)
        self._harmless_commit = commit
        self._display.note(f"{commit[:7]}: no page drifted")
        return True

    def _conclude(self, run: Run) -> bool:
        self._retry_at = time.monotonic() + RETRY_SECONDS if run.halt else 0.0
        self._interrupted = run.halt is not None and run.halt.cause is HaltCause.SIGNAL
        self._display.show_run(run)
        return run.state == "complete"

    def _branch(self) -> str:
        return self._given_branch or self._source.default_branch() or "HEAD"

    def _vault_commit(self) -> str | None:
        return self._location.require_repository().commit_id("HEAD")


def _waiting_for_user(run: Run) -> GroundvaultError:
    assert run.halt
    next_step = f"`vault runs resume {run.id}` or discard it"
    advice = remedy(run.halt)
    return GroundvaultError(
        f"run {run.id} is {run.state}, since {run.halt.sentence}", f"{advice}; {next_step}" if advice else next_step
    )
