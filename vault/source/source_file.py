"""One version of one source file. It is read and parsed only when a verdict needs it to be."""

from collections.abc import Callable
from functools import cached_property

from vault.source.definitions import Definition
from vault.source.grammars import Grammar, grammar_of

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))


class SourceFile:
    """`read` gives the content with LF line ends, and `outline` its definitions."""

    def __init__(self, path: str, read: Callable[[], bytes], outline: Callable[[], list[Definition] | None]) -> None:
        self.path = path
        self.read = read
        self._outline = outline
        self._words: frozenset[bytes] | None = None

    @property
    def grammar(self) -> Grammar | None:
        return grammar_of(self.path)

    @cached_property
    def definitions(self) -> list[Definition] | None:
        return self._outline()

    @cached_property
    def by_name(self) -> dict[str, list[Definition]]:
        """By the last part of the name."""
        found: dict[str, list[Definition]] = {}
        for definition in self.definitions or ():
            found.setdefault(definition.name.rpartition(".")[2].strip("#$?!="), []).append(definition)
        return found

    def named(self, name: str) -> list[Definition]:
        """The definitions that `Class.method`, `Class::method` or `method` means. A whole name beats a part."""
        name = name.replace("::", ".").replace("#", ".").replace("..", ".#")
        alike = self.by_name.get(name.rpartition(".")[2].strip("#$?!="), [])
        return [item for item in alike if item.name == name] or [
            item for item in alike if item.name.endswith(f".{name}")
        ]

    def words(self) -> frozenset[bytes]:
        if self._words is None:
            self._words = frozenset(self.read().translate(_WORDS_ONLY).split())
        return self._words

    def lines(self) -> list[bytes]:
        return self.read().removesuffix(b"\n").split(b"\n")

    def text(self, definition: Definition, *, members: bool = True) -> bytes:
        """With the indentation of its first line. Without `members`, the methods and types inside it are left out."""
        data = self.read()
        line = data[data.rfind(b"\n", 0, definition.start) + 1 : definition.start]
        pieces, position = [line[: len(line) - len(line.lstrip())]], definition.start
        for inner in self.definitions or () if not members and definition.kind in ("type", "module") else ():
            is_member = inner.kind not in ("field", "value") and inner.name != definition.name
            if is_member and position <= inner.start and inner.end <= definition.end:
                pieces.append(data[position : inner.start])
                position = inner.end
        return b"".join([*pieces, data[position : definition.end]])
