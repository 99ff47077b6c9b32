"""The ids of a page's headings and blocks. They come from the facts that the linter checks anchors against."""

from bisect import bisect_right
from collections import Counter

from linkgraph.links.anchors import github_slug
from linkgraph.markdown.plain_text import plain_text
from linkgraph.page import Heading, Page

_MAX_LABEL = 200


def label(markdown: str) -> str:
    """A heading or a title as plain words."""
    return " ".join(plain_text(markdown[: 10 * _MAX_LABEL]).split())[:_MAX_LABEL]


def place_ids(page: Page) -> dict[int, str]:
    """By line. None has a dot, which leaves such ids to footnotes and to the reader's own elements."""
    names = {line: f"block-{name}" for name, line in page.blocks}
    names |= {line: github_slug(label(text)) or "section" for _, text, line in page.headings}
    seen: Counter[str] = Counter()
    ids = {}
    for line, name in sorted(names.items()):
        seen[name] += 1
        ids[line] = name if seen[name] == 1 else f"{name}~{seen[name]}"
    return ids


def title_heading(page: Page) -> Heading | None:
    """The `# Title` that the page opens with."""
    first = page.headings[0] if page.headings else None
    return first if first and first[0] == 1 and first[2] <= page.body_line + 2 else None


def heading_above(page: Page, line: int) -> Heading | None:
    """The heading of the section that `line` is in. The title heads no section."""
    at = bisect_right(page.headings, line, key=lambda heading: heading[2])
    return page.headings[at - 1] if at and page.headings[at - 1] != title_heading(page) else None
