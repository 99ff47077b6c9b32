import re

from playwright.sync_api import expect

from tests.web.conftest import served

RUN = "alert(document.domain)"
TAG = f"<img src=x onerror={RUN}>"


def test_navigation_search_the_graph_and_a_stale_paragraph(tab, shop, reader):
    shop.git("remote", "add", "origin", "git@github.com:example/shop.git")
    with reader(shop) as url:
        tab.goto(url)
        tab.locator("article").get_by_role("link", name="Start here").click()
        tab.locator("[rel=next]").click()
        expect(tab.locator(".diagram img")).to_have_js_property("complete", True)
        assert tab.locator(".diagram img").evaluate("image => image.naturalWidth") > 50
        expect(tab.locator("[rel=prev]")).to_contain_text("Start here")

        tab.keyboard.press("/")
        tab.keyboard.type("shipping fe")
        expect(tab.get_by_role("option").first).to_contain_text("modules/pricing.md")
        expect(tab.get_by_role("option").first.locator("mark", has_text="fee").first).to_be_visible()
        tab.keyboard.press("Enter")

        note = tab.locator("h2#bulk-discount + p + .drift")
        expect(note).to_contain_text("line_price in shop/pricing.py changed")
        expect(note).to_contain_text("Discount from three")
        assert ("copies &gt;= 3" in tab.content()) == (reader is served)
        source = f"https://github.com/example/shop/blob/{shop.start_commit}/shop/pricing.py"
        assert (tab.locator(".sources a").get_attribute("href") == source) == (reader is not served)
        expect(tab.locator(".outline")).to_contain_text("Shipping")
        tab.locator(".backlinks").get_by_role("link", name="Checkout").click()
        expect(tab.locator("a.wanted")).to_have_text("returns")

        tab.get_by_role("link", name="Graph", exact=True).click()
        tab.wait_for_selector(".graph[data-settled]")
        x, y, colour = tab.locator(".graph").evaluate(
            """box => {
              const node = box.graph.graphData().nodes.find(node => node.title === "Pricing");
              const {x, y} = box.graph.graph2ScreenCoords(node.x, node.y);
              return [x, y, [...box.querySelector("canvas").getContext("2d").getImageData(x, y, 1, 1).data]];
            }"""
        )
        assert colour == [0xA3, 0x4E, 0x00, 0xFF]  # stale
        tab.locator(".graph canvas").hover(position={"x": x, "y": y})
        tab.wait_for_selector(".graph canvas.clickable")
        tab.locator(".graph canvas").click(position={"x": x, "y": y})
        expect(tab.locator("h1")).to_have_text("Pricing")


def test_script_in_a_body_title_file_name_link_diagram_or_svg_does_not_run(tab, repo, reader):
    body = f"""<script>{RUN}</script> {TAG} <svg onload={RUN}> <iframe srcdoc="<script>{RUN}</script>"></iframe>

[one](javascript:{RUN}) <a href="jAva&#9;script:{RUN}">two</a> [[none|{TAG}]] ![[x.svg]] [[x.html]] [[x.svg]]

![far](https://tracker.invalid/a.png) <img src="//tracker.invalid/b.png"> <div class="verdict" style="position:fixed">x</div>

## {TAG} `work`

$\\href{{javascript:{RUN}}}{{three}}$

```mermaid
%%{{init: {{"securityLevel": "loose"}}}}%%
graph TD
A["{TAG}"] --> B
click B "javascript:{RUN}"
```
"""
    name = f'"><img src=x onerror={RUN}>'
    repo.commit(
        {
            "app.py": "def work(): pass",
            "wiki/.vault.toml": "",
            "wiki/index.md": f"---\ntitle: needle </title></script>\\{TAG}\nkey{TAG}: {TAG}\nfiles: app.py\n---\n{body}",
            f"wiki/{name}/{name}.md": "needle [[index]]",
            "wiki/x.svg": f'<svg xmlns="http://www.w3.org/2000/svg" onload="{RUN}"><script>{RUN}</script></svg>',
            "wiki/x.html": f"<script>{RUN}</script>",
        }
    )
    repo.commit({"app.py": f"def work(): '{TAG}'"}, TAG)
    with reader(repo) as url:
        tab.goto(url)
        tab.wait_for_selector(".diagram img")
        assert tab.locator("[onerror], [onload], article script, article iframe, article [style*=fixed]").count() == 0
        assert tab.locator(".verdict").count() == 1
        targets = tab.locator("a[href]").evaluate_all("links => links.map(link => link.href)")
        assert all(re.match("https?:", target) for target in targets)
        tab.get_by_role("combobox").fill("needle")
        expect(tab.get_by_role("option")).to_have_count(2)
        for target in dict.fromkeys(target.partition("#")[0] for target in targets if target.startswith(url)):
            assert tab.goto(target).ok
            assert tab.locator("[onerror], [onload]").count() == 0


def test_local_reader_reloads_shows_source_and_fits_a_phone(tab, shop):
    tab.set_viewport_size({"width": 360, "height": 700})
    with served(shop) as url:
        tab.goto(url)
        tab.get_by_role("button", name="Pages").click()
        tab.locator(".tree").get_by_role("link", name="Pricing").click()
        expect(tab.locator(".drift")).to_have_count(2)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 360
        shop.write({"wiki/modules/pricing.md": shop.read("wiki/modules/pricing.md") + "\nA new line.\n"})
        expect(tab.locator("article")).to_contain_text("A new line.")
        shop.git("checkout", shop.start_commit, "--", "shop")
        expect(tab.locator(".verdict").first).to_have_attribute("data-status", "fresh")
        tab.get_by_role("button", name="Switch between").click()
        tab.locator(".sources a").click()
        expect(tab.locator(".numbered")).to_contain_text("copies >= 5")
        expect(tab.locator("html")).to_have_attribute("data-theme", "dark")


def test_export_works_from_disk(tab, shop, tmp_path):
    shop.vault("export", tmp_path / "out")
    tab.goto((tmp_path / "out/docs/01-architecture.html").as_uri())
    tab.wait_for_selector(".diagram img")
    tab.get_by_role("combobox").fill("line price")
    expect(tab.get_by_role("option").first).to_be_visible()
