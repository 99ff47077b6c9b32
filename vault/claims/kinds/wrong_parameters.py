"""The text shows a function with other parameters than it has.

Signatures are read from code spans such as `send(to, subject, retries=3)` and from the declarations in samples.

It is an error if the list was the function's own when it was written, and has a parameter that is gone since; or if the
text passes a keyword that a Python function does not take. It is a warning if a list that was complete lacks a new
parameter, or if a list that has most of the function's parameters also has one that it never had.

```console
$ printf 'def send_mail(to, subject, retries=3):\\n    pass\\n' > ../mail.py
$ cat mail.md
`send_mail(to, subject, retries)` sends one message.
$ git add .. && git commit -qm 'Describe the mail'
$ printf 'def send_mail(to, subject):\\n    pass\\n' > ../mail.py
$ vault check
mail.md:1:2: error[wrong-parameters] `send_mail` took (to, subject, retries) when this line was written, and takes (to, subject) since an uncommitted change (mail.py:1)
  fix: show the parameters that it has now
```
"""  # noqa: E501

import re
from collections.abc import Iterator
from typing import NamedTuple

from linkgraph.rules.rule import Severity
from linkgraph.wording import listed
from vault.claims.code.witness import Witness
from vault.claims.kind import Claim, Fault, Kind, Said
from vault.claims.prose.samples import is_same_language, sample_file
from vault.claims.prose.sentences import Sentence
from vault.claims.prose.spelling import CHAIN, NAME, folded, is_compound, parts_of
from vault.claims.scene import Scene
from vault.source.source import FileAt
from vault.source.syntax.definitions import Definition
from vault.source.syntax.dialects import dialect_of
from vault.source.syntax.facts.signatures import parameters
from vault.source.syntax.scan import Scan, words_in
from vault.source.syntax.source_file import SourceFile

_MAX_FILES = 40  # that hold a function's name

_CALL = rf"(?:(?:pub|async|def|fn|func|function|new|await) )*+(?P<chain>{CHAIN})(?:<[^()]*>)?\("
_ARGUMENT = rf"(?:&(?:mut )?)?(?P<name>{NAME})\??(?:(?P<keyword> ?=(?![=>]))|: |\Z| [\w*\[])"
_BODY = r"\breturn\b|\)[^(){}\n]*[{:] *\n(?!\s*(?:\.\.\.|pass)?\s*\}?\s*\Z)|\) *=> *[{(\w]+.*\("
_DECLARES = (
    rb"""(?:\b(?:def|fn|func|function|fun|class|const)\b[^\n=(]*|func \([^)]*\) |^[ \t]*[\w<>\[\] ]*)\b%b\b *[(<=:]"""
)


class Shown(NamedTuple):
    name: str  # with its owner, where that is a type
    parameters: tuple[str, ...]  # empty for an argument that is no name
    keywords: tuple[str, ...]
    keys: tuple[str, ...]  # in the `{ … }` of its parameters and its result
    is_complete: bool
    sample: str  # the path of the `sample_file` that declares it, if one does


class Signature(NamedTuple):
    definition: Definition
    parameters: tuple[str, ...]
    required: tuple[str, ...]
    is_open: bool  # it takes any number of arguments, or something may change what it takes
    words: frozenset[str]


def find(sentence: Sentence) -> Iterator[Said]:
    for span in sentence.spans:
        if call := re.match(_CALL, span.text):
            scan = Scan(dialect_of("call.ts"), span.text.encode("ascii", "replace"))
            entries = [scan.text(*entry) for entry in scan.entries(scan.inside(call.end() - 1))]
            *owners, name = parts_of(call["chain"])
            owner = [owner for owner in owners[-1:] if owner[0].isupper()]
            if (shown := _called(".".join([*owner, name]), entries)) and (
                owner or is_compound(name) or name[0].isupper()
            ):
                yield Said(f"{name}(…)", span.start, span.end, (name,), shown)
    sample = sample_file(sentence) if "(" in sentence.text else None
    for definition in sample.blocks if sample else ():
        assert sample
        if definition.kind == "function" and (declared := _declared(sample, definition)):
            start = sentence.start + definition.start
            end = start + len(sentence.text[definition.start : definition.end].partition("{\n")[0].rstrip())
            yield Said(f"{definition.short_name}(…)", start, end, (definition.short_name,), declared)


