"""The parent of one agent process. It ends the agent, and all that the agent started, when its own input closes.

The run holds the other end of that pipe, and the system closes it however the run ends. So this works after kill -9,
where no signal handler would. Usage: `keeper PROMPT_FILE PROGRAM [ARGUMENT...]`; the exit code is the agent's.
The prompt's folder may hold a key for the agent too, so it is removed at the end.
"""

import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def main(prompt_file: str, *argv: str) -> int:
    try:
        return _keep(prompt_file, argv)
    finally:
        shutil.rmtree(os.path.dirname(prompt_file), ignore_errors=True)


def _keep(prompt_file: str, argv: tuple[str, ...]) -> int:
    if sys.platform == "linux":
        import ctypes

        # A process that detaches itself then becomes our child and not init's, so it can still be found.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with open(prompt_file, "rb") as prompt:
        try:
            agent = subprocess.Popen(argv, stdin=prompt, start_new_session=True)
        except OSError as error:
            print(f"cannot start {argv[0]}: {error.strerror}", file=sys.stderr)
            return 127

    def end_all(*_: object) -> None:
        while _kill_descendants():
            pass
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(agent.pid, signal.SIGKILL)

    def wait_for_the_run() -> None:
        os.read(0, 1)
        end_all()

    signal.signal(signal.SIGTERM, end_all)
    signal.signal(signal.SIGINT, end_all)  # on Windows, Ctrl-C reaches every process of the console
    threading.Thread(target=wait_for_the_run, daemon=True).start()
    code = agent.wait()
    end_all()
    return code if code >= 0 else 128 - code


def _kill_descendants() -> bool:
    """Whether any was still alive. One that is another user's cannot be ended, and does not count."""
    killed = False
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.status() != psutil.STATUS_ZOMBIE:
                process.kill()
                killed = True
    return killed


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
