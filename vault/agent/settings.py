"""Which agent runs, and how: from flags, the environment and git config, and never from a file that a clone brings."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from linkgraph.errors import GroundvaultError
from vault.agent.adapters import claude, codex, command
from vault.agent.adapters.interface import Agent, Preferences
from vault.git.environment import outside_environment
from vault.workspace.location import Location

# A new agent is a module in adapters/ and a line here.
_BUILT_IN: dict[str, Callable[[Preferences], Agent]] = {
    "claude": claude.connect,
    "codex": codex.connect,
}
_OUR_VARIABLES = ("GROUNDVAULT_TOKEN", "GROUNDVAULT_DB", "GROUNDVAULT_PAGE")
_BOOLEANS = {**dict.fromkeys(("true", "yes", "on", "1"), True), **dict.fromkeys(("false", "no", "off", "0"), False)}


@dataclass(frozen=True)
class AgentSettings:
    """Which agent a run uses, and within what bounds. Journals store it.

    A field `step_timeout` is set by `--step-timeout`, `GROUNDVAULT_STEP_TIMEOUT` or git's `groundvault.stepTimeout`.
    """

    agent: str = "claude"
    agent_command: str = ""
    model: str = ""
    codex_profile: str = ""
    fallback_agent: str = ""  # a built-in name, or a command
    use_api_key: bool = False
    jobs: int = 3
    step_timeout: float = 2700.0
    idle_timeout: float = 600.0


def setting_changes(given: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The settings among `given` that are not None, checked and parsed. A script's path is taken from `folder`."""
    changes = {
        field.name: _parsed(field.name, str(given[field.name]).strip(), field.default, folder)
        for field in fields(AgentSettings)
        if given.get(field.name) is not None
    }
    if "agent" in changes:
        changes.setdefault("agent_command", "")  # naming an agent sets aside a command that a weaker source names
    return changes


def configured_settings(location: Location) -> AgentSettings:
    """The settings from git config and from the environment, which overrides it."""
    names = [field.name for field in fields(AgentSettings)]
    repository = location.require_repository()
    in_git = {name: repository.setting("groundvault." + name.replace("_", "")) or None for name in names}
    in_environment = {name: os.environ.get("GROUNDVAULT_" + name.upper()) or None for name in names}
    return AgentSettings(**setting_changes(in_git, repository.root) | setting_changes(in_environment, Path.cwd()))


def connect_agents(settings: AgentSettings) -> list[Agent]:
    """The agent, then its fallback if there is one. Raises `GroundvaultError` unless both are fit to be started."""
    environment = {name: value for name, value in outside_environment().items() if name not in _OUR_VARIABLES}
    preferences = Preferences(environment, settings.use_api_key, settings.model, settings.codex_profile)
    agents = [_connect(settings.agent_command or settings.agent, preferences)]
    if settings.fallback_agent:
        agents.append(_connect(settings.fallback_agent, replace(preferences, model="")))
    return agents


def describe_agents(agents: list[Agent]) -> str:
    """Which agents a run uses, where each sends the source, and what pays."""
    return "; falling back to ".join(agent.connection.description for agent in agents)


def _connect(name_or_command: str, preferences: Preferences) -> Agent:
    if name_or_command in _BUILT_IN:
        return _BUILT_IN[name_or_command](preferences)
    return command.connect(name_or_command, preferences)


def _parsed(name: str, text: str, default: object, folder: Path) -> Any:
    problem = f"`{text}` is no value for {name.replace('_', '-')}"
    if name in ("agent", "fallback_agent") and text.lower() in _BUILT_IN:
        return text.lower()
    if name == "agent":
        raise GroundvaultError(problem, f"use {' or '.join(_BUILT_IN)}, or give any other program to --agent-command")
    if name in ("agent_command", "fallback_agent"):
        return command.anchored(text, folder)
    if isinstance(default, bool):
        if text.lower() not in _BOOLEANS:
            raise GroundvaultError(problem, "use true or false")
        return _BOOLEANS[text.lower()]
    if isinstance(default, int | float):
        is_number = text.replace(".", "", 1).isdecimal()
        number = type(default)(float(text[:12])) if is_number else 0
        if not number:
            raise GroundvaultError(problem, f"give a number above zero, such as {default:g}")
        return number
    return text
