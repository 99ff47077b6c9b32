"""Runs `vault` in forks of an interpreter that has imported everything, at a tenth of the cost of starting Python.

Each command is still a process of its own, with its own folder, environment and streams, and can be killed. What it
starts through `sys.executable`, such as the hook, is forked too. A test of what is imported needs a real start.
"""

import atexit
import gc
import marshal
import os
import pkgutil
import runpy
import select
import socket
import subprocess
import sys
import tempfile
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from tests import warm_client
from tests.support import PROJECT, Folder

# Programs of their own, and the rarely used parts whose large libraries would make each fork dearer.
_NOT_PRELOADED = (
    "__main__",
    "keeper",
    "hub",
    "web",
    "mcp",
    "serve",
    "export",
    "listening",
    "shape",
    "graph_formats",
    "api",
)
_LIBRARIES = ("ctypes", "difflib", "psutil", "tomllib", "tree_sitter_python", "dulwich.diff_tree")


class WarmPython:
    """The warm interpreter. `bin` holds a `vault` and a `groundvault` that call on it."""

    def __init__(self, folder):
        self.bin = Path(folder)
        self._sockets = tempfile.TemporaryDirectory(dir="/tmp")  # a socket's path must be short
        self.address = f"{self._sockets.name}/warm"
        for name, module in (("python", None), ("vault", "vault"), ("groundvault", "vault")):
            self._write_program(self.bin / "own" / name if module is None else self.bin / name, module)

    def __enter__(self):
        command = [sys.executable, "-m", "tests.warm", self.address, self.bin / "own/python"]
        self._server = subprocess.Popen(command, cwd=PROJECT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert self._server.stdout.readline() == b"ready\n"
        return self

    def __exit__(self, *_):
        self._server.communicate()
        self._sockets.cleanup()

    def folder(self, path):
        return WarmFolder(path, self.address)

    def _write_program(self, file, module):
        file.parent.mkdir(exist_ok=True)
        file.write_text(
            f"#!{sys.executable} -IS\nimport sys\nsys.path.append({str(PROJECT / 'tests')!r})\n"
            f"from warm_client import stand_in\nstand_in({self.address!r}, {module!r})\n"
        )
        file.chmod(0o755)


class WarmFolder(Folder):
    """A `Folder` whose `vault` is forked. `first` is Python to run in the fork, say to have it killed part-way."""

    def __init__(self, path, address):
        super().__init__(path)
        self._address = address

    def vault(self, *args, env=None, expect=0, first=""):
        args = [str(word) for word in args]
        with (
            open(os.devnull) as nothing,
            tempfile.TemporaryFile("w+", encoding="utf-8") as output,
            tempfile.TemporaryFile("w+", encoding="utf-8") as errors,
        ):
            streams = [file.fileno() for file in (nothing, output, errors)]
            variables = {**os.environ, **(env or {})}
            code = warm_client.run_module(self._address, "vault", args, str(self.path), variables, streams, first)
            output.seek(0)
            errors.seek(0)
            return self.checked(subprocess.CompletedProcess(args, code, output.read(), errors.read()), expect)


def _serve(address, python):
    """Fork for each connection, until the tests close our input."""
    _preload()
    sys.executable = python
    with socket.create_server(address, family=socket.AF_UNIX) as listener:
        print("ready", flush=True)
        while True:
            readable, _, _ = select.select([listener, sys.stdin], [], [])
            _clear_away_ended_forks()
            if sys.stdin in readable:
                return
            connection, _ = listener.accept()
            if os.fork() == 0:
                try:
                    listener.close()
                    connection.send(bytes([_run(connection)]))
                finally:
                    os._exit(0)
            connection.close()


def _clear_away_ended_forks():
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG) != (0, 0):
            pass


def _preload():
    for package in ("linkgraph", "sync", "hooks", "vault"):
        for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
            if not any(part in _NOT_PRELOADED for part in module.name.split(".")):
                import_module(module.name)
    for library in _LIBRARIES:
        import_module(library)
    gc.freeze()  # or each fork's collector would touch, and so copy, all of this memory


def _run(connection):
    """Become the process that the client describes, and give its exit code."""
    os.register_at_fork(after_in_child=connection.close)  # or a worker that outlived us would keep the client waiting
    _, streams, _, _ = socket.recv_fds(connection, 1, 3)
    module, args, folder, env, first = marshal.loads(connection.makefile("rb").read())
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    sys.stdin = os.fdopen(0, encoding="utf-8", closefd=False)
    # Written line by line, so that the two interleave as they would on a terminal.
    sys.stdout, sys.stderr = (os.fdopen(number, "w", 1, encoding="utf-8", closefd=False) for number in (1, 2))
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = [module, *args]
    try:
        exec(first, {})
        runpy.run_module(module, run_name="__main__")
    except SystemExit as ending:
        return ending.code or 0
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
    return 0


if __name__ == "__main__":
    _serve(*sys.argv[1:])
