"""One line on a terminal that shows how far long work has come."""

import sys
import time
from collections.abc import Collection, Iterator

from vault.cli.output.terminal import is_fancy
from vault.storage.tracker import Item, Tracker, untracked

_PATIENCE_SECONDS = 0.5  # a command that is done by then shows nothing
_SECONDS_BETWEEN = 0.1
_ERASE = "\r\x1b[K"


def progress_line() -> Tracker:
    """A tracker that writes to standard error if that is a terminal, and leaves nothing behind."""
    first = time.monotonic() + _PATIENCE_SECONDS

    def track(items: Collection[Item], doing: str) -> Iterator[Item]:
        due = first
        try:
            for done, item in enumerate(items):
                if time.monotonic() >= due:
                    print(f"{_ERASE}{doing}: {done:,} of {len(items):,}", end="", file=sys.stderr, flush=True)
                    due = time.monotonic() + _SECONDS_BETWEEN
                yield item
        finally:
            if due != first:
                print(_ERASE, end="", file=sys.stderr, flush=True)

    return track if is_fancy(sys.stderr) else untracked
