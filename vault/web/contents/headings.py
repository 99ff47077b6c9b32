"""A page's title, its sections, and the ids of its headings and blocks, from the facts that the linter checks too."""

import re
from bisect import bisect_right
from collections import Counter

from linkgraph.links.anchors import github_slug
from linkgraph.markdown.plain_text import plain_text
from linkgraph.markdown.web_syntax import NAME_IN_BRACES
from linkgraph.page import Heading, Page

_MAX_LABEL = 200


def label(markdown: str) -> str:
    """A heading or a title as plain words."""
    return " ".join(plain_text(re.sub(NAME_IN_BRACES, "", markdown[: 10 * _MAX_LABEL])).split())[:_MAX_LABEL]


def anchor_ids(page: Page) -> dict[int, str]:
    """The id of each heading and block, by its line. None has a dot, as those of footnotes and of the frame do."""
    names = {line: f"block-{name}" for name, line in page.blocks}
    names |= {line: _id_of(text) for _, text, line in page.headings}
    inner = [(line, _id_of(text)) for _, text, line in page.inner_headings if line not in names]
    seen: Counter[str] = Counter()
    ids = {}
    for line, name in [*sorted(names.items()), *inner]:
        seen[name] += 1
        ids[line] = name if seen[name] == 1 else f"{name}~{seen[name]}"
    return ids


def _id_of(heading: str) -> str:
    return github_slug(re.sub(NAME_IN_BRACES, "", heading).strip())[:_MAX_LABEL] or "section"


def title_heading(page: Page) -> Heading | None:
    """The `# Title` that the page opens with."""
    if not page.headings:
        return None
    level, _, line = first = page.headings[0]
    return first if level == 1 and line <= page.body_line + 2 else None


def section_line(page: Page, line: int) -> int:
    """The line of the heading whose section holds `line`. It is 0 if there is none: the title heads no section."""
    title = title_heading(page)
    starts = [0, *(start for level, text, start in page.headings if (level, text, start) != title)]
    return starts[bisect_right(starts, max(line, 0)) - 1]
