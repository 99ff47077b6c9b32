"""Stamps under `.vault/stamps/`."""

import random

import pytest

from tests.freshness.conftest import CODE, Shop
from tests.support import Folder, page
from vault.freshness.judge import Judge
from vault.freshness.stamps.grounding import awaits_a_person
from vault.freshness.stamps.in_files import decode_stamp, encode_stamp
from vault.freshness.stamps.stamp import Checker, Stamp
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

TWO = "`total_price` adds 1.\n\n`Cart.add` gives a list."


@pytest.fixture
def grounded(shop):
    shop.cite(body=TWO, stamps="files").ground()
    shop.commit()
    return shop


def test_ground_leaves_the_page_alone_and_commit_all_takes_the_stamp(shop):
    text = shop.cite(stamps="files").read("wiki/p.md")
    shop.write({"app.py": CODE.replace("1 + tax", "2 + tax")}).vault("ground", "p")
    shop.git("commit", "-qam", "Change")
    assert shop.git("status", "--porcelain") == ""
    assert shop.read("wiki/p.md") == text
    assert (shop.status, shop.verdict().checked_by.role) == ("fresh", "person")


def test_stamps_do_not_pile_up(grounded):
    grounded.commit({"wiki/q.md": page("Q", "`unnamed` is here.", ["app.py"])})
    grounded.ground("q.md")
    grounded.commit({"wiki/q.md": None})
    for number in range(3):
        grounded.commit({"app.py": CODE + f"x = {number}\n"})
        grounded.ground()
    assert len(grounded.stamp_files()) == 1


def test_squash_and_shallow_clone_keep_the_stamp_and_still_tell_which_paragraph_drifted(shop, tmp_path):
    shop.cite(body=TWO, stamps="files").git("checkout", "-qb", "feature")
    shop.edit('"elsewhere"', '"there"')
    shop.ground()
    shop.edit("1 + tax", "2 + tax")
    shop.git("checkout", "-q", "main")
    shop.git("merge", "-q", "--squash", "feature")
    shop.commit()
    shop.git("clone", "-q", "--depth=1", shop.path.as_uri(), tmp_path / "clone")
    assert Shop(tmp_path / "clone").lines() == [7]


def test_page_renamed_by_another_program_keeps_its_stamp_even_if_its_name_is_taken(grounded):
    (grounded.path / "wiki/p.md").rename(grounded.path / "wiki/prices.md")
    grounded.commit({"wiki/p.md": page("New", "`unnamed` is new.", ["app.py"])})
    assert [grounded.verdict(path).inferred for path in ("prices.md", "p.md")] == [False, True]


def test_frontmatter_stamp_still_counts_and_is_converted_by_the_next_ground(shop):
    text = shop.cite(body=TWO).read("wiki/p.md")
    shop.ground()
    assert 'stamps = "files"' in shop.vault("doctor", expect=None).stdout
    shop.commit({"wiki/.vault.toml": 'stamps = "files"'})
    assert (shop.status, shop.verdict().inferred) == ("fresh", False)
    shop.ground()
    assert (shop.read("wiki/p.md"), len(shop.stamp_files()), shop.status) == (text, 1, "fresh")


def test_skipped_paragraph_keeps_its_old_baseline(grounded):
    grounded.commit({"app.py": CODE.replace("1 + tax", "2 + tax").replace("item, LIMIT", "item")})
    grounded.ground(skipped=[grounded.digest(9)])
    assert grounded.lines() == [9]
    grounded.ground()
    assert (grounded.status, len(grounded.stamp_files())) == ("fresh", 1)


@pytest.mark.parametrize("stamps", ["files", "frontmatter"])
def test_paragraph_that_an_agent_was_unsure_of_is_drifted_until_its_page_or_code_changes(shop, stamps):
    def waits():
        return awaits_a_person(Judge(Workspace(locate(shop.path))), "p.md")

    shop.cite(body=TWO, stamps=stamps).ground(checker=Checker("verifier", "codex"), unsure=[shop.digest(9)])
    [line] = shop.lines()
    assert shop.read("wiki/p.md").splitlines()[line - 1] == "`Cart.add` gives a list."
    assert waits()
    shop.edit('"elsewhere"', '"there"')
    assert not waits()
    shop.ground()
    assert shop.status == "fresh"


