"""What released versions have stored. These samples never change: a new format adds one."""

import json
import shutil

import pytest

from linkgraph.markdown.read_page import parse_page
from sync import manifest
from sync.protocol import Commit
from tests.runs.conftest import Project
from tests.support import FIXTURES, PROJECT
from vault import Vault
from vault.freshness.pages.page_digest import page_digest
from vault.freshness.pages.statements import statements_of
from vault.freshness.stamps.in_files import decode_stamp
from vault.freshness.stamps.in_frontmatter import read_stamp
from vault.freshness.stamps.stamp import Stamp
from vault.publish.manifest_refs import ManifestRefs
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


@pytest.fixture
def stamped_vault(repo):
    """The first release stamped its pages, each with another kind of citation, after their code had changed.

    It then synced them to a plain server.
    """
    repo.git("fast-import", "--force", input=(FIXTURES / "released/stamped-vault.git-stream").read_text())
    repo.git("reset", "-q", "--hard")
    return repo


def test_stamps_of_the_first_release_vouch_for_their_pages_until_the_code_changes(stamped_vault):
    def statuses():
        return {path: verdict.status for path, verdict in Vault(stamped_vault.path / "wiki").verdicts().items()}

    citing = ["definition.md", "file.md", "folder.md", "glob.md", "lines.md"]
    assert statuses() == dict.fromkeys(citing, "fresh") | {"docs/01-book.md": "uncited"}
    stamped_vault.commit({"src/prices.py": "def total(prices):\n    return 0\n"})
    stamped_vault.commit({"src/api/routes.py": "def route_order():\n    return 0\n"})
    assert [statuses()[path] for path in citing] == ["stale"] * 5


def test_manifest_of_the_first_release_is_found_and_lists_what_the_server_holds(stamped_vault):
    server = "http://127.0.0.1:44031/api/v2/fleet/wiki-vault"  # it only names the manifest
    found = ManifestRefs(location_at(stamped_vault.path / "wiki"), server, "one").load()
    assert found.files == {path: stamped_vault.git("rev-parse", f"HEAD:wiki/{path}") for path in found.files}
    assert len(found.files) == 6


def test_stamp_file_1():
    lines = [
        '{"format":1,"page":"a.md","checked_by":{"role":"verifier","name":"codex","date":"2026-01-02"},',
        f'"commit":"{ID}","citations":{{"a.py":"{ID}"}},"names":{{"a.py":{{"f":"0123"}}}},',
        '"paragraphs":"aa bb","skipped":"cc","unsure":"dd","asked":"ee"}',
    ]
    page, stamp = decode_stamp("".join(f"0a1b2c {line}|\n" for line in lines).encode())
    assert (page, stamp.commit, stamp.ids, stamp.names) == ("a.md", ID, {"a.py": ID}, {"a.py": {"f": "0123"}})
    assert stamp.checker == ("verifier", "codex", "2026-01-02")
    assert (stamp.paragraphs, stamp.skipped, stamp.unsure, stamp.asked) == ({"aa", "bb"}, {"cc"}, {"dd"}, "ee")


def test_digests_in_a_stamp_file_1():
    text = "# A\n\nSee [[b|it]] and `f` in src/a.py:3.\n\n- One\n\n| a |\n|---|\n| 1 |\n\n```py\nf(1)\n```\n"
    found = [statement.digest for statement in statements_of(parse_page("a.md", text.encode()), text)]
    assert found == ["559aead0", "d3dafd8a", "8b125077", "5f0034fa", "7b75aa6e", "0c300b3c"]
