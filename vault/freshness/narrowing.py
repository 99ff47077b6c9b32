"""What the change between two versions of a file means for a page that cites it. These are the narrowing rules."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from vault.claims.mentions import Mention, is_distinctive
from vault.freshness.verdict import Status
from vault.source.definitions import Definition
from vault.source.moved_lines import LineRange, follow_lines, only_reformatted
from vault.source.source_file import SourceFile
from vault.source.syntax_diff import Difference, difference

_WORD = re.compile(rb"[\w\x80-\xff]+")
_LONG_DEFINITION = 150  # lines
_REWRITABLE_LINES = 40

Elsewhere = Callable[[Definition], SourceFile | None]  # the other file that now has a definition of this name


class Change(NamedTuple):
    """`predicate` completes a sentence about the definition, or else about the file."""

    status: Status
    predicate: str
    definition: str | None = None
    line: int | None = None  # of the page's mention
    old: LineRange | None = None
    new: LineRange | None = None
    word: str | None = None  # picks the diff, where no lines do


def compare_ranges(
    old: SourceFile, new: SourceFile, cited: Sequence[LineRange]
) -> tuple[list[Change], list[LineRange]]:
    """What changed, and where each range is now."""
    before, after = old.lines(), new.lines()
    changes, places = [], []
    for span in cited:
        if span[0] > len(before):
            changes.append(Change("touched", f"changed, and had no line {span[0]} at the baseline"))
        elif place := follow_lines(before, after, span):
            places.append(place)
            continue
        elif only_reformatted(before, after, span):
            changes.append(Change("touched", f"was reformatted in the cited lines {span[0]}-{span[1]}", old=span))
        else:
            changes.append(Change("stale", f"changed in the cited lines {span[0]}-{span[1]}", old=span))
        places.append(span)
    return changes, places


def compare_definition(old: SourceFile, new: SourceFile, name: str, elsewhere: Elsewhere) -> list[Change] | None:
    """None if this is no definition that can be followed, so that the whole file stands in for it."""
    if old.definitions is None or new.definitions is None:
        return None
    before, after = old.named(name), new.named(name)
    if not before:
        return [Change("touched", "is newer than the baseline", name, new=_span(after))] if after else None
    if not after and (moved := elsewhere(before[0])) and (there := moved.named(name)):
        same = _difference(old, before, moved, there, members=True) != "code"
        return [Change("touched" if same else "stale", f"moved to {moved.path}" + " and changed" * (not same), name)]
    if not after:
        return [Change("broken", "is gone", name, old=_span(before))]
    found = _difference(old, before, new, after, members=True)
    if found == "layout":
        return []
    status: Status = "stale" if found == "code" else "touched"
    return [Change(status, "changed" + " in its comments" * (found != "code"), name, None, _span(before), _span(after))]


def compare_file(old: SourceFile, new: SourceFile, mentions: Sequence[Mention], elsewhere: Elsewhere) -> list[Change]:
    """Never empty: narrowing ranks a changed file, and does not clear it."""
    if old.grammar and old.grammar == new.grammar and not any(item.name.encode() in old.read() for item in mentions):
        changes = []
    elif old.grammar == new.grammar and old.definitions is not None and new.definitions is not None:
        changes = list(_named_changes(old, new, mentions, elsewhere))
    else:
        changes = list(_changed_terms(old, new, mentions))
    if not any(change.status == "stale" for change in changes) and _rewritten(old, new):
        changes.append(Change("stale", "was mostly rewritten"))
    return changes or [Change("touched", "changed, in parts that the page does not name")]


def vanished(old: SourceFile, new: SourceFile | None, mentions: Sequence[Mention]) -> list[Mention]:
    """The identifiers in code font that the file had and has no longer."""
    named = {item.name.encode(): item for item in reversed(mentions) if item.font == "code" and len(item.name) > 2}
    before, after = old.words(), new.words() if new else frozenset()
    return sorted((item for name, item in named.items() if name in before and name not in after), key=lambda m: m.line)


def _named_changes(
    old: SourceFile, new: SourceFile, mentions: Sequence[Mention], elsewhere: Elsewhere
) -> Iterator[Change]:
    names = {item.name.encode() for item in mentions if item.font == "code"}
    for name, mention in _meant(old, mentions).items():
        before = [item for item in old.named(name) if item.name == name]
        after = [item for item in new.named(name) if item.name == name]
        home = new
        if not after:  # into another class, or another file
            short = name.rpartition(".")[2]
            home = new if new.named(short) else elsewhere(before[0]) or new
            after = home.named(name) or home.named(short)
        if not after:
            yield Change("stale", "is no longer there", name, mention.line, _span(before))
        elif _difference(old, before, home, after, members=False) == "code":
            status: Status = "stale" if _concerns_page(old, before, home, after, names) else "touched"
            predicate = "changed" if status == "stale" else "changed, in lines that the page does not name"
            yield Change(status, predicate, name, mention.line, _span(before), _span(after) if home is new else None)


def _meant(file: SourceFile, mentions: Sequence[Mention]) -> dict[str, Mention]:
    """The file's definitions that the page speaks of, by their whole names."""
    meant: dict[str, Mention] = {}
    for mention in mentions:
        alike = file.by_name.get(mention.name)
        if not alike or (mention.font == "example" and not is_distinctive(mention.name)):
            continue
        owned = file.named(f"{mention.owner}.{mention.name}") if mention.owner else []
        if not owned and mention.owner[:1].isupper():
            owned = [item for item in alike if "." not in item.name]  # it may be a member of some other type
        else:
            owned = owned or alike
        for definition in owned:
            if is_distinctive(mention.name) or not definition.name.startswith("tests."):
                meant.setdefault(definition.name, mention)
    return meant


