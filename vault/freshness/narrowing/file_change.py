"""Two versions of a source file, and how each of its definitions differs between them."""

import hashlib
import re
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from typing import Literal, NamedTuple

from vault.source.moved_lines import LineRange
from vault.source.syntax.changed_lines import changed_words
from vault.source.syntax.definitions import Definition
from vault.source.syntax.grammars import Kind
from vault.source.syntax.scan import Scan, words_in
from vault.source.syntax.source_file import SourceFile
from vault.source.syntax.syntax_diff import Difference, difference

Elsewhere = Callable[[Definition], SourceFile | None]  # the other file that now has a definition of this name

_STATEMENT_WORD = re.compile(rb"\b(?:await|const|def|else|fn|for|func|if|let|new|raise|return|throw|try|while)\b")


class DefinitionChange(NamedTuple):
    """How one definition differs."""

    how: Difference | Literal["gone"]
    kind: Kind
    old: LineRange = (0, 0)
    new: LineRange | None = None  # None if it has left the file
    moved_to: str | None = None
    removed: frozenset[str] = frozenset()  # the words of the lines that it lost
    added: frozenset[str] = frozenset()
    lines: int = 0
    changed_lines: int = 0
    fields: frozenset[str] = frozenset()  # of a type, as it was


class FileChange:
    """The change from one version of a file to another. Its answers are kept, since many paragraphs ask the same.

    `compared` may be shared between changes: most definitions are the same in many versions of their file.
    """

    def __init__(
        self, old: SourceFile, new: SourceFile, elsewhere: Elsewhere, compared: dict[object, DefinitionChange]
    ) -> None:
        self.old = old
        self.new = new
        self.looked_elsewhere = False
        self._elsewhere = elsewhere
        self._compared = compared
        self.definition = cache(self._follow)
        self.lines_losing = cache(self._lines_losing)

    @cached_property
    def lost_lines(self) -> dict[int, bytes]:
        """The lines that the new version has nowhere, by their numbers."""
        kept = self.new.distinct_lines
        return {number: line for number, line in enumerate(self.old.lines(), 1) if line not in kept}

    def _lines_losing(self, word: str) -> list[int]:
        """The numbers of the lost lines that hold a word."""
        sought = word.encode()
        if sought not in self._lost_words:
            return []
        return [number for number, line in self.lost_lines.items() if sought in line and sought in words_in(line)]

    @cached_property
    def _lost_words(self) -> set[bytes]:
        return set(words_in(b" ".join(self.lost_lines.values())))

    @cached_property
    def gained_lines(self) -> frozenset[bytes]:
        return self.new.distinct_lines.difference(self.old.lines())

    @cached_property
    def gained_words(self) -> frozenset[str]:
        return frozenset(word.decode(errors="replace") for word in set(words_in(b" ".join(self.gained_lines))))

    def _follow(self, name: str, members: bool) -> DefinitionChange:
        """`name` is the whole name of a definition in the old version. Without `members`, methods do not count."""
        before = self.old.exactly(name)
        home, after = self._whereabouts(name, before[0])
        if not after:
            return DefinitionChange("gone", before[0].kind, span_of(before))
        was, now = tuple(map(self.old.text, before)), tuple(map(home.text, after))
        if was == now:
            found = DefinitionChange("layout", before[0].kind)
        else:
            key = self.old.path, home.path, name, members, _digest(was), _digest(now)
            if key not in self._compared:
                self._compared[key] = _compare(self.old, before, home, after, members)
            found = self._compared[key]
        if home is self.new:
            return found._replace(old=span_of(before), new=span_of(after))
        return found._replace(old=span_of(before), moved_to=home.path)

    def _whereabouts(self, name: str, definition: Definition) -> tuple[SourceFile, list[Definition]]:
        """Where a definition is now: in its place, under another owner, or in another file."""
        if found := self.new.exactly(name):
            return self.new, found
        known = {item.name for item in self.old.named(definition.short_name)}
        if found := [item for item in self.new.named(definition.short_name) if item.name not in known]:
            return self.new, found
        self.looked_elsewhere = True
        home = self._elsewhere(definition)
        return (home, home.named(name) or home.named(definition.short_name)) if home else (self.new, [])


def span_of(definitions: list[Definition]) -> LineRange:
    return definitions[0].first_line, max(item.last_line for item in definitions)


def has_other_statements(file: SourceFile, was: Scan, now: Scan) -> bool:
    """Whether two texts in a file's language plainly differ in their code, which spares a parse."""
    before, after = (Counter(_STATEMENT_WORD.findall(scan.bare)) for scan in (was, now))
    return file.grammar is not None and before != after


def _digest(texts: tuple[bytes, ...]) -> tuple[bytes, ...]:
    return tuple(hashlib.sha256(text).digest() for text in texts)


def _compare(
    old: SourceFile, before: list[Definition], new: SourceFile, after: list[Definition], members: bool
) -> DefinitionChange:
    was, now = (
        b"\n".join(file.text(item, members=members) for item in items) for file, items in ((old, before), (new, after))
    )
    is_plain = has_other_statements(old, Scan(old.dialect, was), Scan(old.dialect, now))
    how = "code" if is_plain else difference(old, new, before, after, members=members)
    if how != "code":
        return DefinitionChange(how, before[0].kind)
    removed, added = changed_words(old, new, before, after, members=members)
    old_lines, new_lines = (Counter(line.strip() for line in text.split(b"\n")) for text in (was, now))
    inner = (old.definitions or ()) if before[0].kind == "type" else ()
    return DefinitionChange(
        how,
        before[0].kind,
        removed=removed,
        added=added,
        lines=old_lines.total(),
        changed_lines=(old_lines - new_lines).total() + (new_lines - old_lines).total(),
        fields=frozenset(item.short_name for item in inner if item.owner == before[0].name and item.kind != "function"),
    )
