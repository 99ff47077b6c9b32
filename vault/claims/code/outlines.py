"""Questions about what one file defines, for `Code.ask`."""

import re

from vault.claims.prose.spelling import SCRIPT_SUFFIXES
from vault.source.syntax.definitions import Definition
from vault.source.syntax.dialects import suffix_of
from vault.source.syntax.facts.signatures import parameters
from vault.source.syntax.source_file import SourceFile
from vault.source.word_index import indexed_words

_SAME_BODY = 90  # of 100, for the likeness of a definition and the one that it was renamed to
_SHORTEST_BODY = 60  # bytes; shorter ones have to be the same
_MAX_LOOKED_AT = 50
_HEAD_BYTES = 400
_SAMPLED_BYTES = 20_000
_WIDEST_LINES = 300  # bytes, on average, in a file that a person wrote

_GENERATED = rb"(?im)@generated|^\W*(?:code |this file (?:is|was) )?(?:auto(?:matically)?[- ]?)?generated (?:by|from)\b"


def definitions_named(file: SourceFile, name: str) -> list[Definition]:
    return file.named(name) if name.rpartition(".")[2].encode() in file.read() else []


def declaration_of(file: SourceFile, name: str) -> Definition | None:
    """The definition with this name, or the function that has a parameter with it."""
    if file.dialect.style == "keys" or is_machine_made(file):
        return None
    if found := file.named(name):
        return None if _is_only_passed_on(file, found[0]) else found[0]
    for line in file.lines_using(name)[:_MAX_LOOKED_AT]:
        holder = file.parsed_definition_at(line)
        listed = parameters(file, holder) if holder and holder.kind == "function" else None
        if any(part.name == name for item in listed or () for part in (item, *item.parts)):
            return holder
    return None


def _is_only_passed_on(file: SourceFile, definition: Definition) -> bool:
    """A key in a call's arguments is the callee's. A variable that a script never reads is some other program's."""
    if definition.owner and file.dialect.style == "script" and definition.kind in ("field", "value"):
        holders = (item for item in file.exactly(definition.owner) if item.kind == "value")
        return any(re.search(rb"\( *\Z", file.scan.flat(item.start, definition.start)) for item in holders)
    is_variable = suffix_of(file.path) in SCRIPT_SUFFIXES and definition.kind != "function"
    return is_variable and re.search(rb"\$\{?%b\b" % re.escape(definition.short_name.encode()), file.read()) is None


def is_machine_made(file: SourceFile) -> bool:
    """Whether a file is binary, minified or generated. Such a file repeats names that are not the project's own."""
    opening = file.read()[:_SAMPLED_BYTES]
    is_minified = len(opening) > _WIDEST_LINES * (opening.count(b"\n") + 4)
    return is_minified or b"\0" in opening[:_HEAD_BYTES] or re.search(_GENERATED, opening[:_HEAD_BYTES]) is not None


def uses_word(file: SourceFile, word: str) -> bool:
    return word.encode() in file.read() and word.encode() in indexed_words(file.scan.code)


def line_count(file: SourceFile) -> int:
    return len(file.lines())


def new_name(before: SourceFile, after: SourceFile, name: str) -> str | None:
    """What one change renamed a definition to: the only new one in its place that reads the same but for its name."""
    olds = before.named(name)
    if not olds:
        return None
    old = olds[0]
    known, kept = before.words(), after.words()
    newcomers = [item for item in after.all_definitions if item.short_name.encode() not in known]
    leavers = [item for item in before.all_definitions if item.short_name.encode() not in kept]
    heirs = {item.short_name for item in newcomers[:_MAX_LOOKED_AT] if _is_alike(before, old, after, item)}
    if len(heirs) != 1:
        return None
    heir = next(item for item in newcomers if item.short_name in heirs)
    rivals = {item.short_name for item in leavers[:_MAX_LOOKED_AT] if _is_alike(before, item, after, heir)}
    return heir.short_name if rivals <= {old.short_name} else None


def _is_alike(before: SourceFile, old: Definition, after: SourceFile, new: Definition) -> bool:
    if (old.kind, old.owner) != (new.kind, new.owner):
        return False
    was, now = _nameless(before, old), _nameless(after, new)
    if len(was) < _SHORTEST_BODY:
        return was == now and _neighbours(before, old) == _neighbours(after, new)
    from rapidfuzz import fuzz

    return was == now or (len(was) < 20_000 and fuzz.ratio(was, now) >= _SAME_BODY)


def _nameless(file: SourceFile, definition: Definition) -> bytes:
    text = file.scan.code[definition.start : definition.end].replace(definition.short_name.encode(), b"")
    return b"".join(text.split())


def _neighbours(file: SourceFile, definition: Definition) -> list[str]:
    """The names before and after a definition, by which a short one is known."""
    names = [item.name for item in file.all_definitions if item.owner == definition.owner]
    at = names.index(definition.name) if definition.name in names else 0
    return names[max(at - 1, 0) : at] + names[at + 1 : at + 2]
