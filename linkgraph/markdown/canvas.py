"""The links and comments of a JSON Canvas file, in its text cards, file cards and group backgrounds."""

import json
import json.decoder
import json.scanner
from typing import Any

from linkgraph.limits import Budget, TooComplex
from linkgraph.markdown.body import page_link, read_body
from linkgraph.markdown.inline import InlineLink
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.quoting import literal_locator
from linkgraph.page import Comment, Link

_CONTENT_KEYS = {"text": "text", "file": "file", "group": "background"}  # by the type of node


class _Located(str):
    """A JSON string that knows where its literal stands."""

    span: tuple[int, int]


def read_canvas(index: LineIndex, budget: Budget) -> tuple[list[Link], list[Comment]]:
    """Raises `json.JSONDecodeError` or `TooComplex`."""
    canvas = _load(index.text, budget) if index.text.strip() else {}
    nodes = canvas.get("nodes") if isinstance(canvas, dict) else None
    links: list[Link] = []
    comments: list[Comment] = []
    for node in nodes if isinstance(nodes, list) else ():
        kind = str(node.get("type")) if isinstance(node, dict) else ""
        value = node.get(_CONTENT_KEYS[kind]) if kind in _CONTENT_KEYS else None
        if not value or not isinstance(value, _Located):
            continue
        locate = literal_locator(index.text, *value.span, '"')
        if kind == "text":
            body = read_body(LineIndex(value.replace("\r", " ").replace("\0", " ")), 1, budget)
            for found in body.links:
                links.append(page_link(found.moved(locate), index, "comment" if body.hides(found) else "card", '"'))
            comments += [(locate(start), locate(end), hidden) for start, end, hidden in body.comments]
        elif kind == "file" or "://" not in value:
            whole = InlineLink(value, 0, 0, len(value), embed=True, wiki=True).moved(locate)
            link = page_link(whole, index, "file-card" if kind == "file" else "background", '"')
            links.append(link._replace(target=str(value), anchor=str(node.get("subpath") or "").lstrip("#") or None))
    return links, comments


def _load(text: str, budget: Budget) -> Any:
    def parse_string(source: str, start: int, strict: bool) -> tuple[str, int]:
        value, end = json.decoder.scanstring(source, start, strict)  # type: ignore[attr-defined]
        located = _Located(value)
        located.span = start - 1, end
        return located, end

    budget.spend(text.count(",") // 2)
    decoder: Any = json.JSONDecoder(parse_int=str)
    decoder.parse_string = parse_string
    decoder.scan_once = json.scanner.py_make_scanner(decoder)  # type: ignore[attr-defined]
    try:
        return decoder.decode(text)
    except RecursionError as error:
        raise TooComplex("nests its JSON too deep") from error
