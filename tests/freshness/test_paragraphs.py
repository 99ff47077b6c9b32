"""Which paragraphs a change concerns, and what settles them."""

import pytest

from linkgraph.markdown.paragraphs import paragraphs
from linkgraph.markdown.read_page import parse_page
from tests.freshness.conftest import CODE
from tests.support import Folder, page
from vault.freshness.pages.paragraph_digest import paragraph_digest

BODY = "`total_price` adds 1 to the tax.\n\nIt is all in cents.\n\n- Call `total_price` last.\n- Then pay."
FETCH = "def fetch(url, retries=3, verbose=False):\n    return url\n\n\nclass Options:\n    def __init__(self):\n        self.timeout = 30\n"


def changes(shop, before, after, body, cited="lib.py"):
    shop.commit({cited.partition("#")[0]: before})
    shop.cite([cited], body).commit({cited.partition("#")[0]: after})
    return shop


def test_every_paragraph_that_names_the_change_has_evidence_and_those_that_restate_it_come_first(shop):
    shop.cite(
        body="See `total_price`.\n\n| a |\n|---|\n| `total_price` |\n\n```py\ntotal_price(c, 0)\n```\n\n`total_price` adds 1."
    )
    shop.edit("1 + tax", "2 + tax")
    assert [(item.line, item.restated) for item in shop.verdict().evidence] == [
        (17, True),
        (7, False),
        (11, False),
        (14, False),
    ]
    assert shop.vault("stale", expect=1).stdout.splitlines()[1:4] == [
        "  `total_price` in app.py changed",
        "    line 17, P (restates what changed)",
        "    line 7, P",
    ]


@pytest.mark.parametrize(
    ("body", "old", "new"),
    [
        ("`retries` is 3 unless given.", "retries=3", "retries=5"),
        ("Pass `verbose` for more.", "verbose=False):\n    return url", "):\n    verbose = 1\n    return url"),
        ("`timeout` is in seconds.", "= 30", "= 60"),
        ("函数fetch()は、`url`を返す。", "return url", "return None"),
        ("    fetch(address)", "return url", "return None"),
    ],
)
def test_whatever_a_paragraph_names_is_followed(shop, body, old, new):
    assert changes(shop, FETCH, FETCH.replace(old, new), body).lines() == [7]


def test_parameter_is_not_flagged_for_a_change_to_its_neighbour(shop):
    assert changes(shop, FETCH, FETCH.replace("retries=3", "retries=5"), "Pass `verbose` for more.").status == "touched"


def test_constant_beside_the_cited_definition_is_followed(shop):
    shop.cite(["app.py#total_price"], "`total_price` is simple.\n\n`LIMIT` is small.").edit("LIMIT = 3", "LIMIT = 4")
    assert shop.lines() == [9]


@pytest.mark.parametrize(
    "place", ["app.py:15-16", "[the code](../app.py#L15-L16)", "[app.py:15-16]()", "[it](../app.py)"]
)
def test_source_link_or_line_in_the_text_is_a_citation(shop, place):
    shop.cite([], f"`total_price` adds tax.\n\nSources: {place}")
    assert shop.status == "fresh"
    shop.edit("1 + tax", "2 + tax")
    assert shop.lines() == [3]


def test_link_to_the_same_repository_on_a_forge_is_a_citation_and_one_to_another_is_not(shop):
    shop.git("remote", "add", "origin", "git@github.com:us/shop.git")
    shop.write({"wiki/q.md": "`total_price`, as in <https://github.com/them/shop/blob/main/app.py>."})
    shop.cite([], "`total_price`, in [app](https://github.com/us/shop/blob/main/app.py#L15).").edit("1 + tax", "2")
    assert [shop.verdict(path).status for path in ("p.md", "q.md")] == ["stale", "uncited"]


