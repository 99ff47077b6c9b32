"""The record of each run. It is rewritten whole and atomically, so a crash leaves it as it was after some step."""

import json
import os
import time
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

import psutil

from linkgraph.errors import GroundvaultError
from vault.storage.files import write_atomically
from vault.workspace.location import Location

FORMAT = 1
Kind = Literal["sweep", "reground"]
State = Literal["running", "interrupted", "paused", "stopped", "incomplete", "complete", "superseded", "discarded"]
Request = Literal["pause", "stop"]
RESUMABLE: tuple[State, ...] = ("interrupted", "paused", "stopped", "incomplete")

# Reasons that are acted on as well as shown. Journals store them, so their words are part of the format.
BY_SIGNAL, OUTAGE, AS_DRAFT = "it was interrupted", "is not available", "it is a draft"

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
    choice: dict[str, Any] = field(default_factory=dict)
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
    reason: str = ""  # for its state
    waits: str = ""  # why its result was not applied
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
        write_atomically(self._file(run), json.dumps({"format": FORMAT, **asdict(run)}, indent=1).encode())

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
        file = self._file(run).with_suffix(".request")
        return file.read_text() if file.exists() else ""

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
    """In seconds since boot, which setting the clock does not change."""
    return round(process.create_time() - psutil.boot_time(), 2)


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
        if fields.pop("format") > FORMAT:
            raise GroundvaultError(f"a newer groundvault wrote {file}", "upgrade groundvault")
        run = Run(**fields)
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise GroundvaultError(
            f"{file} is damaged", f"delete it; its pages are in refs/vault/runs/{file.stem}"
        ) from error
    if run.state == "running" and not _is_alive(*run.process):
        run.state = "interrupted"
    return run
