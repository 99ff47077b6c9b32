"""Codex with its shell off. It then has no way to read a file, so it is given our own file tools over MCP."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.codex_route import CodexRoute, choose_route, read_setup, toml_value
from vault.agent.adapters.interface import Agent, AgentTask, Connection, Event, Launch, Preferences, dig, json_object
from vault.agent.credentials import secrets_in
from vault.agent.programs import ask, checked_version, find_program, with_whole_path
from vault.agent.trouble import Trouble, trouble_in

PINNED_MODEL = "gpt-6.2-sol"
OLDEST_VERSION = "0.170.0"  # the oldest that has been tried
_INSTALL = "run `npm install -g @openai/codex`, or choose another with --agent or --agent-command"
_FLAGS = ("--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules", "--strict-config")
_DISABLED = (
    *("shell_tool", "view_image", "goals", "hooks", "image_generation", "sleep_tool", "plugins", "apps"),
    "unbounded_connection_retries",  # offline it would retry for ever, and each try would reset the watchdog
)
_SETTINGS = (
    *('approval_policy="never"', 'default_permissions="groundvault"', 'web_search="disabled"'),
    *("agents.enabled=false", "project_doc_max_bytes=0", "skills.include_instructions=false"),
    # These requests would go past the user's gateway, and an opt-out in their settings is not read.
    *("analytics.enabled=false", "feedback.enabled=false", "check_for_update_on_startup=false"),
)
_INSTRUCTIONS = (
    "You have no shell. Read with the `files` MCP server's tools (list_files, read_file, search_files), which take "
    "absolute paths. Write with apply_patch, or with that server's write_file."
)
_STATUS = re.compile(r"\bstatus:? (\d{3})\b")


def connect(preferences: Preferences) -> Agent:
    program = find_program("codex", _INSTALL)
    if find_spec("mcp") is None:
        raise GroundvaultError(
            "Codex reads the source through MCP, which needs the `mcp` extra, groundvault[mcp]",
            "install groundvault with it: from its checkout, `uv tool install --force '.[mcp]'`",
        )
    setup = read_setup(with_whole_path(preferences.environment, "CODEX_HOME"), preferences.profile)
    route = choose_route(setup, preferences.use_api_key)
    version = checked_version(program, route.environment, OLDEST_VERSION, "run `codex update`")
    payer = _login(program, route) if route.needs_login else route.key
    model = preferences.model or PINNED_MODEL
    description = f"codex {version} (model {model}), which sends the source to {route.destination}"
    if payer:
        description += f" and pays with {payer}"
    return Codex(program, model, route, Connection(description, route.environment, secrets_in(route.environment)))


def _login(program: str, route: CodexRoute) -> str:
    """Which stored login pays. Raises if there is none."""
    answer = ask([program, "login", *_each("-c", route.settings), "status"], route.environment)
    if answer.returncode == 0:
        return "the API key that you logged in with" if "API key" in answer.stderr else "your login"
    if error := re.search(r"(?m)^Error.*", answer.stderr):
        raise GroundvaultError(f"Codex cannot read its login: {error[0]}", "run `codex login status` to see why")
    raise GroundvaultError(
        "Codex is not logged in", "run `codex login`, or pass --use-api-key to pay with CODEX_API_KEY"
    )


@dataclass(frozen=True)
class Codex:
    program: str
    model: str
    route: CodexRoute
    connection: Connection
    name = "codex"
    must_answer = True

    def launch(self, task: AgentTask, private: Path) -> Launch:
        folders = [task.draft, task.source] if task.reads_source else [task.draft]
        file_tools = {
            "command": sys.executable,
            "args": ["-E", "-P", "-m", "vault.agent.adapters.file_tools", *map(str, folders)],
            "required": True,
            "default_tools_approval_mode": "approve",  # nobody is there to ask
            "startup_timeout_sec": 60,
        }
        settings = (
            *self.route.settings,
            *_SETTINGS,
            f"developer_instructions={toml_value(_INSTRUCTIONS)}",
            f"permissions.groundvault.filesystem={toml_value({':minimal': 'read', str(task.draft): 'write'})}",
            f"mcp_servers.files={toml_value(file_tools)}",
        )
        argv = [self.program, "exec", *_FLAGS, "-m", self.model, "-C", str(task.draft)]
        return Launch([*argv, *_each("-c", settings), *_each("--disable", _DISABLED), "-"], task.draft)

    def events(self, line: str) -> Iterator[Event]:
        record = json_object(line)
        if record.get("type") == "turn.failed":
            message = str(dig(record, "error", "message"))
            status = _STATUS.search(message)
            yield Event("error", message, trouble=trouble_in(message, int(status[1]) if status else None))
        elif record.get("type") == "item.completed":
            yield from _item_events(record.get("item"))

    def trouble_at_exit(self, code: int, printed: bool) -> Trouble | None:
        return None if printed else Trouble.CANNOT_START


def _item_events(item: Any) -> Iterator[Event]:
    if dig(item, "type") == "agent_message":
        yield Event("said", str(item.get("text")))
    elif dig(item, "tool") == "read_file":
        yield Event("reading", str(dig(item, "arguments", "path")))
    elif dig(item, "tool") == "search_files":
        yield Event("searching", str(dig(item, "arguments", "pattern")))
    for change in dig(item, "changes") or ():
        yield Event("writing", str(dig(change, "path")))


def _each(flag: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (flag, value)]