def test_chapter_and_index_are_judged_by_the_code_of_the_pages_that_they_link_to(shop):
    shop.write({"wiki/docs/01-a.md": "# A\n\nRead [[p]].\n\n`total_price` is the core.\n"})
    shop.write({"wiki/index.md": "# I\n\n- [[p]]: all about `total_price`\n- `total_price`, of no page\n"}).cite()
    shop.edit("1 + tax", "2 + tax")
    assert (shop.lines(path="docs/01-a.md"), shop.lines(path="index.md")) == ([5], [3])
    shop.ground("index.md")
    assert shop.verdict("index.md").status == "fresh"


@pytest.mark.parametrize(
    ("path", "before", "after", "body"),
    [
        ("lib.py", "def f(a):\n    return a\n", "def f(a: int) -> int:\n    return a\n", "`f` gives it back."),
        ("lib.py", "import a\ndef f():\n    return 1\n", "import b\ndef f():\n    return 1\n", "`f` gives 1."),
        ("lib.py", "class OpenShop:\n    a = 1\n", "class OpenShop:\n    a = 2\n", "OpenShop sells books."),
        ("lib.py", "def run():\n    return 1\n", "def run():\n    return 2\n", "Type `shop run` to start."),
        (
            "lib.py",
            "".join(f"class {name}:\n    def run(s):\n        return {name}\n" for name in "ABC"),
            "".join(f"class {name}:\n    def run(s):\n        return {name}\n" for name in "ABC").replace(
                "return A", "return"
            ),
            "Each has a `run`.",
        ),
        ("lib.py", "def a():\n    return 1\n", "def a():\n    return 2\n", "`a`, `b`, `c` and `d`."),
    ],
    ids=["annotations", "imports", "a product's name", "a command", "many owners", "a list of names"],
)
def test_noise_is_touched_and_never_fresh(shop, path, before, after, body):
    assert changes(shop, before, after, body, path).status == "touched"


def test_short_name_with_many_owners_is_drift_where_the_page_names_the_owner(shop):
    before = "".join(f"class {name}:\n    def run(s):\n        return {name}\n" for name in ("Ant", "Bee", "Cat"))
    assert changes(shop, before, before.replace("return Ant", "return"), "`Ant` has a `run`.").lines() == [7]


def test_java_constructor_is_reported_once(shop):
    before = "class Cart {\n    int n;\n    Cart(int n) {\n        this.n = n;\n    }\n    Cart() {\n        this(1);\n    }\n}\n"
    changes(shop, before, before.replace("this(1)", "this(2)"), "`new Cart()` starts with 1.", "Cart.java")
    assert [(item.status, item.line) for item in shop.verdict().evidence] == [("stale", 7)]


def test_change_is_said_to_be_in_unnamed_parts_only_where_that_is_known(shop):
    changes(shop, "a\nb\n", "a\nc\n", "It holds `a`.", "data.unknown")
    assert [item.reason for item in shop.verdict().evidence] == ["data.unknown changed"]


@pytest.mark.parametrize("stamps", [None, "frontmatter", "files"])
def test_edit_settles_its_own_paragraph_and_no_other(shop, stamps):
    shop.cite(body=BODY, stamps=stamps or "files")
    if stamps:
        shop.ground()
        shop.commit()
    shop.edit("1 + tax", "2 + tax")
    first, last = shop.lines()
    shop.edit("in cents", "in whole cents", "wiki/p.md")
    assert shop.lines() == [first, last]
    shop.write({"wiki/p.md": shop.read("wiki/p.md").replace("adds 1", "adds 2")})
    assert shop.lines() == [last]
    shop.edit("last.", "once.", "wiki/p.md")
    assert shop.status == ("touched" if stamps else "fresh")
    shop.edit("2 + tax", "3 + tax")
    assert shop.lines() == [first, last]


def test_typo_does_not_vouch_for_the_parts_that_a_page_does_not_name(shop):
    shop.cite(body="`total_price` is simpel.").edit('"elsewhere"', '"there"')
    shop.edit("simpel", "simple", "wiki/p.md")
    assert shop.status == "touched"


