"""The code as it is: which files use a word, which paths exist, and what one file says."""

import posixpath
from collections.abc import Callable, Collection, Hashable
from functools import cache, cached_property
from typing import TypeVar

from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE
from vault.source.roles import Role, role_of
from vault.source.source import FileAt, Source
from vault.source.syntax.source_file import SourceFile
from vault.source.word_index import indexed_words
from vault.workspace.path_patterns import gitignore_matcher

Answer = TypeVar("Answer")

PROGRAM: tuple[Role, ...] = ("program",)
OWN: tuple[Role, ...] = ("program", "settings")
RUNNING: tuple[Role, ...] = (*OWN, "test", "example", "dependency")

_NEAR = 80  # of 100, for the likeness of two names


class Code:
    """Questions about one version of a repository. They raise `MissingObject`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.uses = cache(self._uses)
        self.files_with = cache(self._files_with)
        self.is_ignored = cache(self._is_ignored)
        self.nearest = cache(self._nearest)

    def ask(self, question: Callable[..., Answer], file: FileAt, *about: Hashable) -> Answer:
        """`question(file, *about)`, for a file of any version. The answer is cached, so it may rest on nothing else."""
        key = question.__module__, question.__name__, *file, *about
        return self.source.cache.remember(key, lambda: question(self.source.file(*file), *about))

    def file(self, path: str) -> FileAt:
        return FileAt(path, self.source.tree.ids([path])[path])

    def mentions(self, word: str) -> bool:
        """Whether a word stands anywhere but in documentation: in a comment or a log, if not in code."""
        return any(role_of(file.path) != "documentation" for file in self.source.files_with(word))

    def _uses(self, word: str) -> bool:
        """Whether a word stands in any code, outside comments."""
        return any(
            role_of(file.path) in RUNNING and self.is_used_in(file, word) for file in self.source.files_with(word)
        )

    def is_used_in(self, file: FileAt, word: str) -> bool:
        """Whether a file that holds a word does so outside its comments."""
        return f" {word} ".encode() not in self.ask(_words_of_comments_alone, file)

    def _files_with(self, word: str, roles: tuple[Role, ...] = PROGRAM) -> list[FileAt]:
        return sorted({file for file in self.source.files_with(word) if role_of(file.path) in roles})

    def files_with_all(self, words: Collection[str], roles: tuple[Role, ...] = PROGRAM) -> list[FileAt]:
        first, *others = (self.files_with(word, roles) for word in words)
        return sorted(set(first).intersection(*others))

    def paths_ending(self, written: str) -> list[str]:
        """The files and folders whose path is this one, or ends with it."""
        return ending_with(written, self._by_name)

    def has_file_named(self, name: str) -> bool:
        """Whether a file or a folder has this name, whatever its suffix."""
        return name in self._stems

    def has_words_starting(self, prefix: str) -> bool:
        return any(word.startswith(prefix) and self.files_with(word) for word in self._vocabulary)

    def is_out_of_sight(self, path: str) -> bool:
        """Whether a path leads into a submodule or through a symlink, where anything may exist."""
        return any(f"/{name}/" in f"/{path}" for name in self._opaque_names)

    def _is_ignored(self, path: str) -> bool:
        """Whether a tracked `.gitignore` would hide this path, from whichever of their folders it is meant."""
        files = [self.file(found) for found in self._by_name.get(".gitignore", ())]

        def look() -> bool:
            inner = (path.removeprefix(file.path.removesuffix(".gitignore")) for file in files)
            return any(
                self._ignoring(file)(name) or self._ignoring(file)(f"{name}/")
                for file, name in zip(files, inner, strict=True)
            )

        return self.source.cache.remember(("ignored", path, *(part for file in files for part in file)), look)

    @cached_property
    def _ignoring(self) -> Callable[[FileAt], Callable[[str], bool]]:
        def matcher(file: FileAt) -> Callable[[str], bool]:
            lines = self.source.read(*file).decode(errors="replace").split("\n")
            # A folder that hides all that it holds says nothing of paths elsewhere.
            patterns = [line.strip() for line in lines if line.strip("*/ ") and "\\" not in line]
            return gitignore_matcher([item for item in patterns if item.count("[") == item.count("]") and item != "!"])

        return cache(matcher)

    def _nearest(self, word: str) -> str | None:
        """The word in the program that is most like one that is not there, if any is much like it."""
        from rapidfuzz import fuzz, process

        alike = process.extract(word, self._vocabulary, scorer=fuzz.ratio, score_cutoff=_NEAR, limit=None)
        best_first = (name for name, _, _ in sorted(alike, key=lambda found: (-found[1], found[0])))
        return next((name for name in best_first if self.files_with(name, OWN) and self.uses(name)), None)

    @cached_property
    def _vocabulary(self) -> list[str]:
        return b" ".join(self.source.words.words()).decode(errors="replace").split(" ")

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        return by_last_part(self.source.tree.entries)

    @cached_property
    def _stems(self) -> set[str]:
        return {name.partition(".")[0] for name in self._by_name}

    @cached_property
    def _opaque_names(self) -> list[str]:
        entries = self.source.tree.entries.items()
        return [posixpath.basename(path) for path, entry in entries if entry.mode in (SUBMODULE_MODE, SYMLINK_MODE)]


def by_last_part(files: Collection[str]) -> dict[str, list[str]]:
    """These files and all their folders, by their names."""
    found: dict[str, list[str]] = {}
    seen: set[str] = set()
    for path in files:
        while path and path not in seen:
            seen.add(path)
            folder, _, name = path.rpartition("/")
            found.setdefault(name, []).append(path)
            path = folder
    return found


def ending_with(written: str, by_name: dict[str, list[str]]) -> list[str]:
    alike = by_name.get(written.rpartition("/")[2], ())
    return sorted(path for path in alike if path == written or path.endswith(f"/{written}"))


def _words_of_comments_alone(file: SourceFile) -> bytes:
    in_comments = indexed_words(b" ".join(file.scan.comments()))
    return b" %b " % b" ".join(in_comments and in_comments - indexed_words(file.scan.code))


def holds_text(file: SourceFile, text: str) -> bool:
    """Whether some text stands in a file, outside its comments."""
    return text.encode() in file.read() and text.encode() in file.scan.code
