"""A stamp as a file of its own under `.vault/stamps/`, named by its hash. Such files merge without conflict.

A stamp is never edited: grounding a page deletes its old stamps and adds a new one. If two branches do that, git must
not take the new files for renames of the old, or it reports a conflict. It compares files by their lines, and by
pieces of 64 bytes in a longer line. So the JSON is folded into short lines that each start with the stamp's own tag,
and no two stamps have a line in common.
"""

import hashlib
import json
from typing import Any, get_args

from vault.freshness.stamps.stamp import Checker, Role, Stamp

FOLDER = ".vault/stamps/"
FORMAT = 1
MAX_STAMP_BYTES = 4 << 20
_TAG_DIGITS = 6
_WIDTH = 54  # with the tag, a space and a line end, a line stays within one of git's pieces


def encode_stamp(page: str, stamp: Stamp) -> tuple[str, bytes]:
    """The path and the content of the file for a page's stamp."""
    fields = {
        "format": FORMAT,
        "page": page,
        "checked_by": stamp.checker._asdict() if stamp.checker else None,
        "commit": stamp.commit,
        "inferred": stamp.inferred,
        "citations": dict(stamp.ids),
        "names": stamp.names,
        "pages": " ".join(stamp.pages),
        "paragraphs": " ".join(sorted(stamp.paragraphs or ())),
        "skipped": " ".join(sorted(stamp.skipped)),
        "unsure": " ".join(sorted(stamp.unsure)),
        "asked": stamp.asked,
    }
    rows = [f"{json.dumps(key)}:{json.dumps(value, separators=(',', ':'))}," for key, value in fields.items() if value]
    rows[0], rows[-1] = "{" + rows[0], rows[-1].removesuffix(",") + "}"
    name = hashlib.sha256("".join(rows).encode()).hexdigest()[:20]
    pieces = (row[start : start + _WIDTH] for row in rows for start in range(0, len(row), _WIDTH))
    # The bar keeps a tool that trims lines from taking a space out of a value.
    return f"{FOLDER}{name}.stamp", "".join(f"{name[:_TAG_DIGITS]} {piece}|\n" for piece in pieces).encode()


def is_stamp_file(path: str) -> bool:
    return path.startswith(FOLDER) and path.endswith(".stamp")


def decode_stamp(data: bytes) -> tuple[str, Stamp] | None:
    """The page's path and its stamp. None for a damaged file or a later format, which vouches for nothing."""
    try:
        lines = data.decode("utf-8-sig").splitlines()
        fields = json.loads("".join(line.rstrip()[_TAG_DIGITS + 1 : -1] for line in lines))
        return (_text(fields["page"]), _stamp(fields)) if fields["format"] == FORMAT else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def _stamp(fields: dict[str, Any]) -> Stamp:
    def digests(key: str) -> list[str]:
        return _text(fields.get(key, "")).split()

    by = fields.get("checked_by", {})
    known_role = by.get("role") in get_args(Role)
    return Stamp(
        commit=_text(fields.get("commit", "")) or None,
        ids=_texts(fields.get("citations", {})),
        pages=tuple(digests("pages")),
        inferred=bool(fields.get("inferred")),
        checker=Checker(by["role"], _text(by["name"]), _text(by["date"])) if known_role else None,
        paragraphs=frozenset(digests("paragraphs")),
        skipped=frozenset(digests("skipped")),
        unsure=frozenset(digests("unsure")),
        asked=_text(fields.get("asked", "")),
        names={file: _texts(names) for file, names in fields.get("names", {}).items()},
    )


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError(value)
    return value


def _texts(values: dict[str, object]) -> dict[str, str]:
    return {key: _text(value) for key, value in values.items()}
