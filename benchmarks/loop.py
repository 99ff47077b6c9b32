"""The after-edit hook and the gate on one changed source file, beside the lint hook on one changed page.

usage: python -m benchmarks.loop REPOSITORY VAULT_FOLDER [--files N] [--rounds N]

The repository is cloned. N cited source files are taken, evenly from the least to the most cited. In each, a number or
a string is changed afresh before every run: in a definition that a page names, so that the hook has something to say.
Times are CPU seconds, with those of git.
"""

import json
import re
import sys
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.timing import VAULT, Contender, cost, git, race
from vault.freshness.coverage import cited_files
from vault.freshness.own_code.selection import is_in_a_programming_language
from vault.manage.mending.outgrown import judge_of_change, outgrown_by_files
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

_EDITS = count(7001)
_LITERAL = re.compile(rb'(?<![\w.])\d+(?![\w.])|(?<=[ (]")\w')
_TRIES = 40
_GATE_ALONE = (
    "import gc, sys; gc.disable(); from pathlib import Path; from vault.cli.hooks.gate import run_gate; "
    "from vault.workspace.location import locate; code = run_gate(locate(Path())); gc.freeze(); sys.exit(code)"
)


class Spot(NamedTuple):
    """A place in a source file whose change outgrows a paragraph."""

    file: Path
    original: bytes
    offset: int

    def edit(self) -> None:
        self.file.write_bytes(self.original[: self.offset] + b"%d" % next(_EDITS) + self.original[self.offset :])


def spots(clone: Path, wanted: int) -> Iterator[tuple[Spot, int]]:
    """Each with the number of pages that cite its file."""
    citing = Counter(file for files in cited_files(Workspace(locate(clone))).values() for file in files)
    ranked = sorted(filter(is_in_a_programming_language, citing), key=lambda path: (citing[path], path))
    for step in range(1, wanted + 1):
        candidates = reversed(ranked[len(ranked) * (step - 1) // wanted : len(ranked) * step // wanted])
        if found := next(filter(None, (_spot_in(clone, path) for path in candidates)), None):
            yield found, citing[found.file.relative_to(clone).as_posix()]


def _spot_in(clone: Path, path: str) -> Spot | None:
    original = (clone / path).read_bytes()
    literals = list(_LITERAL.finditer(original))
    for literal in literals[:: len(literals) // _TRIES + 1]:
        spot = Spot(clone / path, original, literal.start())
        spot.edit()
        outgrows = outgrown_by_files(judge_of_change(Workspace(locate(clone))), [path])
        spot.file.write_bytes(original)
        if outgrows:
            return spot
    return None


def measure(clone: Path, page: Path, spot: Spot, rounds: int) -> dict[str, float]:
    event = clone / ".git/event.json"

    def stage_the_page() -> None:
        git(clone, "reset", "-q", "--hard")
        page.write_bytes(page.read_bytes() + b"\nEdit %d.\n" % next(_EDITS))
        git(clone, "add", str(page))

    def edit_the_file() -> None:
        git(clone, "reset", "-q", "--hard")
        spot.edit()
        event.write_text(json.dumps({"session_id": next(_EDITS), "tool_input": {"file_path": str(spot.file)}}))

    def stage_the_file() -> None:
        edit_the_file()
        git(clone, "add", str(spot.file))

    def stage_blank_lines() -> None:
        git(clone, "reset", "-q", "--hard")
        spot.file.write_bytes(spot.original + b"\n" * (next(_EDITS) % 97 + 1))
        git(clone, "add", str(spot.file))

    gate = (sys.executable, "-E", "-P", "-c", _GATE_ALONE)
    after_edit = ("sh", "-c", f'exec "$@" < {event}', "sh", *VAULT, "hook", "after-edit")
    contenders = {
        "lint hook": Contender((*VAULT, "lint", "--staged"), stage_the_page),
        "after-edit": Contender(after_edit, edit_the_file, codes=(0,)),
        "gate, passing": Contender(gate, stage_blank_lines, codes=(0,)),
        "gate, refusing": Contender(gate, stage_the_file, codes=(1,)),
    }
    for contender in contenders.values():
        cost(contender, clone)
    costs = race(contenders, clone, rounds, cpu=True)
    git(clone, "reset", "-q", "--hard")
    return {name: spent.seconds for name, spent in costs.items()}


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("vault")
    parser.add_argument("--files", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "code").resolve()
        git(Path(scratch), "clone", "-q", str(args.repository.resolve()), "code")
        (clone / args.vault / ".vault.toml").touch()
        git(clone, "add", "-A")
        git(clone, "commit", "-q", "--allow-empty", "-m", "Mark the vault")
        cost(Contender((*VAULT, "stale")), clone)
        pages = sorted((clone / args.vault).rglob("*.md"), key=lambda file: file.stat().st_size)
        print("| file | pages citing it | lint hook, s | after-edit | gate, passing | gate, refusing |")
        print("|---|--:|--:|--:|--:|--:|")
        rows = []
        for spot, citing in spots(clone, args.files):
            lint, *others = measure(clone, pages[len(pages) // 2], spot, args.rounds).values()
            rows.append([seconds / lint for seconds in others])
            ratios = " | ".join(f"{ratio:.1f}×" for ratio in rows[-1])
            print(f"| {spot.file.relative_to(clone)} | {citing} | {lint:.3f} | {ratios} |", flush=True)
        print(f"| median | | | {' | '.join(f'{median(column):.1f}×' for column in zip(*rows, strict=True))} |")


if __name__ == "__main__":
    main()
