"""What a run needs of an agent: a check, a command line, and the meaning of what it prints."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from linkgraph.errors import GroundvaultError

StepKind = Literal["survey", "page", "docs", "repair"]
_CHECK_SECONDS = 60


@dataclass(frozen=True)
class Job:
    """One start of an agent."""

    step: StepKind
    page: str | None
    prompt: str
    source: Path
    draft: Path
    reads_source: bool = True
    budget: float | None = None  # dollars


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    cwd: Path


@dataclass(frozen=True)
class Event:
    """`outage` is no fault of the step's: the service is down, or the quota or the login has run out."""

    kind: Literal["reading", "searching", "writing", "said", "cost", "error", "outage", "over-budget"]
    text: str = ""
    cost: float = 0.0


class Agent(Protocol):
    @property
    def name(self) -> str: ...

    def check(self, environment: Mapping[str, str]) -> None:
        """Raise `GroundvaultError`, with the mending command as its hint, if the agent is missing or logged out."""

    def launch(self, job: Job) -> Launch:
        """The prompt goes to this program's standard input."""

    def events(self, line: str) -> Iterator[Event]:
        """What one line of the program's standard output means."""


def find_program(name: str, hint: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise GroundvaultError(f"the agent `{name}` is not installed, or not on PATH", hint)
    return str(Path(found).absolute())


def succeeds(argv: list[str], environment: Mapping[str, str]) -> bool:
    """Runs in an empty folder, since an agent loads settings from the one that it starts in."""
    with tempfile.TemporaryDirectory() as empty:
        try:
            done = subprocess.run(
                argv, cwd=empty, env=environment, input=b"", capture_output=True, timeout=_CHECK_SECONDS
            )
        except subprocess.TimeoutExpired as error:
            raise GroundvaultError(f"`{' '.join(argv)}` does not answer", "run it yourself to see why") from error
    return done.returncode == 0


def json_object(line: str) -> dict[str, Any]:
    """Empty for a line that is anything else."""
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def dig(value: Any, *keys: str) -> Any:
    """The value under `keys`, or None. Event shapes vary between versions, and a model makes up tool arguments."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
