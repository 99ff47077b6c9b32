"""Where on a page its verdict is shown."""

from typing import Any, NamedTuple

from linkgraph.page import Page
from vault.freshness.verdict import DRIFTED, STATUSES, Cited, Evidence, Verdict
from vault.git.forge import Forge, forge_of
from vault.git.history import Commit
from vault.web.places import heading_above


class Banners(NamedTuple):
    top: list[Evidence]
    sections: dict[int, list[Evidence]]  # by the line of the heading
    doubted: list[int]  # the lines that name changed code


def place_banners(page: Page, verdict: Verdict) -> Banners:
    """Only drift interrupts the text. A page that has not drifted has all its evidence at the top."""
    banners = Banners([], {}, [])
    for item in verdict.evidence:
        if verdict.drifted and item.status not in DRIFTED:
            continue
        heading = heading_above(page, item.line) if item.line and verdict.drifted else None
        (banners.sections.setdefault(heading[2], []) if heading else banners.top).append(item)
        if item.line and verdict.drifted:
            banners.doubted.append(item.line)
    return banners


def received_verdict(path: str, sent: dict[str, Any]) -> Verdict:
    """A verdict from a hub's store. Any holder of a write token can have made it up, so each field is checked."""

    def status(row: dict[str, Any]) -> Any:
        return row.get("status") if row.get("status") in STATUSES else "unknown"

    citations = (
        Cited(
            _text(row, "citation"),
            _text(row, "path"),
            status(row),
            _text(row, "commit") or None,
            row.get("inferred") is True,
        )
        for row in _rows(sent, "citations")
    )
    evidence = (
        Evidence(
            status(row),
            _text(row, "reason"),
            _text(row, "citation"),
            _text(row, "file"),
            _text(row, "definition") or None,
            _text(row, "section") or None,
            row["line"] if type(row.get("line")) is int else None,
            tuple(Commit(*(_text(commit, name) for name in Commit._fields)) for commit in _rows(row, "commits")),
        )
        for row in _rows(sent, "evidence")
    )
    return Verdict(path, status(sent), tuple(citations), tuple(evidence))


def received_forge(sent: dict[str, Any]) -> tuple[Forge | None, str]:
    """The code's site, and the vault's folder in the code."""
    forge = sent["forge"] if isinstance(sent.get("forge"), dict) else {}
    return forge_of(f"https://{_text(forge, 'host')}/{_text(forge, 'name')}"), _text(sent, "prefix")


def _text(row: dict[str, Any], name: str) -> str:
    return value.encode(errors="replace").decode() if isinstance(value := row.get(name), str) else ""


def _rows(row: dict[str, Any], name: str) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value := row.get(name), list) else []
