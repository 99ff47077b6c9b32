"""Evidence at the paragraph that it is about: a mark on the paragraph and on its false words, and a note below."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import NamedTuple

from markdown_it.token import Token

from vault.freshness.verdict import Evidence, Status, worst
from vault.web.contents.source_addresses import paragraph_id
from vault.web.rendering.inserts import Inserts, text_token
from vault.web.rendering.leaves import Leaf, leaves

_PART = re.compile(r"\w+(?:[.,:/-]+\w+)*")


class Remark(NamedTuple):
    """All the evidence against one paragraph, which starts on `line`."""

    line: int
    evidence: list[Evidence]

    @property
    def status(self) -> Status:
        return worst(*(item.status for item in self.evidence))

    @property
    def disproofs(self) -> list[Evidence]:
        """Two rules may find one fault, and then it is told once."""
        return list({item.proof or item.reason: item for item in self.evidence if item.rule}.values())

    @property
    def changes(self) -> list[Evidence]:
        return [item for item in self.evidence if not item.rule]


class Remarks(NamedTuple):
    """What to say at a page's paragraphs. `note` gives the HTML that stands below one."""

    evidence: Sequence[Evidence] = ()
    note: Callable[[Remark], str] = lambda remark: ""


def remarks_on(tokens: Sequence[Token], evidence: Sequence[Evidence]) -> list[Remark]:
    """In the order of the page. Evidence about a line that is not shown is left out."""
    found = sorted(leaves(tokens), key=lambda leaf: leaf.line)
    by_line: dict[int, list[Evidence]] = {}
    for item in evidence:
        line = item.line or 0
        before = bisect_right(found, line, key=lambda leaf: leaf.line)
        if before and line <= found[before - 1].last_line:
            by_line.setdefault(found[before - 1].line, []).append(item)
    return [Remark(line, items) for line, items in sorted(by_line.items())]


def with_remarks(
    tokens: list[Token], text: str, notes: Sequence[tuple[Remark, str]], inserts: Inserts, *, anchor_all: bool
) -> list[Token]:
    """The tokens of the page `text`, with each remark's note. With `anchor_all`, every paragraph can be linked to."""
    lines, by_line = text.split("\n"), {remark.line: (remark, note) for remark, note in notes}
    before: dict[int, list[Token]] = {}
    after: dict[int, list[Token]] = {}
    for leaf in leaves(tokens):
        remark, note = by_line.pop(leaf.line, (None, ""))
        if remark is None and not (anchor_all and leaf.texts):
            continue
        status = f' data-status="{remark.status}"' if remark else ""
        anchor = inserts.token(f'<span class="place" id="{paragraph_id(leaf.line)}"{status}></span>')
        if leaf.texts:
            leaf.texts[0].children = [anchor, *(leaf.texts[0].children or ())]
        else:
            before[leaf.start] = [anchor]
        if remark:
            for item in remark.evidence:
                _mark_subject(leaf, item, lines, inserts)
            after[leaf.end] = _row_of(inserts.token(note), len(leaf.texts)) if leaf.is_row else [inserts.token(note)]
    return [each for at, token in enumerate(tokens) for each in (*before.get(at, ()), token, *after.get(at, ()))]


def _row_of(note: Token, columns: int) -> list[Token]:
    cell = Token("td_open", "td", 1, attrs={"colspan": columns})
    return [Token("tr_open", "tr", 1), cell, note, Token("td_close", "td", -1), Token("tr_close", "tr", -1)]


def _mark_subject(leaf: Leaf, item: Evidence, lines: Sequence[str], inserts: Inserts) -> None:
    """Mark the false words. A subject such as `LIMIT = 5` that a sentence spreads out is marked in parts."""
    subject, line = item.subject or "", item.line or leaf.line
    own_line = "".join(lines[line - 1 : line])
    passed = "\n".join([*lines[leaf.line - 1 : line - 1], own_line[: (item.column or 1) - 1]])
    if subject and not _mark(subject, leaf, passed, inserts):
        for part in _PART.findall(subject):
            _mark(part, leaf, passed, inserts)


def _mark(words: str, leaf: Leaf, passed: str, inserts: Inserts) -> bool:
    """Mark these words where the paragraph first has them after the text `passed`. False if it has them nowhere."""
    whole = re.compile(rf"(?<![A-Za-z\d_]){re.escape(words)}(?![A-Za-z\d_])")
    places = [
        (inline.children, at, found.start())
        for inline in leaf.texts
        if inline.children
        for at, token in enumerate(inline.children)
        if token.type in ("text", "code_inline")
        for found in whole.finditer(token.content)
    ]
    if not places:
        return False
    children, at, start = places[min(len(whole.findall(passed)), len(places) - 1)]
    token = children[at]
    if token.meta.get("disproved"):
        return True
    head, tail = [], []
    if token.type == "text":
        head, tail = [text_token(token.content[:start])], [text_token(token.content[start + len(words) :])]
        token = text_token(words)
    token.meta["disproved"] = True
    children[at : at + 1] = [*head, *inserts.around('<mark class="disproved">', token, "</mark>"), *tail]
    return True
