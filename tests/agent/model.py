"""A scripted model on loopback that speaks Anthropic's Messages API and OpenAI's Responses API.

A script maps the prompt to a list of tool calls. The model makes one a turn, and then says that it is done.
"""

import json
import shlex
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support import PROJECT

PROGRAMS = PROJECT / ".tools/agents/node_modules/.bin"


class Model(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script = lambda prompt: []
        self.failing = {}  # route to status
        self.requests = []  # route, headers, body
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def heard(self):
        return json.dumps([body for _, _, body in self.requests])

    def environment(self, folder):
        """The whole environment of a run that drives the real programs, with a home of its own and dummy keys."""
        for name in ("bin", "home", "tmp"):
            (folder / name).mkdir(parents=True)
        provider = (
            f'model_providers.mock={{name="mock",base_url="{self.url}/v1",wire_api="responses",'
            'env_key="CODEX_API_KEY",request_max_retries=0,stream_max_retries=0}'
        )
        settings = (provider, 'model_provider="mock"', "analytics.enabled=false", "feedback.enabled=false")
        options = shlex.join(word for item in (*settings, "check_for_update_on_startup=false") for word in ("-c", item))
        # Codex has no variable for its service's address, and a run has it ignore its settings file.
        codex = folder / "bin/codex"
        codex.write_text(
            f'#!/bin/sh\ncommand=$1\nshift\nexec {shlex.quote(str(PROGRAMS / "codex"))} "$command" {options} "$@"\n'
        )
        codex.chmod(0o755)
        (folder / "bin/claude").symlink_to(PROGRAMS / "claude")
        tools = [str(Path(shutil.which(name)).parent) for name in ("node", "git", "sh")]
        return {
            "PATH": ":".join([str(folder / "bin"), *tools]),
            "HOME": str(folder / "home"),
            "TMPDIR": str(folder / "tmp"),
            "ANTHROPIC_BASE_URL": self.url,
            "CLAUDE_CODE_OAUTH_TOKEN": "dummy-subscription",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_MAX_RETRIES": "0",
            "CODEX_API_KEY": "dummy-key",
        }


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        route = self.path.partition("?")[0].rpartition("/")[2]
        self.server.requests.append((route, {name.lower(): value for name, value in self.headers.items()}, body))
        if status := self.server.failing.get(route):
            error = {"type": "error", "error": {"type": "rate_limit_error", "message": "slow down"}}
            self._reply(status, "application/json", json.dumps(error))
            return
        events = (_messages if route == "messages" else _responses)(body, self.server.script)
        stream = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
        self._reply(200, "text/event-stream", stream)

    def _reply(self, status, kind, text):
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


def _prompt(messages):
    contents = (message["content"] for message in messages if message.get("role") == "user")
    return "\n".join(
        content if isinstance(content, str) else "\n".join(part.get("text", "") for part in content)
        for content in contents
    )


def _messages(body, script):
    turn = sum(message["role"] == "assistant" for message in body["messages"])
    calls = script(_prompt(body["messages"]))[turn:]
    if calls:
        action, target, *content = calls[0]
        tool, given = {
            "read": ("Read", {"file_path": target}),
            "write": ("Write", {"file_path": target, "content": "".join(content)}),
            "shell": ("Bash", {"command": target}),
        }[action]
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1000, "output_tokens": 100}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": body["model"], "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(body, script):
    turn = sum(item.get("type") == "custom_tool_call" for item in body["input"])
    calls = script(_prompt(body["input"]))[turn:]
    if calls:
        action, target, *content = calls[0]
        lines = "".join(f"+{line}\n" for line in "".join(content).splitlines())
        tool, given = {
            "read": ("mcp__files__read_file", {"path": target}),
            "write": ("apply_patch", f"*** Begin Patch\n*** Add File: {target}\n{lines}*** End Patch"),
            "shell": ("exec_command", {"cmd": target}),
        }[action]
        code = f"text(await tools.{tool}({json.dumps(given)}))"
        item = {"type": "custom_tool_call", "name": "exec", "call_id": f"call_{turn}", "input": code}
    else:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "Done."}]}
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    return [
        {"type": "response.created", "response": {"id": f"resp_{turn}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{turn}", "usage": usage}},
    ]
