"""The file of each run. It is rewritten whole and atomically, so a crash leaves it as it was after some step."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Literal

import msgspec
import psutil

from linkgraph.errors import GroundvaultError
from vault.runs.record.exchanges import Exchange
from vault.runs.record.old_journals import from_format_1
from vault.runs.record.run import Run
from vault.storage.files import write_atomically
from vault.storage.locks import locked
from vault.workspace.location import Location

FORMAT = 2
HaltRequest = Literal["pause", "stop"]
_BIRTH_TOLERANCE_SECONDS = 0.05


class Journal:
    """The runs of one vault, and the requests that other commands leave for the one that is running."""

    def __init__(self, location: Location) -> None:
        location.require_repository()
        self.folder = location.state_dir / "runs"

    def sole_writer(self, doing: str) -> AbstractContextManager[None]:
        """The lock that whoever changes a run holds. Raises `Busy` if another process has it."""
        return locked(self.folder / "writer.lock", doing)

    def save(self, run: Run) -> None:
        content = json.dumps({"format": FORMAT, **asdict(run)}, indent=1).encode()
        write_atomically(self._file(run), content, mode=0o600)  # it holds the user's agent command, as typed

    def runs(self) -> list[Run]:
        """Every run, oldest first."""
        return sorted(map(_read, self.folder.glob("*.json")), key=lambda run: run.started)

    def newest(self) -> Run | None:
        runs = self.runs()
        return runs[-1] if runs else None

    def find(self, name: str) -> Run:
        """The run with this id, or whose id starts or ends so."""
        found = [run for run in self.runs() if run.id.startswith(name) or run.id.endswith(name)]
        if len(found) != 1:
            raise GroundvaultError(f"`{name}` names {len(found) or 'no'} runs", "`vault runs` lists them")
        return found[0]

    def add_exchanges(self, run: Run, exchanges: Sequence[Exchange]) -> None:
        """These are kept beside the run's file, which is rewritten at each step and so must stay small."""
        if exchanges:
            descriptor = os.open(self._exchanges_file(run), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600)
            with open(descriptor, "a", encoding="utf-8") as file:
                file.writelines("\n" + json.dumps(msgspec.to_builtins(exchange)) for exchange in exchanges)

    def exchanges(self, run: Run) -> list[Exchange]:
        """In the order of the steps. A line that a crash has torn is left out."""
        file = self._exchanges_file(run)
        found = []
        for line in file.read_bytes().split(b"\n") if file.exists() else ():
            with suppress(ValueError):
                found.append(msgspec.convert(json.loads(line), Exchange))
        return found

    def ask(self, run: Run, request: HaltRequest) -> None:
        """Leave a request for the run's process."""
        write_atomically(self._request_file(run), request.encode(), durable=False)

    def asked(self, run: Run) -> str:
        """The request that was left for this run, if any."""
        try:
            return self._request_file(run).read_text()
        except FileNotFoundError:
            return ""

    def withdraw_request(self, run: Run) -> None:
        self._request_file(run).unlink(missing_ok=True)

    def forget(self, run: Run) -> None:
        self.withdraw_request(run)
        self._exchanges_file(run).unlink(missing_ok=True)
        self._file(run).unlink()

    def _file(self, run: Run) -> Path:
        return self.folder / f"{run.id}.json"

    def _exchanges_file(self, run: Run) -> Path:
        return self.folder / f"{run.id}.exchanges"

    def _request_file(self, run: Run) -> Path:
        return self.folder / f"{run.id}.request"


def this_process() -> tuple[int, float]:
    return os.getpid(), _birth(psutil.Process())


def _birth(process: psutil.Process) -> float:
    """When the process began, in a form that setting the clock does not change.

    Linux counts from the boot. Other systems record the moment itself, and it is their time of boot that wavers.
    """
    since = psutil.boot_time() if sys.platform == "linux" else 0
    return round(process.create_time() - since, 2)


def _is_alive(pid: int, birth: float) -> bool:
    """Whether that very process still runs. A later one with the same pid has another time of birth."""
    try:
        process = psutil.Process(pid)
        return process.status() != psutil.STATUS_ZOMBIE and abs(_birth(process) - birth) < _BIRTH_TOLERANCE_SECONDS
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