def test_fix_carries_the_stamp_to_a_renamed_file(grounded):
    grounded.git("mv", "app.py", "shop.py")
    grounded.edit("1 + tax", "2 + tax", "shop.py")
    grounded.vault("lint", "--fix")
    assert (grounded.lines(), grounded.verdict().inferred, len(grounded.stamp_files())) == ([7], False, 1)


def test_sync_commits_the_stamps_of_a_new_wiki(shop, tmp_path):
    wiki = Folder(tmp_path / "own")
    wiki.vault("init", ".", "--source", shop.path, "--no-hook")
    wiki.write({"p.md": page("P", TWO, ["app.py"])}).vault("ground", "p")
    wiki.vault("sync")
    assert wiki.git("ls-tree", "-r", "--name-only", "HEAD", ".vault").endswith(".stamp")


def test_two_stamps_have_no_line_in_common_and_survive_other_line_ends():
    stamp = Stamp("a" * 40, {"a folder/é" * 30: "b" * 40}, paragraphs=frozenset(["c" * 8]))
    (_, one), (_, other) = encode_stamp("p.md", stamp), encode_stamp("p.md", stamp._replace(commit="d" * 40))
    assert set(one.splitlines()).isdisjoint(other.splitlines())
    assert max(map(len, one.splitlines())) < 63
    assert decode_stamp(b"\xef\xbb\xbf" + one.replace(b"\n", b"\r\n")) == ("p.md", stamp)


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff",
        b"aaaaaa [|",
        b'aaaaaa {"format":2,"page":"p.md"}|',
        b'aaaaaa {"format":1,"page":"p.md","names":[]}|',
    ],
)
def test_damaged_or_later_stamp_vouches_for_nothing(content):
    assert decode_stamp(content) is None


UNITS = range(5)


def program(values):
    return "".join(f"def unit_{unit}():\n    return {value}\n" + "\n# gap\n" * 3 for unit, value in enumerate(values))


def prose(texts):
    return page(
        "P", "\n\n".join(f"`unit_{unit}` {text}.\n\nFiller {unit}." for unit, text in enumerate(texts)), ["app.py"]
    )


@pytest.mark.parametrize("seed", range(4))
def test_five_branches_land_in_any_way_with_no_conflict_and_nothing_unchecked_is_fresh(repo, seed):
    """A branch edits its own paragraph, and the code under the next one's. So only stamps could conflict."""
    choose, shop, checked = random.Random(seed), Shop(repo.path), set()

    def state():
        lines = shop.read("app.py").splitlines()
        values = [line.split()[-1] for line in lines if "return" in line]
        return values, [line.partition("` ")[2][:-1] for line in shop.read("wiki/p.md").splitlines() if "`" in line]

    def ground():
        shop.ground()
        shop.commit()
        checked.update(enumerate(state()[0]))

    shop.commit(
        {"wiki/.vault.toml": 'stamps = "files"', "app.py": program("00000"), "wiki/p.md": prose(["is old"] * 5)}
    )
    ground()
    for unit in UNITS:
        shop.git("checkout", "-qb", f"b{unit}", "main")
        for step in range(choose.randint(1, 4)):
            (values, texts), action = state(), choose.choice(["code", "code", "edit", "ground", "ground"])
            values[(unit + 1) % 5] = f"{unit}{step}1" if action == "code" else values[(unit + 1) % 5]
            texts[unit] = f"is new {step}" if action == "edit" else texts[unit]
            shop.commit({"app.py": program(values), "wiki/p.md": prose(texts)})
            if action == "ground":
                ground()
    for unit in choose.sample(UNITS, 5):
        way = choose.choice(["merge", "squash", "rebase"])
        if way == "rebase":
            shop.git("rebase", "-q", "main", f"b{unit}")
        shop.git("checkout", "-q", "main")
        shop.git("merge", "-q", "--squash" if way == "squash" else "--no-edit", f"b{unit}")
        shop.commit()
        unchecked = [7 + 4 * unit for unit, value in enumerate(state()[0]) if (unit, value) not in checked]
        assert set(unchecked) <= set(shop.lines("stale", "touched"))
    ground()
    assert (shop.status, len(shop.stamp_files())) == ("fresh", 1)
