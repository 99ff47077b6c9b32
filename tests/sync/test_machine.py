"""A state machine over the real planner, client and store. Git's part is played from memory.

The long mode: SYNC_SEQUENCES=10000 scripts/test tests/sync/test_machine.py -k holds --timeout 0
"""

import hashlib
import inspect
import json
import os
import uuid
from functools import cache
from itertools import count
from tempfile import mkdtemp
from typing import NamedTuple

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from linkgraph.errors import GroundvaultError, Refusal
from sync import manifest, plan, protocol, publishing
from sync.client import Client
from sync.hub.access import ensure_project
from sync.hub.api import ProjectApi
from sync.hub.store import Store
from sync.protocol import Caption, Commit, Grounding, LinkFacts, Reply
from tests.servers import apply_plain

NAMES = ["index.md", "a.md", "b.md", "d/c.md", "d/e.md", "f.md", "un\\safe.md"]
SERIAL = count(1)


class Page(NamedTuple):
    """`soul` is what stays the same through edits and renames."""

    soul: int
    version: int
    trouble: str = ""

    @property
    def data(self):
        lines = "".join(f"line {line} of page {self.soul}\n" for line in range(4))
        padding = "x" * 262_144 if self.trouble == "large" else ""
        return f"{lines}v{self.version}\n{padding}".encode()


class Version(NamedTuple):
    commit: Commit
    pages: dict
    history: tuple  # every ancestor


class Clone:
    """A vault and its manifest: `Publishable` and `ManifestStore` in one."""

    grounding, pending, basis, caption, source_commit = Grounding(), False, "", Caption(), None

    def __init__(self, version, blobs):
        self.version, self.blobs, self.saved = version, blobs, None

    head = property(lambda self: self.version.commit)
    pages = property(lambda self: {path: self._id(page) for path, page in self.version.pages.items()})
    held = property(
        lambda self: {path: "unreadable" for path, page in self.version.pages.items() if page.trouble == "unreadable"}
    )

    def _id(self, page):
        blob = hashlib.sha1(repr(page).encode()).hexdigest()
        self.blobs.setdefault(blob, page)
        return blob

    def is_private(self, path):
        return False

    def sizes(self, blobs):
        return {blob: len(self.read(blob)) for blob in blobs}

    def read(self, blob):
        return self.blobs[blob].data

    def peek(self, path):
        return None if path in self.held else self.version.pages[path].data

    def flaw(self, blob):
        return "secret" if self.blobs[blob].trouble == "secret" else None

    def former_files(self):
        return {
            path: self._id(page) for old in (*self.version.history, self.version) for path, page in old.pages.items()
        }

    def descends_from(self, commit):
        return any(old.commit.id == commit for old in self.version.history)

    def images(self, pages):
        return {}

    def link_facts(self, published):
        return LinkFacts()

    def verdicts(self):
        return None

    def commit(self, *, finalize):
        pass

    def load(self):
        return self.saved and manifest.load(*self.saved)

    def save(self, new):
        self.saved = manifest.dump(new)

    def seen_hub(self):
        return False

    def inherited(self):
        return None


@cache
def shared_store():
    return Store(os.path.join(mkdtemp(prefix="groundvault-machine-"), "hub.db"))


class Server:
    """From request number `fault_at` on, nothing gets through, as if the client had been killed there."""

    def __init__(self, is_hub):
        self.api, self.plain = None, {}
        self.fault_at, self.fault, self.posts = None, None, []
        if is_hub:
            self.api = ProjectApi(shared_store(), uuid.uuid4().hex)
            ensure_project(self.api.store, self.api.project)

    @property
    def pages(self):
        if self.api is None:
            return dict(self.plain)
        store, project = self.api.store, self.api.project
        return {path: data.decode() for path, data in store.contents(project, store.head(project).number)}

    def send(self, method, route, headers, body=None):
        fault = self.fault if self.fault_at == 0 else None
        self.fault_at = self.fault_at and self.fault_at - 1
        if fault == "refused":
            return Reply(403, {}, b"")
        if fault == "lost before":
            raise OSError("lost")
        reply = self._answer(method, route, headers, body)
        if fault == "one reply lost":
            self.fault = None
        if fault:
            raise OSError("lost")
        return reply

    def _answer(self, method, route, headers, body):
        if body:
            self.posts.append(json.loads(body))
        if self.api:
            reply = self.api.send(method, route, headers, body)
            assert reply.status < 400, reply
            return reply
        assert method == "GET" or apply_plain(self.plain, self.posts[-1]), "the request breaks the protocol"
        return Reply(404 if method == "GET" else 200, {}, b"")


