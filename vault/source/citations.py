"""What a page cites, in the frontmatter forms that wikis in the wild use."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.conventions import CITATION_KEYS
from linkgraph.page import Page
from vault.source.listing import Listing, is_pattern
from vault.source.moved_lines import LineRange

MAX_CITATION_CHARS = 1_000  # a longer entry is prose

_SPAN = r"L?(\d{1,9})(?:C\d+|:\d+)?(?: ?[-–] ?L?(\d{1,9})(?:C\d+)?)?"
_RANGES = re.compile(rf"(?::|#(?=L)){_SPAN}(?:, ?{_SPAN})*$", re.IGNORECASE | re.ASCII)
_DEFINITION = re.compile(r"(.+?)(?:#|::?)(.*)", re.DOTALL)
_REMARK = re.compile(r" (?:\(.*\)$|[-–—] .*)")
_ELSEWHERE = re.compile(r"[A-Za-z][\w+.-]*://|mailto:|doi:|www\.|~[/\\]|[A-Za-z]:[/\\]|!?\[\[.*\]\]$|\[.*\]\(.*\)$")
_PATH_SHAPED = re.compile(r"(?![\w.-]+\.(?:com|org|net|io|dev|edu|gov)(?:/|$))[^\s@]\S*(?:/\S*|\.[A-Za-z]\w*)")
# A comma parts two paths unless it stands in braces, or between two line ranges.
_ONE_PATH = re.compile(r"(?:\{[^{}]*\}|(?<=\d), ?(?=L?\d+(?:-L?\d+)? *(?:,|$))|[^,\n])+")
_REPOSITORY = "repo://"


class CitationEntry(NamedTuple):
    """One string under a citation key."""

    key: str
    written: str
    label: str = ""  # the `id` by which the page's text refers to it, as in `[@editor]`
    doubtful: bool = False  # it may be a book or a conversation: a citation only if there is such a path


class Citation(NamedTuple):
    """`path` is a file, folder or glob, from the root of the code repository."""

    entry: CitationEntry
    path: str
    ranges: tuple[LineRange, ...] = ()
    definition: str | None = None

    @property
    def text(self) -> str:
        """The one spelling that stamps and reports use."""
        if self.ranges:
            return f"{self.path}:" + ",".join(f"{a}-{b}" if a != b else str(a) for a, b in self.ranges)
        return f"{self.path}#{self.definition}" if self.definition else self.path

    @property
    def part(self) -> str:
        """What follows the path in `text`: the lines or the definition."""
        return self.text.removeprefix(self.path)


def page_citations(page: Page, listing: Listing) -> list[Citation]:
    """A page's citations among the files of `listing`, once each."""
    return [item for item in possible_citations(page, listing) if not item.entry.doubtful or listing.matches(item.path)]


def possible_citations(page: Page, listing: Listing) -> list[Citation]:
    """With the doubtful ones that name no file now, since they may have named one before."""
    found: dict[str, Citation] = {}
    for entry in dict.fromkeys(_entries(page)):
        for citation in _split(entry, listing):
            found.setdefault(citation.text, citation)
    return list(found.values())


def parse_citation(entry: CitationEntry, listing: Listing) -> Citation | None:
    """None for what is plainly no path in a repository. A path that exists is taken literally."""
    text = entry.written.strip()
    if text.startswith(_REPOSITORY):
        from urllib.parse import unquote

        text = text.removeprefix(_REPOSITORY)
        text = text if listing.has(text) else unquote(text)
    if listing.has(text):
        return Citation(entry, text)
    if len(text) > MAX_CITATION_CHARS or "\0" in text or _ELSEWHERE.match(text):
        return None
    if not listing.has(_tidy(text)):
        text = _REMARK.sub("", text).strip("` ")
    path, ranges, definition = _parts(text, listing)
    if not path.strip() or (not _tidy(path) and entry.key.startswith("source")):
        return None
    outside = path.startswith(("/", "../"))
    if outside or (entry.key in ("source", "sources") and not _PATH_SHAPED.fullmatch(path)):
        entry = entry._replace(doubtful=entry.doubtful or not entry.written.startswith(_REPOSITORY))
    return Citation(entry, listing.spelling(_tidy(path) or "."), ranges, definition)


def _parts(text: str, listing: Listing) -> tuple[str, tuple[LineRange, ...], str | None]:
    if listing.has(_tidy(text)):
        return text, (), None
    if found := _RANGES.search(text):
        spans = re.findall(_SPAN, found[0], re.IGNORECASE)
        ends = (sorted((max(int(first), 1), max(int(last or first), 1))) for first, last in spans)
        return text[: found.start()], tuple((first, last) for first, last in ends), None
    # The file's own name may hold the mark, as in `C#/Program.cs#Main`.
    marks = [mark.start() for mark in re.finditer("[#:]", text) if listing.has(_tidy(text[: mark.start()]))]
    folder = text.rfind("/") + 1
    if found := _DEFINITION.fullmatch(text, marks[-1] - 1 if marks and marks[-1] else folder):
        path = text[: found.end(1)]
        return path, (), None if is_pattern(path) and not marks else found[2].strip().removesuffix("()") or None
    return text, (), None


def _tidy(path: str) -> str:
    return posixpath.normpath(path.strip().replace("\\", "/")).strip("/")


def _split(entry: CitationEntry, listing: Listing) -> Iterator[Citation]:
    whole = "," not in entry.written and "\n" not in entry.written
    literal = whole or listing.has(entry.written) or entry.written.startswith(_REPOSITORY)
    if literal or (_ELSEWHERE.match(entry.written) and ", " not in entry.written):
        pieces = [entry.written]
    else:
        pieces = _ONE_PATH.findall(_REMARK.sub("", entry.written) if entry.key != "source" else entry.written)
    for piece in pieces:
        if citation := parse_citation(entry._replace(written=piece.strip()), listing):
            yield citation


def _entries(page: Page) -> Iterator[CitationEntry]:
    for name, value in page.properties.items():
        if (key := citation_key(name)) is None:
            continue
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict):
                fields = {field.lower(): text for field, text in item.items() if isinstance(text, str)}
                resource = fields.get("resource", "")
                if written := fields.get("path") or (resource.startswith(_REPOSITORY) and resource):
                    kind = fields.get("type", "file").lower()
                    yield CitationEntry(
                        key, written, fields.get("id", ""), kind not in ("file", "folder", "directory", "code")
                    )
            elif isinstance(item, str) and item.lower() not in ("", "~", "null", "none", "n/a"):
                yield CitationEntry(key, item)


def citation_key(name: str) -> str | None:
    """The key of citations that a property's name stands for."""
    return key if (key := name.lower()) in CITATION_KEYS else None
