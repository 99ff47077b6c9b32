"""What befalls a command part-way: it is killed, or the user's editor saves a page.

These run inside the command's process. They count its effects on the world, so a seed always picks the same moment.
"""

import os
import re
import signal
import sys
from pathlib import Path

# The last look at a file and its replacement are two system calls, and no program can keep a save out from between.
_REPLACEMENTS = ("os.rename", "os.remove")
_EFFECTS = ("subprocess.Popen", "socket.connect", "os.mkdir", "os.rmdir", *_REPLACEMENTS)


def kill(landmark, skip):
    """Die by SIGKILL, `skip` effects after the first that matches the regular expression `landmark`."""
    happen(landmark, skip, lambda: os.kill(os.getpid(), signal.SIGKILL))


def save(landmark, skip, lines, log):
    """At such a moment, add a line to each of these files that exists, and note in `log` which were added."""

    def append():
        for path, line in lines.items():
            if Path(path).is_file():
                for file in (path, log):
                    with open(file, "a") as stream:
                        stream.write(f"\n{line}\n")

    happen(landmark, skip, append, unless=_REPLACEMENTS)


def happen(landmark, skip, act, unless=()):
    """Call `act` once, at such a moment, but not just before an event that is in `unless`."""
    seen, done = 0, False

    def listen(event, args):
        nonlocal seen, done
        if done or not _is_effect(event, args) or not (seen or re.search(landmark, _described(event, args))):
            return
        seen += 1
        if seen > skip and event not in unless:
            done = True
            act()

    sys.addaudithook(listen)


def _described(event, args):
    """The later arguments are left out: a program's environment could mention anything."""
    return f"{event} {args[:2]}"


def _is_effect(event, args):
    if event == "open":
        _, _, flags = args
        return bool(flags & (os.O_WRONLY | os.O_RDWR))
    return event in _EFFECTS
