"""Which agent runs, and how: from flags, the environment and git config, and never from a file that a clone brings."""

import os
import shlex
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.claude import Claude
from vault.agent.adapters.codex import Codex
from vault.agent.adapters.command import Command, anchored
from vault.agent.adapters.interface import Agent
from vault.git.repository import clean_environment
from vault.workspace.location import Location

_BUILT_IN: dict[str, type[Claude | Codex]] = {"claude": Claude, "codex": Codex}
# Each of these silently takes the place of a subscription login.
_BILLING_VARIABLES = (
    *("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CODEX_API_KEY", "OPENAI_API_KEY"),
    *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"),
)
_OUR_VARIABLES = ("GROUNDVAULT_TOKEN", "GROUNDVAULT_DB", "GROUNDVAULT_PAGE")
_BOOLEANS = {**dict.fromkeys(("true", "yes", "on", "1"), True), **dict.fromkeys(("false", "no", "off", "0"), False)}


@dataclass(frozen=True)
class Choice:
    """A field `step_timeout` is `--step-timeout`, `GROUNDVAULT_STEP_TIMEOUT` or git's `groundvault.stepTimeout`."""

    agent: str = "claude"
    agent_command: str = ""
    model: str = ""
    fallback_agent: str = ""  # a built-in name, or a command
    use_api_key: bool = False
    jobs: int = 3
    step_timeout: float = 2700.0
    idle_timeout: float = 600.0

    def agents(self) -> list[Agent]:
        """The agent, then its fallback if there is one. The model is the first one's alone."""
        first = _agent(self.agent_command) if self.agent_command else _agent(self.agent, self.model)
        return [first, _agent(self.fallback_agent)] if self.fallback_agent else [first]

    def environment(self) -> dict[str, str]:
        withheld = _OUR_VARIABLES if self.use_api_key else (*_OUR_VARIABLES, *_BILLING_VARIABLES)
        return {name: value for name, value in clean_environment().items() if name not in withheld}

    def check(self) -> None:
        for agent in self.agents():
            agent.check(self.environment())

    def overridden(self, given: dict[str, Any], folder: Path) -> "Choice":
        """With the values in `given` that are not None. Naming an agent sets aside a command named further down."""
        defaults = {field.name: field.default for field in fields(self)}
        changes: dict[str, Any] = {
            name: _parsed(name, str(given[name]).strip(), default, folder)
            for name, default in defaults.items()
            if given.get(name) is not None
        }
        if "agent" in changes:
            changes.setdefault("agent_command", "")
        return replace(self, **changes)


def configured_choice(location: Location) -> Choice:
    names = [field.name for field in fields(Choice)]
    repository = location.require_repository()
    in_git = {name: repository.setting("groundvault." + name.replace("_", "")) or None for name in names}
    in_environment = {name: os.environ.get("GROUNDVAULT_" + name.upper()) or None for name in names}
    return Choice().overridden(in_git, repository.root).overridden(in_environment, Path.cwd())


def check_agent(location: Location) -> str:
    """Say which agent a run would use. Raises `GroundvaultError`, whose hint is the command that mends it."""
    choice = configured_choice(location)
    choice.check()
    return ", falling back to ".join(
        f"{agent.name} (model {agent.model}, logged in)" if isinstance(agent, Claude | Codex) else agent.name
        for agent in choice.agents()
    )


def _agent(name_or_command: str, model: str = "") -> Agent:
    if built_in := _BUILT_IN.get(name_or_command):
        return built_in(model) if model else built_in()
    return Command(tuple(shlex.split(name_or_command)))


def _parsed(name: str, text: str, default: object, folder: Path) -> Any:
    problem = f"`{text}` is no value for {name.replace('_', '-')}"
    if name in ("agent", "fallback_agent") and text.lower() in _BUILT_IN:
        return text.lower()
    if name == "agent":
        raise GroundvaultError(problem, f"use {' or '.join(_BUILT_IN)}, or give any other program to --agent-command")
    if name in ("agent_command", "fallback_agent"):
        return anchored(text, folder)
    if isinstance(default, bool):
        if text.lower() not in _BOOLEANS:
            raise GroundvaultError(problem, "use true or false")
        return _BOOLEANS[text.lower()]
    if isinstance(default, int | float):
        if not text.replace(".", "", 1).isdecimal() or not (number := type(default)(float(text[:12]))):
            raise GroundvaultError(problem, f"give a number above zero, such as {default:g}")
        return number
    return text
