"""What a change to a cited definition, to cited lines or to most of a file means for a page's paragraphs."""

import posixpath
from collections.abc import Callable, Collection, Container, Sequence
from itertools import compress

from vault.freshness.narrowing.by_name import meant
from vault.freshness.narrowing.change import Change, opening
from vault.freshness.narrowing.file_change import FileChange, has_other_statements, span_of
from vault.freshness.pages.mentions import is_distinctive
from vault.freshness.pages.statements import Statement
from vault.source.citations import Citation
from vault.source.moved_lines import LineRange, follow_lines, only_reformatted
from vault.source.syntax.definitions import in_order
from vault.source.syntax.scan import Scan, words_in
from vault.source.syntax.source_file import SourceFile
from vault.source.syntax.syntax_diff import difference

_REWRITABLE_LINES = 40
_FEWEST_CHANGED_LINES = 10  # those that went and those that came
_BROAD_SHARE = 0.05  # of a file's lines


class Concern:
    """Finds the paragraphs that a change under a citation concerns, among those with the numbers in `scope`.

    `citing` are the numbers of those that hold the citation. `is_told` says whether the names in the page already
    show drift in some lines.
    """

    def __init__(
        self,
        citation: Citation,
        citing: Collection[int],
        statements: Sequence[Statement],
        scope: Container[int | None],
        is_told: Callable[[LineRange], bool] = lambda lines: False,
    ) -> None:
        self._citation = citation
        self._citing = [number for number in sorted(citing) if statements[number].is_prose]
        self._statements = statements
        self._scope = scope
        self._is_told = is_told

    def placed(self, change: Change, words: Collection[str] = ()) -> list[Change]:
        """The change at each paragraph that it concerns. `words` are those that came or went."""
        restating = [number for number, item in enumerate(self._statements) if not item.terms.isdisjoint(words)]
        sure = sorted({*self._citing, *restating})
        numbers = [number for number in sure or self._fallback() if number in self._scope]
        if numbers and not sure and change.old and self._is_told(change.old):
            return []
        return [
            change.at(number, self._statements[number])._replace(restated=number in restating) for number in numbers
        ]

    def answerable(self) -> list[int]:
        """The paragraphs that a change with no telling words may concern, whether or not they are in scope."""
        return self._citing or self._fallback()

    def may_concern(self) -> bool:
        return any(number in self._scope for number in self.answerable())

    def _fallback(self) -> list[int]:
        """Those that name the cited definition, or else the file, or else the first."""
        citation, statements = self._citation, self._statements
        name = (citation.definition or "").replace("::", ".").rpartition(".")[2]
        labels = {posixpath.basename(citation.path), citation.entry.label}
        naming = [number for number, item in enumerate(statements) if name in item.terms]
        referring = [number for number, item in enumerate(statements) if item.is_prose and item.files & labels]
        return naming or referring or [opening(statements)]


def definition_changes(change: FileChange, name: str, concern: Concern) -> list[Change] | None:
    """None if this is no definition that can be followed, so that the whole file stands in for it."""
    before = change.old.named(name)
    if not before:
        after = change.new.named(name)
        return [Change("touched", "is newer than the baseline", name, new=span_of(after))] if after else None
    changes = []
    for whole_name in dict.fromkeys(item.name for item in before):
        found = change.definition(whole_name, True)
        item = Change("touched", "", name, old=found.old, new=found.new, moved_to=found.moved_to)
        if found.how == "gone":
            is_sure = not before[0].guessed or before[0].short_name.encode() not in change.new.words()
            changes.append(
                item._replace(status="broken" if is_sure else "stale", predicate="is gone" if is_sure else "changed")
            )
        elif found.how == "code":
            predicate = f"moved to {found.moved_to} and changed" if found.moved_to else "changed"
            words = (found.removed ^ found.added).difference(whole_name.split("."))
            changes += concern.placed(item._replace(status="stale", predicate=predicate), words)
        elif found.moved_to:
            changes.append(item._replace(predicate=f"moved to {found.moved_to}"))
        elif found.how != "layout":
            changes.append(item._replace(predicate=f"changed in its {found.how}"))
    return changes


def range_changes(change: FileChange, cited: Sequence[LineRange], concern: Concern) -> list[Change]:
    before, after = change.old.lines(), change.new.lines()
    changes = []
    for span in cited:
        lines = f"the cited lines {span[0]}-{span[1]}"
        if span[0] > len(before):
            changes.append(Change("touched", f"changed, and had no line {span[0]} at the baseline"))
        elif follow_lines(before, after, span):
            continue
        elif only_reformatted(before, after, span):
            changes.append(Change("touched", f"was reformatted in {lines}", old=span))
        else:
            changes += concern.placed(Change("stale", f"changed in {lines}", old=span), _swapped_words(change, span))
    return changes


