"""From a claim to its code: in the source view of `vault serve`, and on the forge from an export or a hub."""

import pytest
from playwright.sync_api import expect

from tests.support import Folder, page
from tests.web.conftest import exported, on_hub, served
from tests.web.test_site import get

FILLER = "".join(f"NOISE_{number} = {number}\n" for number in range(100))
CART = f"{FILLER}class Cart:\n    def add(self, isbn):\n        return 'secret sauce'\n"
LONG = "".join(f"line {number}\n" for number in range(1, 25_001))
PAGE = """---
sources:
  - {id: cart, path: "app/cart.py#Cart.add"}
  - {id: app, path: app/}
  - {id: long, path: "long.txt:24000-24002"}
---
# Cart

Nothing is named here. Call `Cart.add` for each book [@cart].

See app/cart.py:101, [the stock](../app/stock.py#L2), `app/` and `os.path`. No page is called [[Cart.add]] or [[app]].

![[index#Guide]]
"""


def project(folder):
    repo = Folder(folder)
    repo.git("init", "-q")
    repo.git("remote", "add", "origin", "git@gitlab.com:us/shop.git")
    repo.first = repo.commit(
        {
            "app/cart.py": CART,
            "app/stock.py": "import os\nON_HAND = 3\n",
            "long.txt": LONG,
            "unnamed.py": "nobody speaks of this",
            "wiki/.vault.toml": "",
            "wiki/cart.md": PAGE,
            "wiki/index.md": page("Home", "## Guide\n\nBegin with `Cart.add()`, and mind `ON_HAND`."),
        }
    )
    repo.commit({"README": "A later commit, which holds nothing that is cited."})
    return repo


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with served(project(tmp_path_factory.mktemp("code"))) as address:
        yield address


@pytest.mark.parametrize(
    ("link", "lines"),
    [
        (".sources a:has-text('#Cart.add')", ["102", "103"]),
        ("article a:has(code:text-is('Cart.add'))", ["102", "103"]),
        ("article a:has(.cite)", ["102", "103"]),
        ("article a:text-is('app/cart.py:101')", ["101"]),
        ("article a:text-is('the stock')", ["2"]),
        (".embed a:has-text('ON_HAND')", ["2"]),
        (".sources a:has-text('long.txt')", ["24000", "24001", "24002"]),
    ],
)
def test_citation_name_label_and_link_open_their_lines_marked_and_in_view(tab, url, link, lines):
    tab.goto(url + "cart.html")
    tab.locator(link).click()
    expect(tab.locator(".cited").last).to_be_in_viewport()
    assert tab.locator(".cited").evaluate_all("lines => lines.map(line => line.dataset.line)") == lines
    head = tab.locator(".source-head").bounding_box()
    assert tab.locator(".cited").first.bounding_box()["y"] >= head["y"] + head["height"]


def test_long_file_says_which_lines_it_shows_and_leads_to_the_rest(url):
    first = get(url, "_/code/long.txt?from=cart.md").body
    assert "lines 1 to 3,000 of 25,000" in first
    assert "start=3001" in first
    assert "line 3001<" in get(url, "_/code/long.txt?from=cart.md&start=3001").body


def test_folder_leads_to_its_files_and_a_definition_to_the_paragraphs_that_describe_it(tab, url):
    tab.goto(url + "cart.html")
    expect(tab.locator("article a:has-text('os.path')")).to_have_count(0)
    expect(tab.locator("a.wanted")).to_have_text(["Cart.add", "app"])
    tab.locator("article a:has(code:text-is('app/'))").click()
    tab.get_by_role("link", name="app/cart.py").click()
    described = tab.locator(".described", has_text="Cart.add is described in")
    described.locator("summary").click()
    expect(described.locator("li", has_text="Call Cart.add for each book.")).not_to_contain_text("Nothing is named")
    described.get_by_role("link", name="Home › Guide").click()
    expect(tab.locator("p:has(> :target)")).to_contain_text("Begin with")


def test_pointer_or_keyboard_shows_a_definition_in_place(tab, url):
    tab.goto(url + "cart.html")
    preview = tab.get_by_role("tooltip")
    tab.locator("article a:has(code:text-is('Cart.add'))").hover()
    expect(preview).to_contain_text("secret sauce")
    expect(preview).not_to_contain_text("NOISE")
    tab.keyboard.press("Escape")
    expect(preview).to_be_hidden()
    tab.locator("article a:text-is('app/cart.py:101')").focus()
    tab.keyboard.press("Tab")
    expect(preview).to_contain_text("ON_HAND = 3")
    asked = []
    tab.on("request", lambda request: "preview" in request.url and asked.append(request.url))
    tab.clock.install()
    tab.keyboard.press("Tab")  # to a whole folder
    tab.clock.run_for(1_000)
    expect(preview).to_be_hidden()
    assert asked == []


