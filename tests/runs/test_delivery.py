"""Bringing a draft into the vault, with no agent: each test makes the draft itself."""

import pytest

from linkgraph.errors import Refusal
from tests.support import Folder
from vault.freshness.stamps.in_files import encode_stamp
from vault.freshness.stamps.stamp import Stamp
from vault.runs.draft.delivery import deliver, mass_deletion
from vault.runs.draft.drafts import Drafts
from vault.runs.draft.unsaved_text import loses_text
from vault.runs.record.journal import Journal
from vault.runs.record.reasons import Wait, WaitCause
from vault.runs.record.run import Run, new_id
from vault.workspace.location import location_at

TEXT = "# Page\n\nFirst.\n\nSecond.\n\nThird.\n"
NEW = TEXT.replace("Third", "Drafted")
COMMIT = "c0de" * 10


def stamp(page, seen):
    return dict([encode_stamp(page, Stamp(None, {"a.py": seen}))])


class Vault(Folder):
    def draft(self, files, **fields):
        drafts = Drafts(location_at(self.path))
        base = drafts.worktree()
        contents = {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}
        tip = drafts.extend(base, contents, "Step")
        fields = {"state": "complete", "written": list(files), **fields}
        return Run(new_id(), "reground", str(self.path), COMMIT, base, tip, self.git("rev-parse", "HEAD"), **fields)

    def deliver(self, run, **options):
        return deliver(location_at(self.path), run, **options)

    def status(self):
        return self.run("git", "status", "--porcelain", "-uall").stdout.splitlines()


def make_vault(repo, folder):
    vault = Vault(repo.path / folder)
    vault.commit({".vault.toml": "", "a.md": TEXT, "b.md": TEXT, **stamp("a.md", "old")})
    return vault


@pytest.fixture
def vault(repo):
    return make_vault(repo, "")


@pytest.fixture
def inner(repo):
    return make_vault(repo, "wiki")


@pytest.mark.parametrize(("coverage", "verb"), [("vault", "sweep"), ("change", "update")])
def test_own_repository_gets_a_commit_of_the_drafts_files_alone(vault, coverage, verb):
    run = vault.draft({"a.md": NEW, **stamp("a.md", "new")}, coverage=coverage, waits=Wait(WaitCause.DRAFT, "so"))
    vault.write({"b.md": "Mine.\n"})
    assert vault.deliver(run) == (["a.md"], [])
    assert vault.git("log", "-1", "--format=%H %s") == f"{run.applied} {verb} @ c0dec0d"
    assert vault.status() == [" M b.md"]
    assert vault.git("config", "groundvault.groundedAt").startswith(COMMIT)
    saved = Journal(location_at(vault.path)).find(run.id)
    assert (saved.pending, saved.waits) == (False, None)


def test_draft_that_the_vault_already_has_makes_no_commit_and_keeps_the_runs_earlier_one(vault):
    run = vault.draft({"a.md": NEW}, applied="earlier")
    head = vault.commit({"a.md": NEW})
    vault.deliver(run)
    assert (vault.git("rev-parse", "HEAD"), run.applied) == (head, "earlier")


def test_inside_its_code_only_the_stamps_are_staged(inner):
    [file] = new_stamp = stamp("b.md", "new")
    inner.deliver(inner.draft({"a.md": NEW, **new_stamp}))
    assert inner.status() == [f"A  wiki/{file}", " M wiki/a.md"]


def test_nothing_is_written_during_a_merge(vault):
    run = vault.draft({"a.md": NEW})
    vault.write({".git/MERGE_HEAD": run.head})
    with pytest.raises(Refusal, match="merge is under way"):
        vault.deliver(run)
    assert vault.read("a.md") == TEXT


def test_page_in_conflict_stops_all_or_is_skipped_with_its_stamps(vault):
    [old], [new], [other] = stamp("a.md", "old"), stamp("a.md", "new"), stamp("b.md", "new")
    run = vault.draft({"a.md": NEW, "b.md": NEW, old: None, **stamp("a.md", "new"), **stamp("b.md", "new")})
    vault.write({"a.md": TEXT.replace("Third", "Mine")})
    with pytest.raises(Refusal, match=r"you changed a\.md too"):
        vault.deliver(run)
    assert vault.read("b.md") == TEXT
    assert vault.deliver(run, keep_mine=True) == (["b.md"], ["a.md"])
    assert [(vault.path / file).exists() for file in (old, new, other)] == [True, False, True]
    assert vault.status() == [" M a.md"]


