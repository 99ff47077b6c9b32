"""Check what clients post. Whatever passes is safe to store; anything else is a `Rejected` that names the field."""

import base64
from dataclasses import dataclass
from typing import Any, TypeVar

from linkgraph import server_limits
from sync import protocol
from sync.hub.store import Kind
from sync.protocol import Commit, Grounding

T = TypeVar("T")
Key = tuple[Kind, str]

_MAX_NAME = 300
_MAX_PARTS = 100_000
_MAX_LINE = 500
_MAX_VERDICT_DEPTH = 8
_JSON_NAMES = {str: "a string", int: "a whole number", list: "a list", dict: "an object"}


class Rejected(Exception):
    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True)
class Part:
    """A request's place in a batch. `base` is the tag of the revision that the batch was planned against."""

    batch: str
    base: str
    number: int
    of: int


@dataclass(frozen=True)
class Upload:
    """One request. A change with no content is a deletion."""

    changes: dict[Key, bytes | None]
    manifest: frozenset[str] | None
    grounding: Grounding
    commit: Commit | None
    part: Part | None


def parse_upload(body: bytes) -> Upload:
    document = parse_object(body)
    part = None if document.get("batch") is None else _part(_field(document, "batch", dict))
    changes = _pages(document, protocol.MAX_BATCH_FILES if part else protocol.MAX_FILES)
    if part:
        changes |= _images(document) | _verdicts(document)
    for path in _list(document, "deletions", str, protocol.MAX_DELETIONS):
        kind: Kind = "image" if part and protocol.is_image(path) else "page"
        changes[_key(kind, path)] = None
    grounding = Grounding(_name(document, "groundedAtSha"), _name(document, "repoFullName"))
    return Upload(changes, _manifest(document, part), grounding, _commit(document) if part else None, part)


def parse_frame(body: bytes) -> dict[str, Any]:
    """A progress frame, cut down to its known fields. Long lines are clipped, since no sender reads the reply."""
    document = parse_object(body)
    if document.get("mode") not in ("sweep", "reground") or document.get("phase") not in ("reading", "writing"):
        raise Rejected("mode must be sweep or reground, and phase reading or writing")
    document = {"activity": "", "recent": [], "filesRead": 0, "elapsedSec": 0} | document
    return {
        "mode": document["mode"],
        "phase": document["phase"],
        "activity": _field(document, "activity", str)[:_MAX_LINE],
        "recent": [line[:_MAX_LINE] for line in _list(document, "recent", str, protocol.MAX_RECENT_LINES)],
        "filesRead": _field(document, "filesRead", int),
        "elapsedSec": _field(document, "elapsedSec", int),
        "done": document.get("done") is True,
    }


def parse_object(body: bytes) -> dict[str, Any]:
    document = protocol.decode(body)
    if document is None:
        raise Rejected("the body must be a JSON object")
    return document


def _pages(document: dict[str, Any], most: int) -> dict[Key, bytes | None]:
    pages: dict[Key, bytes | None] = {}
    total = 0
    for file in _list(document, "files", dict, most):
        key = _key("page", _field(file, "path", str))
        try:
            content = pages[key] = _field(file, "content", str).encode()
        except UnicodeEncodeError:
            raise Rejected(f"{key[1]} is not valid UTF-8") from None
        if problem := server_limits.size_problem(len(content)):
            raise Rejected(f"{key[1]} {problem}")
        total += len(content)
    if total > protocol.MAX_CONTENT_BYTES:
        raise Rejected(f"files hold {total:,} bytes, over the limit of {protocol.MAX_CONTENT_BYTES:,} for one request")
    return pages


def _images(document: dict[str, Any]) -> dict[Key, bytes | None]:
    images: dict[Key, bytes | None] = {}
    for image in _list({"images": []} | document, "images", dict, protocol.MAX_BATCH_FILES):
        key = _key("image", _field(image, "path", str))
        try:
            content = images[key] = base64.b64decode(_field(image, "base64", str), validate=True)
        except ValueError:
            raise Rejected(f"{key[1]} is not valid base64") from None
        if len(content) > protocol.MAX_IMAGE_BYTES:
            raise Rejected(f"{key[1]} is over the limit of {protocol.MAX_IMAGE_BYTES:,} bytes")
    return images