@pytest.mark.parametrize(
    "address",
    [
        "_/code/unnamed.py?from=cart.md",
        "_/code/unnamed.py?from=cart.md&preview=1",
        "_/code/app/cart.py",
        "_/code/app/../unnamed.py?from=cart.md",
        "_/code/app/cart.py?from=cart.md&version=HEAD:unnamed.py",
        "_/code/?from=cart.md",
    ],
)
def test_only_code_that_the_page_leads_to_is_shown(url, address):
    reply = get(url, address)
    assert reply.status == 404
    assert "nobody speaks" not in reply.body


def test_odd_lines_in_an_address_and_the_address_that_counts_citations_still_open_the_file(url):
    for query in ("lines=9999999-1", "lines=x&start=%C2%B2", "lines=500-600&preview=1", "start=0"):
        assert get(url, f"_/code/app/cart.py?from=cart.md&{query}").status == 200
    assert "_/code/app/cart.py" in get(url, "_/source/0/cart.html").getheader("location")


@pytest.mark.parametrize("way", ["export", "hub"])
def test_published_page_leads_to_the_lines_on_the_forge_and_holds_no_source(tab, tmp_path, request, way):
    repo = project(tmp_path / "repo")
    with exported(repo, tmp_path) if way == "export" else on_hub(repo, request.getfixturevalue("hub")) as url:
        tab.goto(url + "cart.html")
        links = dict(tab.locator("a[href*=gitlab]").evaluate_all("all => all.map(a => [a.textContent.trim(), a.href])"))
        assert "secret sauce" not in tab.content()
    files = f"https://gitlab.com/us/shop/-/blob/{repo.first}/app"
    assert links["Cart.add"] == links["cart"] == links["app/cart.py#Cart.add"] == f"{files}/cart.py#L102-103"
    assert links["the stock"] == links["ON_HAND"] == f"{files}/stock.py#L2-2"


def test_evidence_leads_to_its_own_lines_though_the_page_does_not_name_them(tab, tmp_path, hub):
    repo = project(tmp_path / "repo")
    settings = FILLER.lower() + "[search]\ndebounce_ms = 120\n"
    text = page("Settings", "Filler.\n\n" * 40 + "By default, `debounce_ms = 120`.", ["settings.toml"])
    repo.commit({"settings.toml": settings, "wiki/settings.md": text})
    changed = repo.commit({"settings.toml": settings.replace("120", "0")})
    with served(repo) as url:
        tab.goto(url + "settings.html")
        tab.locator(".disproof").get_by_role("link", name="See the code").click()
        expect(tab.locator(".cited")).to_have_text("debounce_ms = 0")
        tab.get_by_role("link", name="Back to Settings").click()
        expect(tab.locator("mark.disproved")).to_be_in_viewport()
    for published in (exported(repo, tmp_path), on_hub(repo, hub)):
        with published as url:
            tab.goto(url + "settings.html")
            href = tab.locator(".disproof .see-code").get_attribute("href")
            assert href == f"https://gitlab.com/us/shop/-/blob/{changed}/settings.toml#L102-102"


def test_uncommitted_code_is_shown_here_and_no_commit_is_said_to_hold_it(tab, tmp_path):
    repo = project(tmp_path / "repo")
    repo.write(
        {
            "app/stock.py": "import os\ndef reorder():\n    return 'not committed'\nON_HAND = 3\n",
            "wiki/stock.md": page("Stock", "`reorder()` reads `ON_HAND`.", ["app/stock.py#reorder"]),
        }
    )
    repo.vault("ground", "wiki/stock.md")
    with served(repo) as url:
        tab.goto(url + "stock.html")
        tab.locator(".sources a").click()
        expect(tab.locator(".cited").last).to_contain_text("not committed")
        expect(tab.get_by_role("link", name="Open on")).to_have_count(0)
    with exported(repo, tmp_path) as url:
        tab.goto(url + "stock.html")
        links = tab.locator("a[href*='/blob/']").evaluate_all("all => all.map(a => a.href)")
        assert links == [f"https://gitlab.com/us/shop/-/blob/{repo.first}/app/stock.py#L2-2"]
