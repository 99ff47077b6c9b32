"""Replay a repository's history, and count the pages that each commit flags against those that its authors edited.

usage: python -m benchmarks.replay REPOSITORY WIKI_FOLDER [REPOSITORY WIKI_FOLDER]...

A commit is relevant if it changes a file that the wiki cited just before it. The last 100 are replayed, merges aside.
Each page is judged as it was before the commit, with the parent as its baseline.
"""

import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import git
from vault.freshness.coverage import cited_files
from vault.freshness.judge import Judge
from vault.git.file_lists import at_commit
from vault.workspace.caches import Caches
from vault.workspace.location import Location, location_at
from vault.workspace.workspace import Workspace

COMMITS = 100


class Counts(NamedTuple):
    overlap: int
    flagged: int
    edited: int
    kept: int


def replay(location: Location) -> Iterator[Counts]:
    vault, prefix = Workspace(location, caches=Caches(None)), location.prefix
    for line in git(location.root, "rev-list", "--no-merges", "--parents", "HEAD").splitlines():
        commit, _, parent = line.partition(" ")
        if not parent:
            continue
        changed = set(git(location.root, "diff", "--name-only", "-z", "--no-renames", parent, commit).split("\0")[:-1])
        code = {path for path in changed if not path.startswith(prefix)}
        before = vault.at(at_commit(parent))
        cited = cited_files(before) if code and before.source else {}
        if overlap := [page for page, files in cited.items() if not code.isdisjoint(files)]:
            judge = Judge(before.against(at_commit(commit)))
            flagged = {page for page, verdict in judge.verdicts(overlap, since=parent).items() if verdict.drifted}
            edited = {page for page in overlap if prefix + page in changed}
            yield Counts(len(overlap), len(flagged), len(edited), len(edited & flagged))


def row(name: str, counts: list[Counts]) -> str:
    overlap, flagged, edited, kept = map(sum, zip(Counts(0, 0, 0, 0), *counts, strict=True))
    narrow, both = f"{flagged:,} ({flagged / max(overlap, 1):.0%})", f"{kept} ({kept / max(edited, 1):.0%})"
    return f"| {name} | {len(counts)} | {overlap:,} | {narrow} | {edited} | {both} |"


def main(arguments: list[str]) -> None:
    if not arguments or len(arguments) % 2:
        sys.exit(__doc__)
    print("| wiki | commits | flagged by file overlap | `broken` or `stale` | edited by the authors | of those, kept |")
    print("|---|---|---|---|---|---|")
    everything: list[Counts] = []
    for root, folder in zip(arguments[::2], arguments[1::2], strict=True):
        counts = list(islice(replay(location_at(Path(root, folder))), COMMITS))
        everything += counts
        print(row(f"{Path(root).resolve().name} (`{folder}`)", counts), flush=True)
    print(row("together", everything))


if __name__ == "__main__":
    main(sys.argv[1:])
