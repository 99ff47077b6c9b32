"""Which pages a small edit of a large file can bear on, found without looking at any page's past.

Many pages cite a large file, each from another baseline, so judging them all takes seconds. An edit of a few lines can
outgrow only a page that names something in those lines or around them, or that cites a part of the file.
"""

from collections.abc import Collection

from vault.claims.checker import claimed_words, words_of_files
from vault.freshness.judge import Judge
from vault.git.errors import MissingObject
from vault.source.listing import Listing
from vault.source.source import FileAt, Source
from vault.source.syntax.blocks import CONSTRUCTORS
from vault.source.syntax.changed_lines import differing_lines
from vault.source.syntax.outline import LARGE_BYTES
from vault.source.syntax.scan import words_in
from vault.source.syntax.source_file import SourceFile
from vault.source.word_index import indexed_words

_SMALL_SHARE = 0.02  # of a file's lines, and well under that of a change which is drift by its breadth alone
_MOST_FILES = 50  # beyond these, the search would cost more than it saves


def pages_within_reach(judge: Judge, pages: Collection[str], fork: str, changed: Collection[str]) -> list[str]:
    """Those of `pages` that the change to these files since the commit `fork` may have outgrown.

    A small edit is not blamed for being the one that makes the sum of many edits broad.
    """
    source = judge.source
    if len(changed) > _MOST_FILES:
        return list(pages)
    try:
        small = {path: words for path in changed if (words := _words_of_small_edit(source, fork, path)) is not None}
        if not small:
            return list(pages)
        others = set(changed) - small.keys()
        versions = [
            FileAt(*file)
            for path in others
            for side in (source.then(fork, path), source.now(path))
            for file in side.items()
        ]
        words = words_of_files(source, versions).union(*small.values())
    except MissingObject:
        return list(pages)
    claimed, edited_whole = claimed_words(judge.workspace, pages), Listing(others)

    def names_it(page: str) -> bool:
        terms = (statement.terms for statement in judge.history.statements(page))
        return not all(map(words.isdisjoint, [claimed.get(page, frozenset()), *terms]))

    def cites_it(page: str) -> bool:
        citations = (subject.citation for subject in judge.subjects.of(page))
        return any(
            (citation.path in small and citation.part)
            or (others and (edited_whole.matches(citation.path) or not source.matches(citation.path)))
            for citation in citations
        )

    return [page for page in pages if names_it(page) or cites_it(page)]


def _words_of_small_edit(source: Source, fork: str, path: str) -> set[str] | None:
    """The words of the edited lines, and the names of what holds them. None unless the file is large, and the edit small."""
    old_id, new_id = source.then(fork, path).get(path), source.now(path).get(path)
    if not old_id or not new_id or source.in_vault(path):
        return None
    old, new = source.file(path, old_id), source.file(path, new_id)
    if old.grammar is None or len(old.read()) <= LARGE_BYTES or old.definitions is None or new.definitions is None:
        return None
    lost, gained = differing_lines(old, new)
    if len(lost) + len(gained) > _SMALL_SHARE * old.read().count(b"\n"):
        return None
    before, after = _words_on(old, lost), _words_on(new, gained)
    numbers = {word for word in before ^ after if word.isdecimal()}
    names = {word for word in before | after if not word.isdecimal()}
    return numbers | names | _names_around(old, lost) | _names_around(new, gained)


def _words_on(file: SourceFile, numbers: list[int]) -> set[str]:
    lines = file.lines()
    text = b" ".join(lines[number - 1] for number in numbers)
    return {word.decode(errors="replace") for word in indexed_words(text).union(words_in(text))}


def _names_around(file: SourceFile, numbers: list[int]) -> set[str]:
    """A type is not changed by a line in the body of one of its methods, unless that is how it is made."""
    names: set[str] = set()
    definitions = file.definitions or []
    first, last = min(numbers, default=0), max(numbers, default=0)
    near = [item for item in definitions if item.first_line <= last and first <= item.last_line]
    for number in numbers:
        around = [item for item in near if item.first_line <= number <= item.last_line]
        bodies = [item for item in around if item.kind == "function" and item.first_line < number]
        is_in_method = any(item.short_name not in CONSTRUCTORS for item in bodies)
        for item in around:
            if not is_in_method:
                names.update(item.name.split("."))
            elif item.kind not in ("type", "module"):
                names.add(item.short_name)
    return {name.strip("#$?!=") for name in names}
