"""Truth at the paragraph: what is disproved and what has drifted is marked where it stands."""

import re

import pytest
from playwright.sync_api import expect

from tests.web.conftest import served
from tests.web.test_site import rendered
from vault.freshness.verdict import Evidence, Verdict


def test_disproved_words_are_marked_with_their_proof_and_drift_stays_small(tab, shop, reader):
    text = shop.read("wiki/modules/pricing.md") + "\nOf the 450 books, none ships free. `SHIPPING` is 450.\n"
    shop.commit({"wiki/modules/pricing.md": text})
    shop.vault("ground", "wiki/modules/pricing.md")
    code = shop.read("shop/pricing.py").replace("SHIPPING = 450", "SHIPPING = 490").replace(">= 3", ">= 2")
    shop.commit({"shop/pricing.py": code}, "Raise the fee")
    with reader(shop) as url:
        tab.goto(url + "modules/pricing.html")
        expect(tab.locator(".verdict")).to_have_count(1)
        expect(tab.locator(".verdict")).to_contain_text(re.compile(r"Checked by a person on \d{4}-\d\d-\d\d"))
        tab.get_by_role("link", name="1 paragraph is disproved").click()
        paragraph = tab.locator("p:has(> :target)")
        expect(paragraph.locator("mark.disproved")).to_have_text(["SHIPPING", "450"])
        assert paragraph.inner_html().endswith("450</mark>.")
        proof = tab.locator("p:has(> :target) + .disproof")
        expect(proof).to_be_in_viewport()
        expect(proof).to_contain_text("Raise the fee")
        assert ("is 490" in proof.inner_text()) == ("is 490" in tab.content()) == (reader is served)
        drift = tab.locator("#bulk-discount + p + .drift")
        assert drift.bounding_box()["height"] < 25
        drift.locator("summary").first.click()
        expect(drift.get_by_text("Raise the fee")).to_be_visible()


def page_with(text, line, **fields):
    evidence = Evidence("broken", "the reason", "", "", line=line, rule="missing-name", **fields)
    html = rendered(text, {"a.md": Verdict("a.md", "broken", (), (evidence,))})
    return html[html.index("<article") : html.index("</article>")]


@pytest.mark.parametrize(
    ("text", "line", "order"),
    [
        ("one\n\ntwo `x`\nmore\n\nthree", 4, ["more", "the reason", "three"]),
        ("- one\n- two `x`\n  - three", 2, ["two", "the reason", "three"]),
        ("| a | b |\n|-|-|\n| one | `x` |\n| three | |", 3, ["one", 'colspan="2"', "the reason", "three"]),
        ("one\n\n```\nx\n```\n\nthree", 4, ["</pre>", "the reason", "three"]),
        ("> [!note] Title\n> two `x`\n\nthree", 2, ["two", "the reason", "three"]),
        ("# Title `x`\n\nthree", 1, ["</h1>", "the reason", "three"]),
        ("three[^1]\n\n[^1]: two `x`", 3, ["three", "two", "the reason"]),
        ("---\nfiles: x\n---\nthree", 2, ["the reason", "three"]),
        ("three <textarea>\n\ntwo `x`", 3, ["the reason", "three"]),
    ],
)
def test_note_follows_its_paragraph_or_else_stands_at_the_top(text, line, order):
    html = page_with(text, line, subject="x")
    assert html.count("the reason") == 1
    assert re.search(".*".join(map(re.escape, order)), html, re.DOTALL)
    assert "wbr" not in html


def test_page_cannot_forge_a_mark_and_a_subject_stays_text():
    html = page_with('<mark class="disproved">a</mark> <div class="disproof">b</div>\n\n`<i>`', 3, subject="<i>")
    assert html.count('class="disproved"') == html.count("disproof") == 1
    assert '<mark class="disproved"><code>&lt;i&gt;</code></mark>' in html