def _called(name: str, entries: list[str]) -> Shown | None:
    entries = [entry for entry in entries if not re.fullmatch(r"&?(?:mut )?self|cls|\*|/", entry)]
    given = [re.match(_ARGUMENT, entry) for entry in entries if not re.search(r"\A\.\.\.|…|\A\*|\?\?\?", entry)]
    names = tuple(found["name"] if found else "" for found in given)
    keywords = tuple(found["name"] for found in given if found and found["keyword"])
    is_complete = len(given) == len(entries) and not keywords and all(names)
    return Shown(name, names, keywords, (), is_complete, "") if any(names) else None


def _declared(sample: SourceFile, definition: Definition) -> Shown | None:
    """Only a bare signature counts: one with a body may be the reader's own function."""
    text = sample.scan.code[definition.start : definition.end].decode()
    found = parameters(sample, definition)
    has_body = re.search(_BODY, text) is not None
    if found is None or has_body or not (is_compound(definition.short_name) or definition.owner):
        return None
    keys = re.findall(rf"[{{,;]\s*+({NAME})(?=\??\s*+[:,;}}])", " ".join(re.findall(r"\{[^{}]*\}", text)))
    names = tuple(item.name for item in found if not item.variadic)
    return Shown(definition.name, names, (), tuple(keys), "..." not in text and "?" * 3 not in text, sample.path)


def _signatures(file: SourceFile, name: str) -> list[Signature]:
    short_name = re.escape(name.rpartition(".")[2].encode())
    lines = _lines_with(file.read(), short_name)
    if not any(re.search(_DECLARES % short_name, line) for line in lines):
        return []
    found = []
    for definition in file.named(name):
        listed_ = parameters(file, definition) if definition.kind in ("function", "type") else None
        if listed_ is not None:
            text = file.text(definition)
            is_open = any(item.variadic for item in listed_) or text.lstrip().startswith(b"@")
            names = tuple(item.name for item in listed_ if not item.variadic)
            required = tuple(item.name for item in listed_ if not item.variadic and not item.default)
            words = frozenset(word.decode(errors="replace") for word in words_in(text[:20_000]))
            found.append(Signature(definition, names, required, is_open, words))
    return found


def _lines_with(data: bytes, word: bytes) -> Iterator[bytes]:
    for found in re.finditer(word, data):
        yield data[max(data.rfind(b"\n", 0, found.start()) + 1, found.start() - 200) : found.end() + 10]


def _real(shown: Shown, scene: Scene) -> list[tuple[FileAt, Signature]]:
    files = scene.code.files_with_all(shown.name.split("."))
    files = [file for file in files if not shown.sample or is_same_language(shown.sample, file.path)]
    if len(files) > _MAX_FILES:
        return []
    return [(file, signature) for file in files for signature in scene.code.ask(_signatures, file, shown.name)]


def _strangers(shown: Shown, signature: Signature) -> list[str]:
    """The names that are shown, and that a function does not have."""
    known = set(map(folded, signature.parameters))
    return [name for name in shown.parameters if name and folded(name) not in known]


def _is_exactly(shown: Shown, signature: Signature) -> bool:
    return list(map(folded, shown.parameters)) == list(map(folded, signature.parameters))


def fits(claim: Claim, scene: Scene) -> bool:
    shown: Shown = claim.detail
    real = [signature for _, signature in _real(shown, scene)]
    return not real or any(
        (_is_exactly(shown, item) if shown.is_complete else not _strangers(shown, item))
        and item.words.issuperset(shown.keys)
        for item in real
    )


def judge(claim: Claim, scene: Scene, witness: Witness | None) -> Fault | None:
    shown: Shown = claim.detail
    real = _real(shown, scene)
    for file, signature in real if witness else ():
        assert witness
        old = witness.version_of(file)
        then = scene.code.ask(_signatures, old, shown.name) if old else []
        had = next(
            (
                item
                for item in then
                if item.definition.name == signature.definition.name and not _strangers(shown, item)
            ),
            None,
        )
        if old and had and (fault := _changed(claim, scene, witness, old, had, real)):
            return fault
    is_plain = not claim.hedged or (bool(shown.sample) and scene.is_about_the_code)
    if not is_plain or len({(file, item.definition.name) for file, item in real}) > 1:
        return None
    return _never_had(claim, scene, real)


