"""One citation, from its baseline to now."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from linkgraph.page import is_page
from vault.claims.citations import Citation, Lines
from vault.claims.mentions import Mention
from vault.freshness.baselines import Baseline
from vault.freshness.narrowing import Change, Elsewhere, compare_definition, compare_file, compare_ranges, vanished
from vault.freshness.page_digest import substance
from vault.git.blobs import MissingBlob
from vault.source.definitions import Definition
from vault.source.path_list import is_pattern
from vault.source.source import MAX_COMPARED_BYTES, Code
from vault.source.source_file import SourceFile


class Pair(NamedTuple):
    """A file at the baseline and now. An id is empty where the file is absent, or its content unknown."""

    old_path: str
    old_id: str
    path: str
    id: str


class Examined(NamedTuple):
    changes: list[tuple[Pair, Change]]
    missed: list[tuple[Pair, Mention]]  # names that a cited file lost, and that some other file may have
    now: Citation  # with its path and lines as they should read today


class Speaker(NamedTuple):
    """A page, as far as narrowing cares."""

    id: str
    mentions: Callable[[], list[Mention]]  # an unchanged file needs none


def examine(code: Code, page: Speaker, citation: Citation, baseline: Baseline) -> Examined:
    path, pairs = _pairs(code, citation.path, baseline)
    whole = Pair(citation.path, "", path, "")
    result = Examined([], [], citation._replace(path=path))
    if not code.matches(path):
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
            changes, places, missed = _compare(code, page, citation, pair, baseline.commit)
        except MissingBlob:
            changes, places, missed = [Change("stale", "changed, and its old content is not here")], None, []
        result.changes.extend((pair, change) for change in changes)
        result.missed.extend((pair, mention) for mention in missed)
        if places:
            result = result._replace(now=result.now._replace(ranges=tuple(places)))
    if citation.definition and path in code.tree.entries and not result.changes:
        result.changes.extend((whole, change) for change in _never_there(code, path, citation.definition))
    return result


def _pairs(code: Code, cited: str, baseline: Baseline) -> tuple[str, list[Pair]]:
    """The cited path as it should read now, and each file that it took or takes in."""
    old = baseline.files
    if old is None:
        return (cited if code.matches(cited) else code.successor(cited, None, None) or cited), []
    names = {
        path: path if path in code.tree.entries else code.successor(path, old[path], baseline.commit) for path in old
    }
    if not code.matches(cited):
        cited = _moved(cited, names) or (not old and code.successor(cited, None, None)) or cited
    new = code.now(cited)
    if len(old) == 1 and cited in new and new.keys().isdisjoint(names.values()):
        names = dict.fromkeys(old, cited)  # the citation has followed a rename already
    pairs = [
        Pair(path, old[path], name, new[name]) if name in new else Pair(path, old[path], path, "")
        for path, name in ((path, name or path) for path, name in names.items())
    ]
    return cited, pairs + [Pair(path, "", path, new[path]) for path in sorted(new.keys() - set(names.values()))]


def _moved(cited: str, names: Mapping[str, str | None]) -> str | None:
    """Where a file went, or a folder whose files went together."""
    if cited in names or is_pattern(cited):
        return names.get(cited)
    folders = {
        new.removesuffix(old[len(cited) :]) for old, new in names.items() if new and new.endswith(old[len(cited) :])
    }
    return folders.pop() if len(folders) == 1 else None


def _compare(
    code: Code, page: Speaker, citation: Citation, pair: Pair, commit: str | None
) -> tuple[list[Change], list[Lines] | None, list[Mention]]:
    if not pair.old_id:
        return [Change("touched", "is newer than the baseline")], None, []
    looked_elsewhere = []

    def work() -> tuple[Any, ...]:
        def elsewhere(definition: Definition) -> SourceFile | None:
            looked_elsewhere.append(definition)
            return code.home_of(definition, new or old, commit)

        old, new = code.file(pair.old_path, pair.old_id), code.file(pair.path, pair.id) if pair.id else None
        changes, places = _changes(code, page, citation, old, new, elsewhere)
        return [(*item,) for item in changes], places, [(*item,) for item in vanished(old, new, page.mentions())]

    # An answer that looked at other files holds only while the whole repository stays as it is.
    key: tuple[object, ...] = "compared", page.id, citation.ranges, citation.definition, *pair
    bound = key if key in code.memo else (*key, commit, code.state)
    if bound in code.memo:
        found = code.memo(bound, work)
    else:
        found = work()
        code.memo(bound if looked_elsewhere else key, lambda: found)
    return list(map(Change._make, found[0])), found[1], list(map(Mention._make, found[2]))


def _changes(
    code: Code, page: Speaker, citation: Citation, old: SourceFile, new: SourceFile | None, elsewhere: Elsewhere
) -> tuple[list[Change], list[Lines] | None]:
    if new is None:
        named = [item for item in page.mentions() if item.font == "code" and item.name in old.by_name]
        return [Change("stale" if named else "touched", "is gone", line=named[0].line if named else None)], None
    in_vault = code.vault and new.path.startswith(code.vault) and is_page(new.path)
    if in_vault and substance(old.read()).digest == substance(new.read()).digest:
        return [], None  # or two pages that cite each other could never both be stamped
    # Half, because a file may have been cut off before its CRLFs were dropped.
    if max(len(old.read()), len(new.read())) >= MAX_COMPARED_BYTES // 2:
        return [Change("touched", "changed, and is too large to look into")], None
    if citation.ranges:
        return compare_ranges(old, new, citation.ranges)
    found = compare_definition(old, new, citation.definition, elsewhere) if citation.definition else None
    return compare_file(old, new, page.mentions(), elsewhere) if found is None else found, None


def _never_there(code: Code, path: str, name: str) -> list[Change]:
    blob = code.now(path)[path]
    word = name.replace("::", ".").replace("#", ".").rpartition(".")[2].rstrip("?!=")
    file = code.file(path, blob)
    if (
        not file.grammar
        or not word.isidentifier()
        or code.memo(("has", blob, word), lambda: word.encode() in file.words())
    ):
        return []
    return [Change("broken", "is not there", name)]
