"""Reading in a browser: pictures that stay legible, a place that is kept, and the keyboard alone."""

import pytest
from playwright.sync_api import expect

from tests.support import Folder, page
from tests.web.conftest import served

WIDE = " --> ".join(f"N{number}[Step number {number}]" for number in range(8))
PICTURES = f"""```mermaid
graph LR
{WIDE}
style N0 fill:#f9f9d0
```

![[drawing.svg]] ![[icon.svg]]

![[Books.base]]
"""
SVG = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{0}"><path d="M0 0L9 9" stroke="currentColor"/></svg>'
)
TABLE = "| key | value | meaning |\n|-|-|-|\n| `a_rather_long_name_of_a_key` | `true` | " + "some words " * 12 + "|\n"
KEYS = "| key | meaning |\n|-|-|\n| `[diagnostics]` | " + "some words " * 30 + "|\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """An export, opened from disk."""
    vault, folder = Folder(tmp_path_factory.mktemp("vault")), tmp_path_factory.mktemp("site")
    vault.write(
        {
            "index.md": page("Home", "[[pictures]] " + "".join(f"\n\n[[table|Link {n}]]" for n in range(40))),
            "pictures.md": page("Pictures", PICTURES),
            "table.md": f"---\nsummary: {'Many words. ' * 30}The end.\n---\n{TABLE}",
            "keys.md": KEYS,
            "drawing.svg": SVG.format(300),
            "icon.svg": SVG.format(24),
            "Books.base": "views: []",
        }
    )
    vault.vault("export", folder)
    return folder.as_uri() + "/"


def test_pictures_stay_legible_on_a_dark_phone_and_a_base_is_explained(tab, site):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.emulate_media(color_scheme="dark")
    tab.goto(site + "pictures.html")
    expect(tab.locator(".diagram")).to_have_attribute("tabindex", "0")
    diagram = tab.locator(".diagram img")
    assert diagram.evaluate("image => image.width / image.naturalWidth") > 0.74
    assert tab.evaluate("document.documentElement.scrollWidth") <= 390
    inks = diagram.evaluate(
        """image => {
          const svg = new DOMParser().parseFromString(decodeURIComponent(image.src.split(",")[1]), "image/svg+xml");
          return [...svg.querySelectorAll(".node")].slice(0, 2).map(node => node.querySelector("text").getAttribute("style"));
        }"""
    )
    assert ["rgb(0, 0, 0)" in (ink or "") for ink in inks] == [True, False]
    expect(tab.get_by_alt_text("drawing.svg")).to_have_js_property("width", 300)
    expect(tab.get_by_alt_text("icon.svg")).to_have_js_property("width", 18)
    expect(tab.locator(".embed")).to_contain_text("Here is a Base")


def test_phone_shows_a_whole_summary_and_leaves_a_table_room_for_its_sentences(tab, site):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(site + "table.html")
    expect(tab.locator(".summary")).to_contain_text("The end.")
    cell = tab.locator("td").last.bounding_box()
    assert cell["width"] > 150
    assert cell["x"] + cell["width"] <= 390
    tab.goto(site + "keys.html")
    assert tab.locator("td code").evaluate("name => name.getClientRects().length") == 1


def test_keyboard_alone_reaches_the_text_and_the_tree_and_never_loses_sight_of_its_place(tab, site):
    tab.set_viewport_size({"width": 390, "height": 500})
    tab.goto(site + "index.html")
    focused, press = tab.locator(":focus"), tab.keyboard.press
    press("Tab")
    press("Enter")
    for _ in range(30):
        press("Tab")
    expect(focused).to_have_text("Link 27")
    for key in ("/", "x", "Escape"):
        press(key)
    expect(focused).to_have_text("Link 27")
    for _ in range(25):
        press("Shift+Tab")
        assert tab.evaluate("document.activeElement.getBoundingClientRect().top") >= 52  # below the header
    press("Enter")
    expect(tab.locator("h1")).to_have_text("table")
    tab.wait_for_load_state()  # the menu works once its script has run
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    expect(tab.locator(".tree [aria-current]")).to_be_focused()
    press("Tab")
    expect(tab.locator("main :focus, .about :focus")).to_have_count(0)
    press("Escape")
    expect(tab.get_by_role("button", name="Pages")).to_be_focused()


def test_tree_scrolls_only_if_the_page_would_be_out_of_sight(tab, site):
    for height, is_graph_shown in ((300, True), (160, False)):
        tab.set_viewport_size({"width": 1300, "height": height})
        tab.goto(site + "table.html")
        expect(tab.locator(".tree [aria-current]")).to_be_in_viewport(ratio=1)
        assert (tab.locator(".tree").evaluate("tree => tree.scrollTop") == 0) == is_graph_shown


@pytest.mark.parametrize("reader", ["serve", "hub"], indirect=True)
def test_path_of_a_page_or_folder_will_do_as_its_address(tab, shop, reader):
    with reader(shop) as url:
        for typed, title in {"modules/cart.md": "Cart", "modules/cart": "Cart", "modules/": "modules"}.items():
            tab.goto(url + typed)
            expect(tab.locator("h1")).to_have_text(title)
        assert tab.goto(url + "modules/none.md").status == 404


def test_graph_keeps_its_filter_finds_drifted_pages_and_marks_where_one_came_from(tab, shop):
    with served(shop) as url:
        tab.goto(url + "modules/pricing.html")
        tab.get_by_role("link", name="Graph", exact=True).click()
        listed = tab.locator(".graph-list a")
        expect(tab.locator(".graph-list [aria-current]")).to_have_text("Pricing")
        everything = listed.count()
        tab.locator(".graph-filter").fill("Stale")
        expect(listed).not_to_have_count(everything)
        assert {dot.get_attribute("data-status") for dot in listed.locator(".dot").all()} == {"stale"}
        drifted = listed.all_text_contents()
        tab.get_by_text("These pages as a list").click()
        listed.first.click()
        tab.wait_for_selector("article")
        tab.go_back()
        expect(tab.locator(".graph-filter")).to_have_value("Stale")
        expect(listed).to_have_text(drifted)


def test_page_says_when_it_no_longer_follows_the_vault(tab, folder):
    notice = tab.locator(".behind")
    with served(folder.write({".vault.toml": "", "README.md": page("Home")})) as url:
        tab.goto(url)
        expect(tab.locator("h1")).to_have_text("Home")
        folder.write({".vault.toml": "ignore = [", "README.md": page("Edited")})
        expect(notice).to_contain_text(".vault.toml cannot be read")
        folder.write({".vault.toml": ""})
        expect(tab.locator("h1")).to_have_text("Edited")
        expect(notice).to_be_hidden()
    expect(notice).to_contain_text("vault serve does not answer")


def test_saving_a_file_leaves_an_open_diff_and_a_half_typed_search(tab, shop):
    with served(shop) as url:
        tab.goto(url + "modules/pricing.html")
        tab.locator(".drift > summary").first.click()
        tab.get_by_role("combobox").fill("shipp")
        version = tab.locator("body").get_attribute("data-version")
        shop.write({"notes.txt": "Nothing cites this."})
        expect(tab.locator("body")).not_to_have_attribute("data-version", version)
        shop.write({"wiki/modules/pricing.md": shop.read("wiki/modules/pricing.md") + "\nA new line.\n"})
        expect(tab.locator("article")).to_contain_text("A new line.")
        expect(tab.locator(".drift pre").first).to_be_visible()
        expect(tab.locator(".drift pre").last).to_be_hidden()
        expect(tab.get_by_role("combobox")).to_have_value("shipp")
        expect(tab.get_by_role("combobox")).to_be_focused()