@pytest.mark.parametrize("stamped", [False, True])
def test_new_line_numbers_settle_nothing(shop, stamped):
    shop.cite([], "The tax is added at `app.py:16`.", stamps="files")
    if stamped:
        shop.ground()
    shop.commit({"app.py": "import os\n" + CODE.replace("1 + tax", "2 + tax")})
    shop.edit("app.py:16", "app.py:17", "wiki/p.md")
    assert shop.lines() == [3]


def test_cited_definition_that_no_paragraph_names_is_answered_for_by_the_first(shop):
    shop.cite(["app.py#total_price"], "It adds the tax.\n\nIt is short.").edit("cart.size *", "")
    assert shop.lines() == [7]


@pytest.mark.parametrize(
    ("added", "lines"),
    [("def new_{}():\n    return {}\n", [7]), ("# A note {}\n# on {}\n", []), ("import a{}\nimport b{}\n", [])],
)
def test_broad_change_in_code_that_no_paragraph_names_is_drift_at_one(shop, added, lines):
    shop.cite(body=BODY).commit({"app.py": CODE + "".join(added.format(number, number) for number in range(6))})
    assert shop.lines() == lines


@pytest.mark.parametrize(
    ("body", "status"), [("`long_job` is long.", "touched"), ("`long_job` calls `step_7`.", "stale")]
)
def test_small_change_in_a_long_definition_is_drift_only_where_the_page_names_it(shop, body, status):
    before = "def long_job():\n" + "".join(f"    step_{number}()\n" for number in range(200))
    assert changes(shop, before, before.replace("step_7()", "step_7(a)"), body).status == status


def test_file_that_lost_a_third_of_its_words_is_drift_at_each_paragraph_that_refers_to_it(shop):
    before = "".join(f"word{number}\n" for number in range(60))
    changes(shop, before, before.replace("word", "term", 30), "Intro.\n\nSee data.txt.\n\nAnd data.txt.", "data.txt")
    assert shop.lines() == [9, 11]


def test_gate_goes_by_the_paragraph(shop):
    shop.cite(body="Intro.\n\n```py\ntotal_price(cart, 0)[[0]]\n```")
    shop.write({"app.py": CODE.replace("cart, tax", "cart, tax, fee")})
    shop.write({"wiki/p.md": shop.read("wiki/p.md").replace("Intro", "An introduction")}).git("add", "-A")
    shop.vault("stale", "--staged", expect=1)
    shop.write({"wiki/p.md": shop.read("wiki/p.md").replace("[[0]]", "[[1]]")}).git("add", "-A")
    shop.vault("stale", "--staged")


def test_edit_settles_a_paragraph_in_a_wiki_of_its_own(shop, tmp_path):
    wiki = Folder(tmp_path / "own")
    wiki.vault("init", ".", "--source", shop.path, "--no-hook")
    wiki.write({"p.md": page("P", BODY, ["app.py"])}).vault("ground", "p")
    wiki.commit()
    shop.edit("1 + tax", "2 + tax")
    wiki.commit({"p.md": wiki.read("p.md").replace("adds 1", "adds 2")}, "update @ " + shop.git("rev-parse", "HEAD~1"))
    [row] = wiki.json("stale", "p", expect=1)["pages"]
    assert [(item["status"], item["line"]) for item in row["evidence"]] == [("stale", 11), ("touched", 7)]


def test_page_with_conflict_markers_is_unknown(shop):
    shop.cite().write(
        {"wiki/p.md": "---\nfiles:\n<<<<<<< ours\n  - app.py\n=======\n  - b.py\n>>>>>>> theirs\n---\n# P\n"}
    )
    assert shop.status == "unknown"


def test_page_whose_citations_cannot_be_parsed_is_unknown(shop):
    shop.cite().write({"wiki/p.md": "---\nfiles: [\n  - app.py\n---\n# P\n", "wiki/q.md": "---\na: [\n---\n# Q\n"})
    assert (shop.status, shop.verdict("q.md").status) == ("unknown", "uncited")


