"""The answer to each tool's question, from one look at the work tree."""

from collections import Counter

from linkgraph.errors import GroundvaultError
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.markdown.plain_text import page_title
from linkgraph.page import decode, is_page
from vault.freshness.judge import judge_pages
from vault.freshness.verdict import DRIFTED, STATUSES, Status, Verdict
from vault.manage.mending.doubts import judged_pages
from vault.mcp import answers
from vault.mcp.bounds import ASIDE_BYTES, LIST_BYTES, MAX_ITEMS, clip, fitting, fitting_text, next_offset, sendable
from vault.mcp.places import find_place, section_around, section_line
from vault.search.index import SearchIndex
from vault.search.results import search_vault
from vault.workspace.workspace import Workspace

_DETAIL_BYTES = 700  # of evidence, for each page in a list


def search(workspace: Workspace, index: SearchIndex, query: str, limit: int) -> answers.Hits:
    found = search_vault(workspace, index, query, min(limit, MAX_ITEMS))
    hits = (
        answers.Hit(*entry_of(workspace, verdict), hit.heading and clip(hit.heading), hit.line, sendable(hit.snippet))
        for hit, verdict in found
    )
    if not found:
        return answers.Hits([], f"None of the {len(workspace.graph.pages)} pages has these words. Try others.")
    note = "No page has all of the words. These have some." if found[0][0].partial else None
    return answers.Hits(fitting(hits, LIST_BYTES), note)


def read_page(workspace: Workspace, name: str, section: str | None, line: int | None, offset: int) -> answers.PageText:
    path, anchor = find_place(workspace.location, workspace.graph, name)
    page, lines = workspace.graph.page(path), _lines(workspace, path)
    if section := section or anchor:
        line = section_line(workspace.graph, path, section)
    if line and line > len(lines):
        raise GroundvaultError(f"{path} ends at line {len(lines)}", "give an earlier line, or none")
    span = section_around(page, line, len(lines)) if line else range(1, len(lines) + 1)
    whole = "\n".join(lines[span.start - 1 : span.stop - 1])
    if offset > len(whole):
        raise GroundvaultError(f"the text ends at offset {len(whole)}", "start again from offset 0")
    text = fitting_text(whole[offset:])
    verdict = judge_pages(workspace, [path])[path]
    inside = [heading for heading in page.headings if heading[2] in span]
    sections = fitting((answers.Section(clip(heading), level, at) for level, heading, at in inside), ASIDE_BYTES)
    return answers.PageText(
        *entry_of(workspace, verdict),
        freshness=answers.freshness(verdict, span if line else range(0)),
        line=span.start + whole.count("\n", 0, offset),
        text=text,
        next_offset=next_offset(offset, text, whole),
        sections=sections,
        sections_total=len(inside),
    )


def backlinks(workspace: Workspace, name: str, offset: int) -> answers.Backlinks:
    path, _ = find_place(workspace.location, workspace.graph, name)
    first = {edge.source: edge.link for edge in reversed(workspace.graph.backlinks(path)) if is_page(edge.source)}
    sources = sorted(first)[offset : offset + MAX_ITEMS]
    verdicts = judge_pages(workspace, [path, *sources])

    def backlink(source: str) -> answers.Backlink:
        link = first[source]
        context = "".join(_lines(workspace, source)[link.line - 1 : link.line])[max(link.column - 150, 0) :]
        return answers.Backlink(*entry_of(workspace, verdicts[source]), link.line, clip(context.strip()))

    pages = fitting(map(backlink, sources), LIST_BYTES)
    note = None if first else "No page links to this one."
    target = answers.Entry(*entry_of(workspace, verdicts[path]))
    return answers.Backlinks(len(first), next_offset(offset, pages, first), note, target, pages)


def drifted_pages(workspace: Workspace, touched: bool, offset: int) -> answers.Drifts:
    verdicts = judge_pages(workspace, judged_pages(workspace)).values()
    wanted = (*DRIFTED, "touched") if touched else DRIFTED
    drifted = sorted((verdict for verdict in verdicts if verdict.status in wanted), key=Verdict.rank)
    drifts = (
        answers.Drift(*entry_of(workspace, verdict), answers.reasons(verdict, _DETAIL_BYTES))
        for verdict in drifted[offset : offset + MAX_ITEMS]
    )
    pages = fitting(drifts, LIST_BYTES)
    tally = Counter(verdict.status for verdict in verdicts)
    note = (
        None
        if workspace.source
        else "Nothing was checked: no code repository is known. Start `vault mcp` with --source."
    )
    counts = {status: tally[status] for status in STATUSES}
    return answers.Drifts(len(drifted), next_offset(offset, pages, drifted), note, counts, pages)


def entry_of(workspace: Workspace, verdict: Verdict) -> tuple[str, str, Status]:
    return sendable(verdict.path), clip(page_title(verdict.path, workspace.graph.page(verdict.path))), verdict.status


def _lines(workspace: Workspace, path: str) -> list[str]:
    if path in workspace.snapshot.unreadable:
        raise GroundvaultError(f"{path} {workspace.snapshot.unreadable[path]}", "only the vault's own files are served")
    data = workspace.snapshot.read(path, MAX_PARSED_BYTES + 1)
    if len(data) > MAX_PARSED_BYTES:
        raise GroundvaultError(f"{path} is larger than {MAX_PARSED_BYTES:,} bytes", "split the page")
    return decode(data).split("\n")
