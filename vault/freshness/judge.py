"""Verdicts on a vault's pages."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from linkgraph.conventions import DOCS, declares_sources, is_topic
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.links.graph import LinkGraph
from linkgraph.page import Page, decode, is_page
from vault.claims.citations import Citation, page_citations, possible_citations
from vault.claims.mentions import Mention, find_mentions
from vault.freshness.baselines import Baseline, Baselines
from vault.freshness.examine import Examined, Pair, Speaker, examine
from vault.freshness.memo import Memo
from vault.freshness.narrowing import Change
from vault.freshness.page_history import Origins
from vault.freshness.stamps import read_stamp
from vault.freshness.verdict import STATUSES, Cited, Evidence, Verdict, worst
from vault.git.repository import Repository
from vault.source.path_list import Listing
from vault.source.source import Code
from vault.source.tree import SourceTree, source_tree
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import Location
from vault.workspace.page_cache import load_graph
from vault.workspace.snapshot import Snapshot
from vault.workspace.source_link import find_source, require_source

Case = tuple[Citation, Baseline, Examined]


def source_of(location: Location, graph: LinkGraph, given: Path | None = None) -> Repository | None:
    """The code that the vault describes. A vault at the top of a repository may cite that repository's own files."""
    source = find_source(location, given)
    if source or location.repository is None:
        return source
    citing = [page for page in map(graph.page, graph.pages) if declares_sources(page)]
    listing = Listing({path for path in location.repository.index_entries() if not is_page(path)} if citing else ())
    own = any(listing.matches(item.path) for page in citing for item in page_citations(page, listing))
    return location.repository if own else None


class Judge:
    """Judges a snapshot of a vault against one version of its code, or against none.

    `head` is the vault's commit that the snapshot is or stems from. `fallback` is a source commit to use as the
    baseline where a page has none.
    """

    def __init__(
        self,
        location: Location,
        snapshot: Snapshot,
        graph: LinkGraph,
        tree: SourceTree | None,
        *,
        head: str | None = "HEAD",
        fallback: str | None = None,
        memo: Memo | None = None,
    ) -> None:
        self.location, self.snapshot, self.graph = location, snapshot, graph
        self.fallback = fallback
        self.memo = memo or Memo(location)
        vault = location.repository
        self.inside = bool(tree and vault and tree.repository.common_dir == vault.common_dir)
        self.origins = Origins(location, snapshot, vault.commit_id(head) if vault and head else None, self.memo)
        self.code = Code(tree, location.prefix if self.inside else "", self.memo) if tree else None
        self.baselines = Baselines(self.code, self.origins, self.inside, fallback) if self.code else None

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
        gone = {name for name, files in self.code.holders(names).items() if not files} if self.code and names else set()
        verdicts = {path: self._verdict(path, found, gone, commits, diff) for path, found in cases.items()}
        self.memo.save()
        return verdicts

    def cases(self, path: str, since: str | None = None) -> list[Case]:
        page = self.graph.page(path)
        if self.code is None or self.baselines is None or not declares_sources(page):
            return []
        stamp, speaker = read_stamp(page), Speaker(self.snapshot.files[path], cache(lambda: self._mentions(path)))
        cases = []
        for citation in possible_citations(page, self.code.listing):
            baseline = self.baselines.at(since, citation) if since else self.baselines.of(path, citation, stamp)
            if not citation.entry.doubtful or baseline.files or baseline.differs or self.code.matches(citation.path):
                cases.append((citation, baseline, examine(self.code, speaker, citation, baseline)))
        return cases

    def require_code(self) -> Code:
        if self.code is None:
            require_source(self.location)
        assert self.code
        return self.code

    def linked_pages(self, path: str) -> dict[str, int]:
        """For a chapter: the pages that it is compiled from, each with the line of its first link."""
        edges = reversed(self.graph.links(path)) if path.startswith(DOCS) else ()
        return {to: link.line for _, link, to, _ in edges if to and is_page(to) and is_topic(to)}

    def _mentions(self, path: str) -> list[Mention]:
        def find() -> list[tuple[object, ...]]:
            text = decode(self.snapshot.read(path, MAX_PARSED_BYTES))
            return list(map(tuple, find_mentions(text, self.graph.page(path).body_line)))

        return list(map(Mention._make, self.memo(("mentions", self.snapshot.files[path]), find)))

    def _verdict(self, path: str, cases: list[Case], gone: set[str], commits: bool, diff: bool) -> Verdict:
        page = self.graph.page(path)
        if self.code is None:
            return self._without_code(path, page)
        cited = []
        found: dict[str, tuple[Evidence, str | None, Pair, Change]] = {}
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

            evidence = with_details(self.code, ordered, diff)
        evidence = sorted([*evidence, *self._rewritten_after(path)], key=lambda item: STATUSES.index(item.status))
        status = worst(*(item.status for item in cited), *(item.status for item in evidence))
        return Verdict(path, status, tuple(cited), tuple(evidence))

    def _without_code(self, path: str, page: Page) -> Verdict:
        citations = [item for item in possible_citations(page, Listing(())) if not item.entry.doubtful]
        cited = tuple(Cited(item.text, item.path, "unknown") for item in citations)
        evidence = self._rewritten_after(path)
        evidence += [Evidence("unknown", "no code repository is known", item.text, item.path) for item in citations[:1]]
        return Verdict(path, worst(*(item.status for item in evidence)), cited, tuple(evidence))

    def _rewritten_after(self, path: str) -> list[Evidence]:
        linked, page = self.linked_pages(path), self.graph.page(path)
        if linked and (stamp := read_stamp(page)):
            newer = [other for other in linked if self.origins.substance(other).digest not in stamp.pages]
        else:
            age = self.origins.age(path) if linked else None
            newer = [other for other in linked if age and (self.origins.age(other) or 0) < age]
        reason = "was rewritten after this chapter"
        return [
            Evidence("touched", f"{other} {reason}", other, other, None, _section(page, linked[other]), linked[other])
            for other in sorted(newer)
        ]


def worktree_judge(location: Location, given: Path | None = None, fork_of: str | None = None) -> Judge:
    """The vault on disk against the code on disk. Where a page has no baseline, the fork from `fork_of` stands in."""
    snapshot = worktree_snapshot(location)
    graph = load_graph(location, snapshot)
    source = source_of(location, graph, given)
    fallback = source.fork_point(fork_of) if source and fork_of else None
    return Judge(location, snapshot, graph, source and source_tree(source), fallback=fallback)


def judge_pages(
    location: Location,
    snapshot: Snapshot,
    graph: LinkGraph,
    source: Repository | None,
    pages: Collection[str] | None = None,
) -> dict[str, Verdict]:
    """Against the source's work tree."""
    return Judge(location, snapshot, graph, source and source_tree(source)).verdicts(pages)


def _with_lost_names(seen: Examined, gone: set[str]) -> list[tuple[Pair, Change]]:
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


def _evidence(page: Page, citation: Citation, pair: Pair, change: Change) -> Evidence:
    subject = f"`{change.definition}` in {pair.path}" if change.definition else pair.path
    section = _section(page, change.line) if change.line else None
    reason = f"{subject} {change.predicate}"
    return Evidence(change.status, reason, citation.text, pair.path, change.definition, section, change.line)


def _section(page: Page, line: int) -> str | None:
    return next((text for _, text, start in reversed(page.headings) if start <= line), None)
