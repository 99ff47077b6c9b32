"""The faults in a Mermaid flowchart. The patterns follow the lexer in Mermaid's `flow.jison`."""

import re
from collections.abc import Iterator

from linkgraph.diagrams.fault import Fault, shown

_SLANTED_END = r"[/\\()?=\]]\]"  # Mermaid takes more than the two slashes
# Each way to open a label, longest first, with a pattern for its end.
_LABEL_ENDS = {
    "(((": r"\)\)\)",
    "((": r"\)\)",
    "([": r"\]\)",
    "[[": r"\]\]",
    "[(": r"\)\]",
    "{{": r"\}\}",
    "[/": _SLANTED_END,
    "[\\": _SLANTED_END,
    "(": r"\)",
    "[": r"\]",
    "{": r"\}",
    ">": r"\]",
    "|": r"\|",
}
_TEXT = r'(?:"[^"]*+")*+(?:[^\[\](){}|"]|"")*+'
_SLANTED_TEXT = r'(?:"[^"]*+")*+(?:[^\[\](){}/\\]|[/\\](?!\]))*'
_TOKEN = re.compile(
    r"""
      (?P<separator>[;\n])
    | (?P<space>[^\S\n]++)
    | (?P<setting>(?:style|classDef|class|linkStyle|click)[ ]
        (?:"[^"]*+"|(?!\bend\b|subgraph|call\s(?![ ]*+[\w.]{1,99}\())[^"\n])*+(?=\n))
    | (?P<description>acc(?:Title|Descr)[ ]*+:\s*+[^\n]*+)
    | (?P<subgraph>subgraph\b(?:"[^"]*+"|[^;\n\[({"])*+)
    | (?P<end>(?a:end\b))
    | (?P<link>
          [xo<]?(?:--+[-xo>]|==+[=xo>]|-?\.++-[xo>]?) | ~~~++ | \w++@(?=[-=.~<]) | (?<=[ ])&
        | [xo<]?(?:--(?:"[^"]*+"|[^\n"]){1,500}?--+[-xo>]|==[^\n=]++==+[=xo>]|-\.[^\n.]++\.++-[xo>]?)
      )\s*+
    | (?P<arrow>(?<![.-])->(?![^\[]{0,500}\])|→)                   # `a->text]` is a node in the shape of a flag
    | (?P<data>@\{(?:"[^"]*+"|[^"}])*+\}|:::[\w-]+?(?![\w]|-\w))
    | (?P<label>(?!\(-|\[\||[^\s"]{0,200}@[-=.~<])(?:\(\(\(?|\(\[|\[[\[(/\\]|\{\{|[(\[{>|]))
    | (?P<remark>%%)
    | (?P<word>(?!(?:style|classDef|class|linkStyle|click|call|href|accDescr)\b|[xo][-=])
        (?:\w|[-./](?=\w))++(?![^\s"]{0,200}@[^{]))
    """,
    re.VERBOSE,
)
_HEADER = re.compile(r"[ \t]*+(?:LR|RL|TB|BT|TD)?[ \t]*+(?=[;\n])")
# Mermaid takes the whole of such a line for a direction, whatever else it holds.
_DIRECTION = re.compile(r"direction\s++(?:TB|BT|RL|LR|TD)")
_OWN_DIRECTION = re.compile(r"^[ \t]*+direction[ \t]++(?:TB|BT|RL|LR|TD)[ \t]*+$", re.MULTILINE)
_USED_AS_NODE = re.compile(r"[ \t]*+(?:--|==|-\.|[(\[{])")
_QUOTE_IT = 'put the label in double quotes, as in `A["f(x)"]`, and write a quote inside it as `#quot;`'


def flowchart_faults(code: str, start: int) -> Iterator[Fault]:
    """The first fault of each line. `start` is the offset after the word that names the type."""
    code = _OWN_DIRECTION.sub(lambda line: " " * len(line[0]), code)
    header = _HEADER.match(code, start)
    if header and not _DIRECTION.search(code):
        yield from _Walk(code, header.end()).faults()


class _Walk:
    """Goes through a flowchart token by token, up to the first that it does not know."""

    def __init__(self, code: str, position: int) -> None:
        self._code, self._position = code, position
        self._previous = "separator"  # the kind of the last token that was no space
        self._subgraphs: list[int] = []  # where each open one starts

    def faults(self) -> Iterator[Fault]:
        sound = True
        while token := _TOKEN.match(self._code, self._position):
            self._position = token.end()
            if fault := self._fault_at(token):
                yield fault
                sound = False
                self._position = (self._code + "\n").index("\n", token.start())
            if token[0] == "|":
                self._previous = "link"  # a link's label is a part of it
            elif token.lastgroup != "space":
                self._previous = token.lastgroup or ""
        if sound and self._subgraphs and self._position == len(self._code):
            yield Fault(self._subgraphs[-1], "this subgraph is never closed", "add a line `end` after its last node")

    def _fault_at(self, token: re.Match[str]) -> Fault | None:
        at = token.start()
        match token.lastgroup:
            case "label":
                return self._label_fault(token)
            case "subgraph":
                self._subgraphs.append(at)
                if self._code.startswith(("(", "{"), token.end()):
                    remedy = 'put the title in double quotes, as in `subgraph api ["API (v2)"]`'
                    return Fault(token.end(), "the title of a subgraph has a bracket", remedy)
            case "end":
                return self._end_fault(token)
            case "arrow":
                return Fault(at, f"{shown(token[0])} is no arrow in a flowchart", "write `-->`")
            case "remark" if self._previous in ("word", "label") and self._code[at - 1] == " ":
                return Fault(at, "a comment follows a statement", "put the comment on a line of its own")
            case "word" if self._previous == "word" and self._code[at - 1] == " ":
                return Fault(at, "a node's id has a space", 'give it an id and a label, as in `db["User store"]`')
        return None

    def _label_fault(self, token: re.Match[str]) -> Fault | None:
        opener = token[0]
        text = _SLANTED_TEXT if opener in ("[/", "[\\") else _TEXT
        if label := re.compile(text + _LABEL_ENDS[opener]).match(self._code, token.end()):
            self._position = label.end()
            return None
        return Fault(token.start(), "this label has a stray bracket, bar or quote", _QUOTE_IT)

    def _end_fault(self, token: re.Match[str]) -> Fault | None:
        if self._previous == "link" or _USED_AS_NODE.match(self._code, token.end()):
            return Fault(token.start(), "`end` is a keyword, and cannot be a node's id", "write `End`, or `done[end]`")
        if not self._subgraphs:
            return Fault(token.start(), "this `end` closes no subgraph", "remove it")
        self._subgraphs.pop()
        return None
