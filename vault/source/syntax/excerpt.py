"""A text with stretches cut out, so that the rest can be read quickly."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from vault.source.syntax.definitions import Definition
from vault.source.syntax.scan import Span


class Excerpt:
    """`cuts` are in order, and do not overlap."""

    def __init__(self, data: bytes, cuts: Sequence[Span]) -> None:
        pieces, position = [], 0
        self._joints: list[int] = []
        self._bytes_cut, self._lines_cut = [0], [0]
        for start, end in cuts:
            pieces.append(data[position:start])
            position = end
            self._joints.append(start - self._bytes_cut[-1])
            self._bytes_cut.append(self._bytes_cut[-1] + end - start)
            self._lines_cut.append(self._lines_cut[-1] + data.count(b"\n", start, end))
        self.data = b"".join([*pieces, data[position:]])

    def restored(self, item: Definition, *, reusable: bool = False) -> Definition:
        """A definition that was found in the excerpt, at its place in the whole text."""
        before, through = bisect_right(self._joints, item.start), bisect_left(self._joints, item.end)
        lines = item.first_line + self._lines_cut[before], item.last_line + self._lines_cut[through]
        start, end = item.start + self._bytes_cut[before], item.end + self._bytes_cut[through]
        return Definition(item.name, item.kind, *lines, start, end, item.guessed, reusable)
