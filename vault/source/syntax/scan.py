"""Source text with its comments, strings and brackets told apart, in any language and with no parse."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from vault.source.syntax.dialects import Dialect

LETTER = r"[\w\x80-\xff]"  # in UTF-8, every byte of another script's letter is over 127
# In flat text: `@cached(…)`, `#[test]` and `[Obsolete]`.
ANNOTATIONS = r"(?:(?:@[\w.:]++(?:\( *+\))?|\#\[ *+\]|\[ *+\](?=\s*+[\w\[]))\s*+)*+"

_WORDS_ONLY = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else ord(" ") for byte in range(256))
_BLANK = bytes(byte if byte == ord("\n") else ord(" ") for byte in range(256))
_OPENERS = {b")": b"(", b"]": b"[", b"}": b"{"}
_LONGEST_GENERICS = 400
_LONGEST_EXPRESSION = 2_000
_EXPRESSION = r"\s*+(?:\( *+\)?|\[ *+\]?|\{ *+\}?|(?<=[-+*/|&?:=.\\])\n\s*+|\n\s*+(?=[+*|&?.])|[^,;\n)\]}])*+"


@cache
def pattern(text: str) -> re.Pattern[bytes]:
    """A regular expression for source text. Each is compiled on first use, because most runs need few of them."""
    return re.compile(text.encode(), re.MULTILINE | re.DOTALL)


def words_in(data: bytes) -> list[bytes]:
    return data.translate(_WORDS_ONLY).split()


class Span(NamedTuple):
    start: int
    end: int


# The start and the end of a comment or a string, and whether it is a comment. They are too many for a named tuple.
Island = tuple[int, int, bool]


class Scan:
    """Views of one text. All have its length, so a place in one is the same place in the others."""

    def __init__(self, dialect: Dialect, data: bytes) -> None:
        self.dialect = dialect
        self.data = data
        self._closers: dict[int, int | None] = {}

    @cached_property
    def islands(self) -> list[Island]:
        island = _island_pattern(self.dialect)
        comments = {group for group in island.groupindex if group.startswith("comment")}
        return [(item.start(), item.end(), item.lastgroup in comments) for item in island.finditer(self.data)]

    @cached_property
    def code(self) -> bytes:
        """With spaces for the comments."""
        text = bytearray(self.data)
        for start, end, is_comment in self.islands:
            if is_comment:
                text[start:end] = self.data[start:end].translate(_BLANK)
        return bytes(text)

    @cached_property
    def bare(self) -> bytes:
        """With spaces for the comments, and a `"` for every byte of a string."""
        text = bytearray(self.code)
        for start, end, is_comment in self.islands:
            if not is_comment:
                text[start:end] = b'"' * (end - start)
        return bytes(text)

    def comments(self) -> list[bytes]:
        return [self.data[start:end] for start, end, is_comment in self.islands if is_comment]

    def flat(self, start: int, end: int) -> bytes:
        """A stretch of `bare`, with spaces for all that is inside its brackets and its `<…>` of generics."""
        pieces, position = [], start
        opener = pattern(r"[(\[{<]")
        found = opener.search(self.bare, start, end)
        while found:
            closer = self._generics_end(found.start(), end) if found[0] == b"<" else self.closer(found.start())
            if closer is None:
                found = opener.search(self.bare, found.end(), end)
                continue
            pieces += [self.bare[position : found.end()], b" " * (min(closer, end) - found.end())]
            position = min(closer, end)
            found = opener.search(self.bare, position, end)
        return b"".join([*pieces, self.bare[position:end]])

    def closer(self, opener: int) -> int | None:
        """Where the bracket at `opener` is closed. A stray `)` or `]`, as in a shell's `case`, closes nothing."""
        if opener not in self._closers:
            self._pair_brackets(opener)
        return self._closers[opener]

    def inside(self, opener: int) -> Span:
        """What a bracket holds. One that is never closed holds nothing."""
        return Span(opener + 1, self.closer(opener) or opener + 1)

    def entries(self, span: Span) -> list[Span]:
        """The parts of a list with commas, without the space around them."""
        found = pattern(r"[^\s,](?:\s*+[^\s,]++)*+").finditer(self.flat(*span))
        return [Span(span.start + item.start(), span.start + item.end()) for item in found]

    def expression(self, start: int, limit: int | None = None) -> Span:
        """The expression that begins at `start`. A line's end closes it, unless an operator carries it over."""
        end = min(start + _LONGEST_EXPRESSION, len(self.data) if limit is None else limit)
        found = pattern(_EXPRESSION).match(self.flat(start, end))
        return self.trimmed(start, start + found.end()) if found else Span(start, start)

    def trimmed(self, start: int, end: int) -> Span:
        text = self.bare[start:end]
        start += len(text) - len(text.lstrip())
        return Span(start, start + len(text.strip()))

    def text(self, start: int, end: int) -> str:
        """A stretch as it is written, less its comments."""
        return self.code[start:end].decode(errors="replace").strip()

    def line_at(self, place: int) -> int:
        return bisect_right(self.line_starts, place)

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.data.split(b"\n")), initial=0))

    def occurrences(self, word: str) -> Iterator[Span]:
        """Each place where a whole word stands outside comments. A string counts: it may be a flag or a key."""
        sought = word.encode()
        place = self.code.find(sought) if sought and sought in self.data else -1
        while place >= 0:
            end = place + len(sought)
            if not words_in(self.code[max(place - 1, 0) : place] + self.code[end : end + 1]):
                yield Span(place, end)
            place = self.code.find(sought, end)

    def imports(self) -> list[Span]:
        """The statements that do nothing but bring in names."""
        found = pattern(rf"^[ \t]*+(?:{self.dialect.imports})[ \t]*+$").finditer(self.bare)
        return [Span(*item.span()) for item in found]

    def without_imports(self) -> "Scan":
        """This very scan if there are none."""
        pieces, position = [], 0
        for start, end in self.imports():
            pieces.append(self.data[position:start])
            position = end
        return Scan(self.dialect, b"".join([*pieces, self.data[position:]])) if pieces else self

    def _pair_brackets(self, opener: int) -> None:
        still_open: list[re.Match[bytes]] = []
        # A `}` closes whatever else is open, so no other bracket has a say in where a `{` ends.
        brackets = r"[{}]" if self.bare.startswith(b"{", opener) else r"[()\[\]{}]"
        for found in pattern(brackets).finditer(self.bare, opener):
            wanted = _OPENERS.get(found[0])
            if wanted is None:
                still_open.append(found)
                self._closers[found.start()] = None
                continue
            while wanted == b"{" and still_open and still_open[-1][0] != wanted:
                still_open.pop()
            if still_open and still_open[-1][0] == wanted:
                self._closers[still_open.pop().start()] = found.start()
            if not still_open:
                return

    def _generics_end(self, opener: int, end: int) -> int | None:
        """A `<` that compares has a space after it, or an operator before any `>`."""
        if not pattern(r"(?<![<\d])<(?![ <=-])").match(self.bare, opener):
            return None
        depth = 0
        marks = pattern(r"[-=]>|[<>]|&&|\|\||;\s*+$|\)\s*+\{")
        for found in marks.finditer(self.bare, opener, min(end, opener + _LONGEST_GENERICS)):
            if found[0] == b"<" and depth < 8:
                depth += 1
            elif found[0] == b">":
                depth -= 1
            elif not found[0].endswith(b">"):
                return None
            if depth == 0:
                return found.start()
        return None


@cache
def _island_pattern(dialect: Dialect) -> re.Pattern[bytes]:
    # An empty group marks a comment. One around it would hide its first character, by which `re` skips ahead.
    comments = [f"{comment}(?P<comment{number}>)" for number, comment in enumerate(dialect.comments)]
    return pattern("|".join([*comments, *dialect.strings]) or "(?!)")
