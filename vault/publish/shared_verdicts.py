"""Verdicts as a hub or an export is given them: names and commits, and never source text, a secret or a private name.

Each part is built anew from the fields that are known to be harmless. A `proof` and a `diff` quote the source, and
never go. A field that a verdict gains stays here too, until `_shared_evidence` is taught what of it may go.
"""

import re
from collections.abc import Collection, Set
from contextlib import suppress
from typing import Any

from linkgraph.markdown.read_page import parse_page
from linkgraph.page import Page
from sync.protocol import MAX_VERDICT_BYTES, encode
from vault.freshness.code_links.links import PageLinks
from vault.freshness.judge import judge_pages
from vault.freshness.stamps.stamp import Checker
from vault.freshness.verdict import Cited, Evidence, Verdict
from vault.git.errors import MissingObject
from vault.git.forge import Forge
from vault.git.past.history import Commit
from vault.publish.clearance import Clearance
from vault.publish.redaction import redacted
from vault.publish.shared_links import links_as_sent, shared_links
from vault.source.citations import page_citations
from vault.source.listing import Listing
from vault.workspace.workspace import Workspace

_MAX_EVIDENCE = 30
_MAX_CITATIONS = 100
_WITHHELD_SUBJECT = "(subject not published)"
_WORD = re.compile(r"\w+")
_CODE_FONT = re.compile(r"`[^`]+`")


def shared_verdicts(workspace: Workspace, pages: Collection[str], clearance: Clearance) -> dict[str, Verdict]:
    """The verdicts on those of these pages that cite code. There are none if this clone lacks what they rest on."""
    try:
        verdicts = judge_pages(workspace, pages, commits=True).values()
    except MissingObject:
        return {}
    return {verdict.path: _shared(verdict, workspace, clearance) for verdict in verdicts if verdict.status != "uncited"}


def sent_verdicts(
    workspace: Workspace, pages: Collection[str], clearance: Clearance, forge: Forge | None
) -> dict[str, dict[str, Any]]:
    """Verdicts as a hub stores them. `forge`, `prefix` and `links` let its reader link to the code."""
    verdicts, links = shared_verdicts(workspace, pages, clearance), {}
    with suppress(MissingObject):
        links = shared_links(workspace, pages, clearance, verdicts) if forge else {}
    for path, found in links.items():
        if found.links and path not in verdicts and not page_citations(workspace.graph.page(path), Listing(())):
            verdicts[path] = Verdict(path, "uncited")
    to_code = {"forge": forge._asdict() if forge else None, "prefix": workspace.location.prefix}
    return {path: _with_links(_short(verdict) | to_code, links.get(path)) for path, verdict in verdicts.items()}


def _short(verdict: Verdict) -> dict[str, Any]:
    short = verdict._replace(citations=verdict.citations[:_MAX_CITATIONS], evidence=verdict.evidence[:_MAX_EVIDENCE])
    return short.as_json()


def _with_links(verdict: dict[str, Any], links: PageLinks | None) -> dict[str, Any]:
    """The links stay behind where they would make the verdict too large to send."""
    linked = verdict if links is None else verdict | {"links": links_as_sent(links)}
    return linked if len(encode(linked)) <= MAX_VERDICT_BYTES else verdict


def _shared(verdict: Verdict, workspace: Workspace, clearance: Clearance) -> Verdict:
    """The status always stands. A citation or a reason that would give something away is left out."""
    path = verdict.path
    written = workspace.text(path)
    shown = redacted(path, written, workspace.graph, clearance)
    page = workspace.graph.page(path) if shown == written else parse_page(path, shown.encode())
    hidden_words = set(_WORD.findall(written)) - set(_WORD.findall(shown))
    citations = (_shared_citation(cited, clearance) for cited in verdict.citations)
    lines = enumerate(zip(written.split("\n"), shown.split("\n"), strict=False), 1)
    shifted = {number for number, (before, after) in lines if before != after}
    placed = (item._replace(column=None) if item.line in shifted else item for item in verdict.evidence)
    evidence = (_shared_evidence(item, page, hidden_words, clearance) for item in placed)
    checker = _shared_checker(verdict.checked_by, clearance) if verdict.checked_by else None
    return Verdict(path, verdict.status, tuple(filter(None, citations)), tuple(filter(None, evidence)), checker)


def _shared_checker(checker: Checker, clearance: Clearance) -> Checker:
    return Checker(checker.role, clearance.caption(checker.name) or "", clearance.caption(checker.date) or "")


def _shared_citation(cited: Cited, clearance: Clearance) -> Cited | None:
    if not clearance.may_quote(f"{cited.citation}\n{cited.path}\n{cited.moved_to or ''}"):
        return None
    return Cited(cited.citation, cited.path, cited.status, cited.commit, cited.inferred, cited.moved_to)


def _shared_evidence(item: Evidence, page: Page, hidden_words: Set[str], clearance: Clearance) -> Evidence | None:
    """`page` is the redacted page, and `hidden_words` are those that only its comments and private links have."""
    names = " ".join([item.citation, item.definition or "", item.subject or "", *_CODE_FONT.findall(item.reason)])
    if hidden_words & set(_WORD.findall(names)) or not clearance.may_quote(f"{item.reason}\n{item.file}\n{names}"):
        return None
    section = next((text for _, text, line in reversed(page.headings) if line <= (item.line or 0)), None)
    return Evidence(
        status=item.status,
        reason=item.reason,
        citation=item.citation,
        file=item.file,
        definition=item.definition,
        section=section if section and clearance.may_quote(section) else None,
        line=item.line,
        commits=tuple(_shared_commit(commit, clearance) for commit in item.commits),
        paragraph=item.paragraph,
        restated=item.restated,
        rule=item.rule,
        column=item.column,
        subject=item.subject,
    )


def _shared_commit(commit: Commit, clearance: Clearance) -> Commit:
    return Commit(commit.id, commit.date, commit.subject if clearance.may_quote(commit.subject) else _WITHHELD_SUBJECT)
