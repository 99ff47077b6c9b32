"""Saying in a few lines which files were left out, and why."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from linkgraph.links.resolve import folders_of
from linkgraph.wording import count, listed

DEPENDENCIES = "dependencies"
GENERATED = "generated code"
EXCLUDED = "listed under `source-exclude`"


class Reason(NamedTuple):
    """Why a file is left out."""

    kind: str
    evidence: str = ""

    def describe(self) -> str:
        return f"{self.kind} ({self.evidence})" if self.evidence else self.kind


class LeftOut(NamedTuple):
    """The files that are left out for one reason."""

    reason: Reason
    files: int
    places: list[str]  # whole folders where that can be, with a slash; those with the most files first

    def describe(self, most_places: int = 5) -> str:
        return f"{self.reason.describe()}, {count(self.files, 'file')}: {listed(self.places, most_places)}"

    def as_json(self) -> dict[str, object]:
        kind, evidence = self.reason
        return {"reason": kind, "evidence": evidence or None, "files": self.files, "paths": self.places}


def summarise(reasons: Mapping[str, Reason], kept: Collection[str]) -> list[LeftOut]:
    """Group the files by their reason. A folder stands for its files unless it also holds one that is `kept`."""
    mixed = folders_of(kept)
    places: dict[Reason, Counter[str]] = defaultdict(Counter)
    reasons_in: dict[str, set[Reason]] = defaultdict(set)
    for path, reason in reasons.items():
        for folder in folders_of([path]) - mixed:
            reasons_in[folder].add(reason)
    for path, reason in sorted(reasons.items()):
        whole = [folder + "/" for folder in folders_of([path]) if reasons_in.get(folder) == {reason}]
        places[reason][min(whole, key=len, default=path)] += 1
    return [
        LeftOut(reason, found.total(), [place for place, _ in found.most_common()])
        for reason, found in sorted(places.items())
    ]
