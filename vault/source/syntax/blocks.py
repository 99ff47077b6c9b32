"""The blocks that names open, where no grammar knows them: by brackets, by indentation, or up to an `end`.

One mechanism serves a language with no grammar, and what a grammar passes over in its own: the text is split into
statements, and each is asked what it declares. A parsed file is read with its functions and values cut out.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property

from vault.source.syntax.declarations import Context, declared
from vault.source.syntax.definitions import MAX_NESTING, Definition, in_order
from vault.source.syntax.dialects import Dialect
from vault.source.syntax.excerpt import Excerpt
from vault.source.syntax.grammars import Kind
from vault.source.syntax.scan import Scan, Span, pattern, words_in
from vault.source.syntax.statements import statements

CONSTRUCTORS = frozenset({"__init__", "__post_init__", "__construct", "constructor", "init", "initialize", "new"})

# The rest of an annotation that a formatter has wrapped, from its opening bracket up to the `=`.
WRAPPED_TYPE = r"[\[(<]\n[^=]{1,2000}\n[ \t]*+[\])>](?= *=)"

_MAX_STATEMENTS = 50_000
_LONGEST_HEAD = 8_000  # bytes of a statement in which to look for its name

_ANNOTATION = r"(?:(?:@[\w.:]++(?:\( *+\))?|\#?\[ *+\])\s*+)++|@(?:spec|impl|doc)\b.*"
_TYPE = rf" *+:(?:{WRAPPED_TYPE}|\[[^=\n]{{1,200}}\]|[^=\n,)]){{1,200}}+"
_HOLDS_LOCALS = r"(?:init|get|set|static|test|comptime|for|while)\b|[^{\n]*?(?:(?<!!)\(|=|\"|\bfunction\b)"


class Unparsed:
    """The text of a file that its parsed definitions do not account for: with no grammar, all of it."""

    def __init__(self, scan: Scan, parsed: Sequence[Definition]) -> None:
        self._whole = scan
        self._parsed = parsed
        self._excerpt = Excerpt(scan.data, _understood(parsed))
        self._scan = Scan(scan.dialect, self._excerpt.data) if parsed else scan

    def blocks(self) -> list[Definition]:
        """The definitions that seem to be there, in the file's order."""
        finder = _BlockFinder(self._scan)
        finder.read(Span(0, len(self._scan.data)), "file", listed=False, depth=0)
        found = list(_qualified([self._excerpt.restored(block) for block in finder.blocks], self._parsed))
        if self._whole.dialect.own_field:
            found += _own_fields(self._whole, in_order([*self._parsed, *found]))
        return in_order(found)

    def may_define(self, name: str) -> bool:
        """False only if no block has this as the last part of its name. It costs far less than `blocks`."""
        return self._words.issuperset(words_in(name.encode()))

    @cached_property
    def _words(self) -> frozenset[bytes]:
        own_field = self._whole.dialect.own_field
        fields = pattern(rf"(?:{own_field})\w+").finditer(self._whole.data) if own_field else ()
        return frozenset(words_in(b" ".join([self._scan.without_imports().code, *(field[0] for field in fields)])))


def _understood(parsed: Sequence[Definition]) -> list[Span]:
    """The outermost parsed functions and values."""
    spans: list[Span] = []
    for item in parsed:
        if item.kind not in ("type", "module") and (not spans or spans[-1].end <= item.start):
            spans.append(Span(item.start, item.end))
    return spans


def _block(scan: Scan, name: str, kind: Kind, start: int, end: int) -> Definition:
    return Definition(name, kind, scan.line_at(start), scan.line_at(end - 1), start, end, guessed=True)


class _BlockFinder:
    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.blocks: list[Definition] = []  # named as written, without what holds them
        self._allowance = _MAX_STATEMENTS
        self._imports = {scan.trimmed(*span).start for span in scan.imports()}

    def read(self, span: Span, context: Context, *, listed: bool, depth: int) -> None:
        """Find the blocks in a span, and in what each of its statements holds."""
        annotated_from, last = None, None
        for start, flat in statements(self.scan, span, listed=listed) if depth <= MAX_NESTING else ():
            self._allowance -= 1
            if self._allowance < 0:
                return
            head, end = flat[:_LONGEST_HEAD], start + len(flat)
            if not head.strip(b";") or start in self._imports:
                continue
            if self.scan.dialect.style != "keys" and pattern(_ANNOTATION).fullmatch(head):
                annotated_from = start if annotated_from is None else annotated_from
                continue
            found = declared(self.scan, start, head, context, listed=listed)
            if not found and last and self.scan.dialect.style == "any" and head.startswith(f"{last.name} ".encode()):
                found = [last]  # a further clause, as Haskell and Elm write them
            first = start if annotated_from is None else annotated_from
            self.blocks += [_block(self.scan, name, kind, first, end) for name, kind in found]
            annotated_from, last = None, found[0] if found else None
            for inner, inner_context, in_brackets in self._insides(start, flat, last.kind if last else None, context):
                self.read(inner, inner_context, listed=in_brackets, depth=depth + 1)

    def _insides(
        self, start: int, flat: bytes, kind: Kind | None, context: Context
    ) -> Iterator[tuple[Span, Context, bool]]:
        """The parts of a statement that may hold others: its brackets, and the lines indented under it."""
        dialect = self.scan.dialect
        if dialect.style == "targets" or (dialect.terminated and kind != "type"):
            return
        if dialect.style == "keys" and flat.startswith(b"- "):
            yield Span(start + 2, start + len(flat)), context, False
            return
        head_end = flat.find(b"\n")
        if head_end < 0 or _has_body_in_brackets(dialect, flat):
            head_end = len(flat)
        body = _context_within(dialect, flat, kind, context)
        for found in pattern(r"[(\[{](?= {2})").finditer(flat, 0, head_end):
            inside = self.scan.inside(start + found.start())
            if dialect.style == "keys" or flat[found.start() - 1 : found.start()] == b"!":
                yield inside, body, True
            elif found[0] == b"{":
                yield inside, "list" if body == "function" and _is_data(flat, found.start(), kind) else body, True
            elif found[0] == b"(":
                yield inside, "header" if kind == "type" else "function", True
        if head_end < len(flat):
            yield Span(start + head_end, start + len(flat)), body, False


