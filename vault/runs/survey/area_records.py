"""The property `area` of an area's index, by which a later sweep knows which source that index is for."""

import json
import posixpath

from linkgraph.conventions import INDEX, indexes_among
from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.links.graph import LinkGraph
from linkgraph.markdown.properties import body_start
from linkgraph.page import decode
from vault.runs.survey.areas import Area

AREA_KEY = "area"


def recorded_areas(graph: LinkGraph) -> list[Area]:
    areas = []
    for index in indexes_among(graph.pages):
        paths = tuple(dict.fromkeys(map(_normal, graph.page(index).strings(AREA_KEY))))
        if paths and index != INDEX:
            areas.append(Area(posixpath.basename(posixpath.dirname(index)), paths))
    return areas


def with_record(data: bytes, area: Area) -> bytes:
    """An index that has no such property yet, with it."""
    text = decode(data)
    items = "".join(f"  - {json.dumps(path, ensure_ascii=not path.isprintable())}\n" for path in area.shown_paths)
    if body_start(text):
        after_opening = text.index("\n") + 1
        return apply_edits(data, [Edit(after_opening, after_opening, f"{AREA_KEY}:\n{items}")])
    return apply_edits(data, [Edit(0, 0, f"---\n{AREA_KEY}:\n{items}---\n")])


def _normal(typed: str) -> str:
    path = posixpath.normpath(typed.strip().replace("\\", "/")).strip("/")
    return "" if path == "." else path
