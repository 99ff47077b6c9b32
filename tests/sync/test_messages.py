"""What the hub takes and refuses, at the edge of each limit."""

import base64
import json

import pytest

from sync.hub.messages import Rejected, parse_frame, parse_upload

BATCH = {"id": "a" * 32, "base": "0" * 32, "part": 1, "of": 2}
FRAME = {"mode": "sweep", "phase": "reading"}


def parse(fields):
    return parse_upload(json.dumps({"files": [], "deletions": [], **fields}).encode())


def files(*sizes):
    return {"files": [{"path": f"{number}.md", "content": "x" * size} for number, size in enumerate(sizes)]}


def in_batch(**fields):
    return {"batch": BATCH, **fields}


def image(size, path="a.png"):
    return in_batch(images=[{"path": path, "base64": base64.b64encode(bytes(size)).decode()}])


def verdict(value):
    return in_batch(verdicts=[{"path": "a.md", "verdict": value}])


def nested(depth):
    return {} if depth == 1 else {"inner": nested(depth - 1)}


# The words of the refusal, a request that is taken, and one just beyond it that is not.
EDGES = [
    ("$.files", files(*[0] * 30), files(*[0] * 31)),
    ("$.files", in_batch(**files(*[0] * 1_000)), in_batch(**files(*[0] * 1_001))),
    ("0.md is 262,145 bytes", files(262_144), files(262_145)),
    ("for one request", files(250_000, 250_000, 200_000), files(250_000, 250_000, 200_001)),
    ("not valid UTF-8", files(1), {"files": [{"path": "a.md", "content": "\ud800"}]}),
    ("$.deletions", {"deletions": ["a.md"] * 200}, {"deletions": ["a.md"] * 201}),
    ("does not end in .md", in_batch(deletions=["a.png"]), {"deletions": ["a.png"]}),
    ("starts with a dot", {"finalize": {"manifest": ["a.md"]}}, {"finalize": {"manifest": ["../a.md"]}}),
    ("$.finalize", in_batch(finalize=None), in_batch(finalize={"manifest": []})),
    ("$.repoFullName", {"repoFullName": "x" * 300}, {"repoFullName": "x" * 301}),
    ("one line", {"groundedAtSha": ""}, {"groundedAtSha": "a\nb"}),
    ("$.images", {"images": "ignored with no batch"}, in_batch(images=None)),
    ("$.images[0].base64", image(5_000_000), image(5_000_001)),
    ("is not an image", image(1, "a.PNG"), image(1, "a.html")),
    ("nest 8 deep", verdict(nested(8)), verdict(nested(9))),
    ("the verdict on a.md", verdict({"a": "x" * 65_528}), verdict({"a": "x" * 65_529})),
    ("no part 3", {"batch": BATCH | {"part": 2}}, {"batch": BATCH | {"part": 3}}),
    ("$.batch.part", in_batch(), {"batch": BATCH | {"part": True}}),
    ("$.batch.id", in_batch(), {"batch": BATCH | {"id": "a" * 32 + "\n"}}),
    ("$.commit.id", in_batch(commit={"id": "a" * 64, "time": 0}), in_batch(commit={"id": "a" * 41, "time": 0})),
    (
        "$.commit.time",
        in_batch(commit={"id": "a" * 40, "time": 2**63 - 1}),
        in_batch(commit={"id": "a" * 40, "time": 2**63}),
    ),
]


@pytest.mark.parametrize(("words", "taken", "refused"), EDGES, ids=[words for words, _, _ in EDGES])
def test_request_is_refused_just_past_each_limit(words, taken, refused):
    parse(taken)
    with pytest.raises(Rejected) as caught:
        parse(refused)
    assert words in str(caught.value)


def test_frame_is_cut_down_to_its_known_fields():
    body = json.dumps(FRAME | {"activity": "x" * 600, "recent": ["cut \ud83d"], "done": 1, "other": 1}).encode()
    known = {"activity": "x" * 500, "recent": ["cut \ud83d"], "filesRead": 0, "elapsedSec": 0, "done": False}
    assert parse_frame(body) == FRAME | known
