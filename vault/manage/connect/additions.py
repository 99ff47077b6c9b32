"""What each agent's files gain, and how it is taken out again. None of it holds a path of this computer."""

import json
import re
import tomllib
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from linkgraph.errors import GroundvaultError
from vault.manage.connect.json_settings import Settings, edited, part
from vault.manage.connect.marked_block import MarkedBlock

PROGRAM = "groundvault"  # many computers have another program called `vault`
SERVER = "groundvault"

_INSTRUCTIONS = """\
## The wiki

This code has a wiki, {where}.
The `groundvault` MCP server has the tools that are named here. Without it, see `groundvault --help`.

- Before you explore or change code, ask the "pages_covering" tool about the file or the definition, or "search".
  Check a page that is not fresh against the source.
- After you change code, call "drifted_pages". Rewrite each paragraph that your change made false, and confirm
  the others with "ground". Leave no error from "check".
- {commit}
"""
_CLAUDE_EVENTS = {"PostToolUse": "after-edit", "Stop": "before-stop"}
_EDITING_TOOLS = "Edit|MultiEdit|Write|NotebookEdit"
_HOOK_SECONDS = 30
_OUR_HOOK = re.compile(rf"{PROGRAM} hook (?:after-edit|before-stop)\b")


class Addition(NamedTuple):
    """Our part of one file. Both functions take the file's content, which is empty if there is no file."""

    path: str  # from the top of the code repository
    purpose: str
    add: Callable[[bytes], bytes]
    remove: Callable[[bytes], bytes]
    makes_file: bool = True


def additions(folder: str | None, server_arguments: list[str]) -> list[Addition]:
    """`folder` is the wiki's place in the code repository, or None for a wiki that is a repository of its own."""
    notes = MarkedBlock("<!-- groundvault:start -->", _instructions(folder), "<!-- groundvault:end -->")
    table = _codex_table(server_arguments)
    told = "how to use the wiki"
    return [
        Addition("AGENTS.md", told, notes.added_to, notes.removed_from),
        Addition("CLAUDE.md", told, notes.added_to, notes.removed_from, makes_file=False),
        Addition(".claude/CLAUDE.md", told, notes.added_to, notes.removed_from, makes_file=False),
        Addition(
            ".mcp.json",
            "the MCP server, for Claude Code",
            partial(edited, change=partial(_add_server, server_arguments)),
            partial(edited, change=_remove_server),
        ),
        Addition(
            ".claude/settings.json",
            "hooks that tell Claude Code which paragraphs an edit outgrew",
            partial(edited, change=_add_hooks),
            partial(edited, change=_remove_hooks),
        ),
        Addition(
            ".codex/config.toml",
            "the MCP server, for Codex",
            partial(_add_table, table),
            partial(_remove_table, table),
        ),
    ]


def _instructions(folder: str | None) -> str:
    if folder is None:
        where = "in a repository of its own (`groundvault status` says where)"
        return _INSTRUCTIONS.format(where=where, commit="Commit the wiki's changes when you commit the code.")
    is_plain = re.fullmatch(r"[\w ./+@-]+", folder)
    where = f"in `{folder}`" if is_plain else "in this repository (`groundvault status` says where)"
    return _INSTRUCTIONS.format(where=where, commit="Put the code and the wiki's changes in one commit.")


def _add_server(arguments: list[str], settings: Settings) -> None:
    servers = part(settings, "mcpServers", {})
    if SERVER not in servers or _is_our_server(servers[SERVER]):
        servers[SERVER] = {"command": PROGRAM, "args": arguments}


def _remove_server(settings: Settings) -> None:
    servers = settings.get("mcpServers")
    if isinstance(servers, dict) and _is_our_server(servers.get(SERVER)):
        del servers[SERVER]
        if not servers:
            del settings["mcpServers"]


def _is_our_server(entry: object) -> bool:
    """One that the user has set up in another way is theirs, and is left alone."""
    match entry:
        case {"command": command, "args": ["mcp"] | ["-C", str(), "mcp"], **more}:
            return bool(command == PROGRAM) and not more
    return False


def _add_hooks(settings: Settings) -> None:
    for event, action in _CLAUDE_EVENTS.items():
        groups = part(part(settings, "hooks", {}), event, [])
        if any(_is_our_hook(hook) for group in groups for hook in _hooks_in(group)):
            continue
        # The end of the line keeps it silent for a teammate who lacks the program, or has an older one.
        hook = {"type": "command", "command": f"{PROGRAM} hook {action} 2>/dev/null || true", "timeout": _HOOK_SECONDS}
        groups.append({"matcher": _EDITING_TOOLS, "hooks": [hook]} if event == "PostToolUse" else {"hooks": [hook]})


def _remove_hooks(settings: Settings) -> None:
    events = settings.get("hooks")
    for event in _CLAUDE_EVENTS:
        if not isinstance(events, dict) or not isinstance(groups := events.get(event), list):
            continue
        for group in [group for group in groups if any(map(_is_our_hook, _hooks_in(group)))]:
            group["hooks"] = [hook for hook in group["hooks"] if not _is_our_hook(hook)]
            if not group["hooks"]:
                groups.remove(group)
            if not groups:
                del events[event]
            if not events:
                del settings["hooks"]


def _hooks_in(group: object) -> list[object]:
    hooks = group.get("hooks") if isinstance(group, dict) else None
    return hooks if isinstance(hooks, list) else []


def _is_our_hook(hook: object) -> bool:
    return isinstance(hook, dict) and _OUR_HOOK.match(str(hook.get("command"))) is not None


def _codex_table(arguments: list[str]) -> MarkedBlock:
    text = f'[mcp_servers.{SERVER}]\ncommand = "{PROGRAM}"\nargs = {json.dumps(arguments, ensure_ascii=False)}\n'
    return MarkedBlock("# groundvault:start", text, "# groundvault:end")


def _add_table(table: MarkedBlock, content: bytes) -> bytes:
    _toml(content)
    servers = _toml(_remove_table(table, content)).get("mcp_servers")
    if isinstance(servers, dict) and SERVER in servers:  # the user has set it up
        return content
    added = table.added_to(content)
    try:
        _toml(added)
    except GroundvaultError as error:
        hint = "write each of its servers as a table, under a line `[mcp_servers.NAME]`"
        raise GroundvaultError("its `mcp_servers` is written in a way that takes no further server", hint) from error
    return added


def _remove_table(table: MarkedBlock, content: bytes) -> bytes:
    removed = table.removed_from(content)
    if removed != content and _without_our_server(_toml(removed)) != _without_our_server(_toml(content)):
        hint = f"keep only the table [mcp_servers.{SERVER}] between `{table.opening}` and `{table.closing}`, all of it"
        raise GroundvaultError("other settings are mixed up with groundvault's", hint)
    return removed


def _without_our_server(settings: dict[str, Any]) -> dict[str, Any]:
    servers = settings.get("mcp_servers", {})
    if not isinstance(servers, dict):
        return settings
    return settings | {"mcp_servers": {name: server for name, server in servers.items() if name != SERVER}}


def _toml(content: bytes) -> dict[str, Any]:
    try:
        return tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise GroundvaultError("it is not UTF-8", "save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise GroundvaultError(f"it is not TOML: {error}", "mend that place") from error