def _has_body_in_brackets(dialect: Dialect, flat: bytes) -> bool:
    """Or else its body is the lines under its first."""
    opens_by_indenting = dialect.spacing == "indented" and flat.partition(b"\n")[0].rstrip().endswith(b":")
    if dialect.style == "keys" or opens_by_indenting:
        return False
    return dialect.terminated or flat.rstrip(b";").endswith((b"}", b")"))


def _context_within(dialect: Dialect, flat: bytes, kind: Kind | None, context: Context) -> Context:
    if dialect.style == "keys":
        return "list"
    if kind in ("type", "module"):
        return "type" if kind == "type" or flat.startswith(b"defmodule") else "file"
    if kind is None and pattern(r"(?:if|else|elif|then|schema|embedded_schema)\b").match(flat):
        return context
    if kind or pattern(_HOLDS_LOCALS).match(flat[:_LONGEST_HEAD]):
        return "function"
    return context


def _is_data(flat: bytes, brace: int, kind: Kind | None) -> bool:
    """Whether a `{` opens a table of keys, and no code."""
    return kind in ("value", "field") and flat[max(brace - 20, 0) : brace].rstrip().endswith((b"=", b":", b".", b"%"))


def _qualified(blocks: list[Definition], parsed: Sequence[Definition]) -> Iterator[Definition]:
    """Each block under the name of what holds it. One that is a parsed definition over again is left out."""
    waiting = list(reversed(parsed))
    around: list[Definition] = []
    for block in in_order(blocks):
        while waiting and waiting[-1].start <= block.start:
            around.append(waiting.pop())
        # Blocks with one start are the names of one statement, and none of them holds the others.
        while around and (around[-1].end <= block.start or (around[-1].guessed and around[-1].start == block.start)):
            around.pop()
        if around and not around[-1].guessed and _repeats(block, around[-1]):
            continue
        if waiting and waiting[-1].start < block.end and waiting[-1].short_name == block.short_name:
            continue
        around.append(block._replace(name=f"{around[-1].name}.{block.name}") if around else block)
        yield around[-1]


def _repeats(block: Definition, holder: Definition) -> bool:
    has_its_name = f".{holder.name}".endswith(f".{block.name}")
    if block.kind in ("function", "field"):
        return has_its_name and block.end >= holder.end
    return has_its_name or block.end >= holder.end


def _own_fields(scan: Scan, known: list[Definition]) -> list[Definition]:
    """The fields that methods set, as in `self.limit = 5`: in a constructor, or else first of all."""
    assignment = rf"(?<![\w.])(?:{scan.dialect.own_field})(\w++)(?:{_TYPE})? *+(?:(?:\|\|)?=(?![=>~])|(?=[,)]))"
    methods = _methods(known)
    starts = [item.start for item in methods]
    taken = {item.name for item in known}
    fields: dict[str, Definition] = {}
    for found in pattern(assignment).finditer(scan.bare):
        method = methods[bisect_right(starts, found.start()) - 1] if starts and starts[0] <= found.start() else None
        is_set = found[0].endswith(b"=") or b" " in scan.bare[found.start() : found.start(1)]
        if method is None or method.end <= found.start() or not is_set:
            continue
        name = f"{method.owner or method.name}.{found[1].decode()}"
        if name in taken:
            continue
        if method.short_name in CONSTRUCTORS:
            taken.add(name)
        elif name in fields:
            continue
        start = found.start()
        end = max(scan.expression(found.end()).end, found.end()) if found[0].endswith(b"=") else found.end()
        fields[name] = _block(scan, name, "field", start, end)
    return list(fields.values())


def _methods(known: list[Definition]) -> list[Definition]:
    """The functions that lie in no other, unless through a type. `function Cart() { this.… }` is one too."""
    types = {item.name for item in known if item.kind in ("type", "module")}
    methods: list[Definition] = []
    for item in known:
        is_outermost = not methods or methods[-1].end <= item.start
        if item.kind == "function" and (is_outermost or item.owner in types):
            methods.append(item)
    return methods