@pytest.mark.parametrize("drafted", [NEW, None], ids=["rewritten", "deleted"])
def test_text_that_is_committed_nowhere_is_not_replaced(vault, drafted):
    mine = TEXT.replace("Third", "Mine")
    run = vault.write({"a.md": mine}).draft({"a.md": drafted, "b.md": NEW})
    with pytest.raises(Refusal, match=r"replace text in a\.md that you have not committed"):
        vault.deliver(run)
    assert vault.deliver(run, keep_mine=True) == (["b.md"], ["a.md"])
    assert vault.read("a.md") == mine


def test_committed_lines_of_a_page_with_other_edits_may_be_replaced(vault):
    vault.write({"a.md": TEXT.replace("First", "Mine")})
    vault.deliver(vault.draft({"a.md": NEW.replace("First", "Mine")}))
    assert vault.read("a.md") == NEW.replace("First", "Mine")


def test_uncommitted_text_may_be_replaced_only_if_an_applied_run_wrote_it(inner):
    inner.deliver(inner.write({"b.md": "Mine.\n"}).draft({"a.md": NEW, "new.md": NEW}))
    inner.deliver(inner.draft({"a.md": "Again.\n", "new.md": "Again.\n"}))
    assert inner.read("new.md") == "Again.\n"
    Journal(location_at(inner.path)).save(inner.draft({"c.md": "Mine.\n"}))  # which is not applied
    for page in ("b.md", "c.md"):
        with pytest.raises(Refusal, match="not committed"):
            inner.deliver(inner.write({page: "Mine.\n"}).draft({page: NEW}))


def test_page_keeps_its_windows_line_ends(vault):
    vault.git("config", "core.autocrlf", "true")
    vault.write({"a.md": TEXT.replace("\n", "\r\n")})
    vault.deliver(vault.draft({"a.md": NEW, "new.md": NEW}))
    assert (vault.read("a.md"), vault.read("new.md")) == (NEW.replace("\n", "\r\n"), NEW)


def test_windows_line_ends_are_neither_doubled_nor_brought_in(vault):
    vault.commit({"a.md": TEXT.replace("\n", "\r\n")})
    vault.deliver(vault.draft({"a.md": NEW.replace("\n", "\r\n"), "b.md": NEW}))
    assert (vault.read("a.md"), vault.read("b.md")) == (NEW.replace("\n", "\r\n"), NEW)


def test_symlink_or_filtered_file_is_never_written_through(vault):
    run = vault.draft({"a.md": NEW, "new.md": NEW})
    (vault.path / "new.md").symlink_to("b.md")
    vault.write({".git/info/attributes": "a.md filter=lower\n", "a.md": TEXT.replace("First", "FIRST")})
    vault.git("config", "filter.lower.clean", "sed s/FIRST/First/")
    assert vault.deliver(run, keep_mine=True) == ([], ["a.md", "new.md"])
    assert (vault.read("b.md"), vault.read("a.md")) == (TEXT, TEXT.replace("First", "FIRST"))


def test_deleting_many_pages_is_held_back(vault):
    def is_held(total, deleted):
        drafts = Drafts(location_at(vault.path))
        run = vault.draft({"a.md": None, "b.md": None, "x.png": b"", **{f"{n}.md": TEXT for n in range(total)}})
        gone = dict.fromkeys(["x.png", *(f"{n}.md" for n in range(deleted))])
        run.base, run.tip = run.tip, drafts.extend(run.tip, {**gone, "new.md": b"New."}, "Delete")
        return mass_deletion(drafts, run)

    assert is_held(8, 3) == "it deletes 3 of the 8 pages"
    assert is_held(40, 11)
    assert not any(is_held(*case) for case in [(2, 2), (9, 3), (40, 10)])


@pytest.mark.parametrize(
    ("on_disk", "is_lost"),
    [
        ("---\nfiles:\n  - b.py\n---\nKept.\n\n* * *\n", False),
        ("---\nowner: us\nfiles:\n  - a.py\n---\nKept.\n", True),
        ("---\nfiles:\n  - a.py\n---\nTyped.\n", True),
    ],
)
def test_only_what_a_person_typed_counts_as_lost(on_disk, is_lost):
    assert loses_text("a.md", on_disk.encode(), b"Kept.\n", []) is is_lost
