"""A page's stamp: the id of what each citation held when the page was last checked.

    grounded:
      - "v1 at <source commit>"
      - "<blob or tree id> src/auth.py"
      - "pages <digest> <digest>"

It is a list of plain strings, because Obsidian's property editor shows no nested maps. The commit is only a hint.
The last line is a chapter's: the substance of each page that it links to.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from linkgraph.page import Page, decode

STAMP_KEY = "grounded"
FORMAT = 1

_ID = "[0-9a-f]{40}|[0-9a-f]{64}"
_HEADER = re.compile(rf"v(\d{{1,6}})(?: at ({_ID}))?( inferred)?")
_ENTRY = re.compile(rf"({_ID}) (.+)", re.DOTALL)
_PAGES = "pages "
_NEXT_KEY = re.compile(r"^(?![ \t#]|- |-$|$)", re.MULTILINE)
_TRAILING_COMMENTS = re.compile(r"(?<=\n)(?:#.*\n|\n)*\Z")


class Stamp(NamedTuple):
    commit: str | None
    ids: Mapping[str, str]  # by `Citation.text`
    pages: tuple[str, ...] = ()
    inferred: bool = False  # nobody checked the page: a repair wrote down the baseline that history gave

    def lines(self) -> list[str]:
        header = f"v{FORMAT}" + f" at {self.commit}" * bool(self.commit) + " inferred" * self.inferred
        entries = [f"{content_id} {citation}" for citation, content_id in self.ids.items()]
        return [header, *entries, *[_PAGES + " ".join(self.pages)] * bool(self.pages)]


def read_stamp(page: Page) -> Stamp | None:
    """None if there is none. One in a later format vouches for nothing."""
    lines = [line.strip() for line in page.strings(STAMP_KEY)]
    header = next(filter(None, map(_HEADER.fullmatch, lines)), None)
    if header is None:
        return None
    if int(header[1]) > FORMAT:
        return Stamp(None, {})
    ids = {entry[2]: entry[1] for entry in map(_ENTRY.fullmatch, lines) if entry}
    pages = tuple(digest for line in lines if line.startswith(_PAGES) for digest in line.split()[1:])
    return Stamp(header[2], ids, pages, bool(header[3]))


def with_stamp(path: str, data: bytes, stamp: Stamp) -> bytes:
    """The page with this stamp in place of any other, and no other byte changed. It is read again, to be sure."""
    from linkgraph.markdown.read_page import parse_page

    page = parse_page(path, data)
    keys = [key for key in page.properties if key.lower() == STAMP_KEY]
    if any(flaw.kind in ("invalid-yaml", "not-utf8") for flaw in page.flaws) or page.opaque:
        raise Refusal(f"{path} cannot be read, so it cannot be stamped", "`vault lint` says what to mend")
    if keys and page.properties[keys[0]] and read_stamp(page) is None:
        raise Refusal(f"{path} uses the property `{keys[0]}` for something else", "rename that property")
    result = apply_edits(data, [_edit(decode(data), page, keys, stamp)])
    after = parse_page(path, result)
    if read_stamp(after) != stamp or _other_properties(after) != _other_properties(page):
        raise Refusal(f"the frontmatter of {path} has no place for a stamp", "write it as one `key: value` a line")
    return result


def _edit(text: str, page: Page, keys: list[str], stamp: Stamp) -> Edit:
    import json

    from linkgraph.markdown.body import Lines

    items = (json.dumps(line, ensure_ascii=not line.isprintable()) for line in stamp.lines())
    block = f"{STAMP_KEY}:\n" + "".join(f"  - {item}\n" for item in items)
    if page.body_line == 1:
        return Edit(0, 0, f"---\n{block}---\n")
    closing = re.compile(r"^---[ \t]*$", re.MULTILINE).search(text, 3)
    assert closing
    if not keys:
        return Edit(closing.start(), closing.start(), block)
    start = Lines(text).starts[page.property_lines[keys[0]] - 1]
    following = _NEXT_KEY.search(text, text.index("\n", start) + 1)
    old = text[start : min(following.start() if following else len(text), closing.start())]
    return Edit(start, start + len(_TRAILING_COMMENTS.sub("", old)), block)


def _other_properties(page: Page) -> dict[str, object]:
    return {key: value for key, value in page.properties.items() if key.lower() != STAMP_KEY}
