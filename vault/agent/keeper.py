"""The parent of one agent process. It ends the agent, and all that the agent started, when its own input closes.

The run holds the other end of that pipe, and the system closes it however the run ends. So this works after kill -9,
where no signal handler would. Usage: `keeper PROMPT_FILE PROGRAM [ARGUMENT...]`; the exit code is the agent's.
"""

import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def main(prompt_file: str, *argv: str) -> int:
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
        while living := _descendants():
            for process in living:
                with suppress(psutil.Error):
                    process.kill()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(agent.pid, signal.SIGKILL)

    def wait_for_the_run() -> None:
        os.read(0, 1)
        end_all()

    signal.signal(signal.SIGTERM, end_all)
    threading.Thread(target=wait_for_the_run, daemon=True).start()
    code = agent.wait()
    end_all()
    return code if code >= 0 else 128 - code


def _descendants() -> list[psutil.Process]:
    living = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.send_signal(0)  # leaves out one that is another user's, which we could never end
            if process.status() != psutil.STATUS_ZOMBIE:
                living.append(process)
    return living


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
