"""What a vault keeps between commands only to be quick. All of it can be deleted at any time."""

import os
import zlib
from functools import cached_property
from typing import TYPE_CHECKING

from vault.git.repository import Repository
from vault.storage.cache import Cache, CacheFile
from vault.workspace.location import Location
from vault.workspace.page_cache import PageCache

if TYPE_CHECKING:
    from vault.git.archive import Archive
    from vault.source.word_index import WordIndex


class Caches:
    """The caches of one vault, which all of its versions share. With no location, nothing is read or kept on disk."""

    def __init__(self, location: Location | None) -> None:
        self._folder = location.state_dir if location else None
        self._archives: dict[Repository, Archive] = {}
        self._word_indexes: dict[Repository, WordIndex] = {}
        self.answers = Cache(self.file("freshness"), self.file("recent-freshness"))

    def file(self, name: str) -> CacheFile:
        return CacheFile(self._folder / f"{name}.cache" if self._folder else None)

    @cached_property
    def pages(self) -> PageCache:
        return PageCache(self.file("pages"), self.file("recent-pages"))

    def archive(self, repository: Repository) -> "Archive":
        """The stored past of the vault's repository, or of the code's."""
        from vault.git.archive import Archive

        if repository not in self._archives:
            self._archives[repository] = Archive(repository, self._file_about(repository, "history"), self.answers)
        return self._archives[repository]

    def word_index(self, repository: Repository) -> "WordIndex":
        from vault.source.word_index import WordIndex

        if repository not in self._word_indexes:
            files = self._file_about(repository, "words"), self._file_about(repository, "recent-words")
            self._word_indexes[repository] = WordIndex(*files)
        return self._word_indexes[repository]

    def _file_about(self, repository: Repository, name: str) -> CacheFile:
        return self.file(f"{name}-{zlib.crc32(os.fsencode(repository.common_dir)):08x}")

    def save(self) -> None:
        self.pages.save()
        self.answers.save()
