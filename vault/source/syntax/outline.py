"""The definitions of a whole file, from as little parsing as will give them.

Parsing is most of a verdict's cost. So a large file is parsed with stretches of whole lines cut out: the bodies of its
functions, and the definitions that it shares with another version whose outline is known. What is left must parse with
no error and bear the cuts out, or else the whole file is parsed.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from vault.source.syntax.definitions import Definition, definitions_in
from vault.source.syntax.dialects import Dialect, dialect_of
from vault.source.syntax.excerpt import Excerpt
from vault.source.syntax.grammars import Grammar, grammar_of, parse
from vault.source.syntax.scan import Span, pattern

MAX_SOURCE_BYTES = 4 * 1024 * 1024  # a larger file is compared as a whole
LARGE_BYTES = 20_000
_SEARCHED_BYTES = 16_000  # to each side of where a shared definition is expected
_MAX_MISSES = 60  # in a row

_BODY = (
    r"^([ \t]*+)(?=[^\n)]*+\)[^\n]*+(?<=\{))(?![^\n]*\b(?:class|enum|impl|mod|record|struct|trait|union) )[^\n]*+\n"
    r"((?:(?:\1[ \t][^\n]*+)?\n){1,20000}+)\1\}"
)


class Outlined(NamedTuple):
    """A version of a file, with its outline."""

    data: bytes
    definitions: Sequence[Definition]


def outline(path: str, data: bytes, like: Outlined | None = None) -> list[Definition] | None:
    """A file's parsed definitions, with outer ones first. None with no grammar, or past the limit of size or time.

    `like` is any other version of the file. It saves time, and makes no difference to the result.
    """
    grammar = grammar_of(path)
    if grammar is None or len(data) > MAX_SOURCE_BYTES:
        return None
    if len(data) > LARGE_BYTES:
        found = (like and _derived(grammar, dialect_of(path), data, like)) or _without_bodies(grammar, data)
        if found:
            return found
    root = parse(grammar, data)
    return None if root is None else definitions_in(root, grammar, data)


def _without_bodies(grammar: Grammar, data: bytes) -> list[Definition] | None:
    """A body is known by its indentation. None unless each one turns out to lie in a function or a value."""
    bodies = [] if grammar.closures else [Span(*found.span(2)) for found in pattern(_BODY).finditer(data)]
    excerpt = Excerpt(data, bodies)
    root = parse(grammar, excerpt.data)
    if root is None or root.has_error:
        return None
    found = [excerpt.restored(item, reusable=True) for item in definitions_in(root, grammar, excerpt.data)]
    leaves = [item for item in found if item.kind in ("function", "value")]
    starts = [item.start for item in leaves]
    for start, end in bodies:
        earlier = bisect_right(starts, start)
        if not earlier or end > leaves[earlier - 1].end:
            return None
    return found


class _Run(NamedTuple):
    """Definitions of the other version that follow each other, and that this version has too, further on by `shift`.

    The first and the last stay in the text as witnesses. If they are parsed as they were, so would those between be.
    """

    members: list[Definition]
    shift: int


def _derived(grammar: Grammar, dialect: Dialect, data: bytes, other: Outlined) -> list[Definition] | None:
    if not other.definitions or not other.definitions[0].reusable:
        return None
    runs = [run for run in _shared_runs(dialect, other, data) if len(run.members) > 2]
    if not runs:
        return None
    excerpt = Excerpt(data, [_between_witnesses(run, data) for run in runs])
    found = [excerpt.restored(item, reusable=True) for item in _without_bodies(grammar, excerpt.data) or ()]
    by_end = {(item.name, item.kind, item.end): item for item in found}
    by_start = {(item.name, item.kind, item.start) for item in found}
    starts = [item.start for item in other.definitions]
    for (first, *_, last), shift in runs:
        witness = by_end.get((first.name, first.kind, first.end + shift))
        if witness is None or (last.name, last.kind, last.start + shift) not in by_start:
            return None
        lines = witness.last_line - first.last_line
        between = other.definitions[bisect_left(starts, first.end) : bisect_left(starts, last.start)]
        found += [
            Definition(name, kind, first_line + lines, last_line + lines, start + shift, end + shift, reusable=True)
            for name, kind, first_line, last_line, start, end, _, _ in between
        ]
    return sorted(found, key=lambda item: item.start)


def _between_witnesses(run: _Run, data: bytes) -> Span:
    first, *_, last_cut, _ = run.members
    return Span(data.index(b"\n", first.end + run.shift) + 1, data.index(b"\n", last_cut.end + run.shift) + 1)


def _shared_runs(dialect: Dialect, other: Outlined, data: bytes) -> Iterator[_Run]:
    """Functions and types only: whether a value is a definition depends on what is around it.

    Missing one costs only time, so each is looked for just after the last one that was found, and the search ends
    where the versions have drifted too far apart for it to pay.
    """
    old = other.data
    between = pattern(rf"(?:\s++|{'|'.join(dialect.comments)})*+")
    run, level = _Run([], 0), b""
    passed = misses = 0
    for item in other.definitions:
        if item.start < passed or item.kind in ("value", "field") or not old.startswith(b"\n", item.end):
            continue
        indentation = old[max(item.start - 200, 0) : item.start].rpartition(b"\n")[2]
        if indentation.strip():
            continue
        follows = run.members and indentation == level and between.fullmatch(old, passed, item.start)
        if follows and data.startswith(old[passed : item.end + 1], passed + run.shift):
            run.members.append(item)
        else:
            expected = item.start + run.shift
            earliest = max(passed + run.shift, expected - _SEARCHED_BYTES)
            start = data.find(old[item.start : item.end + 1], earliest, item.end + run.shift + _SEARCHED_BYTES)
            if start < 0:
                misses += 1
                if misses > _MAX_MISSES:
                    break
                continue
            yield run
            run, level = _Run([item], start - item.start), indentation
        passed, misses = item.end, 0
    yield run
