import pytest

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.limits import MAX_PARSED_BYTES
from vault.storage import locks
from vault.workspace import writing
from vault.workspace.location import location_at
from vault.workspace.snapshot import ChangedMeanwhile
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, changing_files, write_files

START = {"a.md": "A", "b.md": "B"}
CHANGE = {"a.md": Rewrite(b"A", b"new A"), "b.md": Rewrite(b"B", None), "x/c.md": Rewrite(None, b"C")}


@pytest.fixture
def location(repo):
    repo.commit(START)
    return location_at(repo.path)


def test_edit_deletion_and_new_file_are_made_together(repo, location):
    write_files(location, CHANGE, "a test")
    assert repo.pages() == {"a.md": "new A", "x/c.md": "C"}


@pytest.mark.parametrize("saved", [{"a.md": "mine"}, {"b.md": "mine"}, {"b.md": None}, {"x/c.md": "mine"}])
def test_file_that_changed_since_it_was_read_stops_the_whole_change(repo, location, saved):
    before = repo.write(saved).pages()
    with pytest.raises(ChangedMeanwhile):
        write_files(location, CHANGE, "a test")
    assert repo.pages() == before


def test_failed_last_step_puts_every_file_back(repo, location):
    with pytest.raises(Refusal), changing_files(location, CHANGE, "a test"):
        raise Refusal("the commit failed")
    assert repo.pages() == START
    assert not (repo.path / "x").exists()


def test_putting_back_spares_what_the_user_saved_meanwhile(repo, location):
    with pytest.raises(Refusal), changing_files(location, CHANGE, "a test"):
        repo.write({"a.md": "mine"})
        raise Refusal("the commit failed")
    assert repo.pages() == {"a.md": "mine", "b.md": "B"}


def test_file_that_cannot_be_written_undoes_the_earlier_ones(repo, location):
    with pytest.raises(GroundvaultError, match="nothing was changed"):
        write_files(location, {"a.md": CHANGE["a.md"], "b.md/c.md": Rewrite(None, b"C")}, "a test")
    assert repo.pages() == START


def test_another_command_of_ours_is_waited_for_and_then_named(location, monkeypatch):
    monkeypatch.setattr(writing, "_PATIENCE_SECONDS", 0)
    with writing.write_lock(location, "`vault mv`"), pytest.raises(locks.Busy, match="vault mv"):
        write_files(location, CHANGE, "a test")


def test_page_outside_a_sparse_checkout_is_part_of_the_vault_and_is_never_written(repo):
    repo.commit({"mine/a.md": "[[b]]", "theirs/b.md": "[[a]]"})
    repo.git("sparse-checkout", "set", "mine")
    workspace = Workspace(location_at(repo.path))
    assert [edge.source for edge in workspace.graph.backlinks("mine/a.md")] == ["theirs/b.md"]
    with pytest.raises(Refusal, match="sparse checkout"):
        write_files(workspace.location, {"theirs/b.md": Rewrite(None, b"new")}, "a test")


def test_settings_outside_a_sparse_checkout_still_hold(repo):
    repo.commit({".vault.toml": 'unpublished = ["drafts/"]', "a.md": ""})
    repo.git("sparse-checkout", "set", "--no-cone", "/a.md")
    assert Workspace(location_at(repo.path)).config.unpublished == ("drafts/",)


def test_half_made_file_of_a_killed_command_is_cleared_away(repo, location):
    repo.write({".groundvault-0123.tmp": "half"})
    write_files(location, {"a.md": CHANGE["a.md"]}, "a test")
    assert repo.git("status", "--porcelain") == "M a.md"


def test_page_that_grew_past_the_limit_after_it_was_hashed_is_not_kept_under_its_old_id(repo, location):
    workspace = Workspace(location)
    assert "a.md" in workspace.snapshot.files
    repo.write({"a.md": "x" * (MAX_PARSED_BYTES + 2)})
    assert workspace.graph.page("a.md").opaque
    repo.write(START)
    assert not Workspace(location).graph.page("a.md").opaque


def test_page_saved_after_it_was_hashed_cannot_be_read_under_its_old_id(repo, location):
    workspace = Workspace(location)
    assert workspace.text("a.md") == "A"
    repo.write({"a.md": "B"})
    with pytest.raises(ChangedMeanwhile):
        workspace.text("a.md")


def test_interrupt_just_after_a_file_is_replaced_puts_it_back(repo, monkeypatch):
    repo.commit({"a.md": "old"})
    real, calls = writing.write_atomically, []

    def interrupted(*args, **options):
        real(*args, **options)
        calls.append(args)
        if len(calls) == 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(writing, "write_atomically", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files(location_at(repo.path), {"a.md": Rewrite(b"old", b"new")}, "a test")
    assert repo.read("a.md") == "old"
