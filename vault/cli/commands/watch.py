"""Fetch the source, reground each time its default branch moves, and sync. It runs until it is stopped.

examples:
  vault watch --max-cost 5            the limit is for each run
  vault watch --once                  one pass, for cron or CI

A wiki inside its code repository is not synced: one pending draft grows until you accept it.
"""

import time
from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from vault.agent.settings import configured_settings, connect_agents
from vault.cli import run_options
from vault.cli.arguments import add_source, open_workspace
from vault.cli.output.terminal import say, tell
from vault.git.errors import GitError
from vault.git.repository import Repository
from vault.publish.remotes import choose_remote
from vault.runs.record.journal import Journal
from vault.runs.record.reasons import HaltCause
from vault.runs.starting import Order
from vault.workspace.location import Location, locate

_OUTAGE_WAIT_SECONDS = 900


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--interval", type=float, default=60, metavar="SECONDS", help="between fetches (default: 60)")
    parser.add_argument("--once", action="store_true", help="make one pass, and exit")
    parser.add_argument("--branch", metavar="REV", help="default: the source's default branch")
    add_source(parser)
    run_options.add_agent_options(parser)


def run(args: Namespace) -> int:
    if not 0 < args.interval < 1e6:
        raise GroundvaultError("--interval is a number of seconds above zero", "try --interval 60")
    location = locate(args.directory)
    watcher = _Watcher(args, location, open_workspace(args).require_source().repository)
    connect_agents(configured_settings(location).overridden(vars(args), args.directory))
    if not location.prefix:
        choose_remote(location)
    if args.once:
        return watcher.look()
    tell(f"Watching {watcher.branch()} of {watcher.source.root}. Ctrl-C ends this.")
    said = None
    while not watcher.interrupted:
        try:
            watcher.look()
            said = None
        except GroundvaultError as error:
            if error.message != said:
                tell(f"{error.message}; {error.hint or 'it will be tried again'}")
            said = error.message
        time.sleep(0 if watcher.interrupted else args.interval)
    return 130


class _Watcher:
    def __init__(self, args: Namespace, location: Location, source: Repository) -> None:
        self.source = source
        self.interrupted = False
        self._args, self._location = args, location
        self._seen: str | None = None
        self._published: str | None = None
        self._retry_at = 0.0

    def branch(self) -> str:
        return self._args.branch or self.source.default_branch() or "HEAD"

    def look(self) -> int:
        if self.source.has_remotes():
            try:
                self.source.fetch()
            except GitError as error:
                raise GroundvaultError(error.message, "check the source's remote") from error
        code = self._reground()
        head = self._location.require_repository().commit_id("HEAD")
        if not self._location.prefix and head != self._published and not self.interrupted:
            code = max(code, run_options.publish(self._location, None))
            self._published = self._location.require_repository().commit_id("HEAD")
        return code

    def _reground(self) -> int:
        """A run that crashed or met an outage is resumed. One that a person or a limit halted waits for a person."""
        commit = self.source.commit_id(self.branch())
        if commit is None:
            raise GroundvaultError(f"{self.source.root} has no `{self.branch()}`", "name the branch with --branch")
        last = next(reversed(Journal(self._location).runs()), None)
        outage = last and last.halt and last.halt.trouble and not last.halt.trouble.is_in_settings
        if last and (last.state == "interrupted" or outage):
            if time.monotonic() < self._retry_at:
                return 1
            done = run_options.resume(self._args, self._location, last.id)
        elif last and last.state in ("paused", "stopped"):
            raise GroundvaultError(f"run {last.id} is {last.state}", f"`vault runs resume {last.id}` or discard it")
        elif commit == self._seen or (last and last.commit == commit):
            return 0
        else:
            order = Order("reground", self.source, unattended=True, commit=commit)
            started, self._seen = run_options.start(self._args, self._location, order), commit
            if started is None:
                tell(f"{commit[:7]}: no page drifted")
                return 0
            done = started
        self._retry_at = time.monotonic() + _OUTAGE_WAIT_SECONDS * (done.state == "paused")
        self.interrupted = done.halt is not None and done.halt.cause is HaltCause.SIGNAL
        for line in run_options.describe(done):
            say(line)
        print(end="", flush=True)
        return int(done.state != "complete")
