"""A listening hub, with clients that stall."""

import json
import select
import socket
import time
from contextlib import ExitStack, suppress

import psutil
import pytest

from sync.hub.messages import Rejected
from sync.hub.shares import MAX_HELD_BYTES, Share
from tests.servers import ROUTE, RunningHub
from tests.support import eventually

LARGE_REPLY = b"GET /_/static/vendor/mermaid/mermaid.js HTTP/1.1\r\nHost: localhost\r\n\r\n"
PAGE = {"files": [{"path": "a.md", "content": "text"}]}


def upload_head(project, length):
    fields = f"Host: localhost\r\nAuthorization: Bearer {project.token}\r\nContent-Length: {length}"
    return f"POST {ROUTE} HTTP/1.1\r\n{fields}\r\n\r\n".encode()


def stalls(project):
    """What each kind of stalled client sends before it stops."""
    return {
        "nothing": b"",
        "half a header": b"GET /healthz HTTP/1.1\r\nHost: loc",
        "half a second request": b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\nGET /he",
        "half a body": upload_head(project, 999) + b"{",
        "half a body with no token": f"POST {ROUTE} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n{{".encode(),
        "half a login form": b"POST /login HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\nt",
    }


@pytest.fixture
def connect():
    with ExitStack() as stack:

        def open_and_send(hub, data):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4_096)
            client.settimeout(30)
            client.connect(("127.0.0.1", hub.port))
            client.sendall(data)
            return client

        yield open_and_send


@pytest.fixture(scope="module")
def impatient_hub(tmp_path_factory):
    first = "from sync.hub import connections; connections.PATIENCE_SECONDS = 2"
    with RunningHub(tmp_path_factory.mktemp("impatient"), first=first) as hub:
        yield hub


def read_to_end(client):
    """All that comes before the hub hangs up. Raises TimeoutError if it never does."""
    received = bytearray()
    with suppress(ConnectionResetError):
        while data := client.recv(1 << 16):
            received += data
    return received


def open_connections(hub):
    return [item for item in psutil.Process(hub.process.pid).net_connections() if item.raddr]


def test_stalled_uploads_delay_neither_another_project_nor_their_own(hub, connect):
    busy, other = hub.project(), hub.project()
    stalled = [connect(hub, upload_head(busy, 8_000_000) + b"{") for _ in range(100)]
    assert other.post(PAGE).status == 200
    assert busy.post(PAGE).status == 200
    answered_or_closed, _, _ = select.select(stalled, [], [], 0)
    assert answered_or_closed == []


def test_project_that_has_used_up_its_share_is_refused_and_another_is_not(hub, connect):
    busy, other = hub.project(), hub.project()
    all_but_a_byte = upload_head(busy, 8_000_000) + b" " * 7_999_999
    stalled = [connect(hub, all_but_a_byte) for _ in range(7)]

    def is_refused_after_one_more():
        """A page that overtakes the end of a stalled upload has that one refused instead, so it may take several."""
        with suppress(ConnectionError):
            stalled.append(connect(hub, all_but_a_byte))
        return any(busy.post(PAGE).status == 429 for _ in range(20))

    eventually(is_refused_after_one_more)
    assert other.post(PAGE).status == 200
    for client in stalled:
        client.close()
    eventually(lambda: busy.post(PAGE).status == 200)


def test_refused_upload_gives_back_exactly_what_it_held():
    share = Share()
    with pytest.raises(Rejected), share.upload() as hold:
        hold(MAX_HELD_BYTES - 1)
        hold(2)
    with share.upload() as hold:
        hold(MAX_HELD_BYTES)
        with pytest.raises(Rejected):
            hold(1)


def test_every_kind_of_stalled_connection_is_closed(impatient_hub, connect):
    clients = {kind: connect(impatient_hub, data) for kind, data in stalls(impatient_hub.project()).items()}
    replies = {kind: read_to_end(client) for kind, client in clients.items()}
    assert {kind for kind, reply in replies.items() if reply} == {"half a second request", "half a body with no token"}
    assert "Traceback" not in impatient_hub.log.read_text()


def test_trickle_does_not_keep_a_connection(impatient_hub, connect):
    client = connect(impatient_hub, b"GET /healthz HTTP/1.1\r\nX: ")
    with pytest.raises(ConnectionError):
        for _ in range(300):
            client.sendall(b"x")
            time.sleep(0.1)


def test_slow_but_steady_upload_lands(impatient_hub, connect):
    project = impatient_hub.project()
    body = json.dumps({"files": [{"path": "a.md", "content": "x" * 80_000}], "deletions": []}).encode()
    client = connect(impatient_hub, upload_head(project, len(body)))
    for start in range(0, len(body), 2_000):
        client.sendall(body[start : start + 2_000])
        time.sleep(0.1)
    assert client.recv(100).startswith(b"HTTP/1.1 200")


def test_client_that_reads_no_reply_is_dropped(impatient_hub, connect):
    client = connect(impatient_hub, LARGE_REPLY * 4)
    assert client.recv(100).startswith(b"HTTP/1.1 200")
    eventually(lambda: not open_connections(impatient_hub), seconds=30)


def test_slow_but_steady_reader_is_kept(impatient_hub, connect):
    client = connect(impatient_hub, LARGE_REPLY * 4)
    for _ in range(200):
        client.recv(4_096)
        time.sleep(0.02)
    assert len(open_connections(impatient_hub)) == 1


def test_client_is_kept_while_the_hub_is_the_one_that_is_slow(impatient_hub, connect):
    project, body = impatient_hub.project(), json.dumps({**PAGE, "deletions": []}).encode()
    with impatient_hub.store.engine.connect() as other_writer:
        other_writer.exec_driver_sql("BEGIN IMMEDIATE")
        client = connect(impatient_hub, upload_head(project, len(body)) + body)
        time.sleep(3)
    assert client.recv(100).startswith(b"HTTP/1.1 200")


def test_stalled_connections_and_unread_replies_give_way_when_there_are_too_many(tmp_path, connect):
    first = (
        "import resource; resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))\n"
        "from sync.hub import connections; connections.PATIENCE_SECONDS = 600; connections.MAX_UNREAD_BYTES = 1"
    )
    with RunningHub(tmp_path, first=first) as hub:
        busy, other = hub.project(), hub.project()
        for _ in range(5):
            connect(hub, LARGE_REPLY * 4).recv(100)
        eventually(lambda: len(open_connections(hub)) == 1, seconds=30)
        for _ in range(50):
            for data in stalls(busy).values():
                connect(hub, data)
            assert other.post(PAGE).status == 200
    assert "Traceback" not in hub.log.read_text()
