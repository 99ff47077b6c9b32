"""Building a large repository with a history and a wiki, the same for the same size.

Its files are Python modules in packages. Each commit edits a few, most often those that were edited lately, and a few
commits rename a function or move a folder. The pages are written all through the history, so each has its own baseline.
"""

import random
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import git

_FILES_IN_A_FOLDER = 20
_FOLDERS_IN_A_PACKAGE = 25
_FUNCTIONS = 4
_CITED = 5
_WORDS = "order price cart stock invoice route token quota shelf refund ledger parcel".split()


class Size(NamedTuple):
    files: int
    pages: int
    commits: int


class Module:
    """One source file, as it stands."""

    def __init__(self, number: int, chance: random.Random) -> None:
        folder = number // _FILES_IN_A_FOLDER
        self.path = f"src/package{folder // _FOLDERS_IN_A_PACKAGE}/part{folder}/module{number}.py"
        self.constant = f"MAX_{chance.choice(_WORDS).upper()}_{number}"
        self.names = [f"{chance.choice(_WORDS)}_{word}_{number}" for word in chance.sample(_WORDS, _FUNCTIONS)]
        self.steps = [chance.randrange(2, 99) for _ in self.names]
        self.limit = chance.randrange(2, 99)

    def text(self) -> str:
        functions = (
            f'def {name}(items, retries=3):\n    """Add up the items."""\n    total = 0\n    for item in items:\n'
            f"        total += item.size * {step}\n    return min(total, {self.constant})\n"
            for name, step in zip(self.names, self.steps, strict=True)
        )
        return "\n\n".join([f"import math\n\n{self.constant} = {self.limit}\n", *functions])


def build(folder: Path, size: Size) -> None:
    """Make the repository in an empty folder. Its wiki is in `wiki`."""
    git(folder, "init", "-q", "-b", "main")
    stream = b"".join(_as_stream(number, files) for number, files in enumerate(_commits(size)))
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input=stream, check=True)
    git(folder, "reset", "-q", "--hard")


def _commits(size: Size) -> Iterator[dict[str, str | None]]:
    chance = random.Random(1)
    modules = [Module(number, chance) for number in range(size.files)]
    yield {"wiki/.vault.toml": "version = 1\n", **{module.path: module.text() for module in modules}}
    page_at = {1 + number * (size.commits - 1) // size.pages: number for number in range(size.pages)}
    busy = chance.sample(modules, 50)
    for commit in range(1, size.commits):
        files: dict[str, str | None] = {}
        busy[chance.randrange(len(busy))] = chance.choice(modules)
        for module in [*chance.sample(busy, 2), *chance.sample(modules, 3)]:
            _edit(module, chance)
            files[module.path] = module.text()
        if commit % 200 == 0:
            files |= _move(_folder(modules, chance), commit)
        if commit in page_at:
            files[f"wiki/topics/page{page_at[commit]}.md"] = _page(page_at[commit], modules, chance)
        yield files


def _edit(module: Module, chance: random.Random) -> None:
    which, luck = chance.randrange(_FUNCTIONS), chance.random()
    if luck < 0.03:
        module.names[which] = f"new_{module.names[which]}"
    elif luck < 0.1:
        module.limit += 1
    else:
        module.steps[which] += 1


def _folder(modules: list[Module], chance: random.Random) -> list[Module]:
    first = chance.randrange(len(modules) // _FILES_IN_A_FOLDER) * _FILES_IN_A_FOLDER
    return modules[first : first + _FILES_IN_A_FOLDER]


def _move(folder: list[Module], commit: int) -> dict[str, str | None]:
    files: dict[str, str | None] = {}
    for module in folder:
        files[module.path] = None
        package, _, name = module.path.rsplit("/", 2)
        module.path = f"{package}/moved{commit}/{name}"
        files[module.path] = module.text()
    return files


def _page(number: int, modules: list[Module], chance: random.Random) -> str:
    """It cites a few files, and every third page cites a folder too."""
    cited = chance.sample(modules, _CITED)
    paths = [module.path for module in cited]
    if number % 3 == 0:
        paths.append(_folder(modules, chance)[0].path.rpartition("/")[0] + "/")
    sections = (
        f"## The {module.names[0].replace('_', ' ')}\n\n`{module.names[0]}` in `{module.path}` adds up the items.\n"
        f"It never returns more than the limit.\n\n`{module.constant}` is {module.limit}.\n\n"
        f"- Call `{module.names[1]}` afterwards.\n- See [[page{chance.randrange(number + 1)}]].\n"
        for module in cited
    )
    return "\n".join(["---\nfiles:", *(f"  - {path}" for path in paths), f"---\n# Page {number}\n", *sections])


def _as_stream(number: int, files: dict[str, str | None]) -> bytes:
    """One commit, as `git fast-import` reads it."""
    message = f"Change {number}"
    rows = [
        "commit refs/heads/main",
        f"committer benchmark <benchmark@localhost> {1_700_000_000 + 600 * number} +0000",
        f"data {len(message)}\n{message}",
    ]
    for path, text in files.items():
        rows.append(f"D {path}" if text is None else f"M 100644 inline {path}\ndata {len(text)}\n{text}")
    return "\n".join([*rows, ""]).encode()
