"""Links into the code as a hub or an export is given them: a page's own words, paths, lines and commits."""

import json
from collections.abc import Collection, Mapping
from functools import cache, partial
from typing import Any

from vault.freshness.code_links.linker import Linker
from vault.freshness.code_links.links import PageLinks
from vault.freshness.code_links.pinning import pinned
from vault.freshness.judge import Judge
from vault.freshness.verdict import Verdict
from vault.publish.clearance import Clearance
from vault.workspace.workspace import Workspace

MAX_SENT_BYTES = 24_000  # for one page


def shared_links(
    workspace: Workspace, pages: Collection[str], clearance: Clearance, verdicts: Mapping[str, Verdict]
) -> dict[str, PageLinks]:
    """The links of these pages that a forge can show, and that give away no secret and no private name.

    They are those of the evidence in `verdicts`, which have been cleared to leave, and those of the pages' own words.
    """
    if workspace.source is None:
        return {}
    linker = Linker(Judge(workspace))
    pin, may_quote = cache(partial(pinned, workspace.source)), cache(clearance.may_quote)

    def shared(path: str) -> PageLinks:
        own = (link for link in linker.links(path).links if may_quote(link.written) and may_quote(link.place.path))
        cleared = [*own, *linker.from_evidence(verdicts.get(path))]
        return PageLinks(link._replace(place=place) for link in cleared if (place := pin(link.place)))

    found = {path: shared(path) for path in pages}
    workspace.caches.save()
    return found


def links_as_sent(links: PageLinks) -> list[dict[str, Any]]:
    """As a hub stores them under a verdict's `links`, by file and commit. Those past the limit are left out."""
    files: dict[tuple[str, str | None], list[object]] = {}
    room = MAX_SENT_BYTES
    for written, line, (path, lines, commit, _) in links.without_repeats():
        entry = [written, line, lines]
        room -= len(json.dumps(entry)) + 2
        if (path, commit) not in files:
            room -= len(json.dumps({"path": path, "commit": commit, "from": []})) + 2
        if room < 0:
            break
        files.setdefault((path, commit), []).append(entry)
    return [{"path": path, "commit": commit, "from": entries} for (path, commit), entries in files.items()]
