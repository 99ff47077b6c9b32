"""The code as it was when a claim was written, and the commit that changed it since."""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from vault.claims.code.present import Code, by_last_part, ending_with
from vault.source.past_words import past_holders
from vault.source.roles import role_of
from vault.source.source import FileAt
from vault.source.submodules import expanded

_MAX_RENAMES = 20
# Such folders may lie deep in the program. Stubs most often describe other libraries.
_NOT_ITS_OWN = (
    r"(?i)(?:^|/)(?:examples|_*generated_*|_?vendor(?:ed)?|stubs|typings|typeshed|flow-typed|sorbet)/"
    r"|(?:^|/)mock_|_mock\."
)


class Turn(NamedTuple):
    """A change to one file. `commit` is None if it is not committed, and `after` is None if it deleted the file."""

    commit: str | None
    before: FileAt
    after: FileAt | None

    @property
    def since(self) -> str:
        return f"since {self.commit[:7]}" if self.commit else "since an uncommitted change"


class PastPaths:
    """Every file and folder that the history has had."""

    def __init__(self, code: Code) -> None:
        self._source = code.source

    def ending(self, written: str) -> list[str]:
        return ending_with(written, self._by_name)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return by_last_part(list(self._source.history.paths()))


class Witness:
    """One earlier commit of the code. Its methods raise `MissingObject`.

    If it `is_cut_off`, it is the first commit of a shallow clone, and the claim's writer may have seen an older one.
    """

    def __init__(self, code: Code, commit: str, *, is_cut_off: bool) -> None:
        self.commit = commit
        self.is_cut_off = is_cut_off
        self.when = "at the start of this shallow clone" if is_cut_off else "when this line was written"
        self._code = code
        self._source = code.source

    def files_at(self, path: str) -> list[FileAt]:
        """The file that had this path, or the files in the folder that did."""

        def look() -> list[FileAt]:
            found = expanded(self._source.tree, self._source.archive.trees.files(self.commit, path)).items()
            return sorted(FileAt(name, entry.id) for name, entry in found if f"{name}/".startswith(f"{path}/"))

        return self._source.cache.remember(("files at", self.commit, path, *self._source.tree.submodules), look)

    def version_of(self, file: FileAt) -> FileAt | None:
        """What one of the present files was, under whatever name."""
        found = self.files_at(file.path)
        if not found and (earlier := self._source.predecessor(file.path, self.commit)):
            found = self.files_at(earlier)
        return found[0] if len(found) == 1 else None

    def files_with(self, word: str) -> list[FileAt]:
        """The files of the program and its settings that held a word. The claim's kind names it in `sought`."""
        return past_holders(self._source, {self.commit: [word]})[self.commit, word]

    def own_files_with(self, word: str) -> list[FileAt]:
        """Those of `files_with` that were the program's own work."""
        program = (file for file in self.files_with(word) if role_of(file.path) == "program")
        return [file for file in program if not re.search(_NOT_ITS_OWN, file.path)]

    def turn(self, file: FileAt, holds: Callable[[FileAt], bool]) -> Turn:
        """The change since which something that held of one of this commit's files no longer does."""
        turns = self._turns(file)
        first = bisect_left(turns, True, key=lambda turn: turn.after is None or not holds(turn.after))
        return turns[min(first, len(turns) - 1)]

    def _turns(self, file: FileAt) -> list[Turn]:
        """Each change to a file from then until now, through its renames. The last is whatever is not committed."""
        source, history = self._source, self._source.history
        turns: list[Turn] = []
        since = self.commit
        for _ in range(_MAX_RENAMES):
            writes = source.writes_since(file.path, since)
            for write in reversed(writes):
                before = FileAt(file.path, write.before[0]) if write.before else file
                if write.blob:
                    file = FileAt(file.path, write.blob)
                    turns.append(Turn(write.commit.id, before, file))
            removal = next((write for write in writes if not write.blob), None)
            if file.path in source.tree.entries or removal is None:
                break
            since = removal.commit.id
            renamed = source.archive.renames(source.commit).in_commit(since).get(file.path)
            moved = next((write for write in history.written_by(since) if write.path == renamed), None)
            if moved is None:
                return [*turns, Turn(since, file, None)]
            turns.append(Turn(since, file, FileAt(moved.path, moved.blob)))
            file = FileAt(moved.path, moved.blob)
        now = source.successor(file.path, file.blob, self.commit)
        return [*turns, Turn(None, file, self._code.file(now) if now else None)]
