import json
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkgraph.findings import introduced
from tests.support import Folder
from vault.git.file_lists import INDEX
from vault.lint import linter
from vault.workspace import folder_scan
from vault.workspace.caches import Caches
from vault.workspace.location import location_at
from vault.workspace.workspace import Workspace

NAMES = st.sampled_from(["index.md", "a.md", "b.md", "x/a.md", "x/c.md", "y/c.md", "B.md", "p.png"])
LINES = st.sampled_from(
    ["[[a]]", "[[b]]", "[[c]]", "[[x/c#One]]", "[[a#Two]]", "# One", "# Two", "![[p.png]]", "[z](../b.md)"]
)
TEXT = st.lists(LINES, max_size=4).map("\n\n".join)
CONFIGS = st.sampled_from(["", 'preset = "wiki"', 'ignore = "x/"', '[rules]\norphan = "error"'])


def rules(report, *others):
    return [(item["rule"], item["severity"]) for item in report["findings"] if item["rule"] not in ("orphan", *others)]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.just("write"), NAMES, TEXT)
        | st.tuples(st.just("write"), st.just(".vault.toml"), CONFIGS)
        | st.tuples(st.sampled_from(["rename", "same size", "delete"]), NAMES, NAMES)
        | st.tuples(
            st.just("truncate"), st.sampled_from(["pages.cache", "recent-pages.cache", "stats.cache"]), st.floats(0, 1)
        ),
        min_size=5,
        max_size=15,
    ),
    st.booleans(),
)
def test_cache_never_changes_an_answer(steps, trusting):
    """`trusting` lets the cache believe a timestamp at once. Otherwise every edit is within one tick of the last."""
    with tempfile.TemporaryDirectory() as root, pytest.MonkeyPatch.context() as patch:
        vault = Folder(root).write({"a.md": "[[b]] [[c]]", "b.md": "# One"})
        location = location_at(vault.path)
        patch.setattr(folder_scan, "_SETTLED_NS", 0 if trusting else folder_scan._SETTLED_NS)
        for action, name, value in steps:
            file = (location.state_dir if action == "truncate" else vault.path) / name
            if action == "write":
                vault.write({name: value})
            elif file.exists():
                damage(action, file, value, vault.path)
            assert linter.lint(Workspace(location)) == linter.lint(Workspace(location, caches=Caches(None)))


def damage(action, file, value, root):
    if action == "truncate":
        os.truncate(file, int(file.stat().st_size * value))
    elif action == "rename":
        Path(root, value).parent.mkdir(exist_ok=True)
        file.replace(root / value)
    elif action == "delete":
        file.unlink()
    else:
        before = file.stat()
        file.write_bytes(file.read_bytes().translate(bytes.maketrans(b"abc", b"bca")))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@settings(max_examples=60)
@given(st.dictionaries(NAMES, TEXT, min_size=2), st.dictionaries(NAMES, st.none() | TEXT, max_size=2), CONFIGS)
def test_hook_finds_what_linting_both_versions_whole_would(files, changes, config):
    with tempfile.TemporaryDirectory() as root:
        repo = Folder(root)
        repo.git("init", "-q")
        repo.commit({".vault.toml": config, **files})
        repo.write({path: text for path, text in changes.items() if text is not None or path in files}).git("add", "-A")
        location = location_at(repo.path)
        now = Workspace(location, INDEX)
        head = linter.head_of(now)
        checker = linter.Linter(now)
        after = checker.findings(checker.whole_scope(lambda: head))
        before = checker.findings(linter.Linter(head).whole_scope(lambda: None))
        assert linter.lint(Workspace(location, INDEX)).findings == introduced(
            after, before, linter.renamed_files(head, now)
        )


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"b.md": None}, "removes b.md"),
        ({"b.md": None, "c.md": "# Part\n"}, "renames it to c.md"),
        ({"b.md": "# Parts\n"}, "removes that heading"),
    ],
)
def test_change_breaks_a_link_in_an_untouched_page_and_old_problems_do_not_count(repo, change, words):
    start = repo.commit({"a.md": "[[b#Part]]\n", "b.md": "# Part\n", "old.md": "---\na: [\n---\n"})
    repo.write({**change, "old.md": "---\n\na: [\n---\nedited"})
    assert repo.json("lint", "--staged")["findings"] == []
    repo.git("add", "-A")
    staged = repo.json("lint", "--staged", expect=1)
    assert rules(staged) == [("broken-link", "error")]
    assert words in json.dumps(staged)
    repo.commit()
    assert repo.json("lint", "--since", start, expect=1) == staged


def test_settings_as_people_type_them(folder):
    folder.write(
        {
            ".vault.toml": '\ufeffIgnore = "Templates\\\\"\r\n[Rules]\r\nWanted_Page = "ERROR"\r\norphan = false\r\n',
            ".obsidian/app.json": '\ufeff{"userIgnoreFilters": ["archive/", "/^tmp\\\\d/"]}',
            **dict.fromkeys(["a.md", "templates/t.md", "Archive/o.md", "tmp1.md"], "[[none]]"),
        }
    )
    assert [(item["path"], item["severity"]) for item in folder.json("lint", expect=1)["findings"]] == [
        ("a.md", "error")
    ]


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("preset = wiki", "line 1"),
        ("ignor = []", "did you mean `ignore`"),
        ('[rules]\norphans = "off"', "did you mean `orphan`"),
        ("version = 2", "upgrade"),
    ],
)
def test_wrong_setting_names_its_cause(folder, config, words):
    assert words in folder.write({".vault.toml": config}).vault("lint", expect=2).stderr


def test_formats_and_no_control_character_reaches_a_terminal_or_an_annotation(repo):
    repo.write({"wiki/.vault.toml": "", "wiki/a,\x1b[2J\n::error::b.md": "x\n ![[\x1b]0;t\x07%.png]]"})
    text, github, sarif = (
        repo.vault("-C", "wiki", "lint", "--format", name, expect=1).stdout for name in ("text", "github", "sarif")
    )
    assert all(char.isprintable() for char in (text + github).replace("\n", ""))
    assert "b.md:2:2: warning[missing-attachment]" in text
    assert all(
        line.startswith(("::error file=wiki/a%2C", "::warning file=", "::notice file=")) for line in github.splitlines()
    )
    place = json.loads(sarif)["runs"][0]["results"][-1]["locations"][0]["physicalLocation"]
    assert place["region"] == {"startLine": 2, "startColumn": 2}
    assert place["artifactLocation"]["uri"].startswith("wiki/a%2C%1B")


def test_symlink_is_never_followed(folder, tmp_path):
    (tmp_path / "outside.md").write_text("[[leak]]")
    (folder.path / "a.md").symlink_to(tmp_path / "outside.md")
    assert rules(folder.json("lint")) == [("unreadable", "warning")]


def test_large_vault_gives_the_same_answer_through_workers(folder):
    folder.write({f"{number}.md": f"[[{number + 1}]]" for number in range(700)})
    assert [item["path"] for item in folder.json("lint", "--no-cache")["findings"]] == ["0.md", "699.md"]
