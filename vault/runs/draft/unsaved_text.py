"""Whether replacing a page would destroy something that a person wrote and that exists nowhere else."""

import re
from collections.abc import Iterable

from linkgraph.conventions import CITATION_KEYS, INDEX
from linkgraph.markdown.read_page import parse_page
from linkgraph.page import decode
from vault.freshness.stamps.in_frontmatter import STAMP_KEY
from vault.manage.scaffold import INDEX_OPENING

_WORD = re.compile(r"\w")


def loses_text(path: str, on_disk: bytes, new: bytes | None, kept: Iterable[bytes]) -> bool:
    """`new` is what would replace the page, with None for nothing. `kept` are its versions that git holds."""
    at_risk = _typed_lines(path, on_disk)
    for version in (new or b"", *kept):
        at_risk -= {line.strip() for line in decode(version).split("\n")}
    return bool(at_risk)


def _typed_lines(path: str, data: bytes) -> set[str]:
    """The lines of a page, less those that this tool writes by itself: citations, the stamp and a new index."""
    page, lines = parse_page(path, data), decode(data).split("\n")
    if path == INDEX and lines[1:3] == ["", INDEX_OPENING]:
        lines = lines[3:]
    starts = {line: key.lower() for key, line in page.property_lines.items()}
    typed, key = set(), ""
    for number, line in enumerate(lines, 1):
        key = starts.get(number, key) if number < page.body_line else ""
        if key not in (STAMP_KEY, *CITATION_KEYS) and _WORD.search(line):
            typed.add(line.strip())
    return typed
