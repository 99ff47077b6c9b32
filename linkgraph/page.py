"""The facts about one page. They depend on its bytes alone, so they can be cached by blob id."""

from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

# The last four are addresses that Obsidian does not record: `[label]: address`, `<a href>` or `<img src>`, and
# `[[label]](address)`. A "dormant" one is a definition that nothing uses, or any of these in a `%%` comment.
Place = Literal[
    "body", "comment", "property", "card", "file-card", "background", "formula",
    "definition", "html", "after-wikilink", "dormant",
]  # fmt: skip
# An "item" is the paragraph that opens a list item; one further down in it is "text". "code" is indented code.
ParagraphKind = Literal["text", "item", "heading", "header-row", "row", "fence", "code", "html", "math"]
Quoting = Literal["", '"', "'"]
FlawKind = Literal[
    "conflict-marker",
    "invalid-canvas",
    "invalid-diagram",
    "invalid-yaml",
    "not-utf8",
    "secret",
    "too-complex",
    "unreadable",
]

LINKING_SUFFIXES = (".md", ".canvas", ".base")
LFS_POINTER = b"version https://git-lfs.github.com/spec/"
OPT_OUT_KEY = "vault-ignore"


class Link(NamedTuple):
    """An internal link. `start` and `end` span its target and anchor as written, in the text that `decode` gives."""

    target: str
    anchor: str | None
    line: int
    column: int
    embed: bool
    wiki: bool
    place: Place
    start: int
    end: int
    quoting: Quoting  # of the YAML or JSON string that holds the link
    is_label: bool = False  # GitHub takes this wikilink for a link's label: an address follows it, or is defined for it

    @property
    def destination(self) -> str:
        return self.target if self.anchor is None else f"{self.target}#{self.anchor}"

    @property
    def anchor_kind(self) -> str:
        return "block" if (self.anchor or "").startswith("^") else "heading"

    @property
    def recorded(self) -> bool:
        """Whether Obsidian counts it as a link. The others break on a rename all the same."""
        return self.place in ("body", "comment", "property", "card", "file-card")

    @property
    def is_address(self) -> bool:
        """Whether it is written in a way that GitHub follows too."""
        return not self.wiki and self.place in ("body", "comment", "definition", "html", "after-wikilink", "dormant")

    @property
    def is_path(self) -> bool:
        """Whether it is written as a whole path from the vault's root, with no anchor, as a canvas names a file."""
        return self.place in ("file-card", "background")

    def __str__(self) -> str:
        if self.place == "background":
            return f"the background {self.destination}"
        if self.place == "formula":
            return f'"{self.destination}" in a formula'
        if self.place == "file-card":
            return f"the card for {self.destination}"
        if self.place == "definition":
            return f"[…]: {self.destination}"
        if self.place == "html":
            return f'{"src" if self.embed else "href"}="{self.destination}"'
        written = f"[[{self.destination}]]" if self.wiki else f"[…]({self.destination})"
        return f"!{written}" if self.embed else written


class Flaw(NamedTuple):
    """Something wrong with a page's content. `detail` never holds a whole secret."""

    kind: FlawKind
    line: int
    column: int
    detail: str
    remedy: str = ""  # where it depends on more than the kind


# These are plain tuples: a large vault has hundreds of thousands, and few are ever looked at.
# Lines count from 1, and offsets are into the text that `decode` gives.
Heading = tuple[int, str, int]  # level, source text, line
BlockId = tuple[str, int]  # id in lower case, line
NamedPlace = tuple[str, int]  # the name that HTML or `{#name}` gives to a place, line
Span = tuple[int, int]  # start, end
Leaf = tuple[ParagraphKind, int, int, int, int, int, str]  # a `Paragraph`'s kind, lines, start, end, depth, language
# A `%%` comment's start and end, marks included, and whether a reader is sure not to see it. One that is never closed
# runs to the end of its page or card, but hides that text only if its mark starts a line.
Comment = tuple[int, int, bool]


class Page(NamedTuple):
    """What one parse finds in a page, canvas or base. `linkgraph.markdown.paragraphs` makes its leaves easy to use."""

    size: int = 0
    links: tuple[Link, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    headings: tuple[Heading, ...] = ()
    blocks: tuple[BlockId, ...] = ()
    properties: dict[str, Any] = {}  # noqa: RUF012 - never mutated; every scalar in it is a string
    property_lines: dict[str, int] = {}  # noqa: RUF012
    body_line: int = 1
    bare_lines: tuple[int, ...] = ()  # lines that hold a link and no other word
    leaves: tuple[Leaf, ...] = ()
    code_spans: tuple[Span, ...] = ()
    cells: tuple[Span, ...] = ()  # of every table row
    comments: tuple[Comment, ...] = ()
    inner_headings: tuple[Heading, ...] = ()  # in lists and quotes, where only GitHub can link to them; of level 0
    named_places: tuple[NamedPlace, ...] = ()
    includes_text: bool = False  # a site generator adds text to it, so it may have headings that we cannot see
    private: bool = False  # it says `publish: false`

    @property
    def opaque(self) -> bool:
        """True if the page could not be parsed, so that nothing is known of its headings or links."""
        return any(flaw.kind in ("too-complex", "unreadable") for flaw in self.flaws)

    @property
    def title(self) -> str | None:
        titles = self.strings("title") or [text for level, text, _ in self.headings if level == 1]
        return titles[0] if titles else None

    def strings(self, key: str) -> list[str]:
        """A property's strings, whether it is one or a list, in any letter case of the key."""
        found: list[str] = []
        for name, value in self.properties.items():
            if name.lower() == key:
                items = value if isinstance(value, list) else [value]
                found += [item for item in items if item and isinstance(item, str)]
        return found

    def opts_out(self, rule: str) -> bool:
        values = self.strings(OPT_OUT_KEY)
        return bool(values) and not {rule, "all", "true"}.isdisjoint(" ".join(values).lower().replace(",", " ").split())


def scalars(value: object) -> Iterator[str]:
    """The strings in a property's value, at any depth."""
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from scalars(item)
    elif value:
        yield str(value)


def decode(data: bytes) -> str:
    """A page's text, with no BOM and with LF line ends."""
    text = data.decode("utf-8-sig", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_page(path: str) -> bool:
    return path.endswith(".md")


def is_base(path: str) -> bool:
    return path.endswith(".base")


def has_links(path: str) -> bool:
    return path.endswith(LINKING_SUFFIXES)


def is_hidden(path: str) -> bool:
    """Obsidian does not see dot-files, or anything in a dot-folder."""
    return path.startswith(".") or "/." in path


# The file types that Obsidian opens, besides pages.
ATTACHMENT_SUFFIXES = (
    *(".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    *(".3gp", ".flac", ".m4a", ".mp3", ".ogg", ".wav", ".mkv", ".mov", ".mp4", ".ogv", ".webm"),
    *(".base", ".canvas", ".pdf"),
)
