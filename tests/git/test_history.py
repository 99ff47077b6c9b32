import random

import psutil
import pytest

from vault.git.archive import Archive
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import find_repository
from vault.storage.cache import Cache, CacheFile

TEXT = "".join(f"line {number}\n" for number in range(30))


def archive_of(repo, cache_file=None):
    return Archive(find_repository(repo.path), CacheFile(cache_file), Cache(CacheFile(None)))


@pytest.mark.parametrize("seed", range(2))
def test_history_read_a_commit_at_a_time_is_the_same_as_read_at_once_and_agrees_with_git(repo, tmp_path, seed):
    choose, commits = random.Random(seed), [repo.commit({"a": "0"})]
    for number in range(14):
        repo.git("checkout", "-q", "--detach", choose.choice(commits[-3:]))
        if number % 3 == 2:
            repo.git("merge", "-q", "--no-commit", "--no-ff", "-X", "ours", choose.choice(commits))
        commits.append(repo.commit({choose.choice("abc"): str(number)}))
        archive_of(repo, tmp_path / "kept").history(commits[-1])
    kept, fresh = archive_of(repo, tmp_path / "kept").history(commits[-1]), archive_of(repo).history(commits[-1])
    assert [kept.writes(path) for path in "abc"] == [fresh.writes(path) for path in "abc"]
    reached = repo.git("rev-list", commits[-1]).split()
    for later in commits:
        older = set(repo.git("rev-list", later).split())
        assert {commit for commit in reached if kept.leads_to(commit, later)} == older.intersection(reached)


def test_file_is_followed_through_renames_with_edits_between_them(repo):
    repo.commit({"a.py": TEXT})
    repo.commit({"a.py": None, "b.py": TEXT + "more\n"})
    repo.commit({"b.py": TEXT.upper()})
    head = repo.commit({"b.py": None, "new\nline.py": TEXT.upper()})
    renames = archive_of(repo).renames(head)
    assert renames.later_name("a.py", {"new\nline.py"}, {}) == "new\nline.py"
    assert renames.earlier_names("new\nline.py") == ["b.py", "a.py"]


def test_deepening_a_shallow_clone_shows_the_older_commits(repo, tmp_path):
    repo.commit({"a": "1"})
    head = repo.commit({"a": "2"})
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), tmp_path / "clone")
    clone = type(repo)(tmp_path / "clone")
    assert len(archive_of(clone, tmp_path / "kept").history(head).writes("a")) == 1
    clone.git("fetch", "-q", "--unshallow")
    assert len(archive_of(clone, tmp_path / "kept").history(head).writes("a")) == 2


def test_a_reader_whose_git_was_killed_asks_again_and_does_not_call_an_object_missing(repo):
    commit = repo.commit({"a.py": "x = 1\n"})
    reader = ObjectReader(find_repository(repo.path))
    assert reader.commit_id(commit) == commit
    for child in psutil.Process().children():
        if child.name() == "git" and str(repo.path) in child.cmdline():
            child.kill()
    assert reader.find(f"{commit}:a.py").content == b"x = 1\n"
