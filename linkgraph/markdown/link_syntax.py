"""The parts of a link, as Obsidian reads them."""

import re
from urllib.parse import unquote

from linkgraph.limits import MAX_WIKILINK_CHARS

# JavaScript's decodeURI leaves the escapes of these characters alone: # $ & + , / : ; = ? @
_RESERVED_ESCAPE = re.compile(r"%(?=2[346BCF]|3[ABDF]|40)", re.IGNORECASE)


def wikilink_close(text: str, opening: int, end: int) -> int:
    """Where the `]]` is of the wikilink that opens at `opening`, or -1 if none opens there."""
    if not text.startswith("[[", opening):
        return -1
    closing = text.find("]]", opening + 2, min(end, opening + MAX_WIKILINK_CHARS))
    if closing < 0:
        return -1
    inside = text[opening + 2 : closing]
    # Of `[[ and [[Page]]`, only the second pair opens a link.
    return closing if inside.strip() and "\n" not in inside and "[[" not in inside else -1


def url_after_wikilink(text: str, position: int) -> re.Match[str] | None:
    """The address in `[[1]](notes.md)`, given the offset after the `]]`. A word in brackets is taken for a remark."""
    if not text.startswith("(", position):
        return None
    return re.compile(r'\((?=[^\s()]*[./#])([^\s()<>]{1,2000}+)(?: "[^"\n]{0,500}+")?\)').match(text, position)


def label_key(label: str) -> str:
    """The form in which a reference link's label is compared with those of the definitions."""
    return " ".join(label.split()).casefold()


def split_label(inside: str) -> tuple[str, str | None]:
    """A wikilink's destination and label. In a table the bar is written `\\|`."""
    bar = inside.find("|")
    if bar <= 0:
        return inside.strip(), None
    return inside[:bar].removesuffix("\\").strip(), inside[bar + 1 :].strip()


def split_anchor(destination: str) -> tuple[str, str | None]:
    target, _, anchor = destination.partition("#")
    return target.strip(), anchor.strip() or None


def internal_destination(url: str) -> str | None:
    """What a Markdown link's URL names in the vault, or None if it is empty or external."""
    if not url or url.startswith("//") or (":" in url and not url.startswith(("./", "../"))):
        return None
    return unquote(_RESERVED_ESCAPE.sub("%25", url)) if "%" in url else url
