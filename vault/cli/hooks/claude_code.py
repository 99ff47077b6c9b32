"""The two hooks that Claude Code calls, with an event as JSON on standard input."""

import json
import os
import sys
from pathlib import Path
from typing import Any

from linkgraph.errors import GroundvaultError
from vault.cli.output.terminal import print_error, print_json, printable_block
from vault.git.file_lists import is_ignored
from vault.git.repository import find_place, find_repository
from vault.workspace.location import vaults_about
from vault.workspace.workspace import Workspace


def answer(action: str, directory: Path) -> int:
    """Always exits with 0, since any other code would get in the agent's way."""
    try:
        event = _event()
        folder = directory / str(event.get("cwd") or "")
        (_after_edit if action == "after-edit" else _before_stop)(event, folder)
    except GroundvaultError as error:
        print_error(error)
    return 0


def _event() -> dict[str, Any]:
    try:
        event = None if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read())
    except (ValueError, RecursionError):
        event = None
    if not isinstance(event, dict):
        hint = "Claude Code runs this command once `vault connect` has set it up"
        raise GroundvaultError("standard input holds no event, as a JSON object", hint)
    return event


def _after_edit(event: dict[str, Any], folder: Path) -> None:
    given = event.get("tool_input")
    name = given.get("file_path") or given.get("notebook_path") if isinstance(given, dict) else None
    if not isinstance(name, str) or "\0" in name:
        return
    file = Path(os.path.realpath(folder / name))
    code, prefix = find_place(file.parent) if file.parent.is_dir() else (None, "")
    if code is None:
        return
    path = prefix + file.name
    vaults = [vault for vault in vaults_about(code) if not (vault.prefix and path.startswith(vault.prefix))]
    workspaces = [workspace for workspace in map(Workspace, vaults) if workspace.source_repository == code]
    if not workspaces or is_ignored(code, path):
        return
    from vault.manage.mending.reminders import after_edit

    if message := _joined([after_edit(workspace, _session(event), path) for workspace in workspaces]):
        print_json({"hookSpecificOutput": {"hookEventName": "PostToolUse", "additionalContext": message}})


def _before_stop(event: dict[str, Any], folder: Path) -> None:
    code = find_repository(folder) if folder.is_dir() else None
    if code is None or event.get("stop_hook_active"):  # it is going on already, and must be let go this time
        return
    from vault.manage.mending.reminders import before_stop

    if message := _joined([before_stop(Workspace(vault), _session(event)) for vault in vaults_about(code)]):
        print_json({"decision": "block", "reason": message})


def _session(event: dict[str, Any]) -> str:
    return str(event.get("session_id"))


def _joined(messages: list[str]) -> str:
    return printable_block("\n\n".join(filter(None, messages)))
