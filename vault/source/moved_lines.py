"""Where cited lines went."""

from collections.abc import Sequence
from itertools import accumulate

LineRange = tuple[int, int]  # first and last, from 1

_CONTEXTS = (1, 2, 4, 8, 16, 64)


def follow_lines(old: Sequence[bytes], new: Sequence[bytes], cited: LineRange) -> LineRange | None:
    """The same lines in `new`, or None if they changed. Lines that `old` repeats are known by their neighbours."""
    first, last = cited[0] - 1, min(cited[1], len(old))
    before, after = _joined(old), _joined(new)
    for above, below in ((0, 0), *(pair for size in _CONTEXTS for pair in ((size, 0), (0, size)))):
        start = max(first - above, 0)
        block = _joined(old[start : last + below])
        if before.find(block) == before.rfind(block) and (found := _nearest(after, block, start)) is not None:
            return cited[0] + found - start, cited[1] + found - start
    return cited if old[:last] == new[:last] else None


def only_reformatted(old: Sequence[bytes], new: Sequence[bytes], cited: LineRange) -> bool:
    """Whether the lines are still there, as whole lines, but for their spaces and line breaks."""
    block = b"".join(b"".join(old[cited[0] - 1 : cited[1]]).split())

    def copies(lines: Sequence[bytes]) -> int:
        squeezed = [b"".join(line.split()) for line in lines]
        text, edges = b"".join(squeezed), set(accumulate(map(len, squeezed), initial=0))
        return sum(start + len(block) in edges and text.startswith(block, start) for start in edges)

    return not block or copies(new) >= copies(old)


def _joined(lines: Sequence[bytes]) -> bytes:
    return b"\n" + b"\n".join(lines) + b"\n"


def _nearest(text: bytes, block: bytes, line: int) -> int | None:
    """The line, from 0, of the copy of `block` that is nearest to `line`."""
    best, number, counted = None, 0, 0
    at = text.find(block)
    while at >= 0 and (best is None or best < line):
        number, counted = number + text.count(b"\n", counted, at), at
        if best is None or abs(number - line) < abs(best - line):
            best = number
        elif number > line:
            break
        at = text.find(block, at + len(block) - 1)
    return best
