"""What a change means for each paragraph that names something in the file."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set

from vault.freshness.narrowing.change import Change
from vault.freshness.narrowing.file_change import DefinitionChange, FileChange
from vault.freshness.narrowing.settings import changed_settings
from vault.freshness.pages.mentions import Mention, is_distinctive
from vault.freshness.pages.statements import Statement
from vault.source.moved_lines import LineRange
from vault.source.syntax.definitions import Definition
from vault.source.syntax.scan import words_in
from vault.source.syntax.source_file import SourceFile

_LONG_DEFINITION = 150  # lines
_MANY_FIELDS = 30
_PROSE_SUFFIXES = (".md", ".mdx", ".rst", ".txt", ".adoc")


def named_changes(change: FileChange, statements: Sequence[Statement], numbers: Iterable[int]) -> list[Change]:
    """For each of the paragraphs with these numbers, one for each thing that it names and that changed."""
    found: dict[tuple[int | None, str | None], Change] = {}
    for item in _each_change(change, statements, numbers):
        key = item.statement, item.definition or item.word
        if key not in found or (found[key].status, item.status) == ("touched", "stale"):
            found[key] = item
    return list(found.values())


def names_drift_in(change: FileChange, statements: Sequence[Statement], lines: LineRange) -> bool:
    """Whether any paragraph has drifted for something that it names in these lines of the old version."""
    first, last = lines
    return any(
        item.status == "stale" and item.old and item.old[0] <= last and first <= item.old[1]
        for item in _each_change(change, statements, range(len(statements)))
    )


def _each_change(change: FileChange, statements: Sequence[Statement], numbers: Iterable[int]) -> Iterator[Change]:
    sections: dict[str, set[str]] = {}
    for statement in statements:
        sections.setdefault(statement.section, set()).update(statement.terms)
    for number in numbers:
        for mention in (statement := statements[number]).mentions:
            if mention.name.encode() in change.old.words():
                for item in _changes_of(change, mention, statement, sections[statement.section]):
                    yield item._replace(statement=number, line=mention.line)


def lost_names(old: SourceFile, new: SourceFile | None, statements: Sequence[Statement]) -> list[Change]:
    """The identifiers in code font that the file had and has no longer. Some other file may still have them."""
    before, after = old.words(), new.words() if new else frozenset()
    found: dict[tuple[int, str], Change] = {}
    for number, statement in enumerate(statements):
        for name, _, line, font in statement.mentions:
            if font == "code" and len(name) > 2 and name.encode() in before and name.encode() not in after:
                found.setdefault(
                    (number, name), Change("broken", "is gone from the repository", name, number, line, word=name)
                )
    return list(found.values())


def meant(file: SourceFile, mention: Mention) -> list[Definition]:
    """The definitions in a file that a mention may mean."""
    is_sure = mention.font == "code" or is_distinctive(mention.name)
    alike = file.named(mention.name) if is_sure else file.by_name.get(mention.name, [])
    if not alike or (mention.font == "fragment" and not is_sure):
        return []
    owned = file.named(f"{mention.owner}.{mention.name}") if mention.owner else []
    if not owned and mention.owner[:1].isupper():  # it may be a member of some other type
        return [item for item in alike if not item.owner]
    if not owned:
        types = {item.name for item in alike if item.kind == "type"}
        alike = [
            *alike,
            *(item for item in file.by_name.get(mention.name, ()) if item not in alike and item.owner not in types),
        ]
    return [item for item in owned or alike if is_distinctive(mention.name) or not item.name.startswith("tests.")]


def restates(statement: Statement, name: str, change: DefinitionChange) -> bool:
    """Whether a paragraph spells out what changed in a definition: a value, a name in it, or a list of its fields."""
    terms = statement.terms.difference(name.split("."))
    return bool(terms & (change.removed ^ change.added)) or len(terms & change.fields) > 1


def _changes_of(change: FileChange, mention: Mention, statement: Statement, section: Set[str]) -> Iterator[Change]:
    names = dict.fromkeys(item.name for item in meant(change.old, mention))
    for name in names:
        if found := _judged(name, change.definition(name, False), mention, statement, section):
            owner = name.rpartition(".")[0].rpartition(".")[2]
            yield found._replace(is_bare_name=not (owner and (owner == mention.owner or owner in section)))
    if mention.font == "code" or (mention.font == "prose" and not names):
        yield from changed_settings(change, mention, statement, names.keys())
    if not names and change.old.grammar is None:
        yield from _changed_line(change, mention, statement)


def _judged(
    name: str, change: DefinitionChange, mention: Mention, statement: Statement, section: Set[str]
) -> Change | None:
    found = Change("stale", "changed", name, old=change.old, new=change.new, moved_to=change.moved_to)
    if change.how == "gone":
        return found._replace(predicate="is no longer there", restated=True)
    if change.how in ("layout", "comments"):
        moved = found._replace(status="touched", predicate=f"moved to {change.moved_to}")
        return moved if change.moved_to else None
    if change.how == "annotations":
        return found._replace(status="touched", predicate="changed only in its annotations or imports")
    if restates(statement, name, change):
        return found._replace(restated=True)
    if statement.only_names or _is_plain_word(mention, change):
        return found._replace(status="touched", predicate="changed, though the page only names it")
    if _is_out_of_sight(name, change, section):
        return found._replace(status="touched", predicate="changed, in lines that the page does not name")
    return found


def _is_plain_word(mention: Mention, change: DefinitionChange) -> bool:
    """A product's name in a sentence may be a class's name too."""
    return mention.font == "prose" and change.kind in ("type", "module")


def _is_out_of_sight(name: str, change: DefinitionChange, section: Set[str]) -> bool:
    """A page cannot describe every line of a long definition. There, a change must be large or touch what it names."""
    if len(change.fields) > _MANY_FIELDS:  # nor every field of such a type
        return True
    if change.lines <= _LONG_DEFINITION or 5 * change.changed_lines > change.lines:
        return False
    words = (change.removed | change.added) & section
    return not any(word == name.rpartition(".")[2] or is_distinctive(word) for word in words)


def _changed_line(change: FileChange, mention: Mention, statement: Statement) -> Iterator[Change]:
    """In a file with no grammar, a name that opens no block may still stand in a line that changed.

    That is drift if the line sets the name, or lost something that the paragraph says. Any other line only uses it.
    """
    name, is_prose = mention.name, change.old.path.lower().endswith(_PROSE_SUFFIXES)
    if mention.font not in ("code", "fragment") or (is_prose and not is_distinctive(name)):
        return
    if numbers := change.lines_losing(name):
        lines = [change.lost_lines[number] for number in numbers]
        lost = {word.decode(errors="replace") for word in words_in(b" ".join(lines))} - change.gained_words
        restated = any(word.isdecimal() or is_distinctive(word) for word in lost & statement.terms)
        sets_it = re.compile(
            rb"\W*(?:[\w-]+[ .-]){0,2}%b[\w-]*['\"]?\s*(?:[:=](?!:)|\s[\w'\"])" % re.escape(name.encode())
        )
        is_drift = restated or (not is_prose and any(map(sets_it.match, lines)))
        yield Change(
            "stale" if is_drift else "touched", f"changed in a line that holds `{name}`", word=name, restated=restated
        )
    elif name in change.gained_words:
        yield Change("touched", f"gained a line that holds `{name}`", word=name)
