"""The faults in a Mermaid sequence diagram."""

import re
from collections.abc import Iterator

from linkgraph.diagrams.fault import Fault, shown

_BLOCKS = ("alt", "box", "break", "critical", "loop", "opt", "par", "par_over", "rect")
_BLOCK_OF_BRANCH = {"else": "alt", "and": "par", "option": "critical"}
_OTHER_KEYWORDS = """accdescr acctitle activate actor autonumber create deactivate destroy details link links note
participant properties sequencediagram title""".split()

_LINE = re.compile(r"^[ \t]*+(?P<statement>(?P<word>\w*+)[^\n]*+)", re.MULTILINE | re.ASCII)
_MESSAGE = re.compile(r"\w++ *+--?>>? *+[+-]?\w++(?P<rest>[\w ]*+\Z| *+:)", re.ASCII)
_ANY_MESSAGE = re.compile(r"[^\W\d]\w*+ *+(?:<<)?--?(?:>>?|x|\))[^:]++:")
# A semicolon ends a statement, so the words after one are read as the next.
_WORDS_AFTER_SEMICOLON = re.compile(r"[^#;%]*+(?P<mark>;) *+(?P<word>[a-z]\w*+)[\w .]*+\Z", re.ASCII | re.IGNORECASE)


def sequence_faults(code: str, start: int) -> Iterator[Fault]:
    """`start` is the offset after the word that names the type."""
    if "accdescr" in code.lower() or "@{" in code:  # these may run over several lines
        return
    lines = list(_LINE.finditer(code, start))
    faults = [fault for line in lines if (fault := _message_fault(line))]
    yield from faults
    if not faults and code[start:].lstrip(" ").startswith("\n") and all(map(_is_one_statement, lines)):
        yield from _block_faults(lines)


def _message_fault(line: re.Match[str]) -> Fault | None:
    statement, at = line["statement"], line.start("statement")
    message = _MESSAGE.match(statement)
    if _is_keyword(line["word"]) and line["word"].lower() != "note":
        return None
    if message and not message["rest"].endswith(":"):
        return Fault(at, f"the message {shown(statement)} has no colon", "write it as `A->>B: text`")
    cut = _WORDS_AFTER_SEMICOLON.match(statement)
    if cut and (message or line["word"].lower() == "note") and not _is_keyword(cut["word"]):
        return Fault(at + cut.start("mark"), "a semicolon cuts this text short", "write a comma, or `#59;`")
    return None


def _is_one_statement(line: re.Match[str]) -> bool:
    """Whether a line is sure to open or close no block, other than by its first word."""
    statement, word = line["statement"].rstrip(" ;"), line["word"].lower()
    if word == "end":
        return statement.lower() == word
    if ";" in statement or "%%" in statement:
        return False
    return not statement or _is_keyword(word) or _ANY_MESSAGE.match(statement) is not None


def _is_keyword(word: str) -> bool:
    return word.lower() in (*_BLOCKS, *_BLOCK_OF_BRANCH, *_OTHER_KEYWORDS, "end")


def _block_faults(lines: list[re.Match[str]]) -> Iterator[Fault]:
    opened: list[re.Match[str]] = []
    for line in lines:
        word, at = line["word"].lower(), line.start("word")
        if word in _BLOCKS:
            opened.append(line)
        elif word == "end":
            if not opened:
                yield Fault(at, "this `end` closes no block", "remove it")
                return
            opened.pop()
        elif (block := _BLOCK_OF_BRANCH.get(word)) and not (opened and opened[-1]["word"].lower().startswith(block)):
            yield Fault(at, f"`{word}` stands outside any `{block}`", f"open the block with `{block}`")
            return
    for line in opened[-1:]:
        yield Fault(line.start("word"), f"this `{line['word']}` is never closed", "add a line `end` after it")
