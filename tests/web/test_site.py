import http.client
import os
import sys
from urllib.parse import urlsplit

import pytest

from tests.web.conftest import served
from vault.web.contents.shown_vault import ShownVault
from vault.web.received_verdicts import received_verdict
from vault.web.site.documents import Site
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot

SECRET = "ghp_" + "a1B2c3" * 6


def get(url, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", urlsplit(url).path + path, headers=headers)
    response = connection.getresponse()
    response.body = response.read().decode(errors="replace")
    return response


def rendered(text, verdicts=None):
    snapshot = memory_snapshot(
        {"a.md": text.encode(), "b.md": b"# B\n\n## Part\n\nInside ^id\n\n## Next\n\nOutside", "p.png": b""}
    )
    return (
        Site(ShownVault("w", snapshot, PageCache().graph(snapshot), verdicts or {}), "export")
        .document("a.html")
        .body.decode()
    )


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("[[b#Part|see]]", 'href="./b.html#part"'),
        ("[[b#^id]]", 'href="./b.html#block-id"'),
        ("![[b#Part]]", "Inside </p>\n</div>"),
        ("![[a]]", 'href="./a.html"'),
        ("![[p.png|100]]", 'width="100"'),
        ("> [!tip]- Folded\n> text", '<details class="callout" data-callout="tip">'),
        ("| a |\n|--:|\n| [[b\\|c]] |", '<td align="right"><a href="./b.html"'),
        ("- [x] done", 'checked=""'),
        ("a[^1]\n\n[^1]: note", '<li id="note.1">'),
        ("```py\nimport os\n```", '<span class="hl-keyword">import</span>'),
        ("==marked== %% hidden %%", "<p><mark>marked</mark></p>"),
        ("[" * 300_000, "shown as it was written"),
    ],
    ids=lambda value: value[:14],
)
def test_renders_what_obsidian_does(markdown, html):
    assert html in rendered(markdown)


def test_made_up_verdict_from_a_client_breaks_no_page():
    sent = {
        "status": [],
        "citations": [1, {"commit": {}}],
        "evidence": [{"line": -5, "status": "stale", "commits": [{"id": 1}]}],
    }
    assert 'data-status="unknown"' in rendered("text", {"a.md": received_verdict("a.md", sent)})


def test_no_route_reads_outside_the_vault(repo, reader, tmp_path):
    (tmp_path / "outside.md").write_text("far away")
    repo.write({"code.md": "far away", "wiki/.vault.toml": "# far away", "wiki/.hidden/a.md": "far away"})
    for name in ("link.md", "link.png"):
        (repo.path / "wiki" / name).symlink_to(tmp_path / "outside.md")
    repo.commit(
        {
            "wiki/index.md": f"---\nfiles: [../outside.md, {tmp_path}/outside.md]\n---\n![[link]] ![[link.png]] ![[../code.md]]"
        }
    )
    paths = [
        "",
        "link.html",
        "../code.html",
        "../code.md",
        "%2e%2e/code.md",
        ".vault.toml",
        ".hidden/a.html",
        "_/static/../../../code.md",
    ]
    paths += [
        f"_/static/{tmp_path}/outside.md",
        "_/source/0/index.html",
        "_/source/1/index.html",
        "_/search.json?q=far",
        "%00",
        "%ff",
    ]
    with reader(repo) as url:
        for path in paths:
            reply = get(url, path.replace("%00", "x") if "some/base" in url else path)
            assert "far away" not in reply.body
            assert reply.status < 500


def test_server_sets_a_strict_policy_and_checks_the_host(shop):
    with served(shop) as url:
        policy = get(url, "").getheader("content-security-policy")
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert get(url, "", host="rebound.invalid").status == 421
        assert get(url, "_/graph-data.js").getheader("cross-origin-resource-policy") == "same-origin"


def test_export_holds_back_what_sync_would_and_its_links_lead_somewhere(shop, tmp_path):
    site = tmp_path / "site"
    shop.write(
        {
            "wiki/later.md": "# Later",
            "wiki/odd & 100%.md": "# Odd\n## Ünï code\nx ^b\n\n[[odd & 100%#Ünï code]] [[#^b]] [[drafts/d]]",
        }
    )
    shop.vault("export", site)
    config = shop.read("wiki/.vault.toml") + 'unpublished = ["drafts/", "later.md"]\n'
    hidden = {"wiki/drafts/d.md": "classified", "wiki/key.md": f"classified {SECRET}", "wiki/ignored.md": "classified"}
    shop.write(
        {
            **hidden,
            "wiki/.vault.toml": config,
            ".gitignore": "ignored.md",
            "wiki/key.txt": f"classified {SECRET}",
            "wiki/e.md": "![[d]] ![[key]] ![[ignored]] <a href='key.txt'>raw</a>",
        }
    )
    (site / "CNAME").write_text("mine")
    assert "held back: key.md" in shop.vault("export", site, expect=1).stderr
    assert not any(b"classified" in file.read_bytes() for file in site.rglob("*") if file.is_file())
    assert not (site / "later.html").exists()
    assert (site / "CNAME").exists()
    lychee = os.path.join(os.path.dirname(sys.executable), "lychee")
    shop.run(lychee, "--offline", "--no-progress", "--include-fragments", f"{site}/**/*.html")
    assert "no export wrote" in shop.vault("export", "shop", expect=1).stderr
