"""The faults in one Mermaid diagram.

Only what Mermaid is sure to reject counts, so a check stops at any syntax that it does not know. A browser test holds
the checks to the reader's own copy of Mermaid.
"""

import re
from collections.abc import Iterator

from linkgraph.diagrams.fault import Fault, shown
from linkgraph.diagrams.flowchart import flowchart_faults
from linkgraph.diagrams.sequence import sequence_faults

MAX_DIAGRAM_CHARS = 50_000  # Mermaid draws none that is longer

# Mermaid goes by how the first word starts. The reader lacks the last three, but GitHub or Obsidian may draw them.
_TYPES = tuple(
    """C4 block classDiagram erDiagram eventmodeling flowchart gantt gitGraph graph info ishikawa journey kanban packet
    pie quadrantChart requirement sankey sequenceDiagram stateDiagram timeline treemap xychart
    architecture mindmap zenuml""".split()
)
_FRONTMATTER = re.compile(r"\A\s*+---[ \t]*+\n.*?\n[ \t]*+---[ \t]*+\n", re.DOTALL)
_COMMENT_OR_DIRECTIVE = re.compile(r"^[ \t]*+%%(?!\{)[^\n]*+|%%\{(?:(?!%%\{|\}%%).)*+\}%%", re.DOTALL | re.MULTILINE)
_TAG_OR_ENTITY = re.compile(r"<\w[^<>]*+>|#\w++;")
_FIRST_WORD = re.compile(r"\s*+([^\s;]++)")


def diagram_faults(code: str) -> Iterator[Fault]:
    if len(code) > MAX_DIAGRAM_CHARS:
        return
    code = _COMMENT_OR_DIRECTIVE.sub(_blank, _FRONTMATTER.sub(_blank, code))
    first = _FIRST_WORD.match(code)
    if first is None or "%%{" in code or first[1].startswith("---"):
        return
    code, kind = _TAG_OR_ENTITY.sub(_defused, code), first[1]
    if kind in ("flowchart", "graph"):
        yield from flowchart_faults(code, first.end())
    elif kind == "sequenceDiagram":
        yield from sequence_faults(code, first.end())
    elif not kind.startswith(_TYPES) and not re.search("(?i:-beta|ishikawa)|C4", code):
        remedy = "start with a line such as `flowchart LR` or `sequenceDiagram`"
        yield Fault(first.start(1), f"{shown(kind)} is no type of diagram", remedy)


def _blank(match: re.Match[str]) -> str:
    return re.sub(".", " ", match[0])


def _defused(match: re.Match[str]) -> str:
    """Before it parses, Mermaid takes the quotes out of HTML attributes and the semicolons out of entities."""
    return re.sub('="([^"]*)"', r"='\1'", match[0]) if match[0].startswith("<") else match[0].replace(";", "_")
