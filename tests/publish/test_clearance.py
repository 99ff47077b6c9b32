"""The decision on what may leave, and what is taken out of a page, as pure functions."""

import json

import pytest

from tests.publish.test_what_must_hold import SECRET
from vault.publish.clearance import Clearance, Facts, VaultVersion
from vault.publish.content_checks import content_hold, is_marked_private
from vault.publish.redaction import redacted, without_any_comment
from vault.workspace.page_cache import PageCache
from vault.workspace.snapshot import memory_snapshot

FILES = ["index.md", "diary.md", "drafts/plan.md", "My Drafts/Été 2.md", "drafts/chart.png", "config.json"]


def decide(committed=None, work_tree=None, renames=None, unreadable=None):
    return Clearance(
        Facts(
            committed or VaultVersion(FILES), work_tree or VaultVersion(FILES), renames or {}, unreadable or {}, "wiki/"
        )
    )


@pytest.fixture
def clearance():
    version = VaultVersion(FILES, ["drafts/"], {"diary.md", "My Drafts/Été 2.md", "config.json"})
    return decide(version, version)


@pytest.mark.parametrize(
    "text",
    [
        "---\npublish: false\n---\n",
        "---\nPublish: FALSE\n---\n",
        "---\npublish: No # not yet\n---\n",
        "---\n'publish': \"off\"\n---\n",
        "---\npublish:\n  - false\n---\n",
        "---\n{title: A, publish: false}\n---\n",
        "\ufeff---\r\npublish: false\r\n---\r\n",
        "---\ntitle: a: b: [\npublish: false\n---\n",
        "---\npublish: true\npublish: false\n---\n",
        "---\npublish:false\n---\n",
        "---\npublish: false\n\n# The closing line was forgotten\n",
        "\n---\npublish: false\n---\n",
        "---\npublish: false\nx: " + "[" * 99 + "]" * 99 + "\n---\n",
    ],
)
def test_publish_false_counts_however_it_is_typed(text):
    assert is_marked_private(text.encode())


@pytest.mark.parametrize(
    "text",
    [
        "---\npublish: true\ndraft: false\n---\n",
        "---\npublish:\n---\nfalse\n",
        "---\npublish: november\ndraft: no\n---\n",
        "---\nnpm:\n  publish: false\n---\n",
        "---\nrepublish: false\nbad: [\n---\n",
        "# Settings\n\n```yaml\n---\npublish: false\n---\n```\n",
    ],
)
def test_page_that_only_resembles_a_private_one_is_not_private(text):
    assert not is_marked_private(text.encode())


@pytest.mark.parametrize("side", ["committed", "work_tree"])
def test_either_version_makes_a_file_private(side):
    decided = decide(**{side: VaultVersion(FILES, ["Drafts/"], {"diary.md"})})
    assert decided.private == {"diary.md", "drafts/plan.md", "drafts/chart.png"}
    assert decided.is_private("drafts/not-written-yet.md")


def test_exception_in_one_version_does_not_undo_the_rule_in_the_other():
    decided = decide(VaultVersion(FILES, ["drafts/*"]), VaultVersion(FILES, ["drafts/*", "!drafts/plan.md"]))
    assert "drafts/plan.md" in decided.private
    assert decided.notes() == ["the last commit keeps 1 page private, until you commit your change"]


@pytest.mark.parametrize(("old", "new"), [("a.md", "drafts/a.md"), ("drafts/a.md", "a.md")])
def test_renamed_page_is_private_under_both_names(old, new):
    decided = decide(VaultVersion([old], ["drafts/"]), VaultVersion([new], ["drafts/"]), {old: new})
    assert decided.private == {old, new}


def test_private_page_is_never_listed_as_held():
    decided = decide(VaultVersion(FILES, ["drafts/"]), unreadable={"drafts/plan.md": "why", "index.md": "why"})
    assert decided.held == {"index.md": "why"}


def test_file_whose_name_holds_a_secret_is_private_and_the_note_does_not_repeat_it():
    decided = decide(work_tree=VaultVersion([f"{SECRET}.md"]))
    [note] = decided.notes()
    assert decided.private == {f"{SECRET}.md"}
    assert SECRET not in note


