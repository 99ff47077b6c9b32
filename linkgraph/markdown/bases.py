"""The files that an Obsidian base names in its filters and formulas, as in `file.hasLink("Textbook")`.

A base is YAML, in a `.base` file or in a page's `base` fence. Only a name that is written out whole can be followed.
"""

import re
from collections.abc import Iterator

from linkgraph.limits import Budget
from linkgraph.markdown.body import page_link
from linkgraph.markdown.inline import InlineLink
from linkgraph.markdown.line_index import LineIndex
from linkgraph.markdown.link_syntax import split_label
from linkgraph.markdown.properties import InvalidYaml, Scalar, yaml_scalars
from linkgraph.markdown.quoting import escape, quoting_of
from linkgraph.page import Link

_CALL_OR_STRING = re.compile(
    r"""
      \b(?P<function>file|hasLink|image|link|linksTo)\(\s*+
        (?P<quote>["'])(?P<argument>(?:(?!(?P=quote))[^\\\n])++)(?P=quote)(?=\s*+[,)])
    | "(?:[^"\\]|\\.)*+"? | '(?:[^'\\]|\\.)*+'?                 # what is in any other string is no call
    """,
    re.VERBOSE,
)
_QUOTE_MARKS = re.compile(r"^[ >]+", re.MULTILINE)
_STEPS_PER_BASE = 20


def base_links(index: LineIndex, start: int, end: int, budget: Budget) -> list[Link]:
    """The links of the base from `start` to `end`. One that is not valid YAML has none. Raises `TooComplex`."""
    budget.spend(_STEPS_PER_BASE)
    source = _QUOTE_MARKS.sub(lambda marks: " " * len(marks[0]), index.text[start:end])  # for a fence in a callout
    try:
        scalars = yaml_scalars(source, start)
    except InvalidYaml:
        return []
    return [link for scalar in scalars for link in _formula_links(index, scalar, budget)]


def _formula_links(index: LineIndex, formula: Scalar, budget: Budget) -> Iterator[Link]:
    quoting = quoting_of(index.text[formula.start])
    cursor = formula.start
    for call in _CALL_OR_STRING.finditer(formula.value):
        name = _name_in(call["argument"] or "")
        if name is None:
            continue
        budget.spend(1)
        written = escape(call[0], quoting)
        offset = index.text.find(written, cursor, formula.end)
        if offset >= 0:
            before_name = formula.value[call.start() : call.start("argument") + call["argument"].index(name)]
            start = offset + len(escape(before_name, quoting))
            end, cursor = start + len(escape(name, quoting)), offset + len(written)
        else:  # YAML folds the call over lines or escapes a letter, so it can be checked but not rewritten
            budget.spend((formula.end - cursor) // 1_000)
            offset = start = end = formula.start
        found = InlineLink(name, offset, start, end, embed=call["function"] == "image", wiki=True)
        yield page_link(found, index, "formula", quoting)


def _name_in(argument: str) -> str | None:
    """The name in `"Name"` or `"[[Name]]"`. A web address or a colour such as `#f00` has none."""
    name = argument.strip()
    if name.startswith("[[") and name.endswith("]]"):
        name, _ = split_label(name[2:-2])
    target, _, _ = name.partition("#")
    return name if target and ":" not in target else None
