"""What a file's own bytes say against publishing it: a `publish: false`, a secret, conflict markers or a pointer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.hazards import find_conflicts, find_secrets
from linkgraph.limits import TooComplex
from linkgraph.markdown.plain_text import plain_words
from linkgraph.markdown.privacy import says_private
from linkgraph.page import LFS_POINTER, Page, decode, has_links, is_page
from linkgraph.server_limits import path_problem, size_problem

MAX_READ_BYTES = 64 << 20  # a larger page is not searched for secrets, so it is not even committed

_STRING_ESCAPE = re.compile(r"\\(?:u(?P<code>[0-9a-fA-F]{4})|[nrt]|(?=/))")


class Hold(NamedTuple):
    """Why a file is held back. `reason` completes a sentence that starts with the file's path."""

    reason: str
    uncommittable: bool = False  # it must not reach git's history either


def is_marked_private(data: bytes) -> bool:
    """Whether a page says `publish: false`. A slip elsewhere in its frontmatter must not publish it."""
    text = decode(data)
    if not text.lstrip().startswith("---") or "publish" not in text.lower():
        return False  # most pages need no parse
    from linkgraph.markdown.properties import InvalidYaml, read_frontmatter

    try:
        properties = read_frontmatter(text).properties
    except (InvalidYaml, TooComplex):
        properties = {}
    return says_private(text, properties)


def content_hold(path: str, data: bytes) -> Hold | None:
    """Why these very bytes of a page or attachment must not leave, whatever their size."""
    if data.startswith(LFS_POINTER):
        return Hold("is stored in Git LFS")
    text = decode(data)
    secrets = (name for reading in _readings(path, text) for _, name in find_secrets(reading))
    secret = next(secrets, None)
    secret_hold = Hold(f"holds what looks like {secret}", uncommittable=True) if secret else None
    has_conflict = any(find_conflicts(text))
    if not is_page(path):
        return Hold("has conflict markers", uncommittable=True) if has_conflict else secret_hold
    if not (secret or has_conflict or "\ufffd" in text):
        return None  # most pages need no parse
    from linkgraph.markdown.read_page import parse_page

    page = parse_page(path, data)
    hold = _flaw_hold(page)
    if page.opts_out("secret") or (hold and hold.uncommittable):
        return hold
    return secret_hold or hold


def page_hold(path: str, page: Page) -> Hold | None:
    """Why a page could not be published, as far as its parsed facts tell."""
    if problem := path_problem(path):
        return Hold(f"its path {problem}")
    if hold := _flaw_hold(page):
        return hold
    problem = size_problem(page.size)
    return Hold(problem) if problem else None


def _readings(path: str, text: str) -> Iterator[str]:
    """A text as it is written, and as it is shown. An escape or a piece of markup hides a secret only in the first."""
    yield text
    if "\0" in text:
        yield text.replace("\0", "")  # UTF-16, as Windows tools write it
        return
    if "\\" in text:
        text = _STRING_ESCAPE.sub(_unescaped, text)
        yield text
    if has_links(path):
        yield plain_words(text)


def _unescaped(escape: re.Match[str]) -> str:
    if escape["code"]:
        return chr(int(escape["code"], 16))
    return "" if escape[0] == "\\" else "\n"


def _flaw_hold(page: Page) -> Hold | None:
    first = {flaw.kind: flaw for flaw in reversed(page.flaws)}
    if "secret" in first and not page.opts_out("secret"):
        secret = first["secret"]
        return Hold(f"holds what looks like {secret.detail} on line {secret.line}", uncommittable=True)
    if "conflict-marker" in first and not page.opts_out("conflict-marker"):
        return Hold(f"has conflict markers on line {first['conflict-marker'].line}", uncommittable=True)
    if "not-utf8" in first:
        return Hold(f"is not UTF-8 on line {first['not-utf8'].line}")
    if "unreadable" in first:
        return Hold(first["unreadable"].detail)
    return None
