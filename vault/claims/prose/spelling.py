"""How names and paths look in prose.

The patterns in this room are strings, which `re` compiles on first use: a warm run needs few of them. They take ASCII
letters alone, since Chinese and Japanese put no space between a name and the next word.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from vault.source.moved_lines import LineRange

NAME = r"[A-Za-z_][A-Za-z\d_]{0,100}+"
SEPARATOR = r"(?:::|\.|\#|->)"
CHAIN = rf"{NAME}(?:{SEPARATOR}{NAME}){{0,10}}+"
STARTS_WORD = r"(?<![A-Za-z\d_])"

SOURCE_SUFFIXES = frozenset(
    "bash c cc cjs clj cpp cs cts cxx dart elm erl ex exs go groovy h hh hpp hs java jl js jsx kt kts lua mjs ml mm "
    "mts nim php pl proto ps1 py pyi rake rb rs scala sh sql svelte swift tf ts tsx vue zig".split()
)
FILE_SUFFIXES = SOURCE_SUFFIXES.union(
    "cfg cmake conf css csv gradle html ini ipynb json jsonc lock md mdx mk nix pkl png properties rst scss svg toml "
    "txt xml yaml yml".split()
)
SCRIPT_SUFFIXES = frozenset({"sh", "bash", "zsh", "ps1", "bat", "cmd"})
_PART = r"(?:[\w@.+*$-]|\[[\w.]++\]|\([\w.-]++\)(?=/))++"
_RANGE = r"L?\d{1,7}(?::\d{1,4})?(?: ?[-–] ?L?\d{1,7})?"
_LINES = rf"(?::|\#(?=L)){_RANGE}(?:, ?{_RANGE}(?![\w.]| [a-z]{{3}}))*+(?!\w)"
_PATH = (
    rf"(?<![\w@.+*$/\\~%{{}}<>:-])(?=[^\s/.]{{0,200}}+[/.])(?P<path>{_PART}(?:/{_PART}){{0,30}}+/?)(?P<lines>{_LINES})?"
)


class PathMention(NamedTuple):
    """What may be a path. `start` and `end` are offsets into the page, and leave out its line numbers."""

    path: str
    start: int
    end: int
    lines: str  # as they are written, such as `:12-20, 31`

    @property
    def suffix(self) -> str:
        return self.path.rpartition("/")[2].rpartition(".")[2] if "." in self.path.rpartition("/")[2] else ""

    @property
    def is_file(self) -> bool:
        return self.suffix in FILE_SUFFIXES


def paths_in(text: str, offset: int, *, any_script: bool = False) -> Iterator[PathMention]:
    """The words of a text that have a slash, or the suffix of a file. `offset` is the text's place in the page."""
    for found in re.finditer(_PATH, text, re.UNICODE if any_script else re.ASCII):
        written = found["path"]
        path = written.lstrip("*").rstrip(".*") if not found["lines"] else written.lstrip("*")
        start = offset + found.start() + len(written) - len(written.lstrip("*"))
        mention = PathMention(path, start, start + len(path), found["lines"] or "")
        is_cut_short = text.startswith(("{", "<", "(", "\\"), found.end()) or written.endswith(("/*", "..."))
        if ("/" in path or mention.is_file) and not (is_cut_short and not mention.is_file):
            yield mention


def ranges_in(lines: str) -> list[tuple[LineRange, int, int]]:
    """Each range in `:12-20, 31`, with where it starts and ends in that text."""
    ranges = []
    for found in re.finditer(r"(\d+)(?::\d+)?(?: ?[-–] ?L?(\d+))?", lines):
        first = int(found[1])
        ranges.append(((first, max(first, int(found[2] or 0))), found.start(), found.end()))
    return ranges


def is_compound(name: str) -> bool:
    """Whether a name is made of several words, so that it could not be a word of a sentence."""
    return re.search(r"[a-z\d][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z\d]_+[A-Za-z\d]", name) is not None


def compound_names(text: str) -> Iterator[re.Match[str]]:
    likely = re.finditer(rf"{STARTS_WORD}(?=[A-Za-z_][a-z\d]*+[A-Z_]){NAME}", text)
    return (found for found in likely if is_compound(found[0]))


def is_constant(name: str) -> bool:
    return name.isupper() and len(name) > 2


def parts_of(chain: str) -> list[str]:
    """`Cart::add` gives `Cart` and `add`."""
    return re.split(SEPARATOR, chain)


def words_of(name: str) -> list[str]:
    """`maxHTTPRetries` gives `max`, `http` and `retries`."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+\d*|[A-Z]+\d*(?![a-z])|\d+", name)]


def folded(name: str) -> str:
    """The same for every spelling of a name."""
    return name.replace("_", "").replace("-", "").lower()


def spellings(name: str) -> list[str]:
    """A name, and what libraries for options and serialization make of it."""
    first, *others = words = words_of(name) or [name]
    capitalized = "".join(word.capitalize() for word in others)
    snake = "_".join(words)
    forms = [name, snake, "-".join(words), first + capitalized, first.capitalize() + capitalized, snake.upper()]
    return list(dict.fromkeys(forms))
