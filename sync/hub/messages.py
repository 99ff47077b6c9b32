"""Check what clients post. Whatever passes is safe to store; anything else is a `Rejected` that names the field."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from linkgraph import server_limits
from sync import protocol
from sync.hub.store import NO_CAPTION, Kind
from sync.protocol import Caption, Commit, Grounding

Message = TypeVar("Message")
Key = tuple[Kind, str]

_MAX_NAME = 300
_MAX_LINE = 500
_MAX_VERDICT_DEPTH = 8

_Name = Annotated[str, Meta(max_length=_MAX_NAME)]
_Tag = Annotated[str, Meta(pattern=rf"\A{protocol.TAG.pattern}\Z")]
_CommitId = Annotated[str, Meta(pattern=rf"\A({protocol.COMMIT_ID.pattern})\Z")]
_PartNumber = Annotated[int, Meta(ge=1, le=100_000)]


class Rejected(Exception):
    """A request that the hub will not take, with the status to answer it with."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


class Part(Struct, frozen=True, rename={"batch": "id", "number": "part"}):
    """A request's place in a batch. `base` is the tag of the revision that the batch was planned against."""

    batch: _Tag
    base: _Tag
    number: _PartNumber
    of: _PartNumber


@dataclass(frozen=True)
class Upload:
    """What one request asks for. A change with no content is a deletion."""

    changes: dict[Key, bytes | None]
    manifest: frozenset[Key] | None
    grounding: Grounding
    commit: Commit | None
    part: Part | None
    caption: Caption = NO_CAPTION
    judged_at_sha: str | None = None
    link_facts: bytes | None = None


class _File(Struct):
    path: str
    content: str


class _Image(Struct):
    path: str
    base64: Annotated[bytes, Meta(max_length=protocol.MAX_IMAGE_BYTES)]


class _Verdict(Struct):
    path: str
    verdict: dict[Any, Any] | None = None


class _Finalize(Struct):
    manifest: Annotated[list[str], Meta(max_length=protocol.MAX_HUB_PAGES)]


class _Commit(Struct):
    id: _CommitId
    time: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    subject: str | None = None
    author: str | None = None


class _Links(Struct):
    obsidian: bool = True
    prefix: str = ""
    unpublished: dict[str, list[str]] = {}


class _Post(Struct, rename="camel", kw_only=True):
    deletions: Annotated[list[str], Meta(max_length=protocol.MAX_DELETIONS)]
    grounded_at_sha: _Name | None = None
    repo_full_name: _Name | None = None


class _PlainPost(_Post):
    files: Annotated[list[_File], Meta(max_length=protocol.MAX_FILES)]
    finalize: _Finalize | None = None


class _BatchPost(_Post):
    batch: Part
    files: Annotated[list[_File], Meta(max_length=protocol.MAX_BATCH_FILES)]
    images: Annotated[list[_Image], Meta(max_length=protocol.MAX_BATCH_FILES)] = []
    verdicts: Annotated[list[_Verdict], Meta(max_length=protocol.MAX_BATCH_FILES)] = []
    commit: _Commit | None = None
    judged_at_sha: _CommitId | None = None
    links: _Links | None = None
    finalize: None = None  # a batch lists its deletions


class _Frame(Struct, rename="camel"):
    mode: Literal["sweep", "reground"]
    phase: Literal["reading", "writing"]
    activity: str = ""
    recent: Annotated[list[str], Meta(max_length=protocol.MAX_RECENT_LINES)] = []
    files_read: int = 0
    elapsed_sec: int = 0
    done: Any = False


def parse_upload(body: bytes) -> Upload:
    """A post to `wiki-vault`: one of the fixed protocol, or a part of a batch."""
    document = parse_object(body)
    if document.get("batch") is None:
        return _plain_upload(_convert(document, _PlainPost))
    return _batch_upload(_convert(document, _BatchPost))


def parse_frame(body: bytes) -> dict[str, Any]:
    """A progress frame, cut down to its known fields. Long lines are clipped, since no sender reads the reply."""
    frame = _convert(parse_object(body), _Frame)
    frame.activity = frame.activity[:_MAX_LINE]
    frame.recent = [line[:_MAX_LINE] for line in frame.recent]
    frame.done = frame.done is True
    return dict(msgspec.to_builtins(frame))


