"""Verdicts that are kept between commands are those that would be found afresh."""

import random

import pytest

from tests.support import Folder, page
from vault.freshness.judge import Judge
from vault.freshness.kept_verdicts import KeptVerdicts
from vault.workspace.caches import Caches
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

NAMES = ("price", "stock", "route", "token")


def module(name):
    return f"MAX_{name.upper()} = 3\n\n\ndef read_{name}(size):\n    return size + 1\n\n\ndef spare_{name}():\n    return 1\n"


def start(repo):
    """Each page cites one module, and speaks of the next one without citing it."""
    files = {f"src/{name}.py": module(name) for name in NAMES} | {"wiki/.vault.toml": 'stamps = "files"'}
    for name, other in zip(NAMES, [*NAMES[1:], NAMES[0]], strict=True):
        body = f"`read_{name}` adds 1.\n\n`MAX_{other.upper()}` is 3.\n\nSee `spare_{other}` in `src/{other}.py`."
        files[f"wiki/{name}.md"] = page(name, body, [f"src/{name}.py"])
    repo.commit(files | {"wiki/all.md": page("All", "The code.", ["src/"])})
    repo.commit({"notes.txt": "one\n"})


def verdicts(repo, *, cached):
    location = locate(repo.path)
    return Judge(Workspace(location, caches=None if cached else Caches(None))).verdicts(commits=True)


def kept_pages(repo):
    kept = KeptVerdicts(Workspace(locate(repo.path)))
    return {name for name in (*NAMES, "all") if kept.find(f"{name}.md", commits=True)}


def test_a_commit_costs_only_the_pages_that_cite_or_name_what_it_changed(repo):
    start(repo)
    verdicts(repo, cached=True)
    repo.commit({"notes.txt": "two\n"})
    assert kept_pages(repo) == {*NAMES, "all"}
    repo.commit({"src/stock.py": module("stock").replace("3", "4")})
    assert kept_pages(repo) == {"route", "token"}


def change(repo: Folder, chance):
    files = sorted(str(file.relative_to(repo.path)) for file in repo.path.glob("*/*.py"))
    path, name = chance.choice(files), chance.choice(NAMES)
    text = repo.read(path)
    first, _, spare = text.rpartition("\n\n\n")
    edits = [
        {path: text.replace("= 3", "= 4")},
        {path: text.replace("+ 1", "+ 2")},
        {path: text.replace("spare_", "extra_")},
        {path: first + "\n", f"lib/moved_{name}.py": spare},
        {path: None, f"lib/{name}_{len(text)}.py": text},
        {path: None} if len(files) > 2 else {},
        {f"src/{name}.py": module(name)},
        {f"lib/{name}.py": module(name)},
    ]
    repo.write(chance.choice(edits))


@pytest.mark.parametrize("seed", range(3))
def test_no_sequence_of_changes_makes_a_kept_verdict_differ(repo, seed):
    chance = random.Random(seed)
    start(repo)
    for _ in range(8):
        assert verdicts(repo, cached=True) == verdicts(repo, cached=False)
        step = chance.choice(["edit", "commit", "commit", "commit", "undo"])
        if step == "undo":
            repo.git("add", "-A")
            repo.git("reset", "-q", "--hard", "HEAD~1" if repo.git("rev-list", "--count", "HEAD") != "1" else "HEAD")
        else:
            change(repo, chance)
        if step == "commit" and repo.git("status", "--porcelain"):
            repo.commit({})