def test_definition_that_moves_to_an_uncited_file_is_said_to_have(shop):
    shop.cite(body="See `total_price`.")
    function = CODE[CODE.index("def total_price") : CODE.index("def unnamed")]
    shop.commit({"app.py": "from prices import total_price\n" + CODE.replace(function, ""), "prices.py": function})
    assert [(item.status, item.line, item.reason) for item in shop.verdict().evidence] == [
        ("touched", 7, "`total_price` in app.py moved to prices.py")
    ]
    assert "`total_price`, which has moved to prices.py" in shop.vault("ground", "p").stderr


def digest(text):
    return [paragraph_digest(paragraph) for paragraph in paragraphs(parse_page("p.md", text.encode()), text)]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("See [[a|it]] and [b](b.md).", "See [[x/c|it]]\nand  [b](../d.md#e)."),
        ("In `src/a.py:10-12`, and `lib/old/`.", "In `b.py:7`, and `lib/new/`."),
        ("At a.rs#L5, or line 9.", "At src/a.rs#L8-L9, or line 12."),
        ("> One\n> two", "- One two"),
        ("`f` strips the padding.", "`f` **strips** _the_ ==padding==. <!-- todo --> %% see %% ^abc123"),
        ("It pads with zero.", "It [pads](p.md) [[w|with]] `zero`."),
        ("```\n# src/a.py:1\nf()\n```", "- x\n  ```\n  # lib/a.py:5\n\n  f()\n  ```"),
    ],
)
def test_targets_paths_line_numbers_and_wrapping_are_no_edit(before, after):
    assert digest(before)[-1] == digest(after)[-1]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("It is `/api/v1`.", "It is `/api/v2`."),
        ("It takes `*args`.", "It takes `args`."),
        ("It calls a_b.", "It calls ab."),
        ("It is `1/2`.", "It is `1/3`."),
        ("It gives `[[1]]`.", "It gives `[[2]]`."),
        ("```\nx = reply.json\n```", "```\nx = reply.xml\n```"),
        ("```\nif a:\n  b\nc\n```", "```\nif a:\n  b\n  c\n```"),
    ],
)
def test_any_other_change_is_an_edit(before, after):
    assert digest(before) != digest(after)


def test_the_diff_of_a_definition_leaves_out_its_neighbours(shop):
    shop.cite(body="See `total_price`.")
    shop.commit({"app.py": CODE.replace("None", "0").replace("1 + tax", "2 + tax").replace("elsewhere", "there")})
    (item,) = shop.verdict(diff=True).evidence
    assert [line for line in item.diff.splitlines() if line.startswith(("@", "-", "+"))] == [
        "@@ -13,6 +13,6 @@",
        "-    return cart.size * (1 + tax)",
        "+    return cart.size * (2 + tax)",
    ]


def test_each_changed_definition_that_one_paragraph_names_is_told(shop):
    changes(shop, CODE, CODE.replace("1 + tax", "2 + tax").replace("None", "0"), "See `total_price` and `Cart.clear`.")
    assert {item.definition for item in shop.verdict().evidence} == {"total_price", "Cart.clear"}


@pytest.mark.parametrize(("body", "status"), [("`close` ends it.", "touched"), ("`close` waits 17 seconds.", "stale")])
def test_name_with_many_owners_is_drift_only_if_the_paragraph_restates_the_change(shop, body, status):
    code = "".join(
        f"class {name}:\n    def close(self):\n        wait(1{digit})\n"
        for name, digit in zip("ABC", "789", strict=True)
    )
    assert changes(shop, code, code.replace("17", "25"), body).status == status


def test_default_that_is_named_without_code_font_is_followed(shop):
    code = "def fetch(url, max_tries=3):\n    return url\n"
    assert changes(shop, code, code.replace("3", "5"), "It gives up after max_tries attempts.").status == "stale"
