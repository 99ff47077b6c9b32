"""The answer to each tool's question, from one look at the work tree."""

from collections import Counter
from collections.abc import Sized

from linkgraph.errors import GroundvaultError
from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.markdown.plain_text import page_title
from linkgraph.page import decode, is_page
from vault.freshness.coverage import covering
from vault.freshness.judge import judge_pages
from vault.freshness.verdict import STATUSES, Status, Verdict
from vault.mcp import answers
from vault.mcp.bounds import ASIDE_BYTES, LIST_BYTES, MAX_ITEMS, clip, fitting, fitting_text, sendable
from vault.mcp.places import find_place, relative_to, section_around, section_line
from vault.search.index import SearchIndex
from vault.search.results import search_vault
from vault.workspace.workspace import Workspace

_DETAIL_BYTES = 700  # of evidence or citations, for each page in a list


def search(workspace: Workspace, index: SearchIndex, query: str, limit: int) -> answers.Hits:
    found = search_vault(workspace, index, query, min(limit, MAX_ITEMS))
    hits = (
        answers.Hit(*_entry(workspace, verdict), hit.heading and clip(hit.heading), hit.line, sendable(hit.snippet))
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
        *_entry(workspace, verdict),
        freshness=answers.freshness(verdict, span if line else range(0)),
        line=span.start + whole.count("\n", 0, offset),
        text=text,
        next_offset=_next_offset(offset, text, whole),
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
        return answers.Backlink(*_entry(workspace, verdicts[source]), link.line, clip(context.strip()))

    pages = fitting(map(backlink, sources), LIST_BYTES)
    note = None if first else "No page links to this one."
    target = answers.Entry(*_entry(workspace, verdicts[path]))
    return answers.Backlinks(len(first), _next_offset(offset, pages, first), note, target, pages)


def pages_covering(workspace: Workspace, source_path: str, offset: int) -> answers.Covers:
    source, listing = workspace.require_source().repository, workspace.require_source().listing
    path = relative_to(source.root, source_path)
    found = covering(workspace, path)
    shown = list(found)[offset : offset + MAX_ITEMS]
    verdicts = judge_pages(workspace, shown)
    covers = (
        answers.Cover(
            *_entry(workspace, verdicts[page]), fitting((clip(cited.text) for cited in found[page]), _DETAIL_BYTES)
        )
        for page in shown
    )
    pages = fitting(covers, LIST_BYTES)
    if not found and not listing.matches(path):
        raise GroundvaultError(f"the code has no file or folder `{path}`", f"give a path from {source.root}")
    note = None if found else "No page cites this code. A search for its names may still find one that mentions it."
    return answers.Covers(len(found), _next_offset(offset, pages, found), note, pages)


def drifted_pages(workspace: Workspace, offset: int) -> answers.Drifts:
    verdicts = judge_pages(workspace, workspace.graph.pages).values()
    drifted = sorted((verdict for verdict in verdicts if verdict.drifted), key=Verdict.rank)
    drifts = (
        answers.Drift(*_entry(workspace, verdict), answers.reasons(verdict, _DETAIL_BYTES))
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
    return answers.Drifts(len(drifted), _next_offset(offset, pages, drifted), note, counts, pages)


def _entry(workspace: Workspace, verdict: Verdict) -> tuple[str, str, Status]:
    return sendable(verdict.path), clip(page_title(verdict.path, workspace.graph.page(verdict.path))), verdict.status


def _lines(workspace: Workspace, path: str) -> list[str]:
    if path in workspace.snapshot.unreadable:
        raise GroundvaultError(f"{path} {workspace.snapshot.unreadable[path]}", "only the vault's own files are served")
    data = workspace.snapshot.read(path, MAX_PARSED_BYTES + 1)
    if len(data) > MAX_PARSED_BYTES:
        raise GroundvaultError(f"{path} is larger than {MAX_PARSED_BYTES:,} bytes", "split the page")
    return decode(data).split("\n")


def _next_offset(offset: int, given: Sized, whole: Sized) -> int | None:
    return offset + len(given) if offset + len(given) < len(whole) else None