def followed_ranges(change: FileChange, cited: Sequence[LineRange]) -> tuple[LineRange, ...]:
    """Where each range is now. One that changed stays as it is."""
    before, after = change.old.lines(), change.new.lines()
    return tuple((span[0] <= len(before) and follow_lines(before, after, span)) or span for span in cited)


def broad_changes(change: FileChange, concern: Concern) -> list[Change]:
    """For a file that is cited whole. A broad change leaves a page behind even if it names nothing of it."""
    if not concern.may_concern():
        return []
    old, new, size = change.old, change.new, change.old.read().count(b"\n") + 1
    if size > _REWRITABLE_LINES and 3 * len(old.words() - new.words()) > len(old.words()):
        return concern.placed(Change("stale", "was mostly rewritten", old=(1, size)))
    if not _is_broad(change, max(_FEWEST_CHANGED_LINES, size * _BROAD_SHARE)):
        return []
    placed = concern.placed(Change("stale", "changed in many lines", old=(1, size)))
    return [item for item in placed if item.statement == concern.answerable()[0]]


def _is_broad(change: FileChange, least: float) -> bool:
    """Whether at least so many lines of code came or went. The quick tests come first."""
    if len(change.lost_lines) + len(change.gained_lines) < least:
        return False
    old, new = change.old, change.new
    if old.definitions is not None and new.definitions is not None:
        came_or_went = old.by_name.keys() ^ new.by_name.keys()
        spans = (item for name in came_or_went for item in old.by_name.get(name) or new.by_name[name])
        if len({line for item in spans for line in range(item.first_line, item.last_line + 1)}) >= least:
            return True
    was = Scan(old.dialect, old.read())  # not the file's own, which would be kept: a file has many old versions
    if len(_code_lines(was) ^ _code_lines(new.scan)) < least:
        return False
    return has_other_statements(old, was, new.scan) or difference(old, new) == "code"


def _code_lines(scan: Scan) -> set[bytes]:
    return {b"".join(line.split()) for line in scan.without_imports().code.split(b"\n")}


def unnamed_changes(change: FileChange, statements: Sequence[Statement]) -> list[Change]:
    """For a file that is cited whole. It is empty only if all that changed is in definitions that the page names."""
    old, new = change.old, change.new
    words = old.words()
    mentions = {
        mention._replace(line=0) for item in statements for mention in item.mentions if mention.name.encode() in words
    }
    named = {item.name for mention in mentions for item in meant(old, mention)}
    edited = {
        name for name in named if list(map(old.text, old.exactly(name))) != list(map(new.text, new.exactly(name)))
    }
    if edited and _without(old, edited) == _without(new, edited):
        hows = {change.definition(name, False).how for name in edited}
        return (
            []
            if "code" in hows or "gone" in hows
            else [Change("touched", "changed only in its layout, comments or annotations")]
        )
    is_placed = all(old.named(mention.name) for mention in mentions if mention.font == "code")
    is_known = old.grammar is not None and old.grammar == new.grammar and old.definitions is not None and is_placed
    return [Change("touched", "changed, in parts that the page does not name" if is_known else "changed")]


def _without(file: SourceFile, names: Collection[str]) -> list[bytes]:
    """The lines that are left of a file without these definitions. The methods of a type are no part of it."""
    kept = bytearray(b"\1") * len(lines := file.lines())
    named = [item for name in names for item in file.exactly(name)]
    types = {item.name for item in named if item.kind in ("type", "module")}
    methods = [item for item in file.definitions or () if item.owner in types and item.kind not in ("field", "value")]
    for item in in_order([*named, *methods]):
        mark = b"\0" if item.name in names else b"\1"
        kept[item.first_line - 1 : item.last_line] = mark * (item.last_line - item.first_line + 1)
    return list(filter(bytes.strip, compress(lines, kept)))


def _swapped_words(change: FileChange, span: LineRange) -> set[str]:
    """The names and numbers that the cited lines lost, and those that only the new lines in that place have."""
    lost = b" ".join(line for number, line in change.lost_lines.items() if span[0] <= number <= span[1])
    gained = b" ".join(change.gained_lines.intersection(change.new.lines()[span[0] - 1 : span[1]]))
    words = {word.decode(errors="replace") for word in set(words_in(lost)) ^ set(words_in(gained))}
    return {word for word in words if word.isdecimal() or is_distinctive(word)}
