"""Weighing the changes that were found for a page against each other. These are pure functions."""

from collections.abc import Callable, Collection, Sequence

from vault.freshness.changes.examine import Found
from vault.freshness.verdict import DRIFTED, STATUSES

_MANY_OWNERS = 3


def in_all(findings: Sequence[list[Found]]) -> list[Found]:
    """The changes that show against every baseline. What one stamp saw as it is now counts as checked."""
    first, *others = findings
    for other in others:
        also = {_topic(found): found for found in other}
        first = [max(found, also[_topic(found)], key=_mildness) for found in first if _topic(found) in also]
    return first


def since_edited(found: Found) -> Found:
    """A change under a paragraph that was edited afterwards. The edit settles it, and only a stamp vouches for it."""
    change = found.change
    predicate = f"{change.predicate}, and the paragraph was edited since but not stamped"
    return found._replace(change=change._replace(status="touched", predicate=predicate, restated=False))


def with_lost_names(found: list[Found], lost: Sequence[Found], gone: Collection[str]) -> list[Found]:
    """A name that is `gone` from the whole repository is broken, which replaces what else was said of it."""
    for item in lost:
        if item.change.word in gone:
            same = [
                other
                for other in found
                if _short_name(other) == item.change.word and other.change.statement == item.change.statement
            ]
            old = next((other.change.old for other in same), None)
            found = [
                *(other for other in found if other not in same),
                item._replace(change=item.change._replace(old=old, restated=True)),
            ]
    return found


def with_many_owners(found: Found, owners: Callable[[str], int]) -> Found:
    """A bare name that many definitions in the page's files have says little about any one of them."""
    change = found.change
    if (
        change.status != "stale"
        or change.restated
        or not change.is_bare_name
        or owners(_short_name(found)) < _MANY_OWNERS
    ):
        return found
    return found._replace(
        change=change._replace(status="touched", predicate="changed, but is one of many of that name")
    )


def without_repeats(found: Sequence[Found]) -> list[Found]:
    """Each change once, at its worst, and no vague one about a file that a precise one is about."""
    worst_first: dict[object, Found] = {}
    for item in sorted(found, key=_mildness):
        worst_first.setdefault(_topic(item), item)
    precise = precisely_told(found)
    return [item for item in worst_first.values() if not (_is_vague(item) and item.file.path in precise)]


def precisely_told(found: Sequence[Found]) -> set[str]:
    """The files of which more is known than that they changed somewhere."""
    return {item.file.path for item in found if item.change.definition or item.change.status in DRIFTED}


def _is_vague(found: Found) -> bool:
    return found.change.status == "touched" and not found.change.definition and found.change.statement is None


def _topic(found: Found) -> object:
    change = found.change
    return change.statement, found.file.path, change.definition or change.word or _is_vague(found) or change.predicate


def _mildness(found: Found) -> tuple[int, bool]:
    return STATUSES.index(found.change.status), not found.change.restated


def _short_name(found: Found) -> str:
    return (found.change.definition or "").rpartition(".")[2]
