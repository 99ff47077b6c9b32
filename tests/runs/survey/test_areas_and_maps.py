import random

import pytest

from vault.runs.survey.areas import Area, by_area, split
from vault.runs.survey.ranking import RankedFile, rank_files
from vault.runs.survey.source_map import draw_map

MB = 1_000_000


def areas(weights, packages=(), recorded=(), most=40):
    return {area.name: area.paths for area in split(weights, packages, recorded, most)}


def test_small_source_and_one_flat_folder_have_no_areas():
    assert areas({"a/x.py": MB, "b/x.py": MB}) == {}
    assert areas({f"src/{number}.c": MB for number in range(9)}) == {}


def test_large_folders_get_areas_and_the_small_ones_share_their_parents():
    weights = {
        "lib/db/orm/a.py": 2 * MB,
        "lib/db/sql/a.py": MB,
        "lib/db/pool/a.py": 150_000,
        "lib/db/a.py": 99_000,
        "tools/a.py": 9,
    }
    assert areas(weights) == {"db": ("lib/db",), "orm": ("lib/db/orm",), "sql": ("lib/db/sql",)}
    assert by_area(split(weights, (), (), 40), weights)[None] == ["tools/a.py"]


def test_packages_of_a_workspace_are_areas_and_namesakes_take_their_parents_name():
    weights = {"apps/web/src/a.ts": MB, "packages/web/src/a.ts": 100_000, "packages/ui/src/a.ts": MB}
    assert set(areas(weights, {"apps/web", "packages/web", "packages/ui"})) == {"apps", "web", "ui"}
    assert set(areas({"client/api/a.ts": 2 * MB, "server/api/a.ts": 2 * MB})) == {"client-api", "server-api"}


def test_area_has_the_same_name_whether_or_not_its_namesake_was_surveyed_first():
    weights = {"client/api/a.ts": 2 * MB, "server/api/a.ts": 2 * MB}
    assert areas(weights, recorded=[Area("client-api", ("client/api",))]) == areas(weights)


def test_recorded_area_keeps_its_name_and_its_paths():
    weights = {f"{name}/a.py": MB for name in "abc"}
    assert areas(weights, recorded=[Area("c", ("a", "b"))]) == {"c": ("a", "b"), "c-2": ("c",)}


@pytest.mark.parametrize("seed", range(10))
def test_any_source_gets_few_areas_with_names_of_their_own_and_little_is_left_over(seed):
    dice = random.Random(seed)
    folders = [
        "/".join(f"d{dice.randrange(30)}" for _ in range(dice.randint(1, 4))) for _ in range(dice.randint(20, 600))
    ]
    weights = {f"{dice.choice(folders)}/f{number}.py": dice.randint(4_000, 60_000) for number in range(3_000)}
    found = split(weights, (), (), 40)
    files = by_area(found, weights)
    assert 2 <= len(found) <= 40
    assert len({area.name for area in found}) == len(found)
    assert all(files[area] for area in found)
    assert len(files[None]) < len(weights) / 20


def test_file_that_others_import_ranks_first_and_a_namesake_of_a_librarys_word_does_not():
    files = {
        f"app/view{number}.py": b"from typing import Any\nfrom core.money import Price\nx: Any = Price(Any)\n"
        for number in range(5)
    }
    files["core/money.py"] = b"def unused_helper(): ...\nclass Price: ...\n"
    files["db/array.py"] = b"class Any: ...\n"
    first, *_ = rank_files(sorted(files, reverse=True), files.__getitem__)
    assert first == RankedFile("core/money.py", 2, ["Price", "unused_helper"])


@pytest.mark.parametrize("budget", [1_000, 8_000, 30_000, 400_000])
def test_map_fits_its_budget_and_accounts_for_every_file(budget):
    ranked = [
        RankedFile(f"src/p{number % 40}/m{number % 7}/file{number}.py", 10, [f"Name{n}" for n in range(30)])
        for number in range(1_000)
    ]
    text = draw_map(ranked, ["README.md"], budget)
    assert len(text) <= budget
    assert text.startswith("src/p0/m0/file0.py: Name0, ")
    counted = sum(
        int(row.rpartition("(")[2].split()[0])
        for row in text.split("\n")
        if row.startswith("src") and row.endswith(("file)", "files)"))
    )
    assert text.count(".py") + counted == 1_000
