"""Servers on loopback for the benchmarks."""

import os
import socket
import subprocess
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmarks.timing import VAULT


@contextmanager
def listening(*args: str) -> Iterator[str]:
    """Run a `vault` command that serves, and give its URL."""
    with subprocess.Popen([*VAULT, *args, "--port", "0"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield server.stdout.readline().decode().split()[-1]
        finally:
            server.kill()


@contextmanager
def hub(folder: Path) -> Iterator[str]:
    os.environ["GROUNDVAULT_DB"] = str(folder / "hub.db")
    with listening("hub", "serve") as url:
        yield url


def new_token(project: str) -> str:
    return subprocess.check_output([*VAULT, "hub", "token", "add", project], text=True).strip()


class Meter:
    """A relay that counts what passes between a client and a server."""

    def __init__(self, url: str) -> None:
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._port = int(url.rpartition(":")[2])
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.sent, self.received = bytearray(), bytearray()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            client, server = self._listener.accept()[0], socket.create_connection(("127.0.0.1", self._port))
            for ends in ((client, server, self.sent), (server, client, self.received)):
                threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    @staticmethod
    def _pass_on(source: socket.socket, target: socket.socket, seen: bytearray) -> None:
        with suppress(OSError):
            while data := source.recv(1 << 16):
                seen += data
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)
