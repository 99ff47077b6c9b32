"""What a run needs of an agent: where it sends the source, a command line, and the meaning of what it prints.

An adapter is a module with `connect(preferences) -> Agent`, which raises `GroundvaultError`, with the mending command
as its hint, if the agent is missing, too old or logged out, or would not send the source where the user's own does.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from vault.agent.trouble import Trouble


@dataclass(frozen=True)
class Preferences:
    """What the user has said about one agent. An empty `model` means the adapter's pinned one."""

    environment: Mapping[str, str] = field(repr=False)
    use_api_key: bool = False
    model: str = ""
    profile: str = ""


@dataclass(frozen=True)
class Connection:
    """How an agent reaches its model. `description` tells the user where the source goes and what pays."""

    description: str
    environment: Mapping[str, str] = field(repr=False)
    secrets: Collection[str] = field(repr=False)  # to be hidden wherever the agent's errors quote them


@dataclass(frozen=True)
class AgentTask:
    """What one start of an agent is to do, and the folders that it may use."""

    step: str  # the value of GROUNDVAULT_STEP
    page: str | None
    prompt: str
    source: Path
    draft: Path
    reads_source: bool = True
    budget: float | None = None  # dollars
    questions: Path | None = None  # a file to read
    answers: Path | None = None  # a file to write


@dataclass(frozen=True)
class Launch:
    """How to start the agent's program. The prompt goes to its standard input."""

    argv: list[str]
    cwd: Path


@dataclass(frozen=True)
class Event:
    """Something that an agent reported. An `error` that is no fault of the step's names its `trouble`."""

    kind: Literal["reading", "searching", "writing", "said", "cost", "error", "over-budget"]
    text: str = ""
    cost: float = 0.0
    trouble: Trouble | None = None


class Agent(Protocol):
    """An agent that has been checked, and is ready to be started any number of times."""

    @property
    def name(self) -> str: ...

    @property
    def must_answer(self) -> bool:
        """False for a program that may have been written before there were questions."""

    @property
    def connection(self) -> Connection: ...

    def launch(self, task: AgentTask, private: Path) -> Launch:
        """`private` is a folder for files that hold secrets. It is removed when the agent ends, however that is."""

    def events(self, line: str) -> Iterator[Event]:
        """What one line of the program's standard output means."""

    def trouble_at_exit(self, code: int, printed: bool) -> Trouble | None:
        """What a failing exit code means, if no event explained it. `printed` is whether there was any output."""


def json_object(line: str) -> dict[str, Any]:
    """The JSON object on this line, or an empty one if the line is anything else."""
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
