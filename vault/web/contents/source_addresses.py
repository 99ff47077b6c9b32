"""The addresses of source files and of single paragraphs, which lead to each other in `vault serve`."""

import re
from collections.abc import Mapping
from urllib.parse import urlencode

from vault.freshness.code_links.links import CodePlace
from vault.web.contents.addresses import url

CODE = "_/code/"
_LINES = re.compile(r"([1-9]\d{0,8})-([1-9]\d{0,8})", re.ASCII)


def paragraph_id(line: int) -> str:
    """It has a dot, which no heading's id has."""
    return f"line.{line}"


def source_url(root: str, page: str, place: CodePlace, start: int | None = None) -> str:
    """A place in the code, as reached from `page`. `start` is the first line to show of a long file."""
    query = {
        "from": page,
        "version": place.blob,
        "lines": "{}-{}".format(*place.lines) if place.lines else "",
        "start": start,
    }
    given = urlencode({name: value for name, value in query.items() if value}, safe="/", errors="replace")
    fragment = f"#L{place.lines[0]}" if place.lines and not start else ""
    return f"{url(root, CODE + ('' if place.path == '.' else place.path))}?{given}{fragment}"


def asked_place(address: str, query: Mapping[str, str]) -> CodePlace:
    """The place that `source_url` was given."""
    lines = _LINES.fullmatch(query.get("lines", ""))
    span = (int(lines[1]), max(int(lines[1]), int(lines[2]))) if lines else None
    return CodePlace(address.removeprefix(CODE) or ".", span, blob=query.get("version", ""))
