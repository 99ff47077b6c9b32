import os
import sqlite3
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vault.search.index import SearchIndex
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import Snapshot, memory_snapshot


def snapshot_of(pages):
    return memory_snapshot({path: text.encode() if isinstance(text, str) else text for path, text in pages.items()})


def indexed(pages, index=None):
    index, snapshot = index or SearchIndex(), snapshot_of(pages)
    index.update(snapshot, PageCache().graph(snapshot))
    return index


def paths(index, query):
    return [passage.path for passage in index.search(query)]


@pytest.mark.parametrize(
    ("query", "text", "marked"),
    [
        ("sync vault", "Call `syncVault` first.", ["syncVault"]),
        ("sync vault", "Call `sync_vault` first.", ["sync_vault"]),
        ("syncVault", "We sync vault pages.", ["sync vault"]),
        ("syncvault", "Call `SYNC_VAULT` first.", ["SYNC_VAULT"]),
        ("html page", "See parseHTMLPage.", ["HTMLPage"]),
        ("retries", "It will retry.", ["retry"]),
        ("syncing", "It is synced.", ["synced"]),
        ("recov", "After recovery.", ["recovery"]),
        ("cafe", "Au Cafe\u0301.", ["Cafe\u0301"]),
        ("STRASSE", "Die Straße.", ["Straße"]),
        ("链接", "使用内部链接来连接笔记。", ["链接"]),
        ("图", "打开关系图谱。", ["图"]),
        ("git同步", "用Git来同步。", ["Git", "同步"]),
        ("リンク", "内部リンクを作る。", ["リンク"]),
        ("ｸﾞﾗﾌ", "グラフビューを開く。", ["グラフ"]),
        ("동기화", "동기화를 켭니다.", ["동기화"]),
        ("인증", "사용자인증을 처리합니다.", ["인증"]),
        ("인증", unicodedata.normalize("NFD", "사용자인증"), [unicodedata.normalize("NFD", "인증")]),
        ("플러그인을 설치하는 방법", "플러그인 설치가 끝났다.", ["플러그인", "설치"]),
        ("api", "API를 호출한다.", ["API"]),
        ("什么是别名？", "给笔记起别名。", ["别名"]),
        ("如何", "如何开始。", ["如何"]),
        ("how does the cache work?", "A cache of pages.", ["cache"]),
        ("what happens when it crashes", "After a crash.", ["crash"]),
        ("billing.py", "---\nfiles: [src/billing.py]\n---\n", ["billing", "py"]),
    ],
)
def test_query_finds_and_marks(query, text, marked):
    [found] = indexed({"p.md": text, "q.md": "Nothing here. 接链"}).search(query)
    assert (found.path, found.partial) == ("p.md", False)
    assert [piece for piece, is_match in found.pieces() if is_match] == marked


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("secret", "Shown %% secret %% and <!-- secret -->."),
        ("example", "A [link](https://example.com)."),
        ("abc123", "---\ngrounded:\n  - a.py abc123\n---\nText."),
        ("결과", "결정을 내린다."),
        ("カラス", "ガラスの窓"),
        ('"retry budget"', "The budget for a retry."),
    ],
)
def test_query_does_not_find(query, text):
    assert all(found.partial for found in indexed({"p.md": text}).search(query))


def test_name_ranks_above_heading_and_heading_above_text():
    pages = {
        "a.md": "A session, a session, and one more session.",
        "b.md": "# Login\n\n## Session\n\nIt ends.",
        "c.md": "# Session storage\n\nRows.",
        "d.md": "---\naliases: Session\n---\nA visit.",
    }
    assert paths(indexed(pages), "session") == ["d.md", "c.md", "b.md", "a.md"]


def test_words_in_a_row_rank_above_words_apart():
    pages = {"a.md": "budget one two retry", "b.md": "one two retry budget"} | {f"{n}.md": "other" for n in range(5)}
    assert paths(indexed(pages), "retry budget") == ["b.md", "a.md"]


