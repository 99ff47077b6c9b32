"""Costly answers, kept between commands. A cache can be deleted, cut short or unwritable at any time without harm.

It can never change an answer, as long as its users keep three rules: a key holds the id of everything that its answer
rests on, bytes are checked against their id before an answer about them is kept, and a failure raises, so that it is
not kept.
"""

import marshal
import os
import sys
import zlib
from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar, cast

from vault.storage.files import write_atomically

Answer = TypeVar("Answer")

_SPARE_ANSWERS = 20_000  # kept beyond those in use, for other branches
_RECENT_BYTES = 1 << 20
_PACKAGES = ("linkgraph", "vault")


class CacheFile:
    """A dictionary of built-in types in a file. With no path it keeps nothing.

    A file counts as empty if it is damaged, or if another version of this program or of its libraries wrote it.
    """

    def __init__(self, path: Path | None) -> None:
        self._path = path

    def load(self) -> dict[Any, Any]:
        with suppress(OSError):
            data = memoryview(self._path.read_bytes() if self._path else b"")
            if len(data) > 4 and data[:4] == _checksum(data[4:]):
                return dict(marshal.loads(data[4:]))
        return {}

    def save(self, entries: dict[Any, Any]) -> None:
        if self._path:
            data = marshal.dumps(entries)
            with suppress(OSError):
                write_atomically(self._path, _checksum(data) + data, durable=False)


class Cache:
    """Remembers what pure functions returned. Keys are built-in types, and answers may hold our named tuples too.

    While new answers are few they go into `recent_file`, so that a hook does not write megabytes to add a handful.
    """

    def __init__(self, file: CacheFile, recent_file: CacheFile | None = None) -> None:
        self._file = file
        self._recent_file = recent_file
        self._recent: dict[Hashable, bytes] = {}  # those that `file` lacks
        self._stored: dict[Hashable, bytes] | None = None  # loaded with the first question
        self._used: dict[Hashable, bytes] = {}
        self._answers: dict[Hashable, Any] = {}
        self._unsaved = False

    def remember(self, key: Hashable, work: Callable[[], Answer]) -> Answer:
        """The answer that is kept under `key`. If there is none, `work` gives it."""
        if key not in self:
            self.keep(key, work())
        if key not in self._answers:
            self._used[key] = self._older().pop(key)
            self._answers[key] = _unpacked(self._used[key])
        return cast(Answer, self._answers[key])

    def keep(self, key: Hashable, answer: object) -> None:
        import pickle

        self._older().pop(key, None)
        self._answers[key], self._used[key] = answer, pickle.dumps(answer)
        self._recent[key] = self._used[key]
        self._unsaved = True

    def __contains__(self, key: Hashable) -> bool:
        return key in self._answers or key in self._older()

    def save(self) -> None:
        if not self._unsaved:
            return
        if self._recent_file is None or sum(map(len, self._recent.values())) > _RECENT_BYTES:
            self._file.save(self._used | self._recent | dict(islice(self._older().items(), _SPARE_ANSWERS)))
            self._recent = {}
        if self._recent_file:
            self._recent_file.save(self._recent)
        self._unsaved = False

    def _older(self) -> dict[Hashable, bytes]:
        if self._stored is None:
            self._recent = self._recent_file.load() if self._recent_file else {}
            self._stored = self._file.load()
            self._stored.update(self._recent)
        return self._stored


def _unpacked(packed: bytes) -> object:
    from io import BytesIO

    return _unpickler()(BytesIO(packed)).load()


@cache
def _unpickler() -> Any:
    """A reader of pickles that can make our own named tuples, and can run nothing else."""
    import pickle

    class TuplesOnly(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            found = super().find_class(module, name) if module.partition(".")[0] in _PACKAGES else None
            if not (isinstance(found, type) and issubclass(found, tuple)):
                raise pickle.UnpicklingError(f"a cache cannot hold a {module}.{name}")
            return found

    return TuplesOnly


def _checksum(data: bytes | memoryview) -> bytes:
    return zlib.crc32(data, program_version()).to_bytes(4)


@cache
def program_version() -> int:
    """A number that changes whenever our modules do or a library is installed, so that nobody has to raise it."""
    top = Path(__file__).parents[2]
    folders = [str(top / package) for package in _PACKAGES]
    facts: list[object] = [sys.version]
    for folder in folders:
        for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
            if entry.name.endswith(".py"):
                status = entry.stat()
                facts.append((status.st_size, status.st_mtime_ns))
            elif entry.name not in ("__pycache__", "cli", "web") and entry.is_dir():
                folders.append(entry.path)
    facts += [os.stat(path).st_mtime_ns for path in sys.path if path.endswith("-packages") and os.path.isdir(path)]
    return zlib.crc32(repr(facts).encode())