class SyncMachine(RuleBasedStateMachine):
    def __init__(self, hubs=True):
        super().__init__()
        self.hubs = hubs

    @initialize(is_hub=st.booleans())
    def start(self, is_hub):
        self.server, self.committed = Server(is_hub and self.hubs), set()
        self.clone = Clone(None, {})
        self.other = None
        self.exact = True  # the manifest has heard of all that a plain server was sent
        self._commit({name: Page(next(SERIAL), 0) for name in NAMES[:4]})
        self.sync(False, None, "")

    def _commit(self, pages):
        old, serial = self.clone.version, next(SERIAL)
        self.clone.version = Version(Commit(f"{serial:040x}", serial), pages, (*old.history, old) if old else ())
        self.committed |= {(path, page.data.decode()) for path, page in pages.items() if not page.trouble}

    @rule(name=st.sampled_from(NAMES), trouble=st.sampled_from(["", "", "", "large", "unreadable", "secret"]))
    def edit(self, name, trouble):
        pages = self.clone.version.pages
        self._commit({**pages, name: Page(pages[name].soul if name in pages else next(SERIAL), next(SERIAL), trouble)})

    @rule(old=st.sampled_from(NAMES), new=st.sampled_from(NAMES), trouble=st.sampled_from(["", "large", "unreadable"]))
    def rename(self, old, new, trouble):
        pages = dict(self.clone.version.pages)
        # Taking the name of another page, past or present, is an edit of that page.
        used = any(new in version.pages for version in self.clone.version.history) or new in self.server.pages
        if old in pages and new not in pages and not used:
            pages[new] = pages.pop(old)._replace(trouble=trouble)
            self._commit(pages)

    @rule(name=st.sampled_from(NAMES))
    def delete(self, name):
        self._commit({path: page for path, page in self.clone.version.pages.items() if path != name})

    @rule(steps=st.integers(1, 3))
    def reset(self, steps):
        self.clone.version = (*self.clone.version.history, self.clone.version)[-steps - 1 :][0]

    @rule()
    def lose_manifest(self):
        self.clone.saved, self.exact = None, False

    @rule()
    def switch_clone(self):
        self.clone, self.other = self.other or Clone(self.clone.version, self.clone.blobs), self.clone
        self.clone.version = self.other.version  # it pulls first
        self.clone.saved = self.clone.saved if self.server.api else None  # a plain server cannot tell it what is new
        self.exact = False

    @rule(
        finalize=st.booleans(),
        fault_at=st.none() | st.integers(0, 3),
        fault=st.sampled_from(["refused", "lost before", "lost after", "one reply lost"]),
    )
    def sync(self, finalize, fault_at, fault):
        clone, server, flags = self.clone, self.server, plan.Flags(finalize, force=True)
        client, before = Client(server, "server", lambda seconds: None), server.pages
        server.fault_at, server.fault, server.posts = None, None, []
        try:
            planned = publishing.prepare(clone, clone, client, flags).plan
        except Refusal:
            assert not any("\\" not in path for path in clone.pages)
            assert not server.posts
            return
        server.fault_at, server.fault = fault_at, fault
        try:
            publishing.publish(clone, clone, client, flags, lambda done, total: None)
        except GroundvaultError:
            assert fault_at is not None
            if server.api and server.pages != before:
                self._check_whole(finalize, before)
        else:
            self._check_whole(finalize, before)
            assert {file["path"] for post in server.posts for file in post["files"]} == set(planned.uploads)
            assert {path for post in server.posts for path in post["deletions"]} == set(planned.deletions)
            self.exact = self.exact or (finalize and server.pages.keys() <= clone.pages.keys())
        self._check_nothing_lost(before)

    @rule(name=st.sampled_from(NAMES), fault_at=st.integers(0, 2))
    def take_back_an_edit_whose_sync_failed(self, name, fault_at):
        """Chance alone seldom puts these three in a row."""
        self.edit(name, "")
        self.sync(False, fault_at, "lost after")
        self.reset(1)

    def _sendable(self):
        return {path: page for path, page in self.clone.version.pages.items() if not page.trouble and "\\" not in path}

    def _check_whole(self, finalize, before):
        pages, there = self.clone.version.pages, self.server.pages
        assert {path: there.get(path) for path in self._sendable()} == {
            path: page.data.decode() for path, page in self._sendable().items()
        }
        held = pages.keys() - self._sendable().keys()
        assert all(there.get(path) == before.get(path) for path in held)
        if not held and (finalize or (self.exact and not self.server.api)):
            assert there.keys() == pages.keys()

    def _check_nothing_lost(self, before):
        """A page that left the server is one that the user deleted, or it is there under its new name."""
        pages, there = self.clone.version.pages, self.server.pages
        for path in before.keys() - there.keys():
            assert path not in pages
            soul = int(before[path].split()[4])
            heirs = [name for name, page in pages.items() if page.soul == soul]
            assert not heirs or any(int(text.split()[4]) == soul for text in there.values()), (path, heirs)

    @invariant()
    def each_page_on_the_server_is_some_committed_version(self):
        assert set(self.server.pages.items()) <= self.committed


@pytest.fixture(autouse=True)
def small_requests(monkeypatch):
    """So that a few pages make several requests."""
    monkeypatch.setattr(protocol, "MAX_FILES", 2)
    monkeypatch.setattr(protocol, "MAX_DELETIONS", 1)


@pytest.mark.parametrize("half", [0, 1])
def test_no_loss_holds(half):
    sequences = int(os.environ.get("SYNC_SEQUENCES", 120)) // 2
    machine = seed(half)(lambda: SyncMachine())
    run_state_machine_as_test(machine, settings=settings(max_examples=sequences, stateful_step_count=25))


BUGS = {
    "a held page is not in the manifest": (
        "named = pages | {path for path in (*kept, *held)",
        "named = pages - held.keys() | {path for path in (*kept,)",
    ),
    "the old name of a held page is deleted": (" - held.keys() - kept.keys()", " - held.keys()"),
    "paths in doubt are not resent": (" or path in doubts}", "}"),
}


@pytest.mark.parametrize("bug", BUGS)
def test_planted_bug_is_caught(bug, monkeypatch):
    source, broken = inspect.getsource(plan), {}
    assert source.count(BUGS[bug][0]) == 1
    exec(source.replace(*BUGS[bug]), broken)
    monkeypatch.setattr(publishing, "plan", broken["plan"])
    hunt = settings(max_examples=2_000, stateful_step_count=25, phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(seed(1)(lambda: SyncMachine(hubs=False)), settings=hunt)
