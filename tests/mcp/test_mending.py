"""The tools with which an agent reads about a definition, checks a page and stamps it."""

import asyncio

import pytest
from mcp import Client

from tests.loop_sample import FEE, GREETING, NEW_FEE, NEW_PRICE, PRICE, RENAMED_FEE, drifted, edit, sample_files
from tests.support import page
from vault.mcp.server import build_server
from vault.workspace.location import locate


@pytest.fixture
def shop(repo, warm):
    repo.commit(sample_files())
    return warm.folder(repo.path)


def call(shop, tool, **arguments):
    async def talk():
        async with Client(build_server(locate(shop.path))) as client:
            return await client.call_tool(tool, arguments)

    result = asyncio.run(talk())
    return result.content[0].text if result.is_error else result.structured_content


def true(question, quote):
    return {"id": question["id"], "verdict": "true", "path": "app.py", "quote": quote}


def test_covering_gives_the_paragraphs_about_a_file_or_a_definition(shop):
    shop.commit({"wiki/lines.md": page("Lines", "Nothing.\n\nIt is cheap (app.py:6).", ["app.py"])})

    def texts(**arguments):
        pages = call(shop, "pages_covering", **arguments)["pages"]
        return {row["path"]: [item["text"] for item in row["paragraphs"]] for row in pages}

    assert texts(source_path="app.py") == {"shop.md": [PRICE, FEE, GREETING], "lines.md": ["It is cheap (app.py:6)."]}
    assert texts(source_path="app.py", definition="price") == {"shop.md": [PRICE]}
    assert texts(source_path="app.py#shipping_fee") == {"shop.md": [FEE], "lines.md": ["It is cheap (app.py:6)."]}
    assert texts(source_path="app.py#unnamed") == {}
    assert "defines no `cost`" in call(shop, "pages_covering", source_path="app.py#cost")


def test_touched_pages_are_listed_when_asked_for(shop):
    edit(shop, ("None", "0"))
    assert call(shop, "drifted_pages")["pages"] == []
    assert [row["status"] for row in call(shop, "drifted_pages", include_touched=True)["pages"]] == ["touched"]


def test_only_an_answer_whose_quote_is_in_the_source_is_stamped(shop):
    asked = call(edit(shop, NEW_PRICE, NEW_FEE), "ground", page="shop")
    price, fee = asked["questions"]
    assert (price["text"], asked["stamped"]) == (PRICE, False)
    result = call(
        shop, "ground", page="shop", answers=[true(price, "return amount * 2"), true(fee, "return weight + 7")]
    )
    assert [question["why_unsettled"] for question in result["questions"]] == ["its quote is not in app.py"]
    assert drifted(shop) == {PRICE}
    result = call(edit(shop, ("doubles", "triples"), path="wiki/shop.md"), "ground", page="shop")
    assert (result["status"], result["stamped"], result["questions"]) == ("fresh", True, [])
    assert shop.json("stale", "shop")["pages"][0]["checked_by"]["role"] == "writer"


def test_page_that_the_agent_has_not_touched_gets_no_stamp(shop):
    assert not call(shop, "ground", page="shop", answers=[true({"id": "guess"}, "return amount * 2")])["stamped"]
    assert shop.git("status", "--porcelain") == ""


def test_unsure_paragraph_waits_for_a_person_whatever_the_code_does(shop):
    [price] = call(edit(shop, NEW_PRICE), "ground", page="shop")["questions"]
    call(shop, "ground", page="shop", answers=[{"id": price["id"], "verdict": "unsure"}])
    assert drifted(edit(shop, NEW_PRICE[::-1])) == {PRICE}


def test_stamp_in_frontmatter_needs_every_answer_at_once(shop):
    shop.commit(sample_files("frontmatter"))
    price, fee = call(edit(shop, NEW_PRICE, NEW_FEE), "ground", page="shop")["questions"]
    answers = [true(price, "return amount * 3"), true(fee, "return weight + 7")]
    half = call(shop, "ground", page="shop", answers=answers[:1])
    assert (half["stamped"], half["questions_total"]) == (False, 2) and "one call" in half["note"]
    assert call(shop, "ground", page="shop", answers=answers)["status"] == "fresh"


def test_check_finds_the_error_that_no_answer_clears(shop):
    shop.commit({"README.md": "Call `shipping_fee`.\n"})
    edit(shop, RENAMED_FEE)
    assert {row["path"] for row in call(shop, "check")["findings"]} == {"shop.md", "../README.md"}
    assert [(row["rule"], row["line"]) for row in call(shop, "check", pages="shop")["findings"]] == [
        ("missing-name", 11)
    ]
    assert call(shop, "check", pages=["README.md"])["errors"] == 1
    [fee] = call(shop, "ground", page="shop")["questions"]
    result = call(shop, "ground", page="shop", answers=[true(fee, "return weight + 5")])
    assert (result["status"], result["stamped"]) == ("broken", False)
