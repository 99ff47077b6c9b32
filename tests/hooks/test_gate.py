import re

import pytest

from tests.hooks.commits import NOT_CHECKED, commit
from tests.loop_sample import (
    CODE,
    FEE,
    GREETING,
    NEW_FEE,
    NEW_PRICE,
    PAGE,
    PRICE,
    RENAMED_FEE,
    drifted,
    edit,
    sample_files,
)
from tests.support import FIXTURES, page


def gated(repo, warm, stamps="files"):
    repo.commit(sample_files(stamps))
    shop = warm.folder(repo.path)
    shop.vault("hook", "install", "--gate")
    return shop


def confirm(shop, warm, refusal):
    """Run the command that the refusal offers."""
    command = re.search("still true:  (.*)", refusal)[1]
    shop.run("sh", "-c", f"PATH={warm.bin}:$PATH; {command}")


@pytest.mark.parametrize("stamps", ["files", "frontmatter"])
@pytest.mark.parametrize("how", [(), ("-a",), ("app.py",)], ids=["staged", "all", "path"])
def test_refusal_shows_paragraph_and_change_and_its_command_settles_it(repo, warm, stamps, how):
    shop = edit(gated(repo, warm, stamps), NEW_PRICE)
    if not how:
        shop.git("add", "app.py")
    refusal = commit(shop, *how, expect=1).stderr
    assert PRICE in refusal and "+    return amount * 3" in refusal and GREETING not in refusal
    confirm(shop, warm, refusal)
    if "app.py" in how:
        assert "without naming paths" in commit(shop, *how, expect=1).stderr
    assert commit(shop).stderr == ""
    assert shop.git("status", "--porcelain") == "" and not drifted(shop)


def test_only_the_staged_code_is_vouched_for(repo, warm):
    shop = edit(gated(repo, warm), NEW_PRICE)
    shop.git("add", "app.py")
    refusal = commit(edit(shop, NEW_FEE), expect=1).stderr
    assert FEE not in refusal
    confirm(shop, warm, refusal)
    commit(shop)
    assert drifted(shop) == {FEE}


def test_older_drift_is_neither_blamed_on_the_commit_nor_cleared(repo, warm):
    shop = edit(gated(repo, warm), NEW_FEE)
    shop.commit()
    commit(edit(shop, ("None", "0")), "-a")
    confirm(shop, warm, commit(edit(shop, NEW_PRICE), "-a", expect=1).stderr)
    commit(shop)
    assert drifted(shop) == {FEE}


def test_stamp_in_frontmatter_clears_older_drift_only_for_a_page_that_is_named(repo, warm):
    shop = edit(gated(repo, warm, "frontmatter"), NEW_FEE)
    shop.commit()
    edit(shop, NEW_PRICE).git("add", "-u")
    refusal = commit(shop, expect=1).stderr
    assert "1 other paragraph too" in refusal
    assert "only be stamped whole" in shop.vault("ground", "--staged", expect=1).stderr
    confirm(shop, warm, refusal)
    commit(shop)


def test_false_statement_takes_an_edit_and_ground_says_so(repo, warm):
    shop = edit(gated(repo, warm), RENAMED_FEE)
    shop.git("add", "-u")
    assert "still true" not in commit(shop, expect=1).stderr
    assert "error[missing-name]" in shop.vault("ground", "--staged", expect=1).stdout
    assert "wiki/shop.md:11:" in shop.vault("ground", "shop").stdout
    assert (
        "wiki/shop.md" in commit(edit(shop, RENAMED_FEE, path="wiki/shop.md"), expect=1).stderr.split("leaves out")[1]
    )
    commit(shop, "-a")


def test_gate_stays_through_a_reinstall_and_goes_when_asked(repo, warm):
    shop = edit(gated(repo, warm), NEW_PRICE)
    shop.vault("hook", "install")
    commit(shop, "-a", expect=1)
    shop.vault("hook", "install", "--no-gate")
    commit(shop, "-a")
    assert shop.git("config", "groundvault.hook") == "wiki"


def test_released_script_is_replaced_so_that_the_gate_runs(repo, warm):
    shop = gated(repo, warm)
    shop.write({".git/hooks/pre-commit": (FIXTURES / "released/pre-commit.sh").read_bytes()})
    commit(edit(shop, NEW_FEE), "-a")
    checks = {check["name"]: check for check in shop.json("doctor", expect=1)["checks"]}
    assert checks["hook"]["ok"] and "--gate" in checks["gate"]["hint"]
    shop.vault("hook", "install", "--gate")
    commit(edit(shop, NEW_PRICE), "-a", expect=1)


@pytest.fixture
def separate(repo, warm, tmp_path):
    repo.commit({"app.py": CODE})
    code = warm.folder(repo.path)
    code.vault("init", "../wiki", "--source", ".")
    wiki = warm.folder(tmp_path / "wiki").write({"shop.md": PAGE})
    wiki.vault("ground", "shop")
    wiki.commit()
    wiki.vault("hook", "install", "--gate")
    return code


