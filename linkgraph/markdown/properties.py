"""Frontmatter, read as Obsidian reads it: YAML between `---` lines at the very top.

python-frontmatter's own handler turns `no` into False and a short hash into a number, forgets lines, and expands
alias bombs. This one keeps every scalar as the string that was written, with its place.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml
from frontmatter.default_handlers import YAMLHandler

from linkgraph.limits import MAX_YAML_NESTING, MAX_YAML_VALUES, TooComplex

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # libyaml is five times as fast, where PyYAML has it


class Scalar(NamedTuple):
    """A value in the frontmatter. `start` and `end` are offsets into the page and include any quotes."""

    key: str  # the top-level key that it stands under
    value: str
    start: int
    end: int


class Frontmatter(NamedTuple):
    properties: dict[str, Any]
    key_offsets: dict[str, int]
    scalars: list[Scalar]


class InvalidYaml(Exception):
    def __init__(self, problem: str, offset: int) -> None:
        super().__init__(problem)
        self.problem = problem
        self.offset = offset


class PropertiesHandler(YAMLHandler):
    FM_BOUNDARY = re.compile(r"^---[ \t]*(?:\n|\Z)", re.MULTILINE)

    def detect(self, text: str) -> bool:
        return super().detect(text) and self.FM_BOUNDARY.search(text, 3) is not None

    def split(self, text: str) -> tuple[str, str]:
        """The YAML and the body. Neither is stripped, so lengths give offsets."""
        return super().split(text) if self.detect(text) else ("", text)

    def load(self, fm: str, **kwargs: object) -> dict[str, Any]:
        return _Reader(fm, 0).read().properties


HANDLER = PropertiesHandler()


def read_frontmatter(text: str) -> Frontmatter:
    """Raises `InvalidYaml` or `TooComplex`. A page with no frontmatter has no properties."""
    source, _ = HANDLER.split(text)
    return _Reader(source, text.find("\n") + 1).read()


class _Reader:
    """Builds values from parser events, so that limits apply before anything large or deep exists."""

    def __init__(self, source: str, offset: int) -> None:
        self.source = source
        self.offset = offset
        self.events: Iterator[Any] = yaml.parse(source, _LOADER)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.count = 0
        self.key = ""
        self.result = Frontmatter({}, {}, [])

    def read(self) -> Frontmatter:
        try:
            for event in self.events if self.source else ():
                if isinstance(event, yaml.MappingStartEvent):
                    self.result.properties.update(self.mapping(0))
                elif isinstance(event, yaml.NodeEvent) and getattr(event, "value", None) not in ("", "null", "~"):
                    raise InvalidYaml("it is not a list of `key: value` lines", self.at(event.start_mark))
        except yaml.MarkedYAMLError as error:
            raise InvalidYaml(error.problem or "syntax error", self.at(error.problem_mark)) from error
        except yaml.YAMLError as error:
            raise InvalidYaml("it contains a control character", self.offset) from error
        return self.result

    def at(self, mark: Any) -> int:
        return self.offset + min(int(mark.index), len(self.source) - 1)

    def value(self, event: Any, depth: int) -> Any:
        before = self.count
        self.grow(1, depth)
        value: Any
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise InvalidYaml(f"*{event.anchor} names no anchor", self.at(event.start_mark))
            value, size = self.anchors[event.anchor]
            self.grow(size, depth)
            return value
        if isinstance(event, yaml.ScalarEvent):
            value = event.value
            if value:
                self.result.scalars.append(Scalar(self.key, value, self.at(event.start_mark), self.at(event.end_mark)))
        elif isinstance(event, yaml.SequenceStartEvent):
            value = [self.value(item, depth + 1) for item in self.until(yaml.SequenceEndEvent)]
        else:
            value = self.mapping(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = value, self.count - before
        return value

    def mapping(self, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for event in self.until(yaml.MappingEndEvent):
            key = event.value if isinstance(event, yaml.ScalarEvent) else str(self.value(event, depth))
            if key in mapping:
                raise InvalidYaml(f"the key `{key}` appears twice", self.at(event.start_mark))
            if depth == 0:
                self.key = key
                self.result.key_offsets[key] = self.at(event.start_mark)
            mapping[key] = self.value(next(self.events), depth)
        return mapping

    def until(self, end: type) -> Iterator[Any]:
        while not isinstance(event := next(self.events), end):
            yield event

    def grow(self, values: int, depth: int) -> None:
        self.count += values
        if self.count > MAX_YAML_VALUES:
            raise TooComplex(f"has more than {MAX_YAML_VALUES:,} values in its frontmatter, with aliases expanded")
        if depth > MAX_YAML_NESTING:
            raise TooComplex(f"nests its frontmatter more than {MAX_YAML_NESTING} deep")
