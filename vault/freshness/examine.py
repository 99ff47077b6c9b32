"""One citation, from its baseline to now."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from linkgraph.page import is_page
from vault.claims.mentions import Mention
from vault.freshness.baselines import Baseline
from vault.freshness.narrowing import Change, Elsewhere, compare_definition, compare_file, compare_ranges, vanished
from vault.freshness.page_digest import substance
from vault.git.errors import MissingObject
from vault.source.citations import Citation
from vault.source.definitions import Definition
from vault.source.listing import is_pattern
from vault.source.moved_lines import LineRange
from vault.source.source import MAX_COMPARED_BYTES, Source
from vault.source.source_file import SourceFile


class FileVersions(NamedTuple):
    """A file at the baseline and now. An id is empty where the file is absent, or its content unknown."""

    old_path: str
    old_id: str
    path: str
    id: str


class Examined(NamedTuple):
    changes: list[tuple[FileVersions, Change]]
    missed: list[tuple[FileVersions, Mention]]  # names that a cited file lost, and that some other file may have
    now: Citation  # with its path and lines as they should read today


class PageMentions(NamedTuple):
    """The names that a page mentions, read on first use."""

    id: str
    mentions: Callable[[], list[Mention]]  # an unchanged file needs none


def examine(source: Source, page: PageMentions, citation: Citation, baseline: Baseline) -> Examined:
    path, pairs = _pairs(source, citation.path, baseline)
    whole = FileVersions(citation.path, "", path, "")
    result = Examined([], [], citation._replace(path=path))
    if not source.matches(path):
        result.changes.append((whole, Change("broken", "is gone" if baseline.files else "is not in the repository")))
        return result
    if baseline.differs:
        result.changes.append((whole, Change("stale", "differs from the stamp, and its old content is not here")))
    elif baseline.doubt:
        result.changes.append((whole, Change("unknown", f"cannot be checked: {baseline.doubt}")))
    for pair in pairs:
        if pair.old_id == pair.id:
            continue
        try:
            changes, places, missed = _compare(source, page, citation, pair, baseline.commit)
        except MissingObject:
            changes, places, missed = [Change("stale", "changed, and its old content is not here")], None, []
        result.changes.extend((pair, change) for change in changes)
        result.missed.extend((pair, mention) for mention in missed)
        if places:
            result = result._replace(now=result.now._replace(ranges=tuple(places)))
    if citation.definition and path in source.tree.entries and not result.changes:
        result.changes.extend((whole, change) for change in _never_there(source, path, citation.definition))
    return result


def _pairs(source: Source, cited: str, baseline: Baseline) -> tuple[str, list[FileVersions]]:
    """The cited path as it should read now, and each file that it took or takes in."""
    old = baseline.files
    if old is None:
        return (cited if source.matches(cited) else source.successor(cited, None, None) or cited), []
    names = {
        path: path if path in source.tree.entries else source.successor(path, old[path], baseline.commit)
        for path in old
    }
    if not source.matches(cited):
        cited = _moved(cited, names) or (not old and source.successor(cited, None, None)) or cited
    new = source.now(cited)
    if len(old) == 1 and cited in new and new.keys().isdisjoint(names.values()):
        names = dict.fromkeys(old, cited)  # the citation has followed a rename already
    pairs = [
        FileVersions(path, old[path], name, new[name]) if name in new else FileVersions(path, old[path], path, "")
        for path, name in ((path, name or path) for path, name in names.items())
    ]
    return cited, pairs + [FileVersions(path, "", path, new[path]) for path in sorted(new.keys() - set(names.values()))]


def _moved(cited: str, names: Mapping[str, str | None]) -> str | None:
    """Where a file went, or a folder whose files went together."""
    if cited in names or is_pattern(cited):
        return names.get(cited)
    folders = {
        new.removesuffix(old[len(cited) :]) for old, new in names.items() if new and new.endswith(old[len(cited) :])
    }
    return folders.pop() if len(folders) == 1 else None


def _compare(
    source: Source, page: PageMentions, citation: Citation, pair: FileVersions, commit: str | None
) -> tuple[list[Change], list[LineRange] | None, list[Mention]]:
    if not pair.old_id:
        return [Change("touched", "is newer than the baseline")], None, []
    looked_elsewhere = []

    def elsewhere(definition: Definition) -> SourceFile | None:
        looked_elsewhere.append(definition)
        return source.home_of(definition, new or old, commit)

    old, new = source.file(pair.old_path, pair.old_id), source.file(pair.path, pair.id) if pair.id else None
    key = "compared", page.id, citation.ranges, citation.definition, *pair
    if key in source.cache:
        return source.cache.remember(key, lambda: ([], None, []))
    found = (*_changes(source, page, citation, old, new, elsewhere), vanished(old, new, page.mentions()))
    if not looked_elsewhere:  # an answer that rests on other files would not hold for long
        source.cache.keep(key, found)
    return found


def _changes(
    source: Source,
    page: PageMentions,
    citation: Citation,
    old: SourceFile,
    new: SourceFile | None,
    elsewhere: Elsewhere,
) -> tuple[list[Change], list[LineRange] | None]:
    if new is None:
        named = [item for item in page.mentions() if item.font == "code" and item.name in old.by_name]
        return [Change("stale" if named else "touched", "is gone", line=named[0].line if named else None)], None
    in_vault = source.vault and new.path.startswith(source.vault) and is_page(new.path)
    if in_vault and substance(old.read()).digest == substance(new.read()).digest:
        return [], None  # or two pages that cite each other could never both be stamped
    # Half, because a file may have been cut off before its CRLFs were dropped.
    if max(len(old.read()), len(new.read())) >= MAX_COMPARED_BYTES // 2:
        return [Change("touched", "changed, and is too large to look into")], None
    if citation.ranges:
        return compare_ranges(old, new, citation.ranges)
    found = compare_definition(old, new, citation.definition, elsewhere) if citation.definition else None
    return compare_file(old, new, page.mentions(), elsewhere) if found is None else found, None


def _never_there(source: Source, path: str, name: str) -> list[Change]:
    blob = source.now(path)[path]
    word = name.replace("::", ".").replace("#", ".").rpartition(".")[2].rstrip("?!=")
    file = source.file(path, blob)
    if (
        not file.grammar
        or not word.isidentifier()
        or source.cache.remember(("has", blob, word), lambda: word.encode() in file.words())
    ):
        return []
    return [Change("broken", "is not there", name)]
