"""How much one page may cost. Size alone does not bound a Markdown parse, so its steps are counted too.

Steps rather than seconds: a page must get the same verdict on every machine, with or without the cache.
"""

MAX_PARSED_BYTES = 2 * 1024 * 1024
MAX_STEPS = 120_000
MAX_NESTING = 100
MAX_LINKS = 10_000
MAX_WIKILINK_CHARS = 2_000
MAX_YAML_VALUES = 20_000  # with aliases expanded
MAX_YAML_NESTING = 30
MAX_FLAWS = 100  # of one kind


class TooComplex(Exception):
    """A page passed a limit. The text completes "the page …"."""


class Budget:
    """The steps that the parse of one page may still take."""

    __slots__ = ("left", "steps")

    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.left = self.steps = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise TooComplex(f"takes more than {self.steps:,} steps to parse")
