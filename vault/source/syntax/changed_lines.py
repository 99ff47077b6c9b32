"""The words of the lines in which two versions of a file or a definition differ."""

import operator
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from vault.source.syntax.definitions import Definition
from vault.source.syntax.scan import Scan, words_in
from vault.source.syntax.source_file import SourceFile

_MAX_ROUNDS = 4  # of matching the lines between those matched already


def changed_words(
    old: SourceFile,
    new: SourceFile,
    before: Sequence[Definition] | None = None,
    after: Sequence[Definition] | None = None,
    *,
    members: bool = True,
) -> tuple[frozenset[str], frozenset[str]]:
    """The words, outside comments, of the lines that `before` lost, and of those that `after` gained.

    None is a whole file. A line that moved counts as changed, and one that was only indented anew does not.
    """
    was, now = _code_lines(old, before, members), _code_lines(new, after, members)
    removed, added = _unmatched(was, now)
    return _words([was[index] for index in removed]), _words([now[index] for index in added])


def _code_lines(file: SourceFile, definitions: Sequence[Definition] | None, members: bool) -> list[bytes]:
    if definitions is None:
        code = file.scan.code
    else:
        code = b"\n".join(Scan(file.dialect, file.text(item, members=members)).code for item in definitions)
    return [line.strip() for line in code.split(b"\n")]


def _words(lines: list[bytes]) -> frozenset[str]:
    return frozenset(word.decode(errors="replace") for word in set(words_in(b" ".join(lines))))


def _unmatched(old: list[bytes], new: list[bytes]) -> tuple[list[int], list[int]]:
    """The indexes of the lines outside a sequence that both have.

    This is the patience method, whose time stays near linear. That of `difflib` is cubic at worst.
    """
    removed: list[int] = []
    added: list[int] = []
    pending = [(range(len(old)), range(len(new)), 0)]
    while pending:
        left, right, rounds = pending.pop()
        same = _common_length(old[left.start : left.stop], new[right.start : right.stop])
        left, right = left[same:], right[same:]
        same = _common_length(old[left.start : left.stop][::-1], new[right.start : right.stop][::-1])
        left, right = left[: len(left) - same], right[: len(right) - same]
        anchors = _anchors(old, left, new, right) if left and right and rounds < _MAX_ROUNDS else []
        if not anchors:
            removed += left
            added += right
            continue
        old_start, new_start = left.start, right.start
        for old_index, new_index in [*anchors, (left.stop, right.stop)]:
            if old[old_start:old_index] != new[new_start:new_index]:
                pending.append((range(old_start, old_index), range(new_start, new_index), rounds + 1))
            old_start, new_start = old_index + 1, new_index + 1
    return sorted(removed), sorted(added)


def _common_length(old: list[bytes], new: list[bytes]) -> int:
    """How many lines two lists begin with alike."""
    differs = [*map(operator.ne, old, new), True]
    return differs.index(True)


def _anchors(old: list[bytes], left: range, new: list[bytes], right: range) -> list[tuple[int, int]]:
    """The longest sequence, in one order on both sides, of lines that each side has once."""
    in_old, in_new = Counter(old[left.start : left.stop]), Counter(new[right.start : right.stop])
    new_index_of = {new[index]: index for index in right if in_new[new[index]] == 1}
    old_index_of = {new_index_of[old[index]]: index for index in left if in_old[old[index]] == 1 == in_new[old[index]]}
    ends: list[int] = []  # for each length, the lowest end of a sequence that long
    previous: dict[int, int | None] = {}
    for index in old_index_of:
        length = bisect_left(ends, index)
        previous[index] = ends[length - 1] if length else None
        ends[length : length + 1] = [index]
    sequence = []
    last = ends[-1] if ends else None
    while last is not None:
        sequence.append((old_index_of[last], last))
        last = previous[last]
    return sequence[::-1]
