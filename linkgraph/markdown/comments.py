"""Obsidian's `%%` comments: where they are, and a text without them."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterable, Sequence

from linkgraph.page import Comment

MARK = "%%"


def paired(marks: Sequence[int], text: str) -> list[Comment]:
    """The comments that the marks at these offsets of `text` open and close in turn."""
    comments = [(start, end + len(MARK), True) for start, end in zip(marks[::2], marks[1::2], strict=False)]
    if len(marks) % 2:
        start = marks[-1]
        starts_its_line = start == 0 or text[start - 1] == "\n"
        comments.append((start, len(text), starts_its_line))
    return comments


def possible_comments(text: str) -> list[Comment]:
    """For a file that was not parsed: all from its first mark on may be private, and so may any part past `text`."""
    before_any_mark, _, _ = text.partition(MARK)
    return [(len(before_any_mark), sys.maxsize, False)]


def is_commented(comments: Sequence[Comment], start: int, end: int) -> bool:
    """Whether one comment hides all of the text from `start` to `end`."""
    opened = bisect_right(comments, (start, sys.maxsize))
    if not opened:
        return False
    _, comment_end, hidden = comments[opened - 1]
    return hidden and end <= comment_end


def blanked(text: str, comments: Iterable[Comment]) -> str:
    """`text` with spaces in place of these comments, so that every offset and line stays where it was."""
    pieces, done = [], 0
    for start, end, _ in comments:
        pieces += [text[done:start], re.sub(".", " ", text[start:end])]
        done = end
    return "".join([*pieces, text[done:]])
