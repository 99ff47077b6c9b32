"""All that a repository has stored, behind readers that are started once and shared."""

from functools import cached_property
from typing import TYPE_CHECKING

from vault.git.objects.object_reader import ObjectReader
from vault.git.past.history import CommitLog, History
from vault.git.past.renames import PastRenames
from vault.git.repository import Repository
from vault.storage.cache import Cache, CacheFile

if TYPE_CHECKING:
    from vault.git.objects.trees import Trees


class Archive:
    """The objects, trees and history of one repository. `log_file` keeps the history between commands."""

    def __init__(self, repository: Repository, log_file: CacheFile, cache: Cache) -> None:
        self.repository = repository
        self.cache = cache
        self.objects = ObjectReader(repository)
        self._log_file = log_file
        self._histories: dict[str | None, History] = {}
        self._renames: dict[str | None, PastRenames] = {}

    @cached_property
    def trees(self) -> "Trees":
        from vault.git.objects.trees import Trees

        return Trees(self.objects)

    def history(self, head: str | None) -> History:
        if head not in self._histories:
            self._histories[head] = self._log.history(head)
        return self._histories[head]

    def renames(self, head: str | None) -> PastRenames:
        if head not in self._renames:
            self._renames[head] = PastRenames(self.repository, self.history(head), self.cache)
        return self._renames[head]

    @cached_property
    def _log(self) -> CommitLog:
        return CommitLog(self.repository, self._log_file)
