"""Comments that silence findings, such as `<!-- vault-ignore -->` and `%% vault-ignore: missing-name %%`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.markdown.line_index import LineIndex
from linkgraph.page import OPT_OUT_KEY, Page
from vault.claims.catalog import KIND_NAMES

_COMMENT = rf"(?:<!--|%%|/\*|//|\#|--)[ \t]*+{OPT_OUT_KEY}\b(?P<rest>[^\n]*+)"


class Silence(NamedTuple):
    first_line: int
    last_line: int
    kinds: frozenset[str]  # all of them, unless the comment names some


def silences(page: Page, text: str) -> Iterator[Silence]:
    """A comment silences its own line. One that is alone on its line silences the paragraph or sample below too."""
    if OPT_OUT_KEY not in text:
        return
    index = LineIndex(text)
    for found in re.finditer(_COMMENT, text):
        line = last_line = index.line_at(found.start())
        before = text[index.start_of(line) : found.start()]
        if before.count("`") % 2:  # in code font, the comment is only being shown
            continue
        if not before.strip(" \t>"):
            below = (last for _, _, last, *_ in page.leaves if last > line)
            last_line = next(below, line)
        named = frozenset(KIND_NAMES).intersection(re.findall(r"[a-z-]*[a-z]", found["rest"].partition("-->")[0]))
        yield Silence(line, last_line, named or frozenset(KIND_NAMES))


def count_silencers(text: str) -> int:
    """How many comments and properties in a page's text may silence a finding. An agent may not add to them."""
    return text.lower().count(OPT_OUT_KEY)
