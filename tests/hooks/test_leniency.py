"""The hook refuses only what the commit did."""

import os
import shutil
import sys

import pytest

from tests.hooks.commits import BAD, NOT_CHECKED, commit, commit_all, script
from tests.safety.repository_kinds import KINDS, turn_into_submodule
from tests.support import FIXTURES, PROJECT, Folder, page

CRASH = "from vault.lint import linter; linter.Linter.introduced = lambda *_: 1 / 0"
NO_LIBRARY = "import sys; sys.modules['tomllib'] = None"
NO_ROOM = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))"
LATER_RULE = '[rules]\nlater-rule = "off"\n'
STRICT = '[rules]\nunreadable = "error"\norphan = "error"\nmissing-attachment = "error"\n'


@pytest.fixture(params=["current", "released"])
def hooked(request, guarded):
    """The wiki with our script, or with the one that the first release installed."""
    if request.param == "released":
        shutil.copyfile(FIXTURES / "released/pre-commit.sh", guarded.path / ".git/hooks/pre-commit")
    return guarded


@pytest.mark.parametrize(
    ("trouble", "words"),
    [(CRASH, "ZeroDivisionError"), (NO_LIBRARY, "`tomllib` is missing")],
    ids=["crash", "no library"],
)
def test_failure_of_ours_is_told_and_lets_the_commit_through(hooked, trouble, words):
    said = commit_all(hooked, {"wiki/b.md": "# Edited\n"}, env={"WARM_FIRST": trouble})
    assert NOT_CHECKED in said
    assert words in said


def test_settings_that_were_broken_before_stop_the_check_and_a_new_fault_in_them_is_refused(hooked):
    hooked.commit({"wiki/.vault.toml": LATER_RULE})
    assert "unknown rule `later-rule`" in commit_all(hooked, {"app.py": "1"})
    assert NOT_CHECKED in commit_all(hooked, {"wiki/.vault.toml": f"# A comment\n{LATER_RULE}"})
    assert "cannot be read" in commit_all(hooked, {"wiki/.vault.toml": f"{LATER_RULE}["}, expect=1)


@pytest.mark.parametrize(
    "change",
    [
        {"wiki/.vault.toml": LATER_RULE},
        {"wiki/.vault.toml": b"# caf\xe9"},
        {"wiki/.obsidian/app.json": '{"userIgnoreFilters": ["/(/"]}'},
    ],
)
def test_commit_that_breaks_the_settings_is_refused(guarded, change):
    assert "commit refused" in commit_all(guarded, change, expect=1)


def test_settings_that_are_not_in_the_commit_cannot_refuse_it(guarded):
    said = commit_all(guarded, {".gitignore": ".obsidian\n", "wiki/.obsidian/app.json": '{"alwaysUp'})
    assert f"{NOT_CHECKED}: .obsidian/app.json" in said


def test_merge_is_not_blamed_for_settings_that_the_other_side_broke(guarded):
    guarded.git("switch", "-qc", "side")
    guarded.commit({"wiki/.vault.toml": LATER_RULE})
    guarded.git("switch", "-q", "main")
    guarded.git("merge", "-q", "--no-ff", "--no-commit", "side")
    assert NOT_CHECKED in commit(guarded).stderr


def test_source_that_has_gone_lets_the_commit_through(folder, warm):
    wiki = warm.folder(folder.path)
    wiki.vault("init", ".")
    wiki.git("config", "groundvault.source", "../gone")
    assert "gone is not a git repository" in commit_all(wiki, {"a.md": page("A", files=["a.py"])})


def test_full_disk_changes_no_verdict_and_refuses_nothing_by_itself(guarded):
    assert commit_all(guarded, {"wiki/b.md": "# Edited\n"}, env={"WARM_FIRST": NO_ROOM}) == ""
    guarded.write({"wiki/a.md": "[[b]] ![[only-a-warning.png]]"})
    guarded.run("sh", "-c", "git commit -qam change 2>/dev/full")
    commit_all(guarded, {"wiki/a.md": BAD}, env={"WARM_FIRST": NO_ROOM}, expect=1)


