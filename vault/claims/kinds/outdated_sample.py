"""A code sample uses a name that is gone, or shows source that has been rewritten.

It is an error if the program defined the name when that line of the sample was written, and no code has it now. `vault
check --fix` follows a rename. It is a warning if the sample was a copy of the source, and some of its lines are not in
that file any more.

A sample in a user's manual has names of its own. There, an error needs code that uses the name as what it was: a call
of a function, a member after its dot, a type. A function or a type in a comment or in a program's output is a warning.
So is a name that was defined in another language than the sample's, since that binding may live elsewhere, a name
that the sample declares itself or takes from another module, and a key of an object whose type the page does not name.

```console
$ printf 'def apply_discount(price):\\n    return price * 0.9\\n' > ../cart.py
$ printf '~~~python\\nprice = apply_discount(100)\\n~~~\\n' > cart.md
$ git add .. && git commit -qm 'Show a discount'
$ echo 'RATE = 0.9' > ../cart.py
$ vault check
cart.md:2:9: error[outdated-sample] `apply_discount` was defined in cart.py when this line was written, and is gone since an uncommitted change
  fix: say what the code does now
```
"""  # noqa: E501

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from linkgraph.wording import count
from vault.claims.code.lost_names import Loss, loss_of
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.samples import is_same_language, sample_file
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import compound_names, is_constant
from vault.claims.scene import Scene
from vault.source.source import FileAt
from vault.source.syntax.scan import Scan
from vault.source.syntax.source_file import SourceFile

_SHORTEST_LINE = 12  # characters of a line that is not just punctuation or a keyword
_FEWEST_LINES = 4
_COPIED = 0.8  # the share of a sample's lines that a file has, if the sample is a copy of it
_MAX_FILES = 3

_DECLARED = (
    r"\b(?:const|let|mut|var|val|local|defp?|fn|fun|func|function|class|struct|enum|interface|type|as|for) +(\w+)|"
    r"^\s*(\w+) *:?= "
)


# A "remark" is in a comment, or in a sample that is not in a programming language.
Manner = Literal["call", "import", "member", "key", "bare", "remark"]
_MANNERS_OF: dict[str, tuple[Manner, ...]] = {"function": ("call", "import", "member"), "field": ("member", "key")}


class Use(NamedTuple):
    """One name in a sample."""

    line: str  # squeezed, if the sample declares the name itself
    manner: Manner
    sample: str  # the path of its `sample_file`, if it is in a programming language
    imported_from: str  # the `os` of `os.getenv`, if the sample imports that


class Copy(NamedTuple):
    """A whole sample, which may have been copied from the source."""

    sample: str  # the path of its `sample_file`
    lines: tuple[str, ...]


def find(sentence: Sentence) -> Iterator[Said]:
    if not sentence.is_sample:
        return
    text, sample = sentence.without_paths, sample_file(sentence)
    declared = {name for pair in re.findall(_DECLARED, text, re.MULTILINE) for name in pair}
    names = list(compound_names(text))
    for found in names:
        line = text[text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0] if found[0] in declared else ""
        start = sentence.start + found.start()
        use = Use(
            "".join(line.split()), _manner(found, sample), sample.path if sample else "", _module_of(found, sample)
        )
        yield Said(found[0], start, start + len(found[0]), (found[0],), use)
    lines = tuple(dict.fromkeys(_lines_of(sample.scan))) if sample else ()
    if sample and names and len(lines) >= _FEWEST_LINES:
        words = tuple(dict.fromkeys(found[0] for found in names))
        start = sentence.start + len(sentence.text) - len(sentence.text.lstrip())
        yield Said(f"the sample of {words[0]}", start, sentence.end, words, Copy(sample.path, lines))


def _manner(name: re.Match[str], sample: SourceFile | None) -> Manner:
    start, end = name.span()
    before, after = name.string[max(start - 2, 0) : start], name.string[end : end + 4]
    is_key = re.match(r"""["']?\?? ?(?::(?!:)|=(?!=))""", after) is not None
    if sample is None:
        return "key" if is_key else "remark"
    if sample.scan.code[start:end].isspace():
        return "remark"
    if sample.scan.line_at(start) in sample.import_lines:
        return "import"
    if before.endswith((".", "::", "->", "@")):
        return "member"
    if re.match(r"[!?]?[(<]| \{", after):
        return "call"
    return "key" if is_key else "bare"


def _module_of(name: re.Match[str], sample: SourceFile | None) -> str:
    qualifier = re.search(r"(\w+)(?:\.|::)\Z", name.string[max(name.start() - 60, 0) : name.start()])
    return qualifier[1] if qualifier and sample and sample.imports(qualifier[1]) else ""