def test_gate_of_a_separate_wiki_is_in_the_code_and_reads_the_pages_on_disk(separate, warm):
    refusal = commit(edit(separate, NEW_PRICE, NEW_FEE), "-a", expect=1).stderr
    assert "../wiki/shop.md:9" in refusal
    edit(separate, ("doubles", "triples"), path="../wiki/shop.md")
    refusal = commit(separate, "-a", expect=1).stderr
    assert "shop.md:9" not in refusal
    confirm(separate, warm, refusal)
    commit(separate)
    separate.vault("hook", "uninstall")
    assert not [side for side in (".", "../wiki") if (separate.path / side / ".git/hooks/pre-commit").exists()]


def test_wiki_that_has_gone_stops_neither_a_commit_nor_the_uninstall(separate, tmp_path):
    (tmp_path / "wiki").rename(tmp_path / "elsewhere")
    assert NOT_CHECKED in commit(edit(separate, NEW_PRICE), "-a").stderr
    assert separate.vault("hook", "uninstall").stdout == "removed the hook\n"
    assert not (separate.path / ".git/hooks/pre-commit").exists()


def test_vault_with_no_code_takes_no_gate(repo, warm):
    assert "--source" in warm.folder(repo.path).vault("hook", "install", "--gate", expect=2).stderr
    assert not (repo.path / ".git/hooks/pre-commit").exists()


def test_separate_wiki_that_was_stamped_halfway_through_the_change_is_still_gated(separate):
    edit(separate, NEW_PRICE, NEW_FEE).vault("ground", "shop")
    refusal = commit(edit(separate, ("* 3", "* 4")), "-a", expect=1).stderr
    assert PRICE in refusal and FEE not in refusal


def test_large_file_is_gated_like_a_small_one(repo, warm):
    filler = "".join(f"\n\ndef filler_{number}():\n    return {number}\n" for number in range(700))
    others = {
        "wiki/lines.md": page("Lines", "It says hello.", ["app.py:9-10"]),
        "wiki/uncited.md": page("Uncited", "See `filler_7`."),
        "wiki/other.md": page("Other", "`filler_1` gives one.", ["app.py"]),
    }
    repo.commit(sample_files() | {"app.py": CODE + filler} | others)
    repo.commit({"app.py": "import os\n\n\n\n\n" + CODE + filler})
    shop = warm.folder(repo.path)
    edit(shop, NEW_PRICE, ("Hello", "Hi"), ("filler_7(", "seventh(")).git("add", "-u")
    rows = shop.json("stale", "--staged", expect=1)["pages"]
    assert {row["path"] for row in rows if row["introduced"]} == {"shop.md", "lines.md", "uncited.md"}


def test_merge_answers_only_for_drift_that_neither_side_had(repo, warm):
    shop = gated(repo, warm)
    shop.git("switch", "-qc", "side")
    edit(shop, NEW_PRICE).commit()
    shop.git("switch", "-q", "-")
    shop.commit({"README.md": "Hello.\n"})
    shop.git("merge", "-q", "--no-commit", "side")
    shop.vault("stale", "--staged")
    edit(shop, NEW_FEE).git("add", "app.py")
    refusal = commit(shop, expect=1).stderr
    assert FEE in refusal and PRICE not in refusal
    edit(shop, NEW_FEE[::-1]).git("add", "app.py")
    assert commit(shop).stderr == "" and drifted(shop) == {PRICE}


def test_page_that_arrives_behind_its_code_is_committed_and_shows_as_drifted(repo, warm):
    shop = edit(gated(repo, warm), ("doubles", "multiplies"), path="wiki/shop.md")
    shop.vault("ground", "shop")
    shop.git("stash", "-q")
    edit(shop, NEW_PRICE).commit()
    shop.git("stash", "pop")
    assert commit(shop, "-a").stderr == ""
    assert drifted(shop) == {PRICE.replace("doubles", "multiplies")}


def test_moving_the_wiki_brings_no_old_drift_to_the_gate(repo, warm):
    shop = gated(repo, warm)
    edit(shop, NEW_PRICE, RENAMED_FEE).commit()
    shop.git("mv", "wiki", "notes")
    assert "outgrows" not in commit(shop).stderr


def test_deleting_a_page_that_only_the_log_links_to_is_not_refused(repo, warm):
    shop = gated(repo, warm)
    shop.commit({"wiki/log.md": "# Log\n\n- Pages: [[shop]], [[old]]\n", "wiki/old.md": "# Old\n\nIt is going.\n"})
    shop.git("rm", "-q", "wiki/old.md")
    commit(shop)
    shop.git("mv", "wiki/shop.md", "wiki/store.md")
    assert "renames it to store.md" in commit(shop, expect=1).stderr


def test_confirming_says_that_it_stages_edits_of_the_page(repo, warm):
    shop = edit(gated(repo, warm), NEW_PRICE)
    shop.git("add", "app.py")
    edit(shop, ("welcomes", "greets"), path="wiki/shop.md")
    assert "staged your edits to shop.md" in shop.vault("ground", "--staged").stderr
