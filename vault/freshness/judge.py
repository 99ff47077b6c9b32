"""Verdicts on a vault's pages."""

from collections.abc import Collection
from functools import cache

from linkgraph.conventions import DOCS, declares_sources, is_topic
from linkgraph.links.graph import LinkGraph
from linkgraph.page import Page, is_page
from vault.claims.mentions import Mention, find_mentions
from vault.freshness.baselines import Baseline, Baselines
from vault.freshness.examine import Examined, FileVersions, PageMentions, examine
from vault.freshness.narrowing import Change
from vault.freshness.page_history import UNCOMMITTED, PageHistory
from vault.freshness.stamps import read_stamp
from vault.freshness.verdict import STATUSES, Cited, Evidence, Verdict, worst
from vault.source.citations import Citation, possible_citations
from vault.source.listing import Listing
from vault.workspace.workspace import Workspace

Case = tuple[Citation, Baseline, Examined]


def judge_pages(
    workspace: Workspace, pages: Collection[str] | None = None, *, commits: bool = False
) -> dict[str, Verdict]:
    """The verdicts on these pages, or on all. Where no code is known, a page that cites some is `unknown`."""
    if workspace.source:
        return Judge(workspace).verdicts(pages, commits=commits)
    history = PageHistory(workspace)
    return {
        path: _without_source(workspace.graph, history, path)
        for path in (workspace.graph.pages if pages is None else pages)
    }


class Judge:
    """Judges the pages of a workspace against its code.

    `fallback` is a source commit to use as the baseline where a page has none.
    """

    def __init__(self, workspace: Workspace, fallback: str | None = None) -> None:
        self.workspace = workspace
        self.graph = workspace.graph
        self.source = workspace.require_source()
        self.history = PageHistory(workspace)
        self.baselines = Baselines(self.source, self.history, workspace.inside_source, fallback)

    def verdicts(
        self,
        pages: Collection[str] | None = None,
        *,
        since: str | None = None,
        commits: bool = False,
        diff: bool = False,
    ) -> dict[str, Verdict]:
        """`since` is a source commit to use as every page's baseline. `commits` and `diff` add to the evidence."""
        cases = {path: self.cases(path, since) for path in (self.graph.pages if pages is None else pages)}
        names = {mention.name for found in cases.values() for *_, seen in found for _, mention in seen.missed}
        gone = (
            {name for name, files in self.source.holders(names).items() if not files}
            if self.source and names
            else set()
        )
        verdicts = {path: self._verdict(path, found, gone, commits, diff) for path, found in cases.items()}
        self.workspace.caches.save()
        return verdicts

    def cases(self, path: str, since: str | None = None) -> list[Case]:
        page = self.graph.page(path)
        if not declares_sources(page):
            return []
        stamp, speaker = (
            read_stamp(page),
            PageMentions(self.workspace.snapshot.files[path], cache(lambda: self._mentions(path))),
        )
        cases = []
        for citation in possible_citations(page, self.source.listing):
            baseline = self.baselines.at(since, citation) if since else self.baselines.of(path, citation, stamp)
            if not citation.entry.doubtful or baseline.files or baseline.differs or self.source.matches(citation.path):
                cases.append((citation, baseline, examine(self.source, speaker, citation, baseline)))
        return cases

    def _mentions(self, path: str) -> list[Mention]:
        key = "mentions", self.workspace.snapshot.files[path]
        return self.source.cache.remember(
            key, lambda: find_mentions(self.workspace.text(path), self.graph.page(path).body_line)
        )

    def _verdict(self, path: str, cases: list[Case], gone: set[str], commits: bool, diff: bool) -> Verdict:
        page = self.graph.page(path)
        cited = []
        found: dict[str, tuple[Evidence, str | None, FileVersions, Change]] = {}
        for citation, baseline, seen in cases:
            changes = _with_lost_names(seen, gone)
            moved = seen.now.text if seen.now != citation else None
            status = worst("fresh", *(change.status for _, change in changes))
            cited.append(Cited(citation.text, citation.path, status, baseline.commit, baseline.inferred, moved))
            for pair, change in changes:
                item = _evidence(page, citation, pair, change)
                found.setdefault(item.reason, (item, baseline.commit, pair, change))
        ordered = sorted(found.values(), key=lambda row: (STATUSES.index(row[0].status), row[0].line or 0))
        evidence = [row[0] for row in ordered]
        if commits or diff:
            from vault.freshness.details import with_details

            evidence = with_details(self.source, ordered, diff)
        evidence = sorted(
            [*evidence, *_rewritten_after(self.graph, self.history, path)], key=lambda item: STATUSES.index(item.status)
        )
        status = worst(*(item.status for item in cited), *(item.status for item in evidence))
        return Verdict(path, status, tuple(cited), tuple(evidence))


def linked_pages(graph: LinkGraph, path: str) -> dict[str, int]:
    """For a chapter: the pages that it is compiled from, each with the line of its first link."""
    edges = reversed(graph.links(path)) if path.startswith(DOCS) else ()
    return {to: link.line for _, link, to, _ in edges if to and is_page(to) and is_topic(to)}


def _without_source(graph: LinkGraph, history: PageHistory, path: str) -> Verdict:
    citations = [item for item in possible_citations(graph.page(path), Listing(())) if not item.entry.doubtful]
    cited = tuple(Cited(item.text, item.path, "unknown") for item in citations)
    evidence = _rewritten_after(graph, history, path)
    evidence += [Evidence("unknown", "no code repository is known", item.text, item.path) for item in citations[:1]]
    return Verdict(path, worst(*(item.status for item in evidence)), cited, tuple(evidence))


def _rewritten_after(graph: LinkGraph, history: PageHistory, path: str) -> list[Evidence]:
    linked, page = linked_pages(graph, path), graph.page(path)
    if linked and (stamp := read_stamp(page)):
        newer = [other for other in linked if history.substance(other).digest not in stamp.pages]
    else:
        written = history.written(path) if linked else None
        newer = [other for other in linked if written and (history.written(other) or UNCOMMITTED) > written]
    reason = "was rewritten after this chapter"
    return [
        Evidence("touched", f"{other} {reason}", other, other, None, _section(page, linked[other]), linked[other])
        for other in sorted(newer)
    ]


def _with_lost_names(seen: Examined, gone: set[str]) -> list[tuple[FileVersions, Change]]:
    changes = list(seen.changes)
    for pair, mention in seen.missed:
        if mention.name in gone:
            same = [
                row for row in changes if row[0] == pair and (row[1].definition or "").split(".")[-1] == mention.name
            ]
            changes = [row for row in changes if row not in same]
            lost = Change("broken", "is gone from the repository", mention.name, mention.line, word=mention.name)
            changes.append((pair, lost._replace(old=same[0][1].old) if same else lost))
    vague = {pair for pair, change in changes if change.definition}
    return [row for row in changes if not (row[0] in vague and row[1].status == "touched" and not row[1].definition)]


def _evidence(page: Page, citation: Citation, pair: FileVersions, change: Change) -> Evidence:
    subject = f"`{change.definition}` in {pair.path}" if change.definition else pair.path
    section = _section(page, change.line) if change.line else None
    reason = f"{subject} {change.predicate}"
    return Evidence(change.status, reason, citation.text, pair.path, change.definition, section, change.line)


def _section(page: Page, line: int) -> str | None:
    return next((text for _, text, start in reversed(page.headings) if start <= line), None)
