"""What changed between two texts: the lines that differ, with the words that went and came marked in them."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import regex
from rapidfuzz.distance import Indel, Postfix, Prefix

from vault.search.words import UNSPACED

Mark = Literal["kept", "removed", "added"]

_MAX_PAIRS = 50_000_000  # of items to compare, at a bit of memory each. Past it, a stretch is replaced whole.
_CONTEXT_CHARS = 200
_WORD = regex.compile(rf"[\w--{UNSPACED}]+\s*|\X\s*", regex.V1)


class Piece(NamedTuple):
    """A stretch of text, and what became of it."""

    mark: Mark
    text: str


class Hunk(NamedTuple):
    """Changed lines that stand together. `line` is in the newer text, and `above` and `below` are unchanged."""

    line: int
    above: str
    pieces: list[Piece]
    below: str


class _Stretch(NamedTuple):
    old: slice
    new: slice


def word_diff(old: str, new: str) -> list[Hunk]:
    """The hunks that turn `old` into `new`. How their lines end makes no difference."""
    old_lines, new_lines = _lines(old), _lines(new)
    stretches = list(_joined(_differences(old_lines, new_lines), old_lines))
    hunks, shown = [], 0
    for number, stretch in enumerate(stretches, 1):
        limit = stretches[number].new.start if number < len(stretches) else len(new_lines)
        above = [line for line in new_lines[max(shown, stretch.new.start - 2) : stretch.new.start] if line.strip()]
        below = [line for line in new_lines[stretch.new.stop : min(limit, stretch.new.stop + 1)] if line.strip()]
        shown = stretch.new.stop + len(below)
        pieces = _changed_words("".join(old_lines[stretch.old]), "".join(new_lines[stretch.new]))
        hunks.append(Hunk(stretch.new.start + 1, _shortened(above[-1:]), pieces, _shortened(below)))
    return hunks


def words(text: str) -> list[str]:
    """Each word or sign with the space after it. Where a script has no spaces, each character stands alone."""
    found: list[str] = _WORD.findall(text)
    return found


def _lines(text: str) -> list[str]:
    return [f"{line}\n" for line in text.splitlines()]


def _changed_words(old: str, new: str) -> list[Piece]:
    old_words, new_words = words(old), words(new)
    # Wrapping a paragraph anew changes no word, so spacing is marked only where nothing else changed.
    bare = list(_differences([word.strip() for word in old_words], [word.strip() for word in new_words]))
    pieces, done = [], 0
    for stretch in _joined(iter(bare) if bare else _differences(old_words, new_words), old_words):
        pieces += [
            Piece("kept", "".join(new_words[done : stretch.new.start])),
            Piece("removed", "".join(old_words[stretch.old])),
            Piece("added", "".join(new_words[stretch.new])),
        ]
        done = stretch.new.stop
    pieces.append(Piece("kept", "".join(new_words[done:])))
    return [piece for piece in pieces if piece.text]


def _differences(old: Sequence[str], new: Sequence[str]) -> Iterator[_Stretch]:
    start = Prefix.similarity(old, new)
    same_end = Postfix.similarity(old[start:], new[start:])
    old_end, new_end = len(old) - same_end, len(new) - same_end
    if (old_end - start) * (new_end - start) > _MAX_PAIRS:
        yield _Stretch(slice(start, old_end), slice(start, new_end))
        return
    for step in Indel.opcodes(old, new):
        if step.tag != "equal":
            yield _Stretch(slice(step.src_start, step.src_end), slice(step.dest_start, step.dest_end))


def _joined(stretches: Iterator[_Stretch], old: Sequence[str]) -> Iterator[_Stretch]:
    """Differences with nothing but blanks between them are one difference."""
    current = next(stretches, None)
    if current is None:
        return
    for stretch in stretches:
        if any(map(str.strip, old[current.old.stop : stretch.old.start])):
            yield current
            current = stretch
        else:
            current = _Stretch(slice(current.old.start, stretch.old.stop), slice(current.new.start, stretch.new.stop))
    yield current


def _shortened(lines: list[str]) -> str:
    text = "".join(lines).rstrip()
    return text if len(text) <= _CONTEXT_CHARS else text[:_CONTEXT_CHARS] + "…"