@pytest.mark.parametrize(
    "python", [f'exec "{sys.executable}" -S "$@"', "kill -SEGV $$", None], ids=["without groundvault", "killed", "gone"]
)
def test_interpreter_that_cannot_run_us_lets_the_commit_through(guarded, python):
    if python:
        script(guarded, ".git/python", python)
    guarded.git("config", "groundvault.python", guarded.path / ".git/python")
    assert NOT_CHECKED in commit_all(guarded, {"wiki/a.md": BAD})


def test_check_run_by_hand_still_fails_if_it_cannot_run(wiki):
    wiki.commit({"wiki/.vault.toml": LATER_RULE})
    wiki.vault("lint", "--staged", expect=2)


def test_pre_commit_framework_is_as_strict_and_as_lenient(wiki, warm):
    tools = {"PATH": os.pathsep.join([str(warm.bin), os.path.dirname(sys.executable), os.environ["PATH"]])}
    ours = (PROJECT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")
    indented = "".join(f"  {line}\n" for line in ours.splitlines())
    wiki.commit({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n{indented}"})
    wiki.run("pre-commit", "validate-manifest", PROJECT / ".pre-commit-hooks.yaml", env=tools)
    wiki.run("pre-commit", "install", "-t", "pre-commit", "-t", "pre-merge-commit", env=tools)
    assert "broken-link" in commit_all(wiki, {"wiki/b.md": None}, env=tools, expect=1)

    wiki.git("switch", "-qc", "side")
    wiki.commit()
    wiki.git("switch", "-q", "main")
    wiki.git("merge", "-q", "--no-ff", "--no-edit", "side", env=tools)

    wiki.commit({"wiki/.vault.toml": "version = 99"})
    assert commit_all(wiki, {"app.py": "1"}, env=tools).count(NOT_CHECKED) == len(["lint", "check", "stale"])


@pytest.mark.parametrize("name", ["encrypted", "pages in LFS"])
def test_pages_behind_a_filter_are_named_and_not_blamed(name, warm, tmp_path, request):
    if KINDS[name].needs_new_git:
        request.getfixturevalue("new_git")
    repo = KINDS[name].make(tmp_path / "repo", [{".vault.toml": STRICT, "index.md": "[[a]]", "a.md": "A"}])
    warm.folder(repo.path).vault("hook", "install")
    said = commit_all(repo, {"index.md": "[[a]] [[new]]", "new.md": "New", ".vault.toml": f"{STRICT}\n"})
    assert "index.md:1:1: note[unreadable] this is stored through the git filter" in said
    assert "new.md:1:1: note[orphan]" in said


def test_problem_is_not_new_just_because_the_earlier_page_cannot_be_fetched(warm, tmp_path):
    files = {".vault.toml": STRICT, "index.md": "[[old]]", "far/old.md": BAD, "far/other.md": "[[index]]"}
    repo = KINDS["blobless and offline"].make(tmp_path / "repo", [files])
    warm.folder(repo.path).vault("hook", "install")
    repo.write({"far/old.md": f"{BAD}Edited"}).git("add", "--sparse", "far/old.md")
    assert "its earlier version cannot be read" in commit(repo).stderr
    commit_all(repo, {"index.md": f"{BAD}[[old]]"}, expect=1)


def test_folder_that_becomes_a_submodule_breaks_no_link(guarded):
    links = "[[b]] [[c#Part]] ![[one.png]] [code](../lib/x.py)"
    inner = {"wiki/shared/c.md": "# Part", "wiki/shared/one.png": "1", "wiki/shared/two.png": "2", "lib/x.py": ""}
    guarded.commit({"wiki/.vault.toml": STRICT, "wiki/a.md": links, **inner})
    turn_into_submodule(guarded, "wiki/shared")
    turn_into_submodule(guarded, "lib")
    commit(guarded)
    commit_all(guarded, {"wiki/a.md": f"{links} ![[two.png]]"})
    commit_all(guarded, {"wiki/a.md": f"{links} ![[three.png]]"}, expect=1)


def test_what_is_staged_in_a_vault_that_became_a_submodule_does_not_refuse_a_commit_around_it(hooked):
    turn_into_submodule(hooked, "wiki")
    Folder(hooked.path / "wiki").write({"a.md": BAD}).git("add", "-A")
    assert "is in another repository" in commit(hooked).stderr
    hooked.vault("hook", "uninstall")
    assert commit(hooked, "--allow-empty").stderr == ""
