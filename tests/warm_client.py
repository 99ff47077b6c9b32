"""Has the interpreter of `tests/warm.py` run a module. It imports next to nothing, so that it starts at once."""

import _socket
import marshal
import os
import sys

KILLED = 137  # what a shell reports after SIGKILL


def run_module(address, module, args, folder, env, streams, first=""):
    """Gives the exit code. `streams` are three file descriptors, and `first` is Python to run before the module."""
    connection = _socket.socket(_socket.AF_UNIX)
    try:
        connection.connect(address)
        descriptors = b"".join(stream.to_bytes(4, sys.byteorder) for stream in streams)
        connection.sendmsg([b"."], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, descriptors)])
        connection.sendall(marshal.dumps((module, args, folder, env, first)))
        connection.shutdown(_socket.SHUT_WR)
        answer = connection.recv(1)
    finally:
        connection.close()
    return int.from_bytes(answer) if answer else KILLED


def stand_in(address, module=None):
    """Act as the program `module`, or with none as `python -m`. WARM_FIRST may hold Python to run before it."""
    args = sys.argv[1:]
    if module is None:
        module, *args = args[args.index("-m") + 1 :]
    first = os.environ.get("WARM_FIRST", "")
    os._exit(run_module(address, module, args, os.getcwd(), dict(os.environ), (0, 1, 2), first))
