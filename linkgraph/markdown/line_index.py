"""Where a text's lines start, to turn offsets into lines and back."""

from bisect import bisect_right
from itertools import accumulate


class LineIndex:
    """A text with its lines. `starts` has each line's offset, and then one past the end of the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.starts = list(accumulate([len(line) + 1 for line in self.lines], initial=0))

    def line_at(self, offset: int) -> int:
        """The line that holds an offset, from 1."""
        return bisect_right(self.starts, offset)

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, from 1."""
        line = self.line_at(offset)
        return line, offset - self.starts[line - 1] + 1

    def start_of(self, line: int) -> int:
        """The offset of a line, which counts from 1. A line past the last starts at the end of the text."""
        return min(self.starts[line - 1], len(self.text))

    def end_of(self, line: int) -> int:
        """The offset after a line's last character, before its line break."""
        return self.starts[line] - 1
