"""Which pages describe which source, and which source none describes."""

from collections.abc import Iterable

from vault.freshness.pages.page_history import PageHistory
from vault.freshness.pages.subjects import Subjects
from vault.source.citations import Citation
from vault.workspace.workspace import Workspace


def citations_by_page(workspace: Workspace) -> dict[str, list[Citation]]:
    """What each page cites, in its frontmatter and in its text."""
    subjects = Subjects(workspace, PageHistory(workspace))
    own = {path: [item.citation for item in subjects.own(path)] for path in workspace.graph.pages}
    return {path: citations for path, citations in own.items() if citations}


def cited_files(workspace: Workspace) -> dict[str, set[str]]:
    """For each page, the files that its citations take in."""
    listing, found = workspace.require_source().listing, citations_by_page(workspace).items()
    return {page: {file for item in citations for file in listing.matches(item.path)} for page, citations in found}


def covering(workspace: Workspace, path: str) -> dict[str, list[Citation]]:
    """The pages that cite a file, or any file in a folder, with those citations. The most specific come first."""
    listing = workspace.require_source().listing
    files = set(listing.matches(listing.spelling(path)))
    found = {}
    for page, citations in citations_by_page(workspace).items():
        if matching := [
            item for item in citations if item.path == path or files.intersection(listing.matches(item.path))
        ]:
            found[page] = matching
    narrowest_first = sorted(found, key=lambda page: min(len(listing.matches(item.path)) for item in found[page]))
    return {page: found[page] for page in narrowest_first}


def uncovered(workspace: Workspace, among: Iterable[str]) -> list[str]:
    """The files in `among` that no page cites."""
    covered = set().union(*cited_files(workspace).values())
    return [path for path in among if path not in covered]
