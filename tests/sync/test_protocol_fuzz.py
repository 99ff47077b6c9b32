import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from linkgraph.errors import GroundvaultError
from sync.address import normalize
from sync.client import Client
from sync.hub.access import ensure_project
from sync.hub.api import ProjectApi
from sync.hub.store import Store
from sync.hub_listing import parse_listing
from sync.protocol import Reply

KEYS = """files deletions path content finalize manifest groundedAtSha batch id base part of images base64
verdicts verdict commit time revision limits pages tag mode phase recent filesRead subject author unpublished restored"""
TEXT = st.sampled_from(
    ["a.md", "a.png", "../a.md", "\ud800.md", "\0", "0" * 32, "a" * 40, "sweep", "reading"]
) | st.text(max_size=5)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=4),
    max_leaves=12,
)
NEARLY_RIGHT = st.fixed_dictionaries(
    {
        "files": st.lists(st.fixed_dictionaries({"path": TEXT, "content": TEXT}), max_size=2) | JSON,
        "deletions": st.lists(TEXT, max_size=2),
    },
    optional=dict.fromkeys(("finalize", "batch", "groundedAtSha", "images", "verdicts", "commit", "links"), JSON),
)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    store = Store(str(tmp_path_factory.mktemp("fuzz") / "hub.db"))
    ensure_project(store, "p")
    return ProjectApi(store, "p")


@settings(max_examples=300)
@given(
    st.sampled_from(["wiki-vault", "wiki-progress"]),
    (NEARLY_RIGHT | JSON).map(lambda value: json.dumps(value).encode()) | st.binary(),
)
def test_hub_takes_a_body_or_refuses_it_and_changes_nothing(api, route, body):
    before = api.store.head("p")
    status = api.send("POST", route, {}, body).status
    if status != 200:
        assert status in (400, 409)
        assert api.store.head("p") == before
    assert parse_listing(api.send("GET", "wiki-vault", {}).body)


class Replies:
    def __init__(self, *replies):
        self.replies, self.sent = list(replies), 0

    def send(self, *_):
        self.sent += 1
        return self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]


@given(st.integers(100, 599), st.text(max_size=8) | st.sampled_from(["nan", "-1", "1e999"]), JSON, JSON)
def test_no_reply_crashes_the_client(status, wait, files, more):
    body = {"revision": 1, "files": files, "limits": {"pages": 5}, "commit": more, "tag": more, "images": more}
    transport, waits = Replies(Reply(status, {"retry-after": wait}, json.dumps(body).encode())), []
    with suppress(GroundvaultError):
        Client(transport, "server", waits.append).listing()
    assert transport.sent <= 5
    assert all(0 < seconds <= 120 for seconds in waits)


def test_retry_after_is_honoured():
    waits = []
    Client(Replies(Reply(429, {"retry-after": "7"}, b""), Reply(200, {}, b"")), "server", waits.append).post({})
    assert waits == [7]


@given(st.sampled_from(["", "https://", "http://[", "https://a"]), st.text(max_size=12))
def test_url_has_one_spelling_or_is_refused(start, rest):
    with suppress(GroundvaultError):
        url = normalize(start + rest)
        assert normalize(url) == url
