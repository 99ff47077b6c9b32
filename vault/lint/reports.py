"""The last report on a work tree, kept with all that it rested on. While none of that changes, it is the answer."""

import os
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, NamedTuple

import linkgraph
from linkgraph.rules.rule import Finding
from vault.lint.versions import Version
from vault.storage.cache import CacheFile, code_version
from vault.workspace.location import Location
from vault.workspace.page_cache import parser_version


class Report(NamedTuple):
    pages: int
    findings: list[Finding]


def remembered_report(location: Location, now: Version, settings: object, work: Callable[[Version], Report]) -> Report:
    """`work` is given `now` with its questions about the repository watched, since their answers count too."""
    rooms = (os.path.join(os.path.dirname(__file__), "..", room) for room in ("lint", "workspace"))
    version = f"{parser_version()} {code_version(os.path.join(linkgraph.__path__[0], 'rules'), *rooms)}"
    file, snapshot = CacheFile(location.state_dir / "report.cache", version), now.snapshot
    head = location.repository and location.repository.commit_id("HEAD")
    inputs = [repr(settings), head, dict(snapshot.unreadable), snapshot.files, _index_state(location)]
    known = file.load()
    if known.get("inputs") == inputs and _still_so(now, known):
        return Report(known["pages"], list(map(partial(tuple.__new__, Finding), known["findings"])))
    asked: dict[str, Any] = {"exists": {}}

    def exists(path: str) -> bool | None:
        asked["exists"][path] = answer = now.exists(path)
        return answer

    def sources() -> Collection[str] | None:
        asked["sources"] = answer = now.sources()
        return answer

    report = work(now._replace(exists=exists, sources=sources))
    if not snapshot.torn:
        file.save({**asked, "inputs": inputs, "pages": report.pages, "findings": list(map(tuple, report.findings))})
    return report


def _still_so(now: Version, known: dict[str, Any]) -> bool:
    if "sources" in known and known["sources"] != now.sources():
        return False
    return all(now.exists(path) == answer for path, answer in known["exists"].items())


def _index_state(location: Location) -> tuple[int, int] | None:
    """What is staged decides which renames git sees."""
    index = location.repository.git_dir / "index" if location.repository else None
    return ((status := index.stat()).st_mtime_ns, status.st_ino) if index and index.exists() else None