def _changed(
    claim: Claim, scene: Scene, witness: Witness, old: FileAt, had: Signature, real: list[tuple[FileAt, Signature]]
) -> Fault | None:
    shown: Shown = claim.detail
    same = [(file, item) for file, item in real if item.definition.name == had.definition.name]
    file, now = min(same, key=lambda pair: len(_strangers(shown, pair[1])))
    lost = _strangers(shown, now) if all(_strangers(shown, item) for _, item in real) else []
    added = [name for name in (now.parameters if shown.sample else now.required) if name and name not in had.parameters]
    # An argument that is passed by its place need not have its parameter's name.
    is_only_renamed = len(now.parameters) == len(had.parameters) and set(lost).isdisjoint(shown.keywords)
    is_proved = (
        bool(lost)
        and not now.is_open
        and not is_only_renamed
        and (_is_exactly(shown, had) or not set(lost).isdisjoint(shown.keywords))
    )
    if not is_proved and not (scene.doubts and _is_exactly(shown, had) and added and (shown.sample or not lost)):
        return None

    def is_as_it_was(version: FileAt) -> bool:
        there = scene.code.ask(_signatures, version, shown.name)
        return any(not _strangers(shown, item) if lost else _is_exactly(shown, item) for item in there)

    turn = witness.turn(old, is_as_it_was)
    line = now.definition.first_line
    message = (
        f"`{shown.name}` took ({listed(had.parameters)}) {witness.when}, and takes "
        f"({listed(now.parameters)}) {turn.since} ({file.path}:{line})"
    )
    severity: Severity = "error" if is_proved else "warning"
    return Fault(
        severity, message, "show the parameters that it has now", file.path, line, now.definition.name, turn.commit
    )


def _never_had(claim: Claim, scene: Scene, real: list[tuple[FileAt, Signature]]) -> Fault | None:
    shown: Shown = claim.detail
    file, signature = max(real, key=lambda pair: len(pair[1].parameters))
    place = file.path, signature.definition.first_line, signature.definition.name
    takes = f"it takes ({listed(signature.parameters)}) ({file.path}:{signature.definition.first_line})"
    hint = "show the parameters that it has"
    strangers = [name for name in _strangers(shown, signature) if not any(name in item.words for _, item in real)]
    is_closed = not any(item.is_open for _, item in real)
    keywords = [name for name in strangers if name in shown.keywords]
    # A bare call may be of another function than the method that has its name.
    is_meant = shown.name == signature.definition.name and is_compound(shown.name.replace(".", "_"))
    if keywords and is_closed and is_meant and file.path.endswith(".py"):
        return Fault("error", f"`{shown.name}` has no parameter `{keywords[0]}`: {takes}", hint, *place)
    shares_most = 2 * len(_strangers(shown, signature)) <= len(shown.parameters) or bool(shown.sample)
    if strangers and is_closed and shares_most and len(shown.parameters) > len(signature.parameters):
        return Fault("warning", f"`{shown.name}` has no parameter `{strangers[-1]}`: {takes}", hint, *place)
    unknown = [key for key in shown.keys if not scene.code.ask(_has_word_near, file, shown.name, key)]
    if unknown:
        message = f"`{shown.name}` has nothing named {listed([f'`{key}`' for key in unknown])} ({file.path}:{place[1]})"
        return Fault("warning", message, "show what it takes and gives", *place)
    return None


def _has_word_near(file: SourceFile, name: str, word: str) -> bool:
    """Whether a word is in a function, or in a type of the same file that the function names."""
    words = {word for item in _signatures(file, name) for word in item.words}
    types = (item for item in file.all_definitions if item.kind == "type" and item.name in words)
    return word in words or any(word.encode() in words_in(file.text(item)) for item in types)


KIND = Kind("wrong-parameters", __doc__, "has other parameters in the code", find, fits, judge)
