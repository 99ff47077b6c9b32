import pytest

from linkgraph.errors import GroundvaultError
from tests.support import VAULT
from vault.git.file_lists import at_commit
from vault.runs import source_copy
from vault.runs.scratch import remove_folder
from vault.runs.source_copy import SourceCopy, readable_in
from vault.workspace.location import location_at
from vault.workspace.workspace import Workspace


def source(repo):
    workspace = Workspace(location_at(repo.path), source=repo.path)
    return workspace.against(at_commit(repo.git("rev-parse", "HEAD"))).require_source()


def readable(repo, excluded=()):
    return readable_in(source(repo), excluded)


def test_source_past_a_limit_names_the_largest_folders_and_the_setting(repo, monkeypatch):
    repo.commit({"src/a.py": "", **{f"data/{number}.txt": "" for number in range(5)}})
    monkeypatch.setattr(source_copy, "MAX_FILES", 3)
    with pytest.raises(GroundvaultError, match=r"largest folders are data/ \(5\)") as refusal:
        readable(repo)
    assert "source-exclude" in refusal.value.hint
    assert list(readable(repo, ["data/"])) == ["src/a.py"]


def test_no_setting_brings_back_secrets_or_agent_settings(repo):
    hidden = ["a/.ENV.local", "a/.ssh/config", "a/.docker/config.json", "b/Claude.md", ".claude/.env.example"]
    repo.commit(dict.fromkeys([*hidden, ".env.example", "keys.py", "node_modules/a.py"], "x"))
    assert sorted(readable(repo, ["!*"])) == [".env.example", "keys.py", "node_modules/a.py"]


def test_folder_that_an_agent_swapped_for_a_link_is_restored_without_following_it(repo, tmp_path):
    repo.commit({"src/a.py": "code"})
    copy = SourceCopy(tmp_path / "copy", source(repo).tree, readable(repo))
    remove_folder(copy.folder / "src")
    (copy.folder / "src").symlink_to(repo.path / "src")
    repo.write({"src/a.py": "the user's edit"})
    assert copy.mend() == ["src", "src/a.py"]
    assert (copy.folder / "src/a.py").read_text() == "code"
    assert repo.read("src/a.py") == "the user's edit"


def test_copy_that_cannot_be_written_whole_stops_the_run_before_any_agent(project):
    project.code.commit({"src/big.py": "x = 1\n" * 100_000})
    done = project.wiki.run("sh", "-c", 'ulimit -f 200; exec "$@"', "sh", *VAULT, "sweep", env=project.env, expect=1)
    assert "src/big.py could not be written" in done.stdout
    assert project.started() == []
    assert project.json("runs", "resume")["state"] == "complete"
