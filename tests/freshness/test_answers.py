import json

import pytest

from linkgraph.errors import Refusal
from vault.freshness.judge import Judge
from vault.freshness.stamps.answers import Quote, answers_from, quote_fault, read_answers, settle, source_text
from vault.freshness.stamps.questions import questions_about
from vault.workspace.location import locate
from vault.workspace.workspace import Workspace

BODY = "A cart holds items.\n\n`total_price` adds the tax.\n\n`Cart.clear` gives nothing.\n\nSee also [[p]]."
QUOTE = {"path": "app.py", "quote": "return  cart.size*(2 + tax)"}


def judge_of(shop):
    return Judge(Workspace(locate(shop.path)))


@pytest.fixture
def drifted(shop):
    shop.cite(body=BODY, stamps="files").edit("1 + tax", "2 + tax")
    return shop


def settled(shop, questions, **answer):
    answers = answers_from([{"id": item.id, **answer} for item in questions] if answer else [])
    return settle(judge_of(shop), "p.md", questions, answers)


def test_only_the_paragraph_in_doubt_is_asked_about_unless_all_are_wanted(drifted):
    [question] = questions_about(judge_of(drifted), "p.md")
    assert (question.line, question.text) == (9, "`total_price` adds the tax.")
    assert "total_price" in question.reason
    assert [item.line for item in questions_about(judge_of(drifted), "p.md", everything=True)] == [7, 9, 11]


def test_change_that_concerns_no_paragraph_is_still_asked_about(shop):
    shop.cite(body=BODY).edit("elsewhere", "here")
    [question] = questions_about(judge_of(shop), "p.md")
    assert question.reason.startswith("about the page as a whole")


def test_only_true_with_a_quote_from_the_code_being_stamped_settles_a_paragraph(drifted):
    questions = questions_about(judge_of(drifted), "p.md")
    assert not settled(drifted, questions, verdict=True, **QUOTE).unsure
    refused = [
        {},
        {"verdict": "unsure", **QUOTE},
        {"verdict": "false", **QUOTE},
        {"verdict": "true"},
        {"verdict": "true", "path": "app.py", "quote": "return cart.size * (1 + tax)"},
        {"verdict": "true", "path": "wiki/p.md", "quote": "`total_price` adds the tax."},
        {"verdict": "true", "path": "app.py", "quote": "made up text", "evidence": [QUOTE]},
    ]
    for answer in refused:
        assert settled(drifted, questions, **answer).unsure == {questions[0].digest}, answer
    drifted.ground(unsure=settled(drifted, questions).unsure)
    assert drifted.lines() == [9]


def test_rewritten_paragraph_needs_no_answer_but_a_reflowed_one_does(drifted):
    questions = questions_about(judge_of(drifted), "p.md")
    drifted.edit("adds the tax", "adds\nthe tax", "wiki/p.md")
    assert settled(drifted, questions).unsure
    drifted.edit("the tax", "the tax, twice", "wiki/p.md")
    assert not settled(drifted, questions).unsure


def test_new_text_is_checked_and_no_answer_settles_an_error(drifted):
    drifted.edit("def total_price", "def sum_up")
    drifted.write({"wiki/p.md": drifted.read("wiki/p.md") + "\nIt calls `total_prices`.\n"})
    questions = questions_about(judge_of(drifted), "p.md")
    assert [item.question.line for item in settled(drifted, questions, verdict="true", **QUOTE).unsettled] == [9]
    assert [item.question.line for item in settled(drifted, []).unsettled] == [9, 15]


@pytest.mark.parametrize(
    ("quote", "counts"),
    [("LIMIT = 3", True), ("return None", False), ("cart.size", False), ("clear(self):", True), ('):\n """', False)],
)
def test_quote_must_be_more_than_a_token_or_two(quote, counts):
    assert (quote_fault(Quote("a.py", quote), lambda path: quote) is None) == counts


def test_path_may_be_spelled_as_agents_do(shop):
    text_of = source_text(judge_of(shop.cite()).source)
    assert all(text_of(path) for path in ("./app.py", "app.py:3-4", "app.py#L3", f"{shop.path}/app.py"))
    assert not any(text_of(path) for path in ("../app.py", "", ".", "/app.py"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_answers_file_is_read_as_programs_save_it(encoding):
    text = json.dumps({"answers": [{"id": 1, "verdict": "True", **QUOTE}]}, indent=1).replace("\n", "\r\n")
    [answer] = read_answers(text.encode(encoding))
    assert (answer.id, answer.is_true, answer.quotes[0].path) == ("1", True, "app.py")


@pytest.mark.parametrize("data", [b"", b"{", b'{"answers": 3}', b'["x"]', b"[" * 100_000])
def test_unreadable_answers_are_refused_with_the_form(data):
    with pytest.raises(Refusal):
        read_answers(data)
