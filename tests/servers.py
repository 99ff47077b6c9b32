"""Servers on loopback for tests to publish to."""

import http.client
import json
import select
import socket
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from sync.hub.access import add_token
from sync.hub.store import Store
from tests.support import VAULT, eventually

ROUTE = "/api/v2/fleet/wiki-vault"


def _safe(path):
    segments = path.split("/")
    short = len(path.encode("utf-16-le")) <= 600 and path.endswith(".md") and "\\" not in path and "\0" not in path
    return short and all(segment and not segment.startswith(".") for segment in segments)


def apply_plain(pages, body):
    """The fixed protocol, written apart from the product. False for a request that a plain server refuses."""
    sizes = [len(file["content"].encode()) for file in body["files"]]
    manifest = body.get("finalize", {}).get("manifest")
    paths = [*(file["path"] for file in body["files"]), *body["deletions"], *(manifest or ())]
    if not (
        body.keys() <= {"files", "deletions", "finalize", "groundedAtSha", "repoFullName"}
        and len(sizes) <= 30
        and sum(sizes) <= 700_000
        and max(sizes, default=0) <= 262_144
        and len(body["deletions"]) <= 200
        and len(manifest or ()) <= 400
        and all(map(_safe, paths))
    ):
        return False
    pages.update((file["path"], file["content"]) for file in body["files"])
    for path in [*body["deletions"], *(pages.keys() - manifest if manifest is not None else ())]:
        pages.pop(path, None)
    return True


class PlainServer(ThreadingHTTPServer):
    """`faults` are taken one for each post: None, "before" or "after" to hang up, a reply, or a function to call."""

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), _PlainHandler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.env = {"GROUNDVAULT_URL": self.url, "GROUNDVAULT_TOKEN": "one"}
        self.projects, self.posts, self.frames, self.faults, self.headers = {}, [], [], [], []
        self.get = 404, {}, b""
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def pages(self):
        return self.projects.setdefault("Bearer one", {})

    def handle_error(self, *_):
        pass


class _PlainHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._reply(*self.server.get)

    def do_POST(self):
        body, server = json.loads(self.rfile.read(int(self.headers["content-length"]))), self.server
        if self.path.endswith("/wiki-progress"):
            server.frames.append(body)
            return self._reply(500, {}, b"")  # nothing may depend on the answer
        server.posts.append(body)
        server.headers.append(self.headers)
        fault = server.faults.pop(0) if server.faults else None
        if fault == "before" or isinstance(fault, tuple):
            return None if fault == "before" else self._reply(*fault)
        accepted = apply_plain(server.projects.setdefault(self.headers["authorization"], {}), body)
        if callable(fault):
            fault()
        return None if fault == "after" else self._reply(200 if accepted else 400, {}, b"ok")

    def _reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {"content-length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class ProxyServer(ThreadingHTTPServer):
    """An HTTP proxy that takes every host name to mean one port on loopback.

    `refusals` are statuses, taken one for each request. `heads` are the requests that it saw, as text.
    """

    def __init__(self, target_port, tls=None):
        super().__init__(("127.0.0.1", 0), _ProxyHandler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.target_port, self.refusals, self.heads = target_port, [], []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def handle_error(self, *_):
        pass


class _ProxyHandler(BaseHTTPRequestHandler):
    def do_CONNECT(self):
        head = f"{self.requestline}\r\n" + "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        self.server.heads.append(head)
        if self.server.refusals:
            self.send_error(self.server.refusals.pop(0))
            return
        with socket.create_connection(("127.0.0.1", self.server.target_port)) as target:
            if self.command == "CONNECT":
                self.wfile.write(b"HTTP/1.1 200 Connected\r\n\r\n")
            else:
                target.sendall(f"{head}\r\n".encode() + body)
            self._relay(target)

    do_GET = do_POST = do_CONNECT

    def _relay(self, target):
        other_end = {self.connection: target, target: self.connection}
        while True:
            readable, _, _ = select.select(other_end, [], [])
            for end in readable:
                data = end.recv(1 << 16)
                if not data:
                    return
                other_end[end].sendall(data)

    def log_message(self, *_):
        pass


class RunningHub:
    """`vault hub serve` in a process of its own. `first` is Python to run there before it, say to shorten a wait."""

    def __init__(self, folder, database=None, *options, first=None):
        self.program = VAULT
        if first:
            self.program = [sys.executable, "-E", "-P", "-c", f"{first}\nfrom vault.cli.main import entry; entry()"]
        self.database = database or str(folder / "hub.db")
        self.log = folder / f"hub-{uuid.uuid4().hex}.log"
        self.store = Store(self.database)
        self.options, self.port = options, 0

    def __enter__(self):
        with self.log.open("w") as log:
            command = [*self.program, "hub", "serve", "--db", self.database, "--port", str(self.port), *self.options]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        line = eventually(lambda: [row for row in self.log.read_text().splitlines() if row.startswith("Hub at ")])[0]
        self.url = line.removeprefix("Hub at ")
        self.port = int(self.url.rpartition(":")[2])
        return self

    def __exit__(self, *_):
        self.kill()
        self.store.close()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def project(self):
        return Project(self, f"p{uuid.uuid4().hex[:8]}")

    def request(self, method, path, token=None, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        content = json.dumps(body).encode() if isinstance(body, dict) else body
        connection.request(
            method, path, content, {**({"authorization": f"Bearer {token}"} if token else {}), **(headers or {})}
        )
        response = connection.getresponse()
        response.body = response.read()
        connection.close()
        return response


class Project:
    def __init__(self, hub, name):
        self.hub, self.name = hub, name
        self.token = add_token(hub.store, name)
        self.env = {"GROUNDVAULT_URL": hub.url, "GROUNDVAULT_TOKEN": self.token, "GROUNDVAULT_DB": hub.database}

    @property
    def revision(self):
        return self.hub.store.head(self.name).number

    @property
    def pages(self):
        return self.pages_at(self.revision)

    def pages_at(self, number):
        return {path: content.decode() for path, content in self.hub.store.contents(self.name, number)}

    def post(self, body, route=ROUTE):
        return self.hub.request("POST", route, self.token, {"files": [], "deletions": [], **body})
