"""What released versions have stored. These samples never change: a new format adds one."""

import json

from linkgraph.markdown.read_page import parse_page
from sync import manifest
from sync.protocol import Commit
from vault.freshness.page_digest import substance
from vault.freshness.stamps import Stamp, read_stamp
from vault.runs.journal import Journal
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
    assert substance(b"---\nfiles: [a.py]\ntags: [x]\n---\n# A\n\nSee [[b|it]].\n").digest == "75eb38c500"


def test_manifest_1():
    hub = {"tag": "0" * 32, "revision": 2, "max_pages": 9, "commit": [ID, 5], "verdicts": {}, "basis": ""}
    rest = {"format": 1, "unseen": {"b.md": "sha256:0"}, "doubts": ["c.md"], "kept": {}, "grounding": [ID, "o/r"]}
    loaded = manifest.load({"a.md": ID}, json.dumps({**rest, "finalize_failed": True, "pruned": False, "hub": hub}))
    assert (loaded.files, loaded.doubts, loaded.hub.commit) == (
        {"a.md": ID, "b.md": "sha256:0"},
        {"c.md"},
        Commit(ID, 5),
    )


def test_journal_1(repo):
    journal = Journal(location_at(repo.path))
    fields = {
        "format": 1,
        "id": "r",
        "kind": "sweep",
        "source": "code",
        "commit": ID,
        "base": ID,
        "tip": "b" * 40,
        "head": None,
    }
    fields |= {
        "start": ID,
        "since": None,
        "title": "",
        "review": False,
        "choice": {"agent": "claude"},
        "queue": ["a.md"],
    }
    fields |= {
        "obsolete": [],
        "done": ["(survey)"],
        "failed": {},
        "written": [],
        "summary": "",
        "cost": 0.5,
        "state": "paused",
    }
    fields |= {
        "ended": False,
        "completed": False,
        "reason": "",
        "waits": "",
        "applied": None,
        "started": 1.0,
        "process": [1, 0.0],
    }
    journal.folder.mkdir(parents=True)
    (journal.folder / "r.json").write_text(json.dumps(fields))
    [run] = journal.runs()
    assert (run.state, run.queue, run.pending) == ("paused", ["a.md"], True)
