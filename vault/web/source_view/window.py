"""The part of a source file that one view shows."""

from vault.source.moved_lines import LineRange
from vault.source.syntax.source_file import SourceFile
from vault.web.rendering.highlight import Highlighter

WINDOW_LINES = 3_000
PREVIEW_LINES = 18
_LINES_ABOVE = 300
_MAX_LINE_CHARS = 2_000


def window(file: SourceFile, total: int, marked: LineRange | None, start: int | None) -> range:
    """The numbers of the lines to show. A long file is shown from `start`, or else from a little above the mark."""
    if total <= WINDOW_LINES:
        return range(1, total + 1)
    if start is None:
        start = min(marked[0], total) - _LINES_ABOVE if marked and marked[1] > WINDOW_LINES else 1
        # Highlighting goes wrong if it begins inside a string or a comment, and a definition's start is in neither.
        starts = (item.first_line for item in file.definitions or ())
        start = next((line for line in starts if start <= line < start + _LINES_ABOVE), start) if start > 1 else 1
    start = min(max(start, 1), total)
    return range(start, min(start + WINDOW_LINES, total + 1))


def preview_window(total: int, marked: LineRange | None) -> range:
    first, last = marked or (1, total)
    return range(first, min(last, total, first + PREVIEW_LINES - 1) + 1)


def highlighted(lines: list[bytes], shown: range, language: str) -> list[str]:
    """The HTML of each line that is shown."""
    texts = [_cut(line.decode(errors="replace")) for line in lines[shown.start - 1 : shown.stop - 1]]
    return Highlighter().html("\n".join(texts), language).split("\n")[: len(texts)]


def _cut(line: str) -> str:
    """A lone carriage return would be taken for a line's end, and put the numbers out of step."""
    line = line.replace("\r", " ")
    if len(line) <= _MAX_LINE_CHARS:
        return line
    return f"{line[:_MAX_LINE_CHARS]} … and {len(line) - _MAX_LINE_CHARS:,} more characters"
