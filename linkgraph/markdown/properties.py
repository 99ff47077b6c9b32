"""Frontmatter, read as Obsidian reads it: YAML between `---` lines at the very top.

python-frontmatter's own YAML handler turns `no` into False and a short hash into a number, forgets lines, and expands
alias bombs. Ours keeps every scalar as the string that was written, with its place.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler

from linkgraph.limits import MAX_YAML_NESTING, MAX_YAML_VALUES, TooComplex

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # libyaml is five times as fast, where PyYAML has it
_BOUNDARY = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)


class Scalar(NamedTuple):
    """A value in the frontmatter. `start` and `end` are offsets into the page and include any quotes."""

    key: str  # the top-level key that it stands under
    value: str
    start: int
    end: int


class Frontmatter(NamedTuple):
    """A page's properties, with where each key and value stands, and the Markdown that follows them."""

    properties: dict[str, Any]
    key_offsets: dict[str, int]
    scalars: list[Scalar]
    body: str


class InvalidYaml(Exception):
    """Frontmatter that Obsidian would not read. `offset` is into the page."""

    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.offset = offset


def read_frontmatter(text: str) -> Frontmatter:
    """Raises `InvalidYaml` or `TooComplex`. A page with no frontmatter has no properties."""
    if not body_start(text):  # the library would look past blank lines for it, and Obsidian does not
        return Frontmatter({}, {}, [], text)
    handler = _PlaceKeepingHandler(yaml_start=text.index("\n") + 1)
    properties, body = frontmatter.parse(text, handler=handler)
    return Frontmatter(properties, handler.key_offsets, handler.scalars, body)


def yaml_scalars(source: str, offset: int) -> list[Scalar]:
    """The values in YAML that is no frontmatter, and stands at `offset` of its file. Raises as `read_frontmatter`."""
    handler = _PlaceKeepingHandler(offset)
    handler.load(source + "\n")
    return handler.scalars


def body_start(text: str) -> int:
    """The offset after a page's frontmatter, valid or not. It is 0 if there is none."""
    opening = _BOUNDARY.match(text)
    closing = _BOUNDARY.search(text, opening.end()) if opening else None
    return closing.end() if closing else 0


class _PlaceKeepingHandler(BaseHandler):
    """Loads one page's YAML from parser events, so that limits apply before anything large or deep exists."""

    FM_BOUNDARY = _BOUNDARY

    def __init__(self, yaml_start: int) -> None:
        super().__init__()
        self.key_offsets: dict[str, int] = {}
        self.scalars: list[Scalar] = []
        self._start = self._last = yaml_start
        self._events: Iterator[Any] = iter(())
        self._anchors: dict[str, tuple[Any, int]] = {}  # each one's value, and how many values that holds
        self._count = 0
        self._key = ""

    def load(self, fm: str) -> dict[str, Any]:
        self._last = self._start + len(fm) - 1
        self._events = yaml.parse(fm, _LOADER)
        properties: dict[str, Any] = {}
        try:
            for event in self._events:
                if isinstance(event, yaml.MappingStartEvent):
                    properties.update(self._mapping(0))
                elif isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) not in ("", "null", "~"):
                    raise InvalidYaml("it is not a list of `key: value` lines", self._at(event.start_mark))
        except yaml.MarkedYAMLError as error:
            raise InvalidYaml(error.problem or "syntax error", self._at(error.problem_mark)) from error
        except yaml.YAMLError as error:
            raise InvalidYaml("it contains a control character", self._start) from error
        return properties

    def _at(self, mark: Any) -> int:
        return min(self._start + int(mark.index), self._last)

    def _value(self, event: Any, depth: int) -> Any:
        before = self._count
        self._grow(1, depth)
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise InvalidYaml(f"*{event.anchor} names no anchor", self._at(event.start_mark))
            value, size = self._anchors[event.anchor]
            self._grow(size, depth)
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
            if value:
                self.scalars.append(Scalar(self._key, value, self._at(event.start_mark), self._at(event.end_mark)))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self._value(item, depth + 1) for item in self._until(yaml.SequenceEndEvent)]
        else:
            value = self._mapping(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value, self._count - before
        return value

    def _mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self._until(yaml.MappingEndEvent):
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(self._value(event, depth))
            if key in mapping:
                raise InvalidYaml(f"the key `{key}` appears twice", self._at(event.start_mark))
            if depth == 0:
                self._key = key
                self.key_offsets[key] = self._at(event.start_mark)
            mapping[key] = self._value(next(self._events), depth)
        return mapping

    def _until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self._events), end):
            yield event

    def _grow(self, values: int, depth: int) -> None:
        self._count += values
        if self._count > MAX_YAML_VALUES:
            raise TooComplex(f"has more than {MAX_YAML_VALUES:,} values in its frontmatter, with aliases expanded")
        if depth > MAX_YAML_NESTING:
            raise TooComplex(f"nests its frontmatter more than {MAX_YAML_NESTING} deep")
