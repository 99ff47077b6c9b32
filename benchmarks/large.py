"""`vault stale` and `vault check` on a large repository, beside one `git log --raw` of its history, in CPU time.

usage: python -m benchmarks.large [FOLDER]

The repository has 20,000 files, 300 pages and 4,000 commits, and is compared with one a tenth of that in each.
With FOLDER, the two are built there and kept, or are taken from there.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.large_repository import Size, build
from benchmarks.timing import VAULT, Contender, Cost, git, race

SIZES = {"small": Size(2_000, 30, 400), "large": Size(20_000, 300, 4_000)}
_LOG = "`git log --raw --no-renames`"


def measure(folder: Path) -> dict[str, Cost]:
    def forget() -> None:
        shutil.rmtree(folder / ".git" / "groundvault", ignore_errors=True)

    def commit() -> None:
        """Edit a file that a page cites."""
        cited = (line.removeprefix("  - ") for line in (folder / "wiki/topics/page1.md").read_text().splitlines())
        with next(folder / path for path in cited if (folder / path).is_file()).open("a") as file:
            file.write("LAST = 1\n")
        git(folder, "commit", "-qam", "One more")

    contenders = {_LOG: Contender(("git", "log", "--raw", "--no-renames"))}
    for command in ("stale", "check"):
        argv = (*VAULT, "-C", "wiki", command)
        contenders[f"`vault {command}`, cold"] = Contender(argv, forget)
        contenders[f"`vault {command}`, after one more commit"] = Contender(argv, commit)
    return race(contenders, folder, rounds=3, cpu=True)


def main(place: Path) -> None:
    costs = {}
    for name, size in SIZES.items():
        if not (place / name).exists():
            (place / name).mkdir(parents=True)
            build(place / name, size)
        costs[name] = measure(place / name)
    print("| | CPU seconds | times the log | times the small repository | peak MB |\n|---|--:|--:|--:|--:|")
    for name, cost in costs["large"].items():
        by_log = cost.seconds / costs["large"][_LOG].seconds
        growth = cost.seconds / costs["small"][name].seconds
        print(f"| {name} | {cost.seconds:.2f} | {by_log:.1f} | {growth:.1f} | {cost.megabytes:.0f} |")


if __name__ == "__main__":
    if len(sys.argv) > 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if len(sys.argv) == 2 else scratch))
