"""Why a page must not leave this computer. A sync and an export hold back the same pages."""

from typing import NamedTuple

from linkgraph.hazards import find_conflicts, find_secrets
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import LFS_POINTER, Page, decode, is_page
from linkgraph.server_limits import path_problem, size_problem


class Hold(NamedTuple):
    reason: str
    uncommittable: bool  # it must not reach history either


def page_hold(path: str, page: Page) -> Hold | None:
    if problem := path_problem(path):
        return Hold(f"its path {problem}", False)
    return _flaw(page) or (Hold(problem, False) if (problem := size_problem(page.size)) else None)


def content_hold(data: bytes, path: str = "page.md") -> Hold | None:
    """What the text of a page or canvas rules out, whatever its size. Only a suspect one is parsed."""
    text = decode(data)
    if not (any(find_secrets(text)) or any(find_conflicts(text)) or "\ufffd" in text or data.startswith(LFS_POINTER)):
        return None
    from linkgraph.markdown.read_page import parse_page

    page = parse_page(path, data)
    if len(data) > MAX_PARSED_BYTES and (secret := next(find_secrets(text), None)):
        return Hold(f"holds what looks like {secret[1]}", True)
    hold = _flaw(page)
    return hold if is_page(path) or (hold and hold.uncommittable) else None


def _flaw(page: Page) -> Hold | None:
    flaws = {flaw.kind: flaw for flaw in reversed(page.flaws)}
    if "secret" in flaws and not page.opts_out("secret"):
        return Hold(f"holds what looks like {flaws['secret'].detail} on line {flaws['secret'].line}", True)
    if "conflict-marker" in flaws and not page.opts_out("conflict-marker"):
        return Hold(f"has conflict markers on line {flaws['conflict-marker'].line}", True)
    if "not-utf8" in flaws:
        return Hold(f"is not UTF-8 on line {flaws['not-utf8'].line}", False)
    return Hold(flaws["unreadable"].detail, False) if "unreadable" in flaws else None
