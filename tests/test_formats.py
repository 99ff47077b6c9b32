"""What released versions have stored. These samples never change: a new format adds one."""

import json
import shutil

import pytest

from linkgraph.markdown.read_page import parse_page
from sync import manifest
from sync.protocol import Commit
from tests.runs.conftest import Project
from tests.support import FIXTURES, PROJECT
from vault.freshness.page_digest import page_digest
from vault.freshness.stamps.in_frontmatter import read_stamp
from vault.freshness.stamps.stamp import Stamp
from vault.runs.record.journal import Journal
from vault.runs.record.reasons import Halt, Wait
from vault.workspace.config import parse_config
from vault.workspace.location import location_at

ID = "a" * 40


def test_config_1():
    config = parse_config(
        b'version = 1\npreset = "wiki"\nunpublished = ["x/"]\nmax-pages = 9\n[rules]\norphan = "off"\n'
    )
    assert (config.preset, config.unpublished, config.max_pages, config.rules) == (
        "wiki",
        ("x/",),
        9,
        {"orphan": "off"},
    )


def test_stamp_1():
    text = f'---\ngrounded:\n  - "v1 at {ID} inferred"\n  - "{ID} a b.py:1-2"\n  - "pages 0123456789"\n---\n'
    assert read_stamp(parse_page("a.md", text.encode())) == Stamp(ID, {"a b.py:1-2": ID}, ("0123456789",), True)


def test_digest_in_a_chapters_stamp_1():
    assert page_digest(b"---\nfiles: [a.py]\ntags: [x]\n---\n# A\n\nSee [[b|it]].\n") == "75eb38c500"


def test_manifest_1():
    hub = {"tag": "0" * 32, "revision": 2, "max_pages": 9, "commit": [ID, 5], "verdicts": {}, "basis": ""}
    rest = {"format": 1, "unseen": {"b.md": "sha256:0"}, "doubts": ["c.md"], "kept": {}, "grounding": [ID, "o/r"]}
    loaded = manifest.load({"a.md": ID}, json.dumps({**rest, "finalize_failed": True, "pruned": False, "hub": hub}))
    assert (loaded.files, loaded.doubts, loaded.hub.commit) == (
        {"a.md": ID, "b.md": "sha256:0"},
        {"c.md"},
        Commit(ID, 5),
    )


@pytest.fixture
def paused_run(tmp_path):
    """The code, the wiki and the journal of a sweep that the first release paused after one of its three pages."""
    project, sample = Project(tmp_path, 3), FIXTURES / "released/paused-run"
    project.code.git("fast-import", "--force", input=(sample / "code.git-stream").read_text())
    project.wiki.git("fast-import", input=(sample / "wiki.git-stream").read_text())
    [journal] = sample.glob("*.json")
    moved = journal.read_text().replace("/tmp/sample", str(tmp_path))
    project.wiki.write({f".git/groundvault/root/runs/{journal.name}": moved})
    shutil.copy(PROJECT / "tests/runs/scripted.py", tmp_path)
    return project


def test_run_paused_with_journal_1_opens_and_resumes(paused_run):
    shown = paused_run.newest()
    assert (shown["state"], shown["cause"]) == ("paused", "outage")
    assert shown["reason"] == "python3 is not available: exit code 75"
    assert paused_run.json("runs", "resume")["state"] == "complete"
    assert paused_run.started() == ["modules/m1.md", "modules/m2.md", "docs"]
    paused_run.vault("runs", "accept")
    paused_run.assert_true_and_whole()


@pytest.mark.parametrize(
    ("state", "reason", "cause", "trouble"),
    [
        ("stopped", "it was interrupted", "signal", None),
        ("stopped", "`vault runs stop` asked", "stop-asked", None),
        ("paused", "`vault runs pause` asked", "pause-asked", None),
        ("stopped", "it reached --max-steps 3", "max-steps", None),
        ("stopped", "it reached --max-cost", "max-cost", None),
        ("superseded", "run 20261225-1624-11f5 took over", "superseded", None),
        (
            "paused",
            "claude is not available: There's an issue with the selected model",
            "agent-trouble",
            "unknown-model",
        ),
    ],
)
def test_reasons_of_journal_1_get_their_causes_and_keep_their_words(repo, state, reason, cause, trouble):
    [sample] = FIXTURES.glob("released/paused-run/*.json")
    fields = json.loads(sample.read_text()) | {"state": state, "reason": reason}
    repo.write({f".git/groundvault/root/runs/{sample.name}": json.dumps(fields)})
    journal = Journal(location_at(repo.path))
    [run] = journal.runs()
    assert run.halt == Halt(cause, reason, trouble)
    assert run.coverage == "vault"
    assert run.waits == Wait("draft", "it is a draft")
    journal.save(run)
    assert journal.runs() == [run]
