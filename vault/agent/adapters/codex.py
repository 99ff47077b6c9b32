"""Codex with its shell off. It then has no way to read a file, so it is given our own reading tools over MCP."""

import json
import re
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Any

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.interface import Event, Job, Launch, dig, find_program, json_object, succeeds

_INSTALL = "run `npm install -g @openai/codex`, or choose another with --agent or --agent-command"
_FLAGS = ("--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules", "--strict-config")
_DISABLED = ("shell_tool", "view_image", "goals", "hooks", "image_generation", "sleep_tool", "plugins", "apps")
_SETTINGS = (
    *('approval_policy="never"', 'default_permissions="groundvault"', 'web_search="disabled"'),
    *("agents.enabled=false", "project_doc_max_bytes=0", "skills.include_instructions=false"),
)
_INSTRUCTIONS = (
    "You have no shell. Read with the `files` MCP server's tools (list_files, read_file, search_files), which take "
    "absolute paths, and write with apply_patch."
)
# Codex reports a failure as text alone.
_OUTAGE = re.compile(
    r"\b(?:40[1-4]|429|5\d\d)\b|usage limit|rate limit|quota|at capacity|high demand|disconnected|connection"
    r"|error sending request|sign in|log in",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Codex:
    model: str = "gpt-6.2-sol"
    name = "codex"

    def check(self, environment: Mapping[str, str]) -> None:
        program = find_program(self.name, _INSTALL)
        if find_spec("mcp") is None:
            raise GroundvaultError(
                "Codex reads the source through MCP, which needs the `mcp` extra, groundvault[mcp]",
                "install groundvault with it: from its checkout, `uv tool install --force '.[mcp]'`",
            )
        # `login status` knows only a stored login.
        if not environment.get("CODEX_API_KEY") and not succeeds([program, "login", "status"], environment):
            raise GroundvaultError(
                "Codex is not logged in", "run `codex login`, or pass --use-api-key to pay with CODEX_API_KEY"
            )

    def launch(self, job: Job) -> Launch:
        folders = [str(job.draft), *[str(job.source)] * job.reads_source]
        reader = _toml(["-E", "-P", "-m", "vault.agent.adapters.file_tools", *folders])
        settings = (
            *_SETTINGS,
            f"developer_instructions={_toml(_INSTRUCTIONS)}",
            f'permissions.groundvault.filesystem={{":minimal"="read",{_toml(str(job.draft))}="write"}}',
            f"mcp_servers.files={{command={_toml(sys.executable)},args={reader},required=true,startup_timeout_sec=60}}",
        )
        argv = [find_program(self.name, _INSTALL), "exec", *_FLAGS, "-m", self.model, "-C", str(job.draft)]
        argv += [word for setting in settings for word in ("-c", setting)]
        argv += [word for feature in _DISABLED for word in ("--disable", feature)]
        return Launch([*argv, "-"], job.draft)

    def events(self, line: str) -> Iterator[Event]:
        record = json_object(line)
        if record.get("type") == "turn.failed":
            message = str(dig(record, "error", "message"))
            yield Event("outage" if _OUTAGE.search(message) else "error", message)
        elif record.get("type") == "item.completed":
            yield from _item_events(record.get("item"))


def _item_events(item: Any) -> Iterator[Event]:
    if dig(item, "type") == "agent_message":
        yield Event("said", str(item.get("text")))
    elif dig(item, "tool") == "read_file":
        yield Event("reading", str(dig(item, "arguments", "path")))
    elif dig(item, "tool") == "search_files":
        yield Event("searching", str(dig(item, "arguments", "pattern")))
    for change in dig(item, "changes") or ():
        yield Event("writing", str(dig(change, "path")))


def _toml(value: str | list[str]) -> str:
    """JSON's strings and lists are TOML's too, as long as no character is written as a surrogate pair."""
    return json.dumps(value, ensure_ascii=False)
