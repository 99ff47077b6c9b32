"""Where on a page each reason for its verdict is shown."""

from typing import NamedTuple

from linkgraph.page import Page
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.web.contents.headings import section_line


class Banners(NamedTuple):
    """The reasons above the page, and those under its headings."""

    top: list[Evidence]
    sections: dict[int, list[Evidence]]  # by the line of the heading
    doubted: list[int]  # the lines that name changed code


def place_banners(page: Page, verdict: Verdict) -> Banners:
    """Only drift interrupts the text. A page that has not drifted has all its evidence at the top."""
    if not verdict.drifted:
        return Banners(list(verdict.evidence), {}, [])
    drifted = [item for item in verdict.evidence if item.status in DRIFTED]
    sections: dict[int, list[Evidence]] = {}
    for item in drifted:
        sections.setdefault(section_line(page, item.line or 0), []).append(item)
    top = sections.pop(0, [])
    return Banners(top, sections, [item.line for item in drifted if item.line])
