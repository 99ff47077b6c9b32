"""An error of `vault check` breaks its page, at its line, in every command that gives verdicts."""

import json

import pytest

from tests.support import page

BODY = "`LIMIT` is 3.\n\nA cart is in cents."


@pytest.fixture
def disproved(shop):
    shop.cite(body=BODY).edit("LIMIT = 3", "LIMIT = 5")
    return shop


def test_an_error_breaks_the_page_at_its_line_and_only_the_proof_quotes_the_source(disproved):
    (error,) = disproved.verdict().false_statements
    assert (disproved.status, error.rule, error.line, error.paragraph) == ("broken", "wrong-value", 7, (7, 7))
    assert "is 5" in error.proof
    assert " 5" not in error.reason.replace(error.commits[0].id[:7], "")
    assert error.commits[0].subject == "Edit app.py"


def test_a_stamp_does_not_clear_an_error_and_an_edit_does(disproved):
    disproved.ground()
    assert disproved.status == "broken"
    disproved.edit("is 3", "is 5", "wiki/p.md")
    disproved.ground()
    assert disproved.status == "fresh"


def test_a_page_that_cites_nothing_can_be_broken(shop):
    shop.commit({"wiki/.vault.toml": "", "wiki/p.md": page("P", BODY, [])})
    assert shop.status == "uncited"
    shop.edit("LIMIT = 3", "LIMIT = 5")
    assert shop.status == "broken"


def test_a_name_that_is_gone_is_reported_once(shop):
    shop.cite(body="Call `total_price` last.").edit("total_price", "grand_sum")
    assert [(item.status, item.rule, item.citation) for item in shop.verdict().evidence if item.line] == [
        ("broken", "missing-name", "app.py")
    ]


def test_the_gate_refuses_a_new_error_even_if_stamped_and_lets_an_old_one_by(shop):
    shop.cite(body=BODY, stamps="files")
    shop.write({"app.py": shop.read("app.py").replace("LIMIT = 3", "LIMIT = 5")})
    shop.ground()
    shop.git("add", "-A")
    refusal = shop.vault("stale", "--staged", expect=1)
    assert "is 5" in refusal.stdout
    assert "no stamp clears one" in refusal.stderr
    shop.commit({})
    shop.write({"wiki/p.md": shop.read("wiki/p.md").replace("in cents", "in euros"), "other.py": "x = 1\n"})
    shop.git("add", "-A")
    assert shop.vault("stale", "--staged").stdout == ""


def test_a_verdict_on_changed_files_leaves_out_what_other_files_did(disproved):
    assert disproved.verdict(changed=["app.py"]).status == "broken"
    disproved.commit({"other.py": "x = 1\n"})
    assert disproved.verdict(changed=["other.py"]).evidence == ()


def test_the_audit_leads_with_false_statements_and_counts_uncited_pages(disproved):
    disproved.commit({"wiki/q.md": "# Q\n"})
    lines = disproved.vault("audit").stdout.splitlines()
    assert lines[0].startswith("The code disproves 1 statement on 1 page")
    assert lines[1].startswith("  p.md:7: `LIMIT` was 3")
    assert any(line.split()[:2] == ["uncited", "1"] for line in lines)
    report = json.loads(disproved.vault("audit", "--json").stdout)
    assert [(item["path"], item["line"]) for item in report["false_statements"]] == [("p.md", 7)]
