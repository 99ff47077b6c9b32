"""The text states an amount with no name beside it, and the constant that it came from has changed.

This needs a page that cites source. A sentence such as "Frames are limited to 2 MiB" is matched with the constants of
the cited files by the words of their names, here `MAX_FRAME_BYTES`. It is an error if the best match had that value
when the line was written, has another now, and no other match still has it.

```console
$ echo 'MAX_FRAME_BYTES = 2 * 1024 * 1024' > ../wire.py
$ cat wire.md
---
files: [wire.py]
---
A frame may hold up to 2 MiB.
$ git add .. && git commit -qm 'Describe the wire'
$ echo 'MAX_FRAME_BYTES = 8 * 1024 * 1024' > ../wire.py
$ vault check
wire.md:4:24: error[changed-limit] `MAX_FRAME_BYTES` was 2 MiB when this line was written, and is 8 * 1024 * 1024 since an uncommitted change (wire.py:1)
  fix: give the amount that it is now
```
"""  # noqa: E501

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.literals import literals_in
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import words_of
from vault.claims.scene import Scene
from vault.source.roles import role_of
from vault.source.source import FileAt
from vault.source.syntax.facts.literals import Worth, worth_of
from vault.source.syntax.facts.stated import agrees
from vault.source.syntax.scan import Scan, Span, pattern
from vault.source.syntax.source_file import SourceFile

_STEM = 5  # letters by which a word of a sentence is known in a name
_SMALLEST_BARE = 3  # of a number with no unit

_CONSTANT = (
    r"\n[ \t]{0,8}+(?=[^\n=]*+=)(?:[\w()]++ ){0,4}?([A-Z][A-Z\d_]{3,}+|(?:k|[Dd]efault|[Mm]ax|[Mm]in)[A-Z]\w++)"
    r"(?::[^=\n]{1,40})? *+= *+([^;\n]{0,60}?\d[^;\n]{0,60})"
)
# These say what sort of amount it is, and nothing of what it measures.
_UNTELLING = frozenset("max min default bytes size ms secs seconds millis limit count len num per k of the".split())


class Amount(NamedTuple):
    value: str
    others: tuple[str, ...]
    stems: frozenset[str]  # of the sentence's words


class Constant(NamedTuple):
    name: str
    line: int
    text: str
    worth: Worth
    stems: frozenset[str]


def find(sentence: Sentence) -> Iterator[Said]:
    if sentence.is_sample or sentence.paragraph.kind == "heading":
        return
    amounts = [item for item in literals_in(sentence) if item.is_number and item.is_telling]
    stems = _stems(words_of(sentence.shown)) if amounts else frozenset()
    for amount in amounts:
        if " " in amount.text or (amount.text[0].isdigit() and amount.text not in map(str, range(_SMALLEST_BARE))):
            others = tuple(item.text for item in amounts if item != amount)
            yield Said(amount.text, amount.start, amount.end, (), Amount(amount.text, others, stems))


def _stems(words: list[str]) -> frozenset[str]:
    return frozenset(word.removesuffix("s")[:_STEM] for word in words if word not in _UNTELLING and len(word) > 2)


def _constants(file: SourceFile) -> list[Constant]:
    """Read line by line, since a page may cite very large files."""
    data = b"\n" + file.read()  # a search skips quickly from one line end to the next
    constants = []
    line, counted = 1, 0
    for found in pattern(_CONSTANT).finditer(data):
        line, counted = line + data.count(b"\n", counted, found.start()), found.start()
        scan, name = Scan(file.dialect, found[2]), found[1].decode()
        worth = worth_of(scan, scan.expression(0))
        if worth and worth.kind in ("number", "duration"):
            constants.append(Constant(name, line, scan.text(*Span(0, len(found[2]))), worth, _stems(words_of(name))))
    return constants


def _matches(amount: Amount, scene: Scene) -> list[tuple[FileAt, Constant]]:
    """The constants of the cited files that at least half of whose telling words are in the sentence."""
    return [
        (file, constant)
        for file, constant in _cited_constants(scene)
        if constant.stems and 2 * len(constant.stems & amount.stems) >= len(constant.stems)
    ]


@lru_cache(1)
def _cited_constants(scene: Scene) -> list[tuple[FileAt, Constant]]:
    files = [scene.code.file(path) for path in scene.cited if role_of(path) == "program"]
    return [(file, constant) for file in files for constant in scene.code.ask(_constants, file)]


def _changed(amount: Amount, scene: Scene) -> list[tuple[FileAt, Constant]]:
    """The matches that the sentence has no value for, and that fit it better than any that has the stated one."""

    def fit(constant: Constant) -> tuple[int, int]:
        return len(constant.stems & amount.stems), -len(constant.stems)

    matches = _matches(amount, scene)
    to_beat = max((fit(constant) for _, constant in matches if agrees(amount.value, constant.worth)), default=(0, 0))
    return [
        (file, constant)
        for file, constant in matches
        if fit(constant) > to_beat and not any(agrees(value, constant.worth) for value in amount.others)
    ]


def fits(claim: Claim, scene: Scene) -> bool:
    return not _changed(claim.detail, scene)


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    amount: Amount = claim.detail

    def has_it(version: FileAt) -> bool:
        there = scene.code.ask(_constants, version)
        return any(item.name == constant.name and agrees(amount.value, item.worth) for item in there)

    for file, constant in _changed(amount, scene):
        old = witness.version_of(file) if witness else None
        if witness and old and has_it(old) and not has_it(file):
            turn = witness.turn(old, has_it)
            message = (
                f"`{constant.name}` was {amount.value} {witness.when}, and is {constant.text} "
                f"{turn.since} ({file.path}:{constant.line})"
            )
            hint = "give the amount that it is now"
            return Fault("error", message, hint, file.path, constant.line, constant.name, turn.commit)
    return None


KIND = Kind("changed-limit", __doc__, "is not the amount in the code", find, fits, judge)
