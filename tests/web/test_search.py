"""The search box, and that an export's own search answers as `vault search` does."""

import random
import shutil
import unicodedata

import pytest
from playwright.sync_api import expect

from tests.support import FIXTURES, page
from tests.web.conftest import served

PAGES = {
    ".vault.toml": "",
    "index.md": page("Home", "\n\n".join(f"Paragraph {number}." for number in range(80))),
    "empty.md": "",
    "engine.md": "---\naliases: [Motor]\ntags: [parseHTMLPage]\n---\n# Engine\n\nIntro.\n\n## Rendering\n\nPages are rendered by `sync_vault` with URLs.",
    "de.md": page("Wege", "Einleitung.\n\n## Die Straße\n\nDas Café in Łódź, und ΟΔΟΣ. İstanbul ﬁne."),
    "he.md": page("עברית", "פתיחה.\n\n## ברכה\n\nשָׁלוֹם עולם"),
    "ar.md": page("عربي", "مقدمة.\n\n## تحية\n\nمَرْحَبًا بالعالم"),
    "中文/zh.md": page("笔记", "开头。\n\n## 内部链接\n\n可以恢复已删除的文件，用Git来同步。𠮷野家"),
    "ko.md": page("문서", "소개.\n\n## 로그인\n\n사용자인증을 처리합니다. " + unicodedata.normalize("NFD", "플러그인 설치")),
    "ja.md": page("日本語", "はじめに。\n\n## 表示\n\nグラフビューを開く。"),
    "th.md": page("ไทย", "บทนำ\n\n## ภาษา\n\nการเชื่อมโยงภายใน हिन्दी खोज"),
}  # fmt: skip
LANDINGS = {
    "how does rendering work": "engine.html#rendering",
    "Die Straße": "de.html#die-straße",
    "strasse": "de.html#die-straße",
    "lodz οδος": "de.html#die-straße",
    "שלום": "he.html#ברכה",
    "مرحبا": "ar.html#تحية",
    "如何恢复文件": "中文/zh.html#内部链接",
    "인증": "ko.html#로그인",
    "플러그인을 설치하는 방법": "ko.html#로그인",
    "ｸﾞﾗﾌ": "ja.html#表示",
    "เชื่อมโยง": "th.html#ภาษา",
    "syncVault": "engine.html#rendering",
}


def answers(tab, queries):
    """What the search box lists for each query."""
    return tab.evaluate(
        """async queries => {
          const [input, list] = [".search input", ".search .results"].map(name => document.querySelector(name));
          const found = {};
          for (const query of queries) {
            const listed = new Promise(done => new MutationObserver((_, observer) => done(observer.disconnect())).observe(list, {childList: true}));
            input.value = query;
            input.dispatchEvent(new Event("input"));
            await listed;
            found[query] = [...list.children].map(row => [decodeURIComponent(row.getAttribute("href") ?? "").slice(2), row.innerHTML]);
          }
          return found;
        }""",
        queries,
    )


def test_export_on_disk_gives_the_servers_pages_order_headings_and_marks(tab, folder, tmp_path):
    shutil.copytree(FIXTURES / "shop/wiki", folder.path / "shop", ignore=shutil.ignore_patterns(".*"))
    folder.write(PAGES).vault("export", tmp_path / "site")
    words, chance = " ".join(folder.pages()[path] for path in sorted(folder.pages())).split(), random.Random(1)
    starts = chance.sample(range(len(words)), 80)
    queries = [" ".join(words[start : start + chance.randint(1, 3)]) for start in starts]
    queries += [*LANDINGS, "motor", "empty", '"html page"', "p", "cart zebra", "中文", "𠮷", "constructor", "(*", "왜"]
    with served(folder) as url:
        tab.goto(url)
        from_server = answers(tab, queries)
    tab.goto((tmp_path / "site/index.html").as_uri())
    from_export = answers(tab, queries)
    assert from_export == from_server
    assert {query: from_export[query][1][0] for query in LANDINGS} == LANDINGS


@pytest.mark.parametrize("reader", ["serve", "export"], indirect=True)
def test_search_keeps_the_readers_place_and_enter_opens_only_this_querys_hit(tab, folder, reader):
    folder.git("init", "-q")
    folder.commit(PAGES)
    with reader(folder) as url:
        tab.goto(url)
        tab.get_by_text("Paragraph 50.").scroll_into_view_if_needed()
        place = tab.evaluate("scrollY")
        tab.keyboard.press("/")
        tab.keyboard.type("strasse")
        expect(tab.get_by_role("option")).to_contain_text("de.md")
        assert tab.evaluate("scrollY") == place > 0
        retype = """(input, query) => {
          input.value = query;
          input.dispatchEvent(new Event("input"));
          input.dispatchEvent(new KeyboardEvent("keydown", {key: "Enter"}));
        }"""
        tab.get_by_role("combobox").evaluate(retype, "")
        expect(tab.get_by_role("listbox")).to_be_hidden()
        tab.keyboard.type("strasse")
        expect(tab.get_by_role("option")).to_contain_text("de.md")
        tab.get_by_role("combobox").evaluate(retype, "rendering")
        expect(tab).to_have_url(f"{url}engine.html#rendering")
        tab.go_back()
        expect(tab).to_have_url(url)
        tab.wait_for_function("place => scrollY === place", arg=place)
