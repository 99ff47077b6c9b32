"""A stamp in the page's own frontmatter, where it covers the whole page as it was then.

    grounded:
      - "v1 at <source commit>"
      - "<blob or tree id> src/auth.py"
      - "pages <digest> <digest>"
      - "by writer 2026-01-31 claude"
      - "unsure <digest of the page and its code> <digest of a paragraph>"

It is a list of plain strings, because Obsidian's property editor shows no nested maps. The `pages` line is a chapter's,
and the last two are written only by runs. A reader skips a line that it does not know.
"""

import re
from typing import cast

from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from linkgraph.page import Page, decode
from vault.freshness.stamps.stamp import Checker, Role, Stamp

STAMP_KEY = "grounded"
FORMAT = 1

_ID = "[0-9a-f]{40}|[0-9a-f]{64}"
_HEADER = re.compile(rf"v(\d{{1,6}})(?: at ({_ID}))?( inferred)?")
_ENTRY = re.compile(rf"({_ID}) (.+)", re.DOTALL)
_CHECKER = re.compile(r"by (?P<role>writer|verifier) (?P<date>[\d-]{10})(?: (?P<name>.+))?")
_CLOSING = re.compile(r"^---[ \t]*$", re.MULTILINE)
_NEXT_KEY = re.compile(r"^(?![ \t#]|- |-$|$)", re.MULTILINE)
_TRAILING_COMMENTS = re.compile(r"(?<=\n)(?:#.*\n|\n)*\Z")


def read_stamp(page: Page) -> Stamp | None:
    """None if there is none. One in a later format vouches for nothing."""
    lines = [line.strip() for line in page.strings(STAMP_KEY)]
    header = next(filter(None, map(_HEADER.fullmatch, lines)), None)
    if header is None:
        return None
    if int(header[1]) > FORMAT:
        return Stamp(None, {})
    ids = {entry[2]: entry[1] for entry in map(_ENTRY.fullmatch, lines) if entry}
    by = next(filter(None, map(_CHECKER.fullmatch, lines)), None)
    asked, *unsure = _words_after("unsure", lines) or [""]
    return Stamp(
        commit=header[2],
        ids=ids,
        pages=tuple(_words_after("pages", lines)),
        inferred=bool(header[3]),
        checker=Checker(cast(Role, by["role"]), by["name"] or "", by["date"]) if by else None,
        unsure=frozenset(unsure),
        asked=asked,
    )


def _words_after(label: str, lines: list[str]) -> list[str]:
    return [word for line in lines if line.startswith(f"{label} ") for word in line.split()[1:]]


def _lines(stamp: Stamp) -> list[str]:
    header = f"v{FORMAT} at {stamp.commit}" if stamp.commit else f"v{FORMAT}"
    lines = [f"{header} inferred" if stamp.inferred else header]
    lines += [f"{content_id} {citation}" for citation, content_id in stamp.ids.items()]
    if stamp.pages:
        lines.append(" ".join(["pages", *stamp.pages]))
    if stamp.checker and stamp.checker.role != "person":  # of a person, the commit tells who and when
        lines.append(f"by {stamp.checker.role} {stamp.checker.date} {stamp.checker.name}".strip())
    if stamp.unsure:
        lines.append(" ".join(["unsure", stamp.asked, *sorted(stamp.unsure)]))
    return lines


def with_stamp(path: str, data: bytes, stamp: Stamp | None) -> bytes:
    """The page with this stamp, or with none, in place of any other, and no other byte changed."""
    from linkgraph.markdown.read_page import parse_page

    page = parse_page(path, data)
    key = next((key for key in page.properties if key.lower() == STAMP_KEY), None)
    if key and page.properties[key] and read_stamp(page) is None:
        raise Refusal(f"{path} uses the property `{key}` for something else", "rename that property")
    lines = _lines(stamp) if stamp else []
    result = apply_edits(data, [_edit(decode(data), page, key, lines)])
    after = parse_page(path, result)  # to be sure
    if after.strings(STAMP_KEY) != lines or _other_properties(after) != _other_properties(page):
        raise Refusal(f"the frontmatter of {path} has no place for a stamp", "write it as one `key: value` a line")
    return result


def _edit(text: str, page: Page, key: str | None, lines: list[str]) -> Edit:
    import json

    items = (json.dumps(line, ensure_ascii=not line.isprintable()) for line in lines)
    block = f"{STAMP_KEY}:\n" + "".join(f"  - {item}\n" for item in items) if lines else ""
    if page.body_line == 1:
        return Edit(0, 0, f"---\n{block}---\n" if block else "")
    closing = _CLOSING.search(text, 3)
    assert closing
    if key is None:
        return Edit(closing.start(), closing.start(), block)
    start = sum(len(line) + 1 for line in text.split("\n")[: page.property_lines[key] - 1])
    following = _NEXT_KEY.search(text, text.index("\n", start) + 1)
    old = text[start : min(following.start() if following else len(text), closing.start())]
    end = start + len(_TRAILING_COMMENTS.sub("", old))
    if not block and page.property_lines[key] == 2 and end == closing.start():
        return Edit(0, closing.end() + 1, "")  # the stamp was all that the frontmatter held
    return Edit(start, end, block)


def _other_properties(page: Page) -> dict[str, object]:
    return {key: value for key, value in page.properties.items() if key.lower() != STAMP_KEY}
