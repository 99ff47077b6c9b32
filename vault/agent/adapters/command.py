"""Any program as the agent. It is not confined, and where it sends the source is its own affair."""

import os
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.claude import stream_events
from vault.agent.adapters.claude_route import PROVIDERS, ClaudeSetup
from vault.agent.adapters.interface import Agent, AgentTask, Connection, Event, Launch, Preferences, json_object
from vault.agent.credentials import secrets_in, without_api_keys
from vault.agent.programs import find_program
from vault.agent.trouble import Trouble

_MEND = "give --agent-command a program and its arguments; for shell syntax, use `sh -c '...'`"
_TEMPORARY_FAILURE = 75  # EX_TEMPFAIL: how a command says that its service is down
_DEAD_END = "https://pass-use-api-key.invalid"  # no name under .invalid ever resolves


def connect(command: str, preferences: Preferences) -> Agent:
    program, *arguments = split_command(command)
    name, environment = Path(program).name, dict(preferences.environment)
    description = f"{name}, a program of your own"
    if not preferences.use_api_key:
        exported = ClaudeSetup(preferences.environment)
        environment = {key: value for key, value in without_api_keys(environment).items() if key not in PROVIDERS}
        if exported.depends_on_key():
            # Most programs never call Claude, so this is no reason to refuse. One that does must not go elsewhere.
            environment["ANTHROPIC_BASE_URL"] = _DEAD_END
            environment.pop("ANTHROPIC_UNIX_SOCKET", None)
            description += f", which cannot reach {exported.destination()} without --use-api-key"
    connection = Connection(description, environment, secrets_in(environment))
    return Command(name, (find_program(program, _MEND), *arguments), connection)


@dataclass(frozen=True)
class Command:
    name: str
    argv: tuple[str, ...]
    connection: Connection
    must_answer = False

    def launch(self, task: AgentTask, private: Path) -> Launch:
        return Launch(list(self.argv), task.source)

    def events(self, line: str) -> Iterator[Event]:
        """A wrapper may pass on Claude Code's records, and so report activity and cost. Other lines are its answer."""
        record = json_object(line)
        if "type" in record:
            yield from stream_events(record)
        elif line.strip():
            yield Event("said", line.strip())

    def trouble_at_exit(self, code: int, printed: bool) -> Trouble | None:
        return Trouble.OUTAGE if code == _TEMPORARY_FAILURE else None


def split_command(command: str, separator: str = os.sep) -> list[str]:
    """The words of a command. Where a backslash is the `separator` of folders, it escapes nothing."""
    reader = shlex.shlex(command, posix=True)
    reader.whitespace_split, reader.commenters = True, ""
    if separator == "\\":
        reader.escape = ""
    try:
        words = list(reader)
    except ValueError as error:
        raise GroundvaultError(f"the agent command cannot be read: {error}", _MEND) from error
    if not words:
        raise GroundvaultError("the agent command is empty", _MEND)
    return words


def anchored(command: str, folder: Path) -> str:
    """`command`, with the scripts that it names in `folder` by their whole paths.

    It runs in the copy of the source, where `./agent.py` would be missing, or be the untrusted repository's file.
    """

    def whole(word: str) -> str:
        file = folder / os.path.expanduser(word)
        return os.path.abspath(file) if os.path.isfile(file) else word

    program, *arguments = split_command(command)
    if os.path.dirname(program):  # a bare name is looked up on PATH
        program = whole(program)
    return shlex.join([program, *map(whole, arguments)])
