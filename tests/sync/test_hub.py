"""The listening hub, with requests of the shape that the Node client sends."""

import hashlib
import json

import pytest

from sync.hub.access import add_token, revoke
from tests.servers import ROUTE, RunningHub
from tests.support import eventually


@pytest.mark.parametrize("base", ["/api/v2/fleet", "/api/fleet"])
def test_requests_of_the_node_client(hub, base):
    project, route = hub.project(), f"{base}/wiki-vault"
    files = [{"path": f"modules/{number}.md", "content": f"é {number}"} for number in range(31)]
    closing = {"finalize": {"manifest": ["modules/0.md"]}, "groundedAtSha": "a" * 40, "repoFullName": "owner/repo"}
    for body in ({"files": files[:30]}, {"files": files[30:]}, {"deletions": ["modules/1.md", "never.md"]}, closing):
        assert project.post(body, route).status == 200
    listing = json.loads(hub.request("GET", route, project.token).body)
    assert listing["files"] == {"modules/0.md": hashlib.sha256("é 0".encode()).hexdigest()}
    assert (listing["revision"], listing["limits"], listing["groundedAtSha"]) == (4, {"pages": 100_000}, "a" * 40)
    frame = {"mode": "sweep", "phase": "reading", "activity": "x", "recent": [], "filesRead": 1, "elapsedSec": 2}
    assert project.post(frame, f"{base}/wiki-progress").status == 200
    assert project.post({"intentId": "1"}, f"{base}/reground-done").status == 200


def test_largest_escaped_request_is_taken_and_a_larger_body_is_refused_unread(hub):
    project = hub.project()
    assert project.post({"files": [{"path": f"{n}.md", "content": "\x01" * 233_333} for n in range(3)]}).status == 200
    assert hub.request("POST", ROUTE, project.token, headers={"content-length": "9000000"}).status == 413


def test_tokens_have_a_scope_can_be_revoked_and_stay_out_of_the_log(hub):
    project = hub.project()
    reader, empty = add_token(hub.store, project.name, "read"), {"files": [], "deletions": []}
    assert [hub.request("GET", ROUTE, token).status for token in (None, "wrong", reader)] == [401, 401, 200]
    assert hub.request("POST", ROUTE, reader, empty).status == 403
    revoke(hub.store, project.token)
    assert project.post({}).status == 401
    hub.request("GET", f"/{project.name}/{reader}?token={reader}")
    log = eventually(lambda: f"/{project.name}/" in (text := hub.log.read_text()) and text)
    assert f"{project.name} POST {ROUTE} 403" in log
    assert reader not in log
    assert project.token not in log


def test_foreign_host_name_is_refused_but_health_answers_to_any(hub):
    foreign = {"host": "rebound.invalid"}
    assert hub.request("GET", ROUTE, hub.project().token, headers=foreign).status == 421
    assert json.loads(hub.request("GET", "/healthz", headers=foreign).body) == {"status": "ok"}


def test_rate_is_bounded_and_an_allowed_host_is_answered(tmp_path):
    with RunningHub(tmp_path, None, "--rate", "1", "--allow-host", "Wiki.invalid") as hub:
        replies = [hub.request("GET", "/", headers={"host": "wiki.invalid:443"}) for _ in range(40)]
    assert replies[0].status == 200
    assert any(reply.status == 429 and reply.getheader("retry-after") for reply in replies)
