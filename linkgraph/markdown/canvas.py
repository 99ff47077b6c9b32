"""The links in a JSON Canvas file: those in its text cards, and its file cards."""

import json
import json.decoder
import json.scanner
from typing import Any

from linkgraph.limits import Budget, TooComplex
from linkgraph.markdown.body import Lines, moved, read_body
from linkgraph.markdown.inline import Mention
from linkgraph.markdown.quoting import literal_locator
from linkgraph.page import Link


class _Located(str):
    """A JSON string that knows where its literal stands."""

    span: tuple[int, int]


def canvas_links(text: Lines, budget: Budget) -> list[Link]:
    """Raises `json.JSONDecodeError` or `TooComplex`."""
    canvas = _load(text.text, budget) if text.text.strip() else {}
    nodes = canvas.get("nodes") if isinstance(canvas, dict) else None
    links: list[Link] = []
    for node in nodes if isinstance(nodes, list) else ():
        kind = node.get("type") if isinstance(node, dict) else None
        if kind not in ("text", "file") or not isinstance(value := node.get(kind), _Located) or not value:
            continue
        locate = literal_locator(text.text, *value.span, '"')
        if kind == "file":
            card = Mention(value, 0, 0, len(value), True, True)
            link = text.link(moved(card, locate), "file-card", '"')
            links.append(link._replace(target=str(value), anchor=str(node.get("subpath") or "").lstrip("#") or None))
        else:
            body = read_body(Lines(value.replace("\r", " ").replace("\0", " ")), 0, budget)
            links += [
                text.link(moved(mention, locate), "comment" if body.in_comment(mention.offset) else "card", '"')
                for mention in body.mentions
            ]
    return links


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
