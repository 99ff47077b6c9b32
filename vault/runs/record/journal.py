"""The record of each run. It is rewritten whole and atomically, so a crash leaves it as it was after some step."""

import json
import os
import sys
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

import msgspec
import psutil

from linkgraph.errors import GroundvaultError
from vault.agent.settings import AgentSettings
from vault.runs.record.old_journals import from_format_1
from vault.runs.record.reasons import Halt, Wait
from vault.storage.files import write_atomically
from vault.workspace.location import Location

FORMAT = 2
Kind = Literal["sweep", "reground"]
State = Literal["running", "interrupted", "paused", "stopped", "incomplete", "complete", "superseded", "discarded"]
Request = Literal["pause", "stop"]
RESUMABLE: tuple[State, ...] = ("interrupted", "paused", "stopped", "incomplete")

SURVEY, DOCS = "(survey)", "(docs)"  # the other steps go by their pages' paths


@dataclass
class Run:
    """`base` and `tip` are commits of the vault: what is not yet applied is the difference between them."""

    id: str
    kind: Kind
    source: str
    commit: str  # of the source
    base: str
    tip: str
    head: str | None  # the vault's commit when the run began
    start: str = ""  # the draft before the first step
    since: str | None = None  # where a reground's range starts
    title: str = ""
    review: bool = False  # the result waits for `accept`, however clean it is
    settings: AgentSettings = field(default_factory=AgentSettings)
    queue: list[str] = field(default_factory=list)
    obsolete: list[str] = field(default_factory=list)  # pages to delete if the run completes
    done: list[str] = field(default_factory=list)
    failed: dict[str, str] = field(default_factory=dict)
    written: list[str] = field(default_factory=list)
    summary: str = ""  # what a reground's survey said of the change
    cost: float = 0.0
    state: State = "running"
    ended: bool = False  # every step was tried
    completed: bool = False  # and none failed; unlike `state`, this outlasts being superseded
    halt: Halt | None = None
    waits: Wait | None = None
    applied: str | None = None  # the commit on the vault's branch
    started: float = field(default_factory=time.time)
    process: tuple[int, float] = (0, 0.0)

    @property
    def pending(self) -> bool:
        return self.base != self.tip and self.state not in ("superseded", "discarded")

    @property
    def finished_pages(self) -> list[str]:
        done = set(self.done)
        return [path for path in self.queue if path in done]

    @property
    def ref(self) -> str:
        return f"refs/vault/runs/{self.id}"


class Journal:
    def __init__(self, location: Location) -> None:
        location.require_repository()
        self.folder = location.state_dir / "runs"
        self.lock = self.folder / "writer.lock"

    def save(self, run: Run) -> None:
        write_atomically(self._file(run), json.dumps({"format": FORMAT, **asdict(run)}, indent=1).encode(), mode=0o600)

    def runs(self) -> list[Run]:
        """Oldest first."""
        return sorted(map(_read, self.folder.glob("*.json")), key=lambda run: run.started)

    def find(self, name: str) -> Run:
        """By its id, or the start or the end of it."""
        found = [run for run in self.runs() if run.id.startswith(name) or run.id.endswith(name)]
        if len(found) != 1:
            raise GroundvaultError(f"`{name}` names {len(found) or 'no'} runs", "`vault runs` lists them")
        return found[0]

    def ask(self, run: Run, request: Request | None) -> None:
        """Leave a request for the run's process, or with None withdraw it."""
        file = self._file(run).with_suffix(".request")
        write_atomically(file, request.encode(), durable=False) if request else file.unlink(missing_ok=True)

    def asked(self, run: Run) -> str:
        try:
            return self._file(run).with_suffix(".request").read_text()
        except FileNotFoundError:
            return ""

    def forget(self, run: Run) -> None:
        self.ask(run, None)
        self._file(run).unlink()

    def _file(self, run: Run) -> Path:
        return self.folder / f"{run.id}.json"


def new_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M')}-{os.urandom(2).hex()}"


def this_process() -> tuple[int, float]:
    return os.getpid(), _birth(psutil.Process())


def _birth(process: psutil.Process) -> float:
    """When the process began, in a form that setting the clock does not change.

    Linux counts from the boot. Other systems record the moment itself, and it is their time of boot that wavers.
    """
    since = psutil.boot_time() if sys.platform == "linux" else 0
    return round(process.create_time() - since, 2)


def _is_alive(pid: int, birth: float) -> bool:
    """A later process with the same pid has another time of birth."""
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and abs(_birth(process) - birth) < 0.05
    except psutil.Error:
        return False


def _read(file: Path) -> Run:
    try:
        fields = json.loads(file.read_bytes())
        if fields["format"] > FORMAT:
            raise GroundvaultError(f"a newer groundvault wrote {file}", "upgrade groundvault")
        run = msgspec.convert(from_format_1(fields) if fields["format"] == 1 else fields, Run)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise GroundvaultError(
            f"{file} is damaged", f"delete it; its pages are in refs/vault/runs/{file.stem}"
        ) from error
    if run.state == "running" and not _is_alive(*run.process):
        run.state = "interrupted"
    return run
