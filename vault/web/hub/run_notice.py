"""What a reader is told of an agent's run."""

from collections.abc import Mapping
from typing import Any

_SILENT_SECONDS = 30  # a run that is alive sends a frame every five
_SHOWN_SECONDS = 3_600


def is_running(frame: Mapping[str, Any], age: float) -> bool:
    """Whether the run goes on whose last frame came `age` seconds ago."""
    return bool(frame) and not frame["done"] and age <= _SILENT_SECONDS


def run_notice(frame: Mapping[str, Any], age: float) -> str | None:
    """The sentence for a run's last frame. None if there is no frame, or it is no longer news."""
    if not frame or age > _SHOWN_SECONDS:
        return None
    mode, activity = frame["mode"], frame["activity"]
    if frame["done"]:
        state = f"The {mode} has ended"
    elif is_running(frame, age):
        state = f"A {mode} is running"
    else:
        return f"A {mode} has stopped reporting. It may have been killed, or have lost its connection."
    return f"{state}: {activity}" if activity else f"{state}."
