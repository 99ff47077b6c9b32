"""Claude Code, confined to reading the copy of the source and editing the draft."""

import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from http import HTTPStatus
from pathlib import Path
from typing import Any

import msgspec

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.claude_route import ANTHROPIC, ClaudeRoute, choose_route, read_setup
from vault.agent.adapters.interface import Agent, AgentTask, Connection, Event, Launch, Preferences, dig, json_object
from vault.agent.credentials import needs_consent, secrets_in
from vault.agent.programs import ask, checked_version, find_program, with_whole_path
from vault.agent.trouble import Trouble, trouble_in

PINNED_MODEL = "opus"
OLDEST_VERSION = "2.1.248"  # the first with --restricted
_INSTALL = "run `npm install -g @anthropic-ai/claude-code`, or choose another with --agent or --agent-command"
_MAX_TURNS = 200
# Without these, the user's and a repository's hooks and MCP servers run. `--bare` would also drop the login.
_ISOLATION = ("--restricted", "--safe-mode", "--strict-mcp-config")
# The edit rule is relative because an absolute one fails on a path with brackets in it.
_TOOLS = ("--tools", "Read,Glob,Grep,Write,Edit", "--permission-mode", "dontAsk", "--allowedTools", "Edit(./**)")
# Partial messages keep the watchdog quiet while the model writes a long page.
_OUTPUT = ("--output-format", "stream-json", "--verbose", "--include-partial-messages")
_PROMPT_REFUSED = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)


def connect(preferences: Preferences) -> Agent:
    program = find_program("claude", _INSTALL)
    setup = read_setup(with_whole_path(preferences.environment, "CLAUDE_CONFIG_DIR"))
    route = choose_route(setup, preferences.use_api_key)
    version = checked_version(program, route.environment, OLDEST_VERSION, "run `claude update`")
    # Asked with the flags of a step, so that the answer is about the agent that will do the work.
    with tempfile.TemporaryDirectory() as private:
        answer = ask([program, *_isolated(route, Path(private)), "auth", "status"], route.environment)
    if answer.returncode:
        withheld = setup.key()
        if withheld and not preferences.use_api_key:
            raise needs_consent("Claude Code", route.destination, withheld)
        raise GroundvaultError(
            "Claude Code is not logged in", "run `claude auth login`, or pass --use-api-key to pay by API key"
        )
    destination, payer = _as_reported(route, json_object(answer.stdout), preferences.use_api_key)
    model = preferences.model or PINNED_MODEL
    description = f"claude {version} (model {model}), which sends the source to {destination} and pays with {payer}"
    return Claude(program, model, route, Connection(description, route.environment, secrets_in(setup.variables())))


def _as_reported(route: ClaudeRoute, status: dict[str, Any], use_api_key: bool) -> tuple[str, str]:
    """The destination and what pays. Claude Code may know of a provider or a policy that we could not read."""
    destination, key = route.destination, route.key
    provider, key_source = status.get("apiProvider", "firstParty"), status.get("apiKeySource")
    if provider != "firstParty" and destination == ANTHROPIC:
        destination = f"the provider `{provider}`"
    if status.get("authMethod") == "third_party":
        key = key or "your account there"
    elif key_source in ("ANTHROPIC_API_KEY", "apiKeyHelper"):
        key = key or key_source
    if key and not use_api_key:
        raise needs_consent("Claude Code", destination, key)
    return destination, key or ("your Console login, by use" if key_source else "your login")


def _isolated(route: ClaudeRoute, private: Path) -> list[str]:
    """The flags that shut out all settings but the route's. Those may hold a key, so they go in a file."""
    file = private / "settings.json"
    file.write_bytes(msgspec.json.encode(route.settings))
    return [*_ISOLATION, "--settings", str(file)]


@dataclass(frozen=True)
class Claude:
    program: str
    model: str
    route: ClaudeRoute
    connection: Connection
    name = "claude"
    must_answer = True

    def launch(self, task: AgentTask, private: Path) -> Launch:
        argv = [self.program, "-p", "--no-session-persistence", *_OUTPUT, *_isolated(self.route, private), *_TOOLS]
        argv += ["--model", self.model, "--max-turns", str(_MAX_TURNS)]
        if task.reads_source:
            argv += ["--add-dir", str(task.source)]
        if task.budget is not None:
            argv += ["--max-budget-usd", f"{max(task.budget, 0.0001):.4f}"]
        return Launch(argv, task.draft)

    def events(self, line: str) -> Iterator[Event]:
        return stream_events(json_object(line))

    def trouble_at_exit(self, code: int, printed: bool) -> Trouble | None:
        return None if printed else Trouble.CANNOT_START


def stream_events(record: dict[str, Any]) -> Iterator[Event]:
    """The meaning of one record of `--output-format stream-json`."""
    if record.get("type") == "assistant":
        for block in dig(record, "message", "content") or ():
            tool, path = dig(block, "name"), dig(block, "input", "file_path")
            if tool in ("Glob", "Grep"):
                yield Event("searching", str(dig(block, "input", "pattern")))
            elif path:
                yield Event("reading" if tool == "Read" else "writing", str(path))
    elif record.get("type") == "result":
        cost = record.get("total_cost_usd")
        if isinstance(cost, int | float):
            yield Event("cost", cost=cost)
        yield _last_word(record)


def _last_word(result: dict[str, Any]) -> Event:
    text = str(result.get("result") or "; ".join(map(str, result.get("errors") or ())))
    if not result.get("is_error"):
        return Event("said", text)
    if result.get("subtype") == "error_max_budget_usd":
        return Event("over-budget", text)
    # An API failure has the subtype `success`, so only `terminal_reason` tells it.
    if result.get("terminal_reason") != "api_error":
        return Event("error", text)
    status = result.get("api_error_status")
    trouble = trouble_in(text, status if isinstance(status, int) else None)
    if trouble is None and status not in _PROMPT_REFUSED:
        trouble = Trouble.OUTAGE
    return Event("error", text, trouble=trouble)