def _lines_of(scan: Scan) -> list[str]:
    squeezed = ("".join(line.split()).rstrip(",;") for line in scan.without_imports().code.decode().split("\n"))
    return [line.replace("'", '"') for line in squeezed if len(line) >= _SHORTEST_LINE and "..." not in line]


def _lacking(file: SourceFile, lines: tuple[str, ...]) -> list[str]:
    """Those of a sample's lines that a file does not have, however it breaks its own."""
    text = b"".join(file.read().split()).replace(b"'", b'"')
    return [line for line in lines if line.encode() not in text]


def _original(claim: Claim, scene: Scene) -> FileAt | None:
    """The file that has the most of a sample's lines, if it has a fair share."""
    copy: Copy = claim.detail
    held = (scene.code.files_with(word) for word in claim.words)
    rarest = min((files for files in held if files), key=len, default=[])
    files = [file for file in rarest if is_same_language(copy.sample, file.path)]
    lacks = {file: len(scene.code.ask(_lacking, file, copy.lines)) for file in files[:_MAX_FILES]}
    best = min(lacks, key=lacks.__getitem__, default=None)
    return best if best and 3 * lacks[best] <= 2 * len(copy.lines) else None


def fits(claim: Claim, scene: Scene) -> bool:
    if isinstance(claim.detail, Use):
        return scene.code.uses(claim.subject)
    file = _original(claim, scene) if scene.doubts else None
    return file is None or not scene.code.ask(_lacking, file, claim.detail.lines)


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    if witness is None:
        return None
    return _lost_name(claim, scene, witness) if isinstance(claim.detail, Use) else _rewritten(claim, scene, witness)


def _lost_name(claim: Claim, scene: Scene, witness: Witness) -> Fault | None:
    loss = loss_of(claim.subject, scene.code, witness)
    if loss is None or not scene.may_mean(loss):
        return None
    fault = loss.fault(claim.subject, claim.start)
    return fault if scene.is_about_the_code else _in_a_manual(fault, loss, claim, scene)


def _in_a_manual(fault: Fault, loss: Loss, claim: Claim, scene: Scene) -> Fault | None:
    """What is left of the error where a sample may have names of its own, or of other libraries."""
    use: Use = claim.detail
    own_line = use.line.rstrip(",;").replace("'", '"')
    if claim.subject.startswith("_") or (own_line and scene.code.ask(_lacking, loss.file, (own_line,))):
        return None
    sort = loss.definition.kind if loss.definition.short_name == claim.subject else "field"
    if use.manner == "remark":
        return fault.as_doubt() if sort in ("function", "type") else None
    owner = loss.definition.owner.rpartition(".")[2]
    if use.manner == "call" and owner and not scene.has_word(owner):
        return None  # the reader's own function may have a method's name
    if sort == "value" and not is_constant(claim.subject):
        sort = "function"  # as `const load = () => …` is
    if use.manner not in _MANNERS_OF.get(sort, (use.manner,)):
        return None
    if use.imported_from and use.imported_from.lower() not in f"{loss.file.path}.{owner}".lower():
        return fault.as_doubt()
    holder = owner if loss.definition.short_name == claim.subject else loss.definition.short_name
    may_be_anothers = own_line or (use.manner == "key" and not scene.has_word(holder))
    if use.sample and (may_be_anothers or not is_same_language(use.sample, loss.file.path)):
        return fault.as_doubt()
    return fault


def _rewritten(claim: Claim, scene: Scene, witness: Witness) -> Fault | None:
    lines, code = claim.detail.lines, scene.code
    file = _original(claim, scene)
    old = witness.version_of(file) if file else None
    if file is None or old is None:
        return None
    never_there = code.ask(_lacking, old, lines)
    lost = [line for line in code.ask(_lacking, file, lines) if line not in never_there]
    if not lost or len(lines) - len(never_there) < _COPIED * len(lines):
        return None
    turn = witness.turn(old, lambda version: set(lost).isdisjoint(code.ask(_lacking, version, lines)))
    message = f"this sample was a copy of {file.path}, which lacks {count(len(lost), 'line')} of it {turn.since}"
    return Fault("warning", message, "copy that code again, or point to it", file.path, commit=turn.commit)


def sought(claim: Claim) -> tuple[str, ...]:
    return claim.words if isinstance(claim.detail, Use) else ()


KIND = Kind("outdated-sample", __doc__, "is not in the code", find, fits, judge, sought=sought)
