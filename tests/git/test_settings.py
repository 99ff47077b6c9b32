"""The user's git settings change no answer, and those about commits are obeyed."""

import pytest

from vault.git.committing import commit_changes, read_head
from vault.git.diffs import changed_files, hunks, merged
from vault.git.errors import GitError
from vault.git.file_lists import WORK_TREE, hash_content
from vault.git.past.history import commits_between
from vault.git.repository import find_repository

LINES = [b"line %d\n" % number for number in range(40)]


@pytest.fixture
def configure(monkeypatch, tmp_path):
    """Makes this text the user's global git config."""

    def write(text):
        (tmp_path / "config").write_text(text)
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))

    return write


def test_diff_and_merge_settings_change_no_result(configure):
    old, new = b"".join(LINES), b"".join([b"first\n", *LINES[1:-1], b"last\n"])

    def results():
        return hunks(old, new), merged(b"a\n", b"a\nboth\nmine\n", b"a\nboth\ntheirs\n", union=True)

    usual = results()
    configure("[diff]\ninterHunkContext = 99\ncontext = 0\n[merge]\nconflictStyle = diff3\n")
    assert results() == usual


def test_file_that_was_only_touched_has_not_changed(repo):
    head = repo.commit({"a": "1"})
    repo.git("config", "diff.autoRefreshIndex", "false")
    repo.run("touch", "-t", "200001010000", "a")
    assert changed_files(find_repository(repo.path), head, WORK_TREE) == []


def test_file_with_mixed_line_ends_can_be_read_where_git_would_refuse_to_add_it(repo, configure):
    configure("[core]\nautocrlf = input\nsafecrlf = true\n")
    repository = find_repository(repo.path)
    assert hash_content(repository, "a.py", b"a\r\nb\n", store=True) == repository.blob_id(b"a\nb\n")


def test_subject_may_hold_a_line_separator_that_git_does_not_know(repo):
    start = repo.commit()
    head = repo.commit(message="one\u2028two")
    assert [commit.subject for commit in commits_between(find_repository(repo.path), start, head, 9)] == [
        "one\u2028two"
    ]


def test_failed_signature_is_asked_for_once_and_commits_nothing(repo):
    start = repo.commit({"a": "1"})
    repo.write({".git/signer": '#!/bin/sh\necho asked >> "$0.log"\nexit 1\n'}).run("chmod", "+x", ".git/signer")
    repo.git("config", "gpg.program", repo.path / ".git/signer")
    repo.git("config", "commit.gpgSign", "true")
    repository = find_repository(repo.path)
    with pytest.raises(GitError, match="nothing was committed"):
        commit_changes(repository, read_head(repository), {"a": None}, "Remove a")
    assert repo.read(".git/signer.log") == "asked\n"
    assert repo.git("rev-parse", "HEAD") == start


@pytest.mark.parametrize(
    ("config", "author"), [("", "groundvault"), ("[user]\nname = Me\nemail = me@example.com", "Me")]
)
def test_commit_is_the_users_if_git_knows_who_they_are(repo, configure, monkeypatch, config, author):
    repo.commit({"a": "1"})
    configure(config)
    monkeypatch.delenv("EMAIL", raising=False)
    repository = find_repository(repo.path)
    commit_changes(repository, read_head(repository), {"a": None}, "Remove a")
    assert repo.git("log", "-1", "--format=%an") == author