def test_some_words_will_do_only_when_no_page_has_all():
    index = indexed({"a.md": "red green", "b.md": "red", "c.md": "可以恢复已删除的文件。"})
    assert paths(index, "red green") == ["a.md"]
    assert [(found.path, found.partial) for found in index.search("red green blue")] == [("a.md", True), ("b.md", True)]
    assert paths(index, "如何恢复文件") == ["c.md"]


@pytest.mark.parametrize(("start", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_passage_has_its_line_heading_and_plain_text(start, end):
    lines = [
        "---",
        "tags: x",
        "---",
        "# Cart",
        "%% two",
        "lines %%",
        "## Tax",
        "",
        "- **VAT** is in [[rates|a table]].",
    ]
    [found] = indexed({"p.md": start + end.join(lines)}).search("vat")
    assert (found.title, found.heading, found.line, found.snippet) == ("Cart", "Tax", 9, "VAT is in a table.")


def test_snippet_of_a_long_line_is_short_and_holds_the_match():
    [found] = indexed({"p.md": "word " * 5000 + "needle " + "word " * 5000}).search("needle")
    assert "needle" in found.snippet
    assert len(found.snippet) < 400


def test_odd_pages_do_not_stop_the_rest(tmp_path):
    name = os.fsdecode(b"caf\xe9.md")
    pages = {name: "needle", "empty.md": "", "binary.md": b"\xff\0 needle", "yaml.md": "---\na: [\n---\nneedle"}
    index = indexed(pages, SearchIndex(tmp_path / "index"))
    assert sorted(paths(index, "needle")) == ["binary.md", name, "yaml.md"]
    assert paths(index, "empty") == ["empty.md"]


@given(st.text() | st.lists(st.sampled_from([*'"*():^-{}+ \0「」', "AND", "NOT", "NEAR", "body", "链"])).map("".join))
def test_no_query_is_a_syntax_error(query):
    for found in indexed({"p.md": "body AND NOT near 链接"}).search(query):
        assert "".join(piece for piece, _ in found.pieces()) == found.snippet


_TEXTS = st.lists(st.sampled_from(["red", "green", "\n# red\n", "redGreen"]), max_size=5).map(" ".join)


@settings(max_examples=30)
@given(st.lists(st.dictionaries(st.sampled_from(["a.md", "b.md", "red.md"]), _TEXTS), min_size=2, max_size=4))
def test_updated_index_answers_as_a_new_one_does(states):
    kept = SearchIndex()
    for pages in states:
        for query in ("red", "red green"):
            assert indexed(pages, kept).search(query) == indexed(pages).search(query)


def test_only_changed_pages_are_read_again(tmp_path):
    indexed({"a.md": "one", "b.md": "two"}, SearchIndex(tmp_path / "index")).close()
    now, read = snapshot_of({"a.md": "one", "b.md": "three"}), []
    index = SearchIndex(tmp_path / "index")
    index.update(Snapshot(now.files, lambda path, limit: read.append(path) or now.read(path)), PageCache().graph(now))
    assert (read, paths(index, "one"), paths(index, "two")) == (["b.md"], ["a.md"], [])


def _set_other_version(file):
    database = sqlite3.connect(file)
    database.execute("PRAGMA user_version = 7")
    database.close()


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(b"not a database" * 100),
        lambda file: file.write_bytes(file.read_bytes()[:5000]),
        lambda file: (file.unlink(), file.mkdir()),
        _set_other_version,
    ],
    ids=["overwritten", "cut short", "unwritable", "other version"],
)
def test_damaged_file_changes_no_answer(tmp_path, damage):
    file = tmp_path / "index"
    indexed({"a.md": "needle"}, SearchIndex(file)).close()
    damage(file)
    assert paths(indexed({"a.md": "needle"}, SearchIndex(file)), "needle") == ["a.md"]


def test_indexes_that_share_a_file_each_answer_for_their_own_snapshot(tmp_path):
    indexes = {name: indexed({name: "needle"}, SearchIndex(tmp_path / "index")) for name in ("a.md", "b.md")}
    names = list(indexes) * 10
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: paths(indexes[name], "needle"), names)) == [[name] for name in names]