@pytest.mark.parametrize(
    "line",
    [
        f"Use the new token {SECRET}",
        "Edit diary.md.",
        "Edit wiki/Diary.md",
        "Edit ../diary.md",
        "Update drafts/plan",
        "see https://example.com/o/r/blob/main/wiki/drafts/chart.png",
        "writing my drafts/été 2.md",
        "Remove wiki/drafts/long-gone.md",
    ],
)
def test_line_with_a_secret_or_a_private_path_may_not_be_quoted(clearance, line):
    assert not clearance.may_quote(line)


@pytest.mark.parametrize(
    "line", ["Keep a diary", "Edit index.md", "Edit src/diary.md", "Edit my-diary.md", "drafts/plan.py", "config.json"]
)
def test_innocent_line_may_be_quoted(clearance, line):
    assert clearance.may_quote(line)


def test_remote_with_a_token_in_its_path_names_no_forge(clearance):
    assert clearance.forge(f"https://example.com/{SECRET}/shop.git") is None
    assert clearance.forge(f"https://me:{SECRET}@example.com/us/shop.git")[:2] == ("example.com", "us/shop")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("a.canvas", json.dumps({"nodes": [{"type": "text", "text": f"key:\n{SECRET}"}]}).encode()),
        ("a.json", f'"\\u0067{SECRET[1:]}"'.encode()),
        ("a.md", SECRET.replace("_", "\\_").encode()),
        ("a.md", SECRET.replace("_", "&#95;").encode()),
        ("a.md", f"**{SECRET[:9]}**{SECRET[9:]}".encode()),
        ("a.svg", f"<svg><text>{SECRET}</text></svg>".encode()),
        ("a.png", b"\x89PNG\0tEXt\0" + SECRET.encode()),
        ("a.txt", SECRET.encode("utf-16")),
    ],
)
def test_secret_is_found_as_a_reader_would_see_it(path, content):
    assert "GitHub token" in content_hold(path, content).reason


def test_text_attachment_that_names_a_private_page_is_held(clearance):
    assert clearance.hold("map.svg", b'<a href="drafts/plan.md"/>') == "names an unpublished file"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("a %%x%% b", "a  b"),
        ("a\n%%\nx\n%%\nb", "a\n\n\n\nb"),
        ("> a %%x\n> y%% b", "> a \n>  b"),
        ("a %% x\n\n# y\n", "a \n\n\n"),
        ("---\ntitle: A %%x%%\nb: c %%y\n---\nd", "---\ntitle: A \nb: c \n---\nd"),
        ("[[b|c %%x%%]] <img alt='%%y%%'> `%%z%%`", "[[b|c ]] <img alt=''> `%%z%%`"),
        ("`%%` and\n\n```\n%% code\n```\n", "`%%` and\n\n```\n%% code\n```\n"),
    ],
)
def test_comment_goes_closed_or_not_and_every_line_keeps_its_number(written, shown):
    assert without_any_comment(written.encode()).decode() == shown


def test_page_too_complex_to_parse_loses_all_from_its_first_mark():
    assert without_any_comment(b"a %%x%% " + b"[" * 300_000) == b"a "


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("[[plan#Cuts|the plan]] ![[diary]]", "[[(unpublished)|the plan]] ![[(unpublished)]]"),
        ("[drafts/plan.md](drafts/plan.md)", "[(unpublished)]((unpublished))"),
        ('---\nup: "[[diary]]"\n---\n', '---\nup: "[[(unpublished)]]"\n---\n'),
        ('<img src="drafts/chart.png">', '<img src="(unpublished)">'),
        ("a %% [[diary]] %% [[index]]", "a  [[index]]"),
    ],
)
def test_private_name_is_taken_out_of_a_page(clearance, written, shown):
    graph = PageCache().graph(memory_snapshot(dict.fromkeys(FILES, b"") | {"index.md": written.encode()}))
    assert redacted("index.md", written, graph, clearance) == shown
