"""What changed, as a hub's reader tells it."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect

from sync.hub import writing
from sync.hub.access import ensure_project
from sync.hub.api import ProjectApi
from sync.hub.store import Store
from tests.support import page
from vault.web.hub.past import Past, version_at
from vault.web.hub.word_diff import word_diff

CART = "A cart holds the books that a customer has chosen, and it is kept for {} days after the last visit."


def marked(old, new):
    signs = {"kept": "{}", "removed": "[-{}-]", "added": "[+{}+]"}
    return ["".join(signs[mark].format(text) for mark, text in hunk.pieces) for hunk in word_diff(old, new)]


@pytest.mark.parametrize(
    ("old", "new", "hunks"),
    [
        ("From five copies on.", "From three copies on.", ["From [-five -][+three +]copies on.\n"]),
        ("a\r\nb\r\n", "a\nb", []),
        ("one two\nthree four", "one\ntwo three five", ["one\ntwo three [-four\n-][+five\n+]"]),
        ("满五本打折。", "满三本打折。", ["满[-五-][+三+]本打折。\n"]),
        ("a b", "a  b", ["[-a -][+a  +]b\n"]),
        ("if x:\ny", "if x:\n    y", ["[+    +]y\n"]),
        ("a\nsame\nb", "c\nsame\nd", ["[-a\n-][+c\n+]", "[-b\n-][+d\n+]"]),
        ("", "new", ["[+new\n+]"]),
    ],
)
def test_diff_marks_the_words_that_changed(old, new, hunks):
    assert marked(old, new) == hunks


_TEXTS = st.lists(st.sampled_from(["a", "b", "链", ".", " ", "\n", "\n\n"]), max_size=12).map("".join)


@given(_TEXTS, _TEXTS)
def test_hunks_turn_the_old_text_into_the_new(old, new):
    lines = [f"{line}\n" for line in new.splitlines()]
    for hunk in reversed(word_diff(old, new)):
        after = "".join(text for mark, text in hunk.pieces if mark != "removed")
        place = slice(hunk.line - 1, hunk.line - 1 + after.count("\n"))
        assert "".join(lines[place]) == after
        lines[place] = [text for mark, text in hunk.pieces if mark != "added"]
    assert "".join("".join(lines).split()) == "".join(old.split())


def test_texts_too_large_to_compare_are_replaced_whole():
    old, new = ("\n".join(f"{word}{number}" for number in range(20_000)) for word in "ab")
    [hunk] = word_diff(old, new)
    assert [piece.mark for piece in hunk.pieces] == ["removed", "added"]


def publish(store, project, states):
    """Each state of the vault becomes a revision."""
    ensure_project(store, project)
    for number, pages in enumerate(states):
        files = [{"path": path, "content": text} for path, text in pages.items()]
        body = {"files": files, "deletions": [], "finalize": {"manifest": list(pages)}, "groundedAtSha": str(number)}
        assert ProjectApi(store, project).send("POST", "wiki-vault", {}, json.dumps(body).encode()).status == 200
    return Past(store, project)


def test_page_is_followed_through_a_rename_a_deletion_and_a_namesake(tmp_path):
    other = {"index.md": "# Index"}
    states = [
        {"a.md": CART.format(7)},
        {"b.md": CART.format(30)},
        {"b.md": CART.format(30), "a.md": "Something else altogether."},
        {"a.md": "Something else altogether."},
        {"b.md": CART.format(9), "a.md": "Something else altogether."},
    ]
    past = publish(Store(str(tmp_path / "hub.db")), "p", [other | state for state in states])
    life = [(change.number, change.kind) for change in past.life("b.md", 5)]
    assert life == [(1, "added"), (2, "renamed"), (4, "deleted"), (5, "added")]
    assert past.life("a.md", 2) == past.life("b.md", 5)
    assert [(change.number, change.kind) for change in past.life("a.md", 5)] == [(3, "added")]


def test_every_page_of_every_revision_is_in_its_own_history(tmp_path):
    store = Store(str(tmp_path / "hub.db"))
    texts = st.sampled_from([CART.format(1), CART.format(2), "Quite another text.", ""])
    states = st.dictionaries(st.sampled_from(["a.md", "b.md", "d/a.md"]), texts, min_size=1)

    @settings(max_examples=25)
    @given(st.lists(states, min_size=2, max_size=5))
    def check(states):
        past = publish(store, f"p{len(store.projects())}", states)
        for number, pages in enumerate(states, 1):
            changes = past.changes_in(number)
            for path, text in pages.items():
                life = past.life(path, number)
                assert (version_at(life, number).path, past.text(version_at(life, number))) == (path, text)
                assert all(change in changes for change in life if change.number == number)

    check()


@pytest.fixture
def story(repo, hub, warm):
    """A public project in which a page is edited, renamed and then deleted."""
    project = hub.project()
    hub.store.set_public(project.name, True)
    filler = "\n\n".join(f"Paragraph {number}." for number in range(60))
    commits = [
        ({".vault.toml": "", "index.md": page("Home"), "cart.md": page("Cart", CART.format(7))}, "Start the wiki"),
        ({"cart.md": page("Cart", CART.format(30) + " %% zebra %%"), "long.md": page("Long", filler)}, "Keep <b>carts</b>"),
        ({"cart.md": None, "basket.md": page("Basket", CART.format(30)), "long.md": None, "tall.md": page("Long", filler)}, "Rename"),
        ({"basket.md": None}, "Drop baskets"),
    ]  # fmt: skip
    repo.git("config", "user.name", "Docs Team")
    for files, subject in commits:
        repo.commit(files, subject)
        warm.folder(repo.path).vault("sync", env=project.env)
    return project, f"{hub.url}/p/{project.name}"


def test_history_shows_words_subjects_authors_and_pages_across_a_rename_and_a_deletion(tab, story):
    project, url = story
    tab.set_viewport_size({"width": 360, "height": 700})
    tab.goto(f"{url}/_/history/")
    rows = [re.sub(r"\s+", " ", text).strip() for text in tab.locator(".changed li").all_text_contents()]
    assert rows[:3] == ["basket.md deleted", "basket.md renamed from cart.md", "tall.md renamed from long.md"]
    assert tab.locator(".subject").all_inner_texts() == [
        "Drop baskets",
        "Rename",
        "Keep <b>carts</b>",
        "Start the wiki",
    ]
    assert set(tab.locator(".author").all_inner_texts()) == {"Docs Team"}
    tab.get_by_role("link", name="Revision 2").click()
    expect(tab.locator("section").first.locator("del, ins")).to_have_text(["7", "30"])
    assert "zebra" not in tab.content()

    assert tab.goto(f"{url}/cart.html").status == 404
    expect(tab.locator(".fate")).to_have_text("cart.md was renamed in revision 3. basket.md was deleted in revision 4.")
    tab.get_by_role("link", name="Its history").click()
    expect(tab.locator(".kind")).to_have_text(["deleted", "renamed", "changed", "added"])
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    tab.get_by_label("From").select_option("1")
    tab.locator("[name=to]").select_option("3")
    tab.get_by_role("button", name="Compare").click()
    tab.wait_for_url("**from=1&to=3")
    expect(tab.locator("del, ins")).to_have_text(["Cart", "Basket", "7", "30"])
    expect(tab.locator("main")).to_contain_text("From cart.md in revision 1 to basket.md in revision 3.")
    tab.get_by_role("link", name="cart.md in revision 1").click()
    expect(tab.locator("article")).to_contain_text("for 7 days")

    tab.goto(f"{url}@2/long.html")
    tab.get_by_text("Paragraph 59.").scroll_into_view_if_needed()
    expect(tab.locator(".old-revision")).to_be_in_viewport()
    tab.get_by_role("link", name="Read the newest").click()
    expect(tab).to_have_url(f"{url}/tall.html")
    tab.goto(f"{url}@4/tall.html")
    assert tab.locator(".old-revision").count() == 0
    assert tab.goto(f"{url}@99/tall.html").status == 404
    expect(tab.locator("main")).to_contain_text("has no revision 99")
    tab.get_by_role("link", name="revision 4").click()
    expect(tab.locator("h1")).to_have_text("Long")

    writing.restore(project.hub.store, project.name, 1)
    tab.goto(f"{url}/_/history/cart.html")
    expect(tab.locator("section").first).to_contain_text("restored revision 1")
    odd = ["_/history/%00.html", "_/history/none.html", "_/revisions/0", "_/revisions/x", "_/history/cart.html?to=99"]
    assert {tab.request.get(f"{url}/{address}").status for address in [*odd, "_/history/cart.html?from=-1"]} == {404}


def test_long_history_is_shown_a_part_at_a_time(tab, hub):
    project = hub.project()
    hub.store.set_public(project.name, True)
    many = {f"{number}.md": "word " * 2_000 for number in range(25)}
    publish(hub.store, project.name, [many | {"a.md": f"Edition {number}"} for number in range(32)])
    tab.goto(f"{hub.url}/p/{project.name}/_/history/a.html")
    tab.get_by_role("link", name="Older changes").click()
    expect(tab.locator("section")).to_have_count(12)
    tab.get_by_role("link", name="Revisions", exact=True).click()
    tab.get_by_role("link", name="Older revisions").click()
    tab.get_by_role("link", name="and 18 more").click()
    tab.get_by_role("link", name="More pages").click()
    expect(tab.locator("section")).to_have_count(6)
    tab.get_by_role("link", name="Show the whole change").first.click()
    expect(tab.locator("ins")).to_have_text("word " * 2_000)