def _concerns_page(
    old: SourceFile, before: list[Definition], new: SourceFile, after: list[Definition], names: set[bytes]
) -> bool:
    """A page cannot describe every line of a long definition. There, the change must touch something that it names."""
    was, now = (
        Counter(line.strip() for item in items for line in file.text(item, members=False).split(b"\n"))
        for file, items in ((old, before), (new, after))
    )
    if was.total() <= _LONG_DEFINITION:
        return True
    changed = (was - now) + (now - was)
    own = before[0].name.rpartition(".")[2].encode()
    words = set(_WORD.findall(b" ".join(changed))) & names
    return changed.total() * 5 > was.total() or any(w == own or is_distinctive(w.decode()) for w in words)


def _difference(
    old: SourceFile, before: list[Definition], new: SourceFile, after: list[Definition], *, members: bool
) -> Difference:
    """A name may stand for several definitions, as overloads do. Their order is no part of them."""
    was = Counter(old.text(item, members=members) for item in before)
    now = Counter(new.text(item, members=members) for item in after)
    if was == now:
        return "layout"
    assert old.grammar
    return difference(old.grammar, b"\n".join((was - now).elements()), b"\n".join((now - was).elements()))


def _changed_terms(old: SourceFile, new: SourceFile, mentions: Sequence[Mention]) -> Iterator[Change]:
    """In a file with no known definitions: a changed line holds a word that the page has in code font."""
    was, now = (Counter(map(bytes.strip, file.lines())) for file in (old, new))
    words = set(_WORD.findall(b" ".join((was - now) + (now - was))))
    prose = old.path.lower().endswith((".md", ".mdx", ".rst", ".txt", ".adoc"))
    for item in mentions:
        if (
            item.font in ("code", "fragment")
            and item.name.encode() in words
            and (is_distinctive(item.name) or not prose)
        ):
            yield Change("stale", f"changed in a line that holds `{item.name}`", line=item.line, word=item.name)
            return


def _rewritten(old: SourceFile, new: SourceFile) -> bool:
    """A third of its words are gone. Words, not lines, so that a formatter rewrites nothing."""
    before = old.words()
    return old.read().count(b"\n") >= _REWRITABLE_LINES and len(before - new.words()) * 3 > len(before)


def _span(definitions: list[Definition]) -> LineRange:
    return definitions[0].first_line, definitions[-1].last_line