def parse_object(body: bytes) -> dict[str, Any]:
    # msgspec's own decoder refuses half a surrogate pair, which a JavaScript client sends when it cuts a line short.
    document = protocol.decode(body)
    if document is None:
        raise Rejected("the body must be a JSON object")
    return document


def _convert(document: dict[str, Any], shape: type[Message]) -> Message:
    try:
        return msgspec.convert(document, shape)
    except msgspec.ValidationError as error:
        raise Rejected(str(error)[:_MAX_LINE]) from None
    except UnicodeEncodeError:
        raise Rejected("a field's name or value is not valid UTF-8") from None


def _plain_upload(post: _PlainPost) -> Upload:
    changes = _pages(post.files) | {_key("page", path): None for path in post.deletions}
    manifest = frozenset(_key("page", path) for path in post.finalize.manifest) if post.finalize else None
    return Upload(changes, manifest, _grounding(post), None, None)


def _batch_upload(post: _BatchPost) -> Upload:
    if post.batch.number > post.batch.of:
        raise Rejected(f"a batch of {post.batch.of} has no part {post.batch.number}")
    changes = _pages(post.files)
    changes |= {_key("image", image.path): image.base64 for image in post.images}
    changes |= {_key("verdict", item.path): _verdict_content(item) for item in post.verdicts}
    changes |= {_key("image" if protocol.is_image(path) else "page", path): None for path in post.deletions}
    commit = Commit(post.commit.id, post.commit.time) if post.commit else None
    caption = Caption(_one_line(post.commit.subject), _one_line(post.commit.author)) if post.commit else NO_CAPTION
    links = _links_content(post.links) if post.links else None
    return Upload(changes, None, _grounding(post), commit, post.batch, caption, post.judged_at_sha, links)


def _one_line(text: str | None) -> str | None:
    """Words that are only shown are tidied, since an odd character in them is no reason to refuse the pages."""
    words = " ".join((text or "")[: protocol.MAX_CAPTION_CHARS].split())
    return "".join(filter(str.isprintable, words)) or None


def _links_content(links: _Links) -> bytes:
    content = protocol.encode(msgspec.structs.asdict(links))
    if len(content) > protocol.MAX_LINK_FACTS_BYTES:
        raise Rejected(f"links is over the limit of {protocol.MAX_LINK_FACTS_BYTES:,} bytes")
    return content


def _pages(files: list[_File]) -> dict[Key, bytes | None]:
    pages: dict[Key, bytes | None] = {}
    total = 0
    for file in files:
        key = _key("page", file.path)
        try:
            content = pages[key] = file.content.encode()
        except UnicodeEncodeError:
            raise Rejected(f"{file.path} is not valid UTF-8") from None
        if problem := server_limits.size_problem(len(content)):
            raise Rejected(f"{file.path} {problem}")
        total += len(content)
    if total > protocol.MAX_CONTENT_BYTES:
        raise Rejected(f"files hold {total:,} bytes, over the limit of {protocol.MAX_CONTENT_BYTES:,} for one request")
    return pages


def _verdict_content(item: _Verdict) -> bytes | None:
    if item.verdict is None:
        return None
    _check_depth(item.verdict, _MAX_VERDICT_DEPTH)
    content = protocol.encode(item.verdict)
    if len(content) > protocol.MAX_VERDICT_BYTES:
        raise Rejected(f"the verdict on {item.path} is over the limit of {protocol.MAX_VERDICT_BYTES:,} bytes")
    return content


def _check_depth(value: object, left: int) -> None:
    if isinstance(value, dict | list):
        if not left:
            raise Rejected(f"a verdict may nest {_MAX_VERDICT_DEPTH} deep")
        for child in value.values() if isinstance(value, dict) else value:
            _check_depth(child, left - 1)


def _key(kind: Kind, path: str) -> Key:
    if kind == "image":
        problem = server_limits.name_problem(path) if protocol.is_image(path) else "is not an image"
    else:
        problem = server_limits.path_problem(path)
    if problem:
        raise Rejected(f"the path {path[:_MAX_NAME]!r} {problem}")
    return kind, path


def _grounding(post: _Post) -> Grounding:
    if not all(name.isprintable() for name in (post.grounded_at_sha, post.repo_full_name) if name):
        raise Rejected("groundedAtSha and repoFullName must each be one line of printable text")
    return Grounding(post.grounded_at_sha or None, post.repo_full_name or None)
