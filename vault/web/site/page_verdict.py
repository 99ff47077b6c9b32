"""Where on a page each reason for its verdict is shown, and the code that it leads to."""

from collections.abc import Sequence

from vault.freshness.code_links.evidence_links import evidence_key
from vault.freshness.code_links.links import CodePlace, PageLinks
from vault.freshness.stamps.stamp import Role
from vault.freshness.verdict import DRIFTED, Evidence, Verdict
from vault.web.rendering.remarks import Remark

CHECKERS: dict[Role, str] = {"person": "a person", "writer": "the agent that wrote it", "verifier": "a second agent"}


def at_paragraphs(verdict: Verdict) -> list[Evidence]:
    """Only drift and disproof interrupt the text."""
    return [item for item in verdict.evidence if item.status in DRIFTED and item.line]


def at_top(verdict: Verdict, remarks: Sequence[Remark]) -> list[Evidence]:
    """The drift that no paragraph shows. A page that has not drifted has all its evidence here, each reason once."""
    placed = {item for remark in remarks for item in remark.evidence}
    shown = (item for item in verdict.evidence if item.status in DRIFTED or not verdict.drifted)
    by_reason: dict[str, Evidence] = {}
    for item in shown:
        if item not in placed:
            by_reason.setdefault(item.reason, item)
    return list(by_reason.values())


def place_of(item: Evidence, links: PageLinks) -> CodePlace | None:
    """The code that some evidence is about. Where no link was made for it, the page's own links are tried."""
    own = links.in_text(evidence_key(item), 0)
    if own and own.lines:
        return own
    in_file = [link for link in links.links if link.place.path == item.file]
    word = (item.definition or "").rpartition(".")[2]
    named = (link for link in in_file if word and link.place.lines and word in _words(link.written))
    nearest = min(named, key=lambda link: abs(link.line - (item.line or 0)), default=None)
    if nearest:
        return nearest.place
    cited = links.cited(item.citation)
    if cited and cited.path == item.file and (cited.lines or item.status == "broken"):
        return cited
    return next((link.place._replace(lines=None) for link in in_file if not link.place.blob), None)


def _words(written: str) -> list[str]:
    return "".join(char if char.isalnum() or char in "_$" else " " for char in written).split()
