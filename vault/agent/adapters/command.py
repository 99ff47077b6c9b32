"""Any program as the agent."""

import os
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.claude import stream_events
from vault.agent.adapters.interface import Event, Job, Launch, find_program, json_object

_MEND = "give --agent-command a program and its arguments; for shell syntax, use `sh -c '...'`"


@dataclass(frozen=True)
class Command:
    argv: tuple[str, ...]

    @property
    def name(self) -> str:
        return Path(self.argv[0]).name

    def check(self, environment: Mapping[str, str]) -> None:
        find_program(self.argv[0], _MEND)

    def launch(self, job: Job) -> Launch:
        return Launch([find_program(self.argv[0], _MEND), *self.argv[1:]], job.source)

    def events(self, line: str) -> Iterator[Event]:
        """A wrapper may pass on Claude Code's records, and so report activity and cost. Other lines are its answer."""
        record = json_object(line)
        if "type" in record:
            yield from stream_events(record)
        elif line.strip():
            yield Event("said", line.strip())


def anchored(command: str, folder: Path) -> str:
    """`command`, with the scripts that it names in `folder` by their whole paths.

    It runs in the snapshot, where `./agent.py` would be missing, or be the untrusted repository's file of that name.
    """
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise GroundvaultError(f"the agent command cannot be read: {error}", _MEND) from error
    if not words:
        raise GroundvaultError("the agent command is empty", _MEND)

    def whole(position: int, word: str) -> str:
        file = folder / os.path.expanduser(word)
        return os.path.abspath(file) if (position or "/" in word) and os.path.isfile(file) else word

    return shlex.join(whole(position, word) for position, word in enumerate(words))