def _verdicts(document: dict[str, Any]) -> dict[Key, bytes | None]:
    verdicts: dict[Key, bytes | None] = {}
    for item in _list({"verdicts": []} | document, "verdicts", dict, protocol.MAX_BATCH_FILES):
        key = _key("verdict", _field(item, "path", str))
        verdicts[key] = None
        if item.get("verdict") is not None:
            _check_depth(_field(item, "verdict", dict), _MAX_VERDICT_DEPTH)
            content = verdicts[key] = protocol.encode(item["verdict"])
            if len(content) > protocol.MAX_VERDICT_BYTES:
                raise Rejected(f"the verdict on {key[1]} is over the limit of {protocol.MAX_VERDICT_BYTES:,} bytes")
    return verdicts


def _check_depth(value: object, left: int) -> None:
    if isinstance(value, dict | list):
        if not left:
            raise Rejected(f"a verdict may nest {_MAX_VERDICT_DEPTH} deep")
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, left - 1)


def _manifest(document: dict[str, Any], part: Part | None) -> frozenset[str] | None:
    if document.get("finalize") is None:
        return None
    if part:
        raise Rejected("a batch lists its deletions, and takes no finalize")
    paths = _list(_field(document, "finalize", dict), "manifest", str, protocol.MAX_HUB_PAGES)
    return frozenset(_key("page", path)[1] for path in paths)


def _part(batch: dict[str, Any]) -> Part:
    part = Part(
        _field(batch, "id", str), _field(batch, "base", str), _field(batch, "part", int), _field(batch, "of", int)
    )
    if not (protocol.TAG.fullmatch(part.batch) and protocol.TAG.fullmatch(part.base)):
        raise Rejected("a batch's id and base must each be 32 hex digits")
    if not 1 <= part.number <= part.of <= _MAX_PARTS:
        raise Rejected(f"a batch's parts count from 1, to at most {_MAX_PARTS:,}")
    return part


def _commit(document: dict[str, Any]) -> Commit | None:
    if document.get("commit") is None:
        return None
    fields = _field(document, "commit", dict)
    commit = Commit(_field(fields, "id", str), _field(fields, "time", int))
    if not protocol.COMMIT_ID.fullmatch(commit.id) or not 0 <= commit.time < 2**63:
        raise Rejected("commit must hold a full commit id and its time in seconds")
    return commit


def _key(kind: Kind, path: str) -> Key:
    if kind == "image":
        problem = server_limits.name_problem(path) if protocol.is_image(path) else "is not an image"
    else:
        problem = server_limits.path_problem(path)
    if problem:
        raise Rejected(f"the path {path[:_MAX_NAME]!r} {problem}")
    return kind, path


def _name(document: dict[str, Any], field: str) -> str | None:
    if document.get(field) is None:
        return None
    name = _field(document, field, str)
    if len(name) > _MAX_NAME or not name.isprintable():
        raise Rejected(f"{field} must be one line of at most {_MAX_NAME} characters")
    return name or None


def _list(document: dict[str, Any], field: str, of: type[T], most: int) -> list[T]:
    items = _field(document, field, list)
    if len(items) > most:
        raise Rejected(f"{field} has {len(items):,} entries, over the limit of {most:,}")
    if any(type(item) is not of for item in items):
        raise Rejected(f"each entry of {field} must be {_JSON_NAMES[of]}")
    return items


def _field(document: dict[str, Any], field: str, of: type[T]) -> T:
    value = document.get(field)
    if type(value) is not of:  # not isinstance: to that, true is a number
        raise Rejected(f"{field} must be {_JSON_NAMES[of]}")
    return value
