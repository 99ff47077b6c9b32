"""Seeded sequences of a user's doings and our commands, some killed part-way. `machine.py` says what must hold.

The long mode: SAFETY_SEQUENCES=1000 scripts/test tests/safety/test_machine.py -k harm
A sequence is a test, named by its seed. SAFETY_FIRST_SEED starts at another than 0.
"""

import os
import shutil
from itertools import product

import pytest

from tests.safety.machine import Machine, make_start
from tests.safety.sample import LAYOUTS

FIRST_SEED = int(os.environ.get("SAFETY_FIRST_SEED", 0))
SEEDS = range(FIRST_SEED, FIRST_SEED + int(os.environ.get("SAFETY_SEQUENCES", 4)))


@pytest.fixture(scope="module")
def starts(tmp_path_factory, warm):
    folders = []
    for stamps, layout in product(("frontmatter", "files"), LAYOUTS):
        folders.append(tmp_path_factory.mktemp(layout))
        make_start(folders[-1], layout, warm, stamps)
    return folders


@pytest.mark.parametrize("seed", SEEDS)
def test_no_sequence_does_harm(seed, starts, warm, plain, tmp_path):
    machine = Machine(starts[seed % len(starts)], tmp_path / "user", seed, warm, plain)
    try:
        machine.play(10)
    finally:
        print("\n".join(machine.told))
    shutil.rmtree(machine.folder, ignore_errors=True)


WRITE_WITHOUT_LOOKING = """
from vault.workspace import writing
writing._require_content = lambda *_: None
"""
DELETE_THEN_WRITE = """
from vault.storage import files
def replace(new, old):
    old.unlink(missing_ok=True)
    new.replace(old)
files._replace = replace
"""
CACHE_BY_PATH = """
from vault.workspace import page_cache
page_cache.is_intact = lambda *_: True
page_cache.PageCache._keys = lambda _, snapshot: {path: path for path in snapshot.files}
"""
REF_WRITTEN_BY_HAND = """
from vault.git import refs
def run(root, *args, real=refs.run):
    if "update-ref" in args:
        (root / ".git/refs/vault").mkdir(exist_ok=True)
        (root / ".git/refs/vault/broken").write_text("1" * 40)
    return real(root, *args)
refs.run = run
"""
# Each bug, with the step and the mishap that show it, so that the hunt is short, and the complaint that it must bring.
BUGS = {
    "a file is written without a look at what it holds": (WRITE_WITHOUT_LOOKING, "mv", "save", "typed text was lost"),
    "a file is deleted before it is written": (DELETE_THEN_WRITE, "mv", "kill", "typed text was lost"),
    "a page's facts are kept under its path": (CACHE_BY_PATH, "mv", "none", "a cache changed an answer"),
    "a ref is written by hand": (REF_WRITTEN_BY_HAND, "sync", "none", "refs/vault/broken"),
}


@pytest.mark.parametrize("name", BUGS)
def test_planted_bug_is_caught(name, starts, warm, plain, tmp_path):
    bug, step, mishap, complaint = BUGS[name]
    with pytest.raises(AssertionError, match=complaint):
        for seed in range(40):
            machine = Machine(starts[0], tmp_path / f"user{seed}", seed, warm, plain, bug)
            machine.mishaps = [mishap]
            machine.play(10, {"ask": 1, step: 5})
