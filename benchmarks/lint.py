"""`vault lint` beside `lychee --offline`, the fastest peer that checks wikilinks and anchors.

usage: python -m benchmarks.lint VAULT... [--tenfold VAULT] [--beside PYTHON]

Each vault is copied into a new repository with every rule on. `--tenfold` also lints ten copies of one, renamed.
`--beside` also times the groundvault that another interpreter has. Times are CPU times, with every child process.
"""

import re
import shutil
import sys
import tempfile
import time
from argparse import ArgumentParser
from itertools import count
from pathlib import Path

from benchmarks.timing import VAULT, Contender, Cost, commit_all, cost, git, race

_EDITS = count()


def lychee(folder: Path) -> Contender:
    options = (
        "--offline",
        "--no-progress",
        "--include-wikilinks",
        "--include-fragments",
        "--fallback-extensions",
        "md",
    )
    program = str(Path(sys.executable).with_name("lychee"))
    return Contender((program, *options, "--base-url", f"{folder}/", "**/*.md"), codes=(0, 2))


def copy_of(vault: Path, folder: Path, copies: int = 1) -> None:
    """In a further copy each page and wikilink has a number before its name, so no two pages are the same."""
    shutil.copytree(vault, folder, ignore=shutil.ignore_patterns(".*"))
    pages = list(folder.rglob("*.md"))
    for number in range(1, copies):
        for page in pages:
            file = folder / f"copy{number}" / page.relative_to(folder).with_name(f"{number} {page.name}")
            file.parent.mkdir(parents=True, exist_ok=True)
            text = re.sub(rb"(\[\[(?:[^\]|#]*/)?)(?=[^\]|#/]+[\]|#])", rb"\g<1>%d " % number, page.read_bytes())
            file.write_bytes(text + b"\n" * number)
    (folder / ".vault.toml").write_text('preset = "wiki"\nmax-pages = 100000\n')
    commit_all(folder)
    time.sleep(2)  # a file that has only just been written is hashed each time


def measure(folder: Path, rounds: int, other: str | None) -> dict[str, Cost]:
    pages = sorted(folder.rglob("*.md"), key=lambda file: (file.stat().st_size, file))
    page = pages[len(pages) // 2]

    def edit() -> None:
        page.write_bytes(page.read_bytes() + b"\nEdit %d.\n" % next(_EDITS))

    def stage_an_edit() -> None:
        edit()
        git(folder, "add", str(page))

    lint = Contender((*VAULT, "lint"))
    cost(lint, folder)
    contenders = {
        "lychee": lychee(folder),
        "no cache": Contender((*lint.argv, "--no-cache")),
        "hook, one edited page": Contender((*lint.argv, "--staged"), stage_an_edit),
        "whole vault after one edit": Contender(lint.argv, edit),
    }
    if other:
        # Two versions would overwrite each other's caches, so the other one has a copy of the repository.
        twin = shutil.copytree(folder, folder.with_name("twin"))
        theirs = (other, *VAULT[1:], "-C", str(twin), "lint")

        def stage_the_same_edit() -> None:
            (twin / page.relative_to(folder)).write_bytes(page.read_bytes())
            git(twin, "add", "-u")

        time.sleep(2)
        cost(Contender(theirs), folder)
        contenders["other version, no cache"] = Contender((*theirs, "--no-cache"))
        contenders["other version, hook"] = Contender((*theirs, "--staged"), stage_the_same_edit)
    return race(contenders, folder, rounds, cpu=True)


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("vaults", nargs="*", type=Path)
    parser.add_argument("--tenfold", type=Path)
    parser.add_argument("--beside", metavar="PYTHON")
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    vaults = [(vault, 1) for vault in args.vaults]
    if args.tenfold:
        vaults.append((args.tenfold, 10))
    print("| vault | run | CPU seconds | times lychee | peak MB |\n|---|---|--:|--:|--:|")
    for vault, copies in vaults:
        with tempfile.TemporaryDirectory() as scratch:
            copy_of(vault, Path(scratch, "vault"), copies)
            costs = measure(Path(scratch, "vault"), args.rounds if copies == 1 else 3, args.beside)
        label = vault.resolve().name if copies == 1 else f"{vault.resolve().name} × {copies}"
        for name, (seconds, megabytes) in costs.items():
            ratio = seconds / costs["lychee"].seconds
            print(f"| {label} | {name} | {seconds:.3f} | {ratio:.2f} | {megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
