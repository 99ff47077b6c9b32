"""One version of one source file. It is read and parsed only when a question needs it to be."""

from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from functools import cached_property

from vault.source.syntax.blocks import CONSTRUCTORS, Unparsed
from vault.source.syntax.definitions import Definition, in_order
from vault.source.syntax.dialects import Dialect, dialect_of
from vault.source.syntax.grammars import Grammar, grammar_of
from vault.source.syntax.outline import MAX_SOURCE_BYTES, outline
from vault.source.syntax.scan import Scan, pattern, words_in


class SourceFile:
    """What a file defines, and where. `read` gives its content with LF line ends, and `outline` what is parsed."""

    def __init__(self, path: str, read: Callable[[], bytes], outline: Callable[[], list[Definition] | None]) -> None:
        self.path = path
        self.read = read
        self._outline = outline
        self._words: frozenset[bytes] | None = None
        self._named: dict[str, list[Definition]] = {}

    @classmethod
    def of(cls, path: str, data: bytes) -> "SourceFile":
        """A file whose content is at hand, and whose outline is kept nowhere."""
        content = data.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n")
        return cls(path, lambda: content, lambda: outline(path, content))

    @property
    def grammar(self) -> Grammar | None:
        return grammar_of(self.path)

    @property
    def dialect(self) -> Dialect:
        return dialect_of(self.path)

    @cached_property
    def scan(self) -> Scan:
        return Scan(self.dialect, self.read())

    @cached_property
    def definitions(self) -> list[Definition] | None:
        """Those that a grammar finds. None with no grammar, or for a file past the limit."""
        return self._outline()

    @cached_property
    def blocks(self) -> list[Definition]:
        """The definitions that are guessed, because no grammar finds them."""
        can_guess = self.dialect.style != "prose" and len(self.read()) <= MAX_SOURCE_BYTES
        return self._unparsed.blocks() if can_guess else []

    @cached_property
    def _unparsed(self) -> Unparsed:
        return Unparsed(self.scan, self.definitions or ())

    @cached_property
    def all_definitions(self) -> list[Definition]:
        """Parsed and guessed, in the file's order, with outer ones first."""
        return in_order([*(self.definitions or ()), *self.blocks])

    @cached_property
    def by_name(self) -> dict[str, list[Definition]]:
        """By the last part of the name: the parsed definitions, or with no grammar the guessed ones."""
        return self._blocks_by_name if self.definitions is None else _by_last_part(self.definitions)

    @cached_property
    def _blocks_by_name(self) -> dict[str, list[Definition]]:
        return _by_last_part(self.blocks)

    def named(self, name: str) -> list[Definition]:
        """The definitions that `Class.method`, `Class::method` or `method` means.

        A parsed one beats a guessed one, a whole name beats a part, and a class beats a constructor with its name.
        """
        if name not in self._named:
            self._named[name] = self._look_up(name.replace("::", ".").replace("#", ".").replace("..", ".#"))
        return self._named[name]

    def exactly(self, name: str) -> list[Definition]:
        """The definitions whose whole name this is."""
        parsed = [item for item in self.by_name.get(_last_part(name), ()) if item.name == name]
        return parsed or [item for item in self.named(name) if item.name == name]

    def _look_up(self, name: str) -> list[Definition]:
        key = _last_part(name)
        found = _meant(name, self.by_name.get(key, []))
        if not found and self.definitions is not None and self._unparsed.may_define(key):
            found = _meant(name, self._blocks_by_name.get(key, []))
        return found

    def members(self, name: str) -> list[Definition]:
        """The fields, variants, methods and inner types of a type, in the file's order, and each name once.

        Rust's `impl` blocks and Go's methods are joined to their type, even if another file declares it.
        """
        owners = {item.name for item in self.named(name)} or {name}
        found: dict[str, Definition] = {}
        for item in self.all_definitions:
            if item.owner in owners:
                found.setdefault(item.short_name, item)
        return list(found.values())

    def constructors(self, definition: Definition) -> list[Definition]:
        """The functions that make a value of a type."""
        names = (definition.short_name, *sorted(CONSTRUCTORS))
        found = (item for name in names for item in self.by_name.get(name, ()))
        return in_order(item for item in found if item.owner == definition.name and item.kind == "function")

    def parsed_definition_at(self, line: int) -> Definition | None:
        """Like `definition_at`, but it guesses only where there is no grammar, which is far quicker in a large file."""
        if self.definitions is None:
            return self.definition_at(line)
        before = bisect_right(self.definitions, line, key=lambda item: item.first_line)
        return next((item for item in reversed(self.definitions[:before]) if line <= item.last_line), None)

    def definition_at(self, line: int) -> Definition | None:
        """The innermost definition that holds a line. A line that sets a field in a method is the method's."""
        parsed = self._parsed_by_line.get(line)
        return parsed if parsed and parsed.kind not in ("type", "module") else self._any_by_line.get(line)

    @cached_property
    def _parsed_by_line(self) -> dict[int, Definition]:
        return _by_line(self.definitions or ())

    @cached_property
    def _any_by_line(self) -> dict[int, Definition]:
        return _by_line(self.all_definitions)

    @cached_property
    def import_lines(self) -> frozenset[int]:
        scan = self.scan
        return frozenset(
            line for start, end in scan.imports() for line in range(scan.line_at(start), scan.line_at(end - 1) + 1)
        )

    def imports(self, name: str) -> bool:
        return not self.import_lines.isdisjoint(self.lines_using(name))

    def words(self) -> frozenset[bytes]:
        """All of them, those in comments too."""
        if self._words is None:
            self._words = frozenset(words_in(self.read()))
        return self._words

    def uses(self, word: str) -> bool:
        """Whether a whole word stands outside comments and docstrings. This needs no parse."""
        return any(self.scan.occurrences(word))

    def lines_using(self, word: str) -> list[int]:
        """The lines on which a whole word stands outside comments and docstrings."""
        return sorted({self.scan.line_at(start) for start, _ in self.scan.occurrences(word)})

    def lines(self) -> list[bytes]:
        return self.read().removesuffix(b"\n").split(b"\n")

    @cached_property
    def distinct_lines(self) -> frozenset[bytes]:
        return frozenset(self.lines())

    def text(self, definition: Definition, *, members: bool = True) -> bytes:
        """With the indentation of its first line. Without `members`, the methods and types inside it are left out."""
        data = self.read()
        line = data[data.rfind(b"\n", 0, definition.start) + 1 : definition.start]
        pieces, position = [line[: len(line) - len(line.lstrip())]], definition.start
        if not members and definition.kind in ("type", "module"):
            for inner in self.blocks if definition.guessed else self.definitions or ():
                is_member = inner.kind not in ("field", "value") and inner.name != definition.name
                if is_member and position <= inner.start and inner.end <= definition.end:
                    pieces.append(data[position : inner.start])
                    position = inner.end + 1 if pattern(";").match(data, inner.end, definition.end) else inner.end
        return b"".join([*pieces, data[position : definition.end]])


def _by_line(definitions: Iterable[Definition]) -> dict[int, Definition]:
    """For each line, the shortest definition that holds it."""
    found: dict[int, Definition] = {}
    for item in sorted(definitions, key=lambda item: item.start - item.end):
        around = found.get(item.first_line)
        if not (item.guessed and item.kind == "field" and around and around.kind == "function"):
            found.update(dict.fromkeys(range(item.first_line, item.last_line + 1), item))
    return found


def _last_part(name: str) -> str:
    return name.rpartition(".")[2].strip("#$?!=")


def _by_last_part(definitions: Iterable[Definition]) -> dict[str, list[Definition]]:
    found: dict[str, list[Definition]] = {}
    for definition in definitions:
        found.setdefault(_last_part(definition.name), []).append(definition)
    return found


def _meant(name: str, alike: list[Definition]) -> list[Definition]:
    if not any("$" in item.name for item in alike):
        name = name.replace("$", "")  # PHP's `Cart::$limit`
    found = [item for item in alike if item.name == name] or [item for item in alike if item.name.endswith(f".{name}")]
    types = {item.name for item in found if item.kind == "type"}
    return [item for item in found if item.kind != "function" or item.owner not in types]
