"""Which files held a word in earlier commits.

The commits are visited from the newest to the oldest, and only what differs from one to the next is looked at. So each
old content is read once, however many commits had it, and no process is started for a commit.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from vault.git.errors import MissingObject
from vault.git.file_lists import tree_entries
from vault.git.past.commit_diffs import FileChange, changes_between
from vault.git.repository import SUBMODULE_MODE
from vault.source.roles import is_binary, role_of
from vault.source.source import MAX_COMPARED_BYTES, FileAt, Source
from vault.source.submodules import expanded
from vault.source.word_index import indexed_words

_MOST_SEARCHED = 24  # words that are looked for one by one; for more, splitting the text into its words is quicker


class _Stay(NamedTuple):
    """A content that a path had in a run of the commits, given by their numbers."""

    file: FileAt
    commits: range


def past_holders(source: Source, wanted: Mapping[str, Collection[str]]) -> dict[tuple[str, str], list[FileAt]]:
    """For each commit and each of its words, the files of the program and its settings that held the word then.

    Raises `MissingObject` if one of the commits lacks a file. The answers for the others are kept all the same.
    """
    cache, held = source.cache, ("held", *source.tree.submodules)
    unknown = {
        commit: new
        for commit, words in wanted.items()
        if commit not in source.incomplete and (new := {word for word in words if (held, commit, word) not in cache})
    }
    found = _search(source, unknown) if unknown else {}
    holders = {
        (commit, word): cache.remember((held, commit, word), sorted(found.get((commit, word), ())).copy)
        for commit, words in wanted.items()
        for word in words
        if commit not in source.incomplete
    }
    for commit in wanted.keys() & source.incomplete.keys():
        raise MissingObject(source.incomplete[commit].message, source.incomplete[commit].hint)
    return holders


def _search(source: Source, wanted: Mapping[str, set[str]]) -> dict[tuple[str, str], list[FileAt]]:
    history = source.history
    commits = sorted(wanted, key=lambda commit: history.order(commit) if commit in history else (0, ""), reverse=True)
    present = set(source.tree.ids([path for path in source.tree.entries if not is_binary(path)]).values())
    indexed: dict[str, set[str]] = defaultdict(set)
    for word in set().union(*wanted.values()):
        for file in source.files_with(word):
            indexed[file.blob].add(word)
    stays = [stay for stay in _stays(source, commits) if stay.file.blob in indexed or stay.file.blob not in present]
    stays = [stay for stay in stays if role_of(stay.file.path) in ("program", "settings")]
    source.prefetch(stay.file for stay in stays if stay.file.blob not in present)
    found: dict[tuple[str, str], list[FileAt]] = defaultdict(list)
    for file, numbers in source.track(stays, "Reading the history"):
        had_it = commits[numbers.start : numbers.stop]
        if file.blob in present:
            held = indexed[file.blob]
        else:
            repository, _ = source.tree.holding(file.path)
            try:
                data = repository.objects.read(file.blob, MAX_COMPARED_BYTES)
            except MissingObject as missing:
                source.incomplete |= dict.fromkeys(had_it, missing)
                continue
            held = _held(data, set().union(*(wanted[commit] for commit in had_it)))
        for commit in had_it if held else ():
            for word in held & wanted[commit]:
                found[commit, word].append(file)
    return found


def _stays(source: Source, commits: list[str]) -> Iterator[_Stay]:
    entries = expanded(source.tree, tree_entries(source.repository, commits[0]))
    since = {FileAt(path, entry.id): 0 for path, entry in entries.items() if entry.mode != SUBMODULE_MODE}
    steps = list(pairwise(commits))
    for number, (step, changes) in enumerate(zip(steps, changes_between(source.repository, steps), strict=True), 1):
        moved_on = [change.path for change in changes if change.path in source.tree.submodules]
        changes += _changes_within(source, moved_on, step)
        for left in (FileAt(change.path, change.old) for change in changes if change.old):
            yield _Stay(left, range(since.pop(left), number))
        since |= {FileAt(change.path, change.new): number for change in changes if change.new}
    yield from (_Stay(file, range(first, len(commits))) for file, first in since.items())


def _changes_within(source: Source, submodules: list[str], commits: tuple[str, str]) -> Iterator[FileChange]:
    def files(commit: str, folder: str) -> dict[str, str]:
        entry = source.archive.trees.files(commit, folder).get(folder)
        entries = expanded(source.tree, {folder: entry}) if entry and entry.mode == SUBMODULE_MODE else {}
        return {path: entry.id for path, entry in entries.items() if entry.mode != SUBMODULE_MODE}

    for folder in submodules:
        old, new = (files(commit, folder) for commit in commits)
        changes = (FileChange(path, old.get(path, ""), new.get(path, "")) for path in old.keys() | new.keys())
        yield from (change for change in changes if change.old != change.new)


def _held(data: bytes, words: set[str]) -> set[str]:
    if len(words) <= _MOST_SEARCHED:
        words = {word for word in words if word.encode() in data}
    all_words = indexed_words(data) if words else set()
    return {word for word in words if word.encode() in all_words}
