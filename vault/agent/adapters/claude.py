"""Claude Code, confined to reading the snapshot and editing the draft."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from linkgraph.errors import GroundvaultError
from vault.agent.adapters.interface import Event, Job, Launch, dig, find_program, json_object, succeeds

_INSTALL = "run `npm install -g @anthropic-ai/claude-code`, or choose another with --agent or --agent-command"
_MAX_TURNS = 200
# Without the first three, a repository's hooks and MCP servers run. `--bare` would also drop the subscription login.
_CONFINEMENT = (
    *("--restricted", "--safe-mode", "--strict-mcp-config"),
    *("--tools", "Read,Glob,Grep,Write,Edit", "--permission-mode", "dontAsk", "--allowedTools", "Edit(./**)"),
)
# Partial messages keep the watchdog quiet while the model writes a long page.
_OUTPUT = ("--output-format", "stream-json", "--verbose", "--include-partial-messages")
_PROMPT_REFUSED = (400, 413)


@dataclass(frozen=True)
class Claude:
    model: str = "opus"
    name = "claude"

    def check(self, environment: Mapping[str, str]) -> None:
        if not succeeds([find_program(self.name, _INSTALL), "auth", "status"], environment):
            raise GroundvaultError(
                "Claude Code is not logged in", "run `claude auth login`, or pass --use-api-key to pay by API key"
            )

    def launch(self, job: Job) -> Launch:
        argv = [find_program(self.name, _INSTALL), "-p", "--no-session-persistence", *_OUTPUT, *_CONFINEMENT]
        argv += ["--model", self.model, "--max-turns", str(_MAX_TURNS)]
        if job.reads_source:
            argv += ["--add-dir", str(job.source)]
        if job.budget is not None:
            argv += ["--max-budget-usd", f"{max(job.budget, 0.0001):.4f}"]
        # The edit rule is relative because an absolute one fails on a path with brackets in it.
        return Launch(argv, job.draft)

    def events(self, line: str) -> Iterator[Event]:
        return stream_events(json_object(line))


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
        if isinstance(cost := record.get("total_cost_usd"), int | float):
            yield Event("cost", cost=cost)
        yield _ending(record)


def _ending(result: dict[str, Any]) -> Event:
    text = str(result.get("result") or "; ".join(map(str, result.get("errors") or ())))
    if not result.get("is_error"):
        return Event("said", text)
    if result.get("subtype") == "error_max_budget_usd":
        return Event("over-budget", text)
    # An API failure has the subtype `success`, so only `terminal_reason` tells it.
    if result.get("terminal_reason") == "api_error" and result.get("api_error_status") not in _PROMPT_REFUSED:
        return Event("outage", text)
    return Event("error", text)
