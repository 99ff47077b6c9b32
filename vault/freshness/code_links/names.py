"""The definition that a name in a page means. A name that could mean several leads nowhere, rather than astray."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence, Set
from typing import NamedTuple

from vault.claims.code.outlines import definitions_named
from vault.claims.code.present import Code
from vault.freshness.pages.mentions import is_distinctive
from vault.source.roles import role_of
from vault.source.source import FileAt
from vault.source.syntax.definitions import Definition
from vault.source.syntax.source_file import SourceFile

_MAX_SEARCHED_FILES = 40  # for one name
_DECLARING = "class|const|def|enum|fn|func|function|interface|new|struct|trait|type"
_WORD = r"[^\W\d][\w$]{0,100}"
_NAME = re.compile(
    rf"(?:(?:{_DECLARING}) )?[&$@.]?(?P<chain>{_WORD}(?:(?:::|\.|#|->){_WORD}){{0,8}})"
    r"(?:<.{0,200}>)?[!?]?(?P<call>\(.{0,300}\))?(?: \{.{0,300}\})?"
)
_EXTENSION = re.compile(rb"(?:[#@][^\n]*\n\s*)*(?:unsafe |public )?(?:impl|extension)\b")


class Name(NamedTuple):
    """A name as a page writes it. `owner` is `Cart` in `Cart.add`."""

    word: str
    owner: str
    is_called: bool

    @property
    def is_telling(self) -> bool:
        """Whether it could hardly be a word of a sentence, a value or another program's name."""
        return is_distinctive(self.word) or bool(self.owner)


class Defined(NamedTuple):
    """A definition, and the version of the file that holds it."""

    file: FileAt
    definition: Definition


class Surroundings(NamedTuple):
    """What tells apart the definitions of one name."""

    cited_here: Set[str]  # the files that the paragraph cites or names
    cited: Set[str]  # those of the page
    words_here: Set[str]  # the other names in the paragraph
    words: Set[str]  # those in the page


def name_in(written: str) -> Name | None:
    """The name that a code span is, as `Cart::add(isbn)` is one. A command or an expression is none."""
    match = _NAME.fullmatch(written)
    if match is None or (written.startswith(".") and not match["call"]):  # a suffix or a hidden file
        return None
    *owners, word = re.findall(r"[\w$]+", match["chain"])
    owner = owners[-1] if owners and owners[-1] not in ("self", "this", "Self") else ""
    return Name(word, owner, match["call"] is not None)


def meaning(code: Code, name: Name, around: Surroundings) -> Defined | None:
    """It is looked for in the files that the page cites, and then, if it is telling, in the rest of the program."""
    holders = list(code.source.files_with(name.word))
    cited = sorted(file for file in holders if file.path in around.cited)
    if found := _candidates(code, name, cited, around):
        return _likeliest(found, around)
    others = sorted(file for file in holders if file.path not in around.cited and role_of(file.path) == "program")
    if not name.is_telling or len(others) > _MAX_SEARCHED_FILES:
        return None
    found = _candidates(code, name, others, around)
    # Far from what the page cites, a member of a type that the page never names is likely a namesake.
    return _likeliest([item for item in found if name.owner or _stands_alone_or_in(item, around.words)], around)


def defined_in(code: Code, file: FileAt, name: str) -> Defined | None:
    """The first definition that `file#name` can mean. A type comes before the blocks that extend it."""
    found = code.ask(_declarations, file, name) or code.ask(definitions_named, file, name)
    return Defined(file, found[0]) if found else None


def _candidates(code: Code, name: Name, files: Sequence[FileAt], around: Surroundings) -> list[Defined]:
    found = (
        Defined(file, definition)
        for file in files[:_MAX_SEARCHED_FILES]
        if role_of(file.path) not in ("documentation", "data")
        for definition in code.ask(_declarations, file, name.word)
    )
    return [item for item in found if _fits(name, item, around)]


def _declarations(file: SourceFile, name: str) -> list[Definition]:
    """Without Rust's `impl` and Swift's `extension`, which bear the name of a type that is declared elsewhere."""
    meant = definitions_named(file, name)
    types = {item.name for item in meant if item.kind == "type"}
    members = [item for item in file.by_name.get(name, ()) if item not in meant and item.owner not in types]
    return [item for item in [*meant, *members] if not _EXTENSION.match(file.read(), item.start)]


def _fits(name: Name, item: Defined, around: Surroundings) -> bool:
    if name.owner:  # a type, a variable that is named after its type, or a module
        modules = [] if item.definition.owner else re.split(r"[/.]", item.file.path)[-3:-1]
        return _plain(name.owner) in map(_plain, [_owner(item), *modules])
    return name.is_telling or name.is_called or _stands_alone_or_in(item, around.words_here)


def _likeliest(found: Collection[Defined], around: Surroundings) -> Defined | None:
    hints: list[Callable[[Defined], bool]] = [
        lambda item: role_of(item.file.path) != "test" and not item.definition.name.startswith("tests."),
        lambda item: item.definition.kind == "type",
        lambda item: _owner(item) in around.words_here,
        lambda item: item.file.path in around.cited_here,
        lambda item: role_of(item.file.path) == "program",
        lambda item: not item.definition.guessed,
        lambda item: _stands_alone_or_in(item, around.words),
        lambda item: not item.definition.owner,
    ]
    for hint in hints:
        found = list(filter(hint, found)) or found
    return _only(found)


def _only(found: Iterable[Defined]) -> Defined | None:
    """Overloads count as one."""
    distinct: dict[tuple[str, str], Defined] = {}
    for item in found:
        distinct.setdefault((item.file.path, item.definition.name), item)
    return next(iter(distinct.values())) if len(distinct) == 1 else None


def _stands_alone_or_in(item: Defined, words: Set[str]) -> bool:
    return not item.definition.owner or _owner(item) in words


def _owner(item: Defined) -> str:
    return item.definition.owner.rpartition(".")[2]


def _plain(word: str) -> str:
    return word.replace("_", "").replace("-", "").casefold()
