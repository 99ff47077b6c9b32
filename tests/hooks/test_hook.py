import os
import sys

import pytest

from tests.support import PROJECT, Folder

BAD = "---\na: [\n---\n"
TOOLS = {"PATH": os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]}


@pytest.fixture
def wiki(repo):
    repo.commit({"wiki/.vault.toml": "", "wiki/a.md": "[[b]]\n", "wiki/b.md": "# B\n", "hooks/__init__.py": "1 / 0"})
    return repo


def script(folder, path, text):
    folder.write({path: f"#!/bin/sh\n{text}\n"})
    (folder.path / path).chmod(0o755)


def commit(folder, *args, expect=0):
    return folder.run("git", "commit", "-qm", "change", *args, expect=expect, env={"PYTHONPATH": ".", **TOOLS})


def test_rename_that_breaks_a_link_is_refused_until_it_is_mended(wiki):
    wiki.vault("hook", "install")
    wiki.git("mv", "wiki/b.md", "wiki/c.md")
    assert "wiki/a.md:1:1: error[broken-link] [[b]] no longer resolves" in commit(wiki, expect=1).stderr
    wiki.vault("lint", "--fix")
    commit(wiki, expect=1)  # the fix is not staged
    commit(wiki, "-a")


def test_it_judges_what_will_be_committed(wiki):
    wiki.vault("hook", "install")
    wiki.write({"wiki/a.md": BAD, "wiki/b.md": "# Edited\n"})
    commit(wiki, "-a", expect=1)
    commit(wiki, "wiki/a.md", expect=1)
    wiki.git("add", "wiki/a.md")
    commit(wiki, "wiki/b.md")
    wiki.write({"wiki/a.md": "mended\n"})
    commit(wiki, expect=1)


def test_first_commit_and_a_linked_work_tree(folder, tmp_path):
    folder.vault("init", ".")
    folder.write({"a.md": BAD}).git("add", "-A")
    commit(folder, expect=1)
    folder.write({"a.md": "fine"})
    commit(folder, "-a")
    folder.git("worktree", "add", "-q", tmp_path / "linked")
    commit(Folder(tmp_path / "linked").write({"a.md": BAD}), "-a", expect=1)


@pytest.mark.parametrize("hooks", [".git/hooks", "team-hooks"])
def test_existing_hook_keeps_running_under_its_name_and_comes_back(wiki, hooks):
    wiki.git("config", "core.hooksPath", hooks)
    script(wiki, f"{hooks}/pre-commit", 'basename "$0" >> ran; test ! -e refuse')
    before = wiki.read(f"{hooks}/pre-commit")
    for _ in range(2):
        wiki.vault("hook", "install")
    assert sys.executable not in wiki.read(f"{hooks}/pre-commit")
    commit(wiki, "--allow-empty")
    commit(wiki.write({"refuse": ""}), "--allow-empty", expect=1)
    wiki.vault("hook", "uninstall")
    assert wiki.read("ran") == "pre-commit\n" * 2 and wiki.read(f"{hooks}/pre-commit") == before


def test_shared_hook_does_nothing_where_it_was_not_installed(wiki, tmp_path):
    other = Folder(tmp_path / "other")
    other.git("init", "-q")
    for repo in (wiki, other):
        repo.git("config", "core.hooksPath", tmp_path / "shared")
    wiki.vault("hook", "install")
    other.write({"a.md": BAD}).git("add", "-A")
    commit(other)
    commit(wiki.write({"wiki/a.md": BAD}), "-a", expect=1)


def test_merge_is_not_blamed_for_what_the_other_side_had(wiki):
    wiki.git("checkout", "-qb", "side")
    wiki.commit({"wiki/old.md": BAD})
    wiki.git("checkout", "-q", "main")
    wiki.vault("hook", "install")
    wiki.git("merge", "-q", "--no-ff", "--no-commit", "side")
    commit(wiki)


def test_hooks_for_the_pre_commit_framework_catch_a_deletion(wiki):
    ours = (PROJECT / ".pre-commit-hooks.yaml").read_text().replace("language: python", "language: system")
    indented = "".join(f"  {line}\n" for line in ours.splitlines())
    wiki.commit({".pre-commit-config.yaml": f"repos:\n- repo: local\n  hooks:\n{indented}"})
    wiki.run("pre-commit", "validate-manifest", PROJECT / ".pre-commit-hooks.yaml", env=TOOLS)
    wiki.run("pre-commit", "install", env=TOOLS)
    wiki.git("rm", "-q", "wiki/b.md")
    said = commit(wiki, expect=1).stderr
    assert "broken-link" in said and "vault stale" in said
