import pytest


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_index_gains_the_missing_pages_and_keeps_every_byte(folder, start, end):
    index = "# Mine\n\n* [[a]] is dear\n  to me\n\nThe end."
    folder.write(
        {
            ".vault.toml": 'preset = "wiki"\nunpublished = "private.md"',
            "index.md": start + index.replace("\n", end),
            "m/a.md": "# A\n",
            "m/b.md": "# B\n\nSee [[a|the first]] and `x[[0]]`. More.\n",
            "other/c d.md": "---\nsummary: From a property\n---\n# C\n",
            "private.md": "# Private\n",
        }
    )
    folder.vault("index", "--check", expect=1)
    folder.vault("index")
    added = (
        index.replace("me\n", "me\n* [[b]]: See the first and x\\[\\[0\\]\\].\n")
        + "\n\n## Other\n\n- [[c d]]: From a property\n"
    )
    assert folder.read("index.md") == start + added.replace("\n", end)
    folder.vault("index", "--check")


def test_log_is_compacted_only_once_git_has_its_full_text(repo):
    entries = [f"## [{number:07x}] shipped: change {number}\n\n{'words ' * 200}\n\n" for number in range(300)]
    repo.commit({".vault.toml": 'preset = "wiki"', "index.md": "# Index\n"})
    log = "# Log\n\nPreamble.\n\n"
    for added in ("".join(entries[:150]), "".join(entries[150:])):
        repo.write({"log.md": log + added})
        assert "commit it" in repo.vault("index", expect=1).stderr
        repo.commit()
        repo.vault("index")
        log = repo.read("log.md")
        assert len(log) < 100_000
        assert log.startswith("# Log\n\nPreamble.\n\n## Earlier entries")
        assert log.endswith(added[-50_000:])
        assert log.count("Earlier entries") == 1
        assert "- [0000000] shipped: change 0\n" in log
        assert repo.json("lint", "--strict")["findings"] == []


def test_page_of_an_area_is_listed_in_that_areas_index(folder):
    cites = "---\nfiles: []\n---\n"
    folder.write(
        {
            ".vault.toml": 'preset = "wiki"',
            "index.md": "# Shop\n\n- [[areas/web/index|Web]]: the site\n",
            "areas/web/index.md": "# Web\n\n- [[areas/web/basket]]: the basket\n",
            "areas/web/basket.md": f"{cites}# Basket\n",
            "areas/web/search.md": f"{cites}# Search\n\n按名称查找商品。其余从略。\n",
            "areas/billing/index.md": "# Billing\n\nPrices and invoices.\n",
            "areas/billing/tax.md": f"{cites}# Tax\n",
        }
    )
    unlisted = [row["path"] for row in folder.json("lint", expect=None)["findings"] if row["rule"] == "index-entry"]
    assert unlisted == ["areas/billing/index.md", "areas/billing/tax.md", "areas/web/search.md"]
    folder.vault("index")
    assert folder.read("index.md").endswith("the site\n- [[areas/billing/index]]: Prices and invoices.\n")
    assert folder.read("areas/web/index.md").endswith("the basket\n- [[areas/web/search]]: 按名称查找商品。\n")
    assert folder.read("areas/billing/index.md").endswith("\n## Pages\n\n- [[areas/billing/tax]]: Tax\n")
    assert folder.json("lint")["findings"] == []
    folder.vault("index", "--check")
