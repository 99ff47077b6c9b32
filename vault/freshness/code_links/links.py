"""A page's links into the code, as values. They hold names, lines and commits, and never source text."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from vault.source.moved_lines import LineRange

# What may lead to code though it is not in code font: a file with or without lines, `snake_case`, or `called()`.
IN_PROSE = re.compile(
    r"(?<![\w./@:-])(?:[\w./@-]{1,300}\.[A-Za-z]\w{0,9}(?:(?::|#(?=L))L?\d{1,9}(?:[-–]L?\d{1,9})?|\(\))?"
    r"|\w{1,100}\(\)|[A-Za-z]\w{0,50}_\w{1,50})(?![\w/])",
    re.ASCII,
)


class CodePlace(NamedTuple):
    """A folder, a file or some lines of one."""

    path: str
    lines: LineRange | None = None
    commit: str | None = None  # at which to show it; only `pinned` makes sure that the commit holds these lines
    blob: str = ""  # the version of the file that is meant; empty for whichever is the present one


class CodeLink(NamedTuple):
    """Some words of a page, and the place that they mean."""

    written: str  # a code span, a word, a `[@label]`, a `(destination)`, or a citation as `Citation.text` has it
    line: int  # the first of its paragraph; 0 for the page as a whole
    place: CodePlace


def as_destination(destination: str) -> str:
    """The brackets keep a link to the page `total` apart from the name `total`."""
    return f"({destination})"


class PageLinks:
    """The links of one page, by what is written."""

    def __init__(self, links: Iterable[CodeLink] = ()) -> None:
        self.links = list(links)
        self._at = {(link.written, link.line): link.place for link in self.links}
        self._first = {link.written: link.place for link in reversed(self.links) if link.line}

    def in_text(self, written: str, line: int) -> CodePlace | None:
        """What words mean in the paragraph that starts on `line`, or else where the page first makes that clear."""
        return self._at.get((written, line)) or self._first.get(written)

    def linked(self, destination: str) -> CodePlace | None:
        """Where a link that the page itself makes leads."""
        return self._first.get(as_destination(destination))

    def cited(self, citation: str) -> CodePlace | None:
        return self._at.get((citation, 0))

    def without_repeats(self) -> list[CodeLink]:
        """The fewest links that give the same answers, with the page's citations first."""
        kept: dict[tuple[str, int | None], CodeLink] = {}
        for link in sorted(self.links, key=lambda link: link.line > 0):
            is_usual = link.line > 0 and link.place == self._first[link.written]
            kept.setdefault((link.written, None if is_usual else link.line), link)
        return list(kept.values())
