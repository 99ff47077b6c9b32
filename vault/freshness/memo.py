"""Costly answers, kept between runs. A key holds the id of every content that its answer rests on."""

import os
from collections.abc import Callable, Hashable
from itertools import islice
from typing import Any, TypeVar, cast

from vault.storage.cache import CacheFile, code_version
from vault.workspace.location import Location
from vault.workspace.page_cache import parser_version

Answer = TypeVar("Answer")

_SPARE_ANSWERS = 20_000  # kept beyond those in use


class Memo:
    """Keys and answers are built-in types. With no location it lives in memory alone."""

    def __init__(self, location: Location | None = None) -> None:
        version = f"{parser_version()} {code_version(os.path.dirname(__file__))}"
        self._file = CacheFile(location.state_dir / "freshness.cache" if location else None, version)
        self._older: dict[Hashable, Any] = self._file.load()
        self._used: dict[Hashable, Any] = {}
        self._unsaved = False

    def __contains__(self, key: Hashable) -> bool:
        return key in self._used or key in self._older

    def __call__(self, key: Hashable, work: Callable[[], Answer]) -> Answer:
        if key not in self._used:
            if key in self._older:
                self._used[key] = self._older.pop(key)
            else:
                self._used[key] = work()
                self._unsaved = True
        return cast(Answer, self._used[key])

    def save(self) -> None:
        if self._unsaved:
            self._file.save(self._used | dict(islice(self._older.items(), _SPARE_ANSWERS)))
            self._unsaved = False
