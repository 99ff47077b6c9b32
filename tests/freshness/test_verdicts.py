import pytest

from tests.freshness.conftest import CODE, Shop
from tests.support import Folder, page

TOTAL = "def total_price(cart, tax):\n    return cart.size * (1 + tax)\n"
CHANGES = {
    "named function": (("1 + tax", "2 + tax"), "stale", "stale", "stale"),
    "named method": (("[item, LIMIT]", "[item]"), "stale", "stale", "stale"),
    "another method of a named class": (("return None", "return 0"), "touched", "fresh", "fresh"),
    "unnamed function": (('"elsewhere"', '"there"'), "touched", "fresh", "fresh"),
    "lines moved": (("LIMIT = 3\n", "import os\nLIMIT = 3\n"), "touched", "fresh", "fresh"),
    "reformatted": (("(cart, tax):", "(\n    cart,\n    tax\n):"), "touched", "fresh", "touched"),
    "comment": (("(1 + tax)", "(1 + tax)  # gross"), "touched", "touched", "stale"),
    "brackets": (("(1 + tax)", "1 + tax"), "stale", "stale", "stale"),
    "renamed": (("total_price", "gross"), "broken", "broken", "broken"),
    "line ends": (("\n", "\r\n"), "touched", "fresh", "fresh"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_change_against_a_file_a_definition_and_a_range(shop, change):
    edit, *statuses = CHANGES[change]
    citations = {"p.md": "app.py", "q.md": "app.py#total_price", "r.md": "app.py#L15-L16"}
    shop.write(
        {f"wiki/{path}": page("P", "`total_price` and `Cart.add`.", [cited]) for path, cited in citations.items()}
    )
    shop.commit({"wiki/.vault.toml": ""})
    shop.edit(*edit)
    assert [shop.verdict(path).status for path in citations] == statuses


def test_evidence_names_the_section_the_definition_its_commit_and_the_change(shop):
    shop.cite()
    culprit = shop.edit("1 + tax", "2 + tax")
    shop.edit('"elsewhere"', '"there"')
    [row] = shop.json("stale", "p", "--diff", expect=1)["pages"]
    [item] = row["evidence"]
    assert (item["section"], item["definition"], item["line"], row["inferred"]) == ("Totals", "total_price", 9, True)
    assert [commit["id"] for commit in item["commits"]] == [culprit] and "+    return cart.size * (2 + tax)" in item[
        "diff"
    ]


def test_definition_moved_within_its_file_or_to_another_is_no_change_to_it(shop):
    shop.cite()
    shop.commit({"app.py": TOTAL + CODE.replace(TOTAL, "")})
    assert shop.status == "touched"
    shop.commit({"app.py": CODE.replace(TOTAL, ""), "prices.py": TOTAL})
    assert shop.status == "touched"
    shop.edit("1 + tax", "2 + tax", "prices.py")
    assert shop.status == "stale"


def test_renamed_file_is_the_same_and_a_deleted_one_is_broken(shop):
    shop.cite()
    (shop.path / "app.py").rename(shop.path / "shop.py")
    assert shop.status == "fresh"
    shop.commit()
    assert (shop.status, shop.verdict().citations[0].moved_to) == ("fresh", "shop.py")
    shop.commit({"shop.py": None})
    assert shop.status == "broken"
    assert [item["rule"] for item in shop.json("lint")["findings"] if item["severity"] != "note"] == ["missing-source"]


@pytest.mark.parametrize("cited", ["src", "src/", "src/*.{py,pyi}", "**/a*.py"])
@pytest.mark.parametrize("stamped", [False, True])
def test_folder_or_glob(shop, cited, stamped):
    shop.commit({"src/a.py": CODE, "app.py": None})
    shop.cite([f'"{cited}"'])
    if stamped:
        shop.vault("ground", "p")
    assert shop.status == "fresh"
    shop.commit({"src/added.py": "x = 1\n"})
    assert shop.status == "touched"
    shop.edit("1 + tax", "2 + tax", "src/a.py")
    assert shop.status == "stale"


def test_file_with_no_grammar_is_compared_whole(shop):
    shop.commit({"app.toml": "retries = 3\ncolour = 1\n"})
    shop.cite(["app.toml"], "`retries` is 3.")
    shop.edit("colour = 1", "colour = 2", "app.toml")
    assert shop.status == "touched"
    shop.edit("3", "4", "app.toml")
    assert shop.status == "stale"


def test_part_of_a_hyphenated_word_is_no_identifier_and_respacing_a_page_is_no_edit(shop):
    shop.commit({"icons.py": "ICON = 'precision-tools'\n"})
    shop.cite(["icons.py"], "It shows `precision-tools`.")
    shop.edit("-", "_", "icons.py")
    shop.edit("It shows ", "It shows  \n", "wiki/p.md")
    assert shop.status == "touched"


def test_definition_in_a_file_that_lost_its_grammar_is_not_called_gone(shop):
    shop.cite(["app.py#total_price"])
    shop.git("mv", "app.py", "app")
    shop.edit("LIMIT = 3", "#!/usr/bin/env python3\nLIMIT = 3", "app")
    assert shop.status == "fresh"


def test_nul_in_a_source_file_hides_nothing(shop):
    shop.commit({"a.ts": "const gap = '\0'\nexport function joinAll() { return 1 }\n", "b.ts": "joinAll()\n"})
    shop.cite(["a.ts", "b.ts"], "`joinAll`")
    shop.commit({"a.ts": "let x\n" + shop.read("a.ts"), "b.ts": "other()\n"})
    assert shop.status == "touched"


def test_stamp_goes_in_one_commit_with_the_code_and_survives_a_shallow_clone(shop, tmp_path):
    shop.cite()
    shop.write({"app.py": CODE.replace("1 + tax", "2 + tax"), "wiki/bare.md": page("B", "", ["app.py"])})
    shop.vault("ground", "p")
    assert (shop.status, shop.verdict().inferred) == ("fresh", False)
    shop.commit()
    for name, statuses in (("same", ["fresh", "unknown"]), ("changed", ["stale", "unknown"])):
        shop.git("clone", "-q", "--depth=1", f"file://{shop.path}", tmp_path / name)
        assert [Shop(tmp_path / name).verdict(path).status for path in ("p.md", "bare.md")] == statuses
        shop.commit({"app.py": shop.read("app.py") + "# more\n"})
    Shop(tmp_path / "same").vault("stale")
    Shop(tmp_path / "same").vault("stale", "--strict", expect=1)
    assert shop.status == "touched"


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_stamp_changes_no_other_byte(shop, start, end):
    text = "---\nFiles: app.py  # why\ngrounded:\n- v1\n\n# a comment\nz: 'no'\n---\nBody"
    shop.cite().write({"wiki/p.md": start + text.replace("\n", end)})
    shop.vault("ground", "p")
    stamp = f'  - "v1 at {shop.git("rev-parse", "HEAD")}"\n  - "{shop.git("rev-parse", "HEAD:app.py")} app.py"'
    assert shop.read("wiki/p.md") == start + text.replace("- v1", stamp).replace("\n", end)


def test_page_that_cannot_be_stamped_is_left_alone(shop):
    pages = {
        "gone.md": page("G", "", ["gone.py"]),
        "flow.md": "---\n{files: [app.py]}\n---\n",
        "bad.md": "---\na: [\n---\n",
    }
    shop.cite().write({f"wiki/{path}": text for path, text in pages.items()})
    assert shop.vault("ground", *pages, expect=1).stderr.count("not grounded") == 3
    assert all(shop.read(f"wiki/{path}") == text for path, text in pages.items())


@pytest.mark.parametrize("stamped", [False, True])
def test_fix_follows_renames_and_moved_lines_and_changes_no_verdict(shop, stamped):
    shop.commit({"lib/util.py": "def helper_one():\n    return 1\n"})
    shop.cite(["'app.py#L15-L16'  # the total", "lib/"], "`total_price`, `helper_one`")
    if stamped:
        shop.vault("ground", "p")
    shop.edit("return 1", "return 2", "lib/util.py")
    shop.git("mv", "app.py", "shop.py")
    shop.git("mv", "lib", "tools")
    shop.edit("LIMIT = 3\n", "import os\nLIMIT = 3\n", "shop.py")
    shop.vault("lint", "--fix")
    assert "  - 'shop.py#L16-L17'  # the total\n  - tools/\n" in shop.read("wiki/p.md")
    for _ in range(2):
        assert [(cited.status, cited.moved_to) for cited in shop.verdict().citations] == [
            ("fresh", None),
            ("stale", None),
        ]
        shop.commit()


def test_renaming_a_page_its_link_or_the_whole_wiki_does_not_move_the_baseline(shop):
    shop.write({"wiki/other.md": "# Other\n"}).cite(body="`total_price`, and see [[other]].")
    shop.edit("1 + tax", "2 + tax")
    shop.vault("mv", "other", "another")
    shop.vault("mv", "p", "deep/q")
    assert shop.verdict("deep/q.md").status == "stale"
    shop.commit()
    shop.git("mv", "wiki", "handbook")
    shop.commit()
    assert shop.verdict("deep/q.md").status == "stale"
    shop.edit("and see", "see", "handbook/deep/q.md")
    assert shop.verdict("deep/q.md").status == "fresh"


def test_vault_beside_its_code_takes_its_baseline_from_the_commit_subject(shop, tmp_path):
    wiki = Folder(tmp_path / "wiki")
    wiki.git("init", "-q")
    wiki.commit(
        {"p.md": page("P", "`total_price`", ["app.py"]), "r.md": page("R", "", ["app.py:7-9"])},
        f"sweep @ {shop.commit()[:7]}",
    )
    wiki.commit({"q.md": page("Q", "", ["app.py"]), "s.md": "# S\n"}, "by hand")

    def statuses(*args, expect):
        return [(row["path"], row["status"]) for row in wiki.json("stale", *args, expect=expect)["pages"]]

    assert statuses(expect=0)[0] == ("p.md", "unknown")
    shop.commit({"app.py": "import os\n" + CODE.replace("1 + tax", "2 + tax")})
    for _ in range(2):
        assert statuses("--source", shop.path, expect=1) == [
            ("p.md", "stale"),
            ("q.md", "unknown"),
            ("r.md", "fresh"),
            ("s.md", "uncited"),
        ]
        wiki.vault("lint", "--fix", "--source", shop.path)
    assert "  - app.py:8-10\n" in wiki.read("r.md")


def test_chapter_is_touched_when_a_page_that_it_links_to_is_rewritten(shop):
    shop.write({"wiki/docs/00-start-here.md": "# Start\n\n[[p]]\n"}).cite()
    chapter = "docs/00-start-here.md"
    assert shop.verdict(chapter).status == "uncited"
    for old, new in (("Totals", "Sums"), ("Sums", "Prices")):
        shop.edit(old, new, "wiki/p.md")
        assert shop.verdict(chapter).status == "touched"
        shop.vault("ground", chapter, "p")
        assert shop.verdict(chapter).status == "uncited"


def test_gate_fails_only_on_what_the_branch_outgrew_and_left(shop, tmp_path):
    shop.write({"wiki/old.md": page("Old", "`unnamed`", ["app.py"])}).cite()
    shop.edit('"elsewhere"', '"there"')
    shop.git("checkout", "-qb", "feature")
    shop.git("mv", "app.py", "shop.py")
    shop.edit("return None", "return 0", "shop.py")
    shop.vault("stale", "--since", "main")
    shop.write({"shop.py": shop.read("shop.py").replace("1 + tax", "2 + tax")})
    shop.vault("stale", "--staged")
    shop.git("add", "-A")
    assert "old.md" not in shop.vault("stale", "--staged", expect=1).stdout
    shop.commit()
    rows = shop.json("stale", "--since", "main", "--summary", tmp_path / "summary.md", expect=1)["pages"]
    assert [row["path"] for row in rows if row["introduced"]] == ["p.md"]
    assert "| p\\.md | stale | Totals\\: total\\_price in shop\\.py changed |" in (tmp_path / "summary.md").read_text()
    shop.write({"wiki/p.md": shop.read("wiki/p.md") + "It doubles.\n"})
    shop.vault("stale", "--since", "main")
    assert "fetch-depth" in shop.vault("stale", "--since", "origin/none", expect=2).stderr


def test_audit_and_covers(shop):
    shop.write(
        {"wiki/all.md": page("All", "", ["'*.py'"]), "src/busy.py": "", "src/calm.py": "", "tests/test_a.py": ""}
    ).cite()
    shop.commit({"src/busy.py": "x = 1\n"})
    shop.edit("1 + tax", "2 + tax")
    report = shop.json("audit")
    assert (report["counts"]["stale"], report["counts"]["touched"], report["fix_first"][0]["path"]) == (1, 1, "p.md")
    assert report["uncovered"] == [{"path": "src/busy.py", "commits": 2}, {"path": "src/calm.py", "commits": 1}]
    assert (
        "0 fresh (0%) and 1 drifted" in shop.vault("audit").stdout
        and "| stale | 1 |" in shop.vault("audit", "--markdown").stdout
    )
    assert {row["path"] for row in shop.json("covers", "app.py")["pages"]} == {"p.md", "all.md"}
    assert "no page covers it" in Folder(shop.path / "src").vault("covers", "busy.py").stdout


def test_hostile_citations_and_stamps_get_a_verdict(shop):
    cited = [
        "a\\0b.py",
        "--output=x",
        ":(glob)**",
        "../../etc/passwd",
        "app.py:99999999",
        "app.py#",
        "app.py#--x",
        "\\e[2J.py",
    ]
    stamp = f"grounded: [v1 at {'f' * 40}, {'0' * 40} app.py, {shop.git('rev-parse', 'HEAD')} gone]"
    files = "files: [app.py, gone, " + ", ".join(f'"{text}"' for text in cited) + "]"
    shop.cite().commit({"wiki/p.md": f"---\n{files}\n{stamp}\n---\n`total_price`", "wiki/q.md": f"---\n{files}\n---\n"})
    shop.edit("1 + tax", "2 + tax")
    assert "\x1b" not in shop.vault("stale", "--diff", expect=1).stdout
    assert [shop.verdict(path).status for path in ("p.md", "q.md")] == ["broken", "broken"]
    shop.vault("lint", "--fix")
    assert shop.git("status", "--porcelain") == ""
