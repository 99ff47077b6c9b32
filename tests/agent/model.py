"""A scripted model on loopback that speaks Anthropic's Messages API and OpenAI's Responses API.

A script maps the prompt to a list of tool calls. The model makes one a turn, and then says that it is done.
`("tool", NAME, INPUT)` calls any tool, and `("say",)` ends a turn, after which a hook may have the script go on.
"""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict


class _Server(ThreadingHTTPServer):
    def __init__(self, handler):
        super().__init__(("127.0.0.1", 0), handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Model(_Server):
    def __init__(self):
        super().__init__(_Handler)
        self.script = lambda prompt: []
        self.failing = {}  # by route, the status and the error to answer with

    def heard(self):
        return json.dumps([request.body for request in self.requests])

    def sent(self, header):
        """Every value of this header that a request had."""
        return {request.headers.get(header) for request in self.requests}


class RefusingProxy(_Server):
    """Takes every request that is not for loopback, notes where it was meant to go, and passes none on."""

    def __init__(self):
        super().__init__(_Refuser)


class _Refuser(BaseHTTPRequestHandler):
    def refuse(self):
        self.server.requests.append(self.path)
        self.send_error(403)

    do_CONNECT = do_GET = do_HEAD = do_POST = do_PUT = refuse

    def log_message(self, *_):
        pass


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._reply(404, "application/json", "{}")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        route = "messages" if "messages" in body else "responses"
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.requests.append(Request(self.path, headers, body))
        if route in self.server.failing:
            status, error = self.server.failing[route]
            self._reply(status, "application/json", json.dumps({"type": "error", "error": error}))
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


def _claude_call(action, target, *content):
    if action == "tool":
        return target, *content
    return {
        "read": ("Read", {"file_path": target}),
        "write": ("Write", {"file_path": target, "content": "".join(content)}),
        "shell": ("Bash", {"command": target}),
    }[action]


def _codex_call(action, target, *content):
    if action == "tool":
        return target, *content
    lines = "".join(f"+{line}\n" for line in "".join(content).splitlines())
    return {
        "read": ("mcp__files__read_file", {"path": target}),
        "write": ("apply_patch", f"*** Begin Patch\n*** Add File: {target}\n{lines}*** End Patch"),
        "shell": ("exec_command", {"cmd": target}),
    }[action]


def _messages(body, script):
    turn = sum(message["role"] == "assistant" for message in body["messages"])
    calls = script(_prompt(body["messages"]))[turn:]
    if calls[:1] == [("say",)]:
        calls = []
    if calls:
        tool, given = _claude_call(*calls[0])
        block = {"type": "tool_use", "id": f"toolu_{turn}", "name": tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(given)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1000, "output_tokens": 100}
    message = {"id": f"msg_{turn}", "type": "message", "role": "assistant", "model": body.get("model"), "content": []}
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "tool_use" if calls else "end_turn"}, "usage": usage},
        {"type": "message_stop"},
    ]


def _responses(body, script):
    turn = sum(item.get("type") in ("custom_tool_call", "function_call") for item in body["input"])
    calls = script(_prompt(body["input"]))[turn:]
    if calls and not body["model"].startswith("gpt-"):  # Codex gives a model that it does not know only MCP's tools
        action, target, *content = calls[0]
        given = {"path": target, "text": "".join(content)} if action == "write" else {"path": target}
        item = {"type": "function_call", "namespace": "mcp__files", "name": f"{action}_file", "call_id": f"call_{turn}"}
        item["arguments"] = json.dumps(given)
    elif calls:
        tool, given = _codex_call(*calls[0])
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
