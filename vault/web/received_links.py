"""Links into the code from a hub's store. A client can have made them up, so their shape is checked."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec import Struct

from vault.freshness.code_links.links import CodeLink, CodePlace, PageLinks


class _SentFile(Struct):
    path: str
    commit: str
    entries: list[tuple[str, int, tuple[int, int] | None]] = msgspec.field(name="from")


def received_links(stored: Mapping[str, Any]) -> PageLinks | None:
    """The links that came with a verdict. None if they have another shape, or an earlier release sent it."""
    try:
        files = msgspec.convert(stored.get("links"), list[_SentFile])
    except msgspec.ValidationError:
        return None
    links = [
        CodeLink(written, line, CodePlace(file.path, lines, file.commit))
        for file in files
        for written, line, lines in file.entries
    ]
    return PageLinks(sorted(links, key=lambda link: link.line))
