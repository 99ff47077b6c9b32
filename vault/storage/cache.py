"""A dictionary kept in a file that may be deleted, cut short or unwritable at any time without harm."""

import marshal
import os
import sys
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from vault.storage.files import write_atomically


class CacheFile:
    """Keys and values are built-in types. A file written under another `version` counts as empty."""

    def __init__(self, path: Path | None, version: str) -> None:
        self._path = path
        self._seed = zlib.crc32(f"{version} {sys.version}".encode())

    def load(self) -> dict[Any, Any]:
        with suppress(OSError):
            data = memoryview(self._path.read_bytes() if self._path else b"")
            if len(data) > 4 and data[:4] == self._checksum(data[4:]):
                return dict(marshal.loads(data[4:]))
        return {}

    def save(self, entries: dict[Any, Any]) -> None:
        if self._path:
            data = marshal.dumps(entries)
            with suppress(OSError):
                write_atomically(self._path, self._checksum(data) + data, durable=False)

    def _checksum(self, data: bytes | memoryview) -> bytes:
        return zlib.crc32(data, self._seed).to_bytes(4)


def code_version(*folders: str) -> str:
    """Changes whenever the modules in these folders do, with no number to remember to raise."""
    files = sorted(
        f"{parent}/{name}"
        for folder in folders
        for parent, _, names in os.walk(folder)
        for name in names
        if name.endswith(".py")
    )
    return " ".join(f"{stat.st_size}:{stat.st_mtime_ns}" for stat in map(os.stat, files))
