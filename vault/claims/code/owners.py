"""The members of a type, over all the files that give it some, and with those that it inherits."""

import re
from typing import NamedTuple

from vault.claims.code.present import Code
from vault.source.source import FileAt
from vault.source.syntax.definitions import Definition
from vault.source.syntax.facts.signatures import bases
from vault.source.syntax.scan import pattern, words_in
from vault.source.syntax.source_file import SourceFile

_MAX_FILES = 400  # that hold the type's name
_MAX_GENERATIONS = 5

_DECLARES = (
    r"\b(?:class|struct|enum|interface|trait|type|impl|object|module|record|protocol|extension|namespace|func)\b"
)
# What gives a type members that no outline shows. Each choice opens with a literal, by which `re` skips ahead.
_OPEN_ENDED = (
    r"__getattr|setattr\(|__dict__|__slots__|metaclass|method_missing|define_method|\[\w+ *(?::|in) |"
    r"partial(?<!\wpartial)\b|Object\.assign\(this"
)
_DECORATED = (
    r"\s*+(?:@(?!dataclass|final|total_ordering|runtime_checkable)"
    r"|\#\[(?!derive|serde|allow|cfg|repr|non_exhaustive|must_use|doc|async_trait))"
)
_MACRO = r"^\s*+\w+! ?[({]"  # beside the methods it may make more of them, but not inside one
# These bring no members but the well-known ones.
_PLAIN_BASES = frozenset(
    "ABC Any Clone Copy Debug Default Deserialize Display Drop Enum Eq From Generic Hash IntEnum Ord PartialEq "
    "PartialOrd Protocol Send Serialize Sized StrEnum Sync TryFrom Unpin object".split()
)


class Part(NamedTuple):
    """What one file says of a type."""

    definition: Definition | None  # None if the file only gives it methods
    members: tuple[Definition, ...]
    bases: tuple[str, ...]
    words: frozenset[str]  # those in its text, outside its methods
    is_open: bool  # it may have members that cannot be seen


class Owner(NamedTuple):
    parts: dict[FileAt, Part]
    members: frozenset[str]  # with the inherited ones
    is_known: bool  # it can have no other members

    @property
    def home(self) -> tuple[FileAt, Definition]:
        return next((file, part.definition) for file, part in self.parts.items() if part.definition)


def owner_named(name: str, code: Code, generation: int = 0) -> Owner | None:
    """None if the program defines no such type."""
    files = code.files_with(name)
    parts = {file: part for file in files[:_MAX_FILES] if (part := code.ask(part_of, file, name))}
    if not any(part.definition for part in parts.values()):
        return None
    members = {member.short_name for part in parts.values() for member in part.members}
    is_known = len(files) <= _MAX_FILES and not any(part.is_open for part in parts.values())
    for base in {base for part in parts.values() for base in part.bases} - _PLAIN_BASES:
        inherited = owner_named(base, code, generation + 1) if base != name and generation < _MAX_GENERATIONS else None
        members |= inherited.members if inherited else set()
        is_known = is_known and inherited is not None and inherited.is_known
    return Owner(parts, frozenset(members), is_known)


def part_of(file: SourceFile, name: str) -> Part | None:
    if not _may_declare(file.read(), name):
        return None
    found = file.named(name)
    types = [item for item in found if item.kind in ("type", "module")]
    members = tuple(file.members(name)) if types or not found else ()
    if not types and not members:
        return None
    texts = [file.text(item, members=False) for item in types]
    is_open = (
        len(types) < len(found)
        or any(item.guessed or item.kind == "module" or _is_alias(file, item) for item in types)
        or any(pattern(_OPEN_ENDED).search(file.scan.code, item.start, item.end) for item in types)
        or any(pattern(_DECORATED).match(file.scan.code, item.start, item.end) for item in types)
        or any(pattern(_MACRO).search(text) for text in texts)
        or file.path.endswith((".rb", ".js", ".cjs", ".mjs", ".jsx"))  # where any file may add a member
    )
    words = frozenset(word.decode(errors="replace") for text in texts for word in words_in(text))
    own = [item for item in types if not re.match(rb"(?:\#\[[^\n]*\s*)*(?:unsafe )?impl\b", file.text(item).lstrip())]
    return Part(next(iter(own), None), members, tuple(bases(file, name)), words, is_open)


def _may_declare(data: bytes, name: str) -> bool:
    """Whether a keyword stands before the name on some line. Most files only use a type, and need no parse."""
    for found in re.finditer(re.escape(name.encode()) + rb"\b", data):
        line = data[max(data.rfind(b"\n", 0, found.start()), found.start() - 200, 0) : found.start()]
        if pattern(rf"{_DECLARES}(?:[^(){{}}=]*| \(\w* ?)[\s*]\Z").search(line):
            return True
    return False


def _is_alias(file: SourceFile, definition: Definition) -> bool:
    """Whether it is another name for a type whose members are not written here."""
    head = file.scan.flat(definition.start, definition.end)
    return b"type" in words_in(head) and not pattern(r"(?:=|struct|interface)\s*+\{ *+\};?\Z").search(head)
