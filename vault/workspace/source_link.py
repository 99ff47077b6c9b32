"""The code repository that a vault describes, and the commit of it that the vault was last checked against."""

import os
import re
from collections.abc import Callable
from pathlib import Path

from linkgraph.conventions import declares_sources
from linkgraph.errors import GroundvaultError
from linkgraph.links.graph import LinkGraph
from linkgraph.page import is_page
from vault.git.file_lists import tracked_files
from vault.git.repository import Repository, find_repository
from vault.workspace.location import WIKI_SETTING, Location, holds_a_vault

SOURCE_SETTING = "groundvault.source"
_GROUNDED_SETTING = "groundvault.groundedAt"
_SUBJECT_SHA = re.compile(r" @ ([0-9a-f]{7,64})$")


class NoSource(GroundvaultError):
    """A command needs the code, and none is known."""

    def __init__(self, location: Location) -> None:
        message = f"nothing says which code the vault at {location.root} describes"
        hint = "pass --source REPO, or record it once with `vault init --source REPO`"
        if location.repository is None:
            message += ", and it is in no git repository"
            hint = f"run this in a git clone of the code; or {hint}"
        super().__init__(message, hint)


def find_source(location: Location, given: Path | None = None) -> Repository | None:
    """The code repository that the vault describes.

    That is `given` (from `--source`), else the work tree that the command came from, else the one in git config, else
    the repository that the vault is a folder of.
    """
    repository = location.repository
    if given is None and location.reached_from:
        return location.reached_from
    if given is None and repository and not location.prefix:
        configured = repository.setting(SOURCE_SETTING)
        given = location.root / os.path.expanduser(configured) if configured else None
    if given is None:
        return repository if location.prefix else None
    source = find_repository(given.resolve()) if given.is_dir() else None
    if source is None:
        raise GroundvaultError(
            f"the source {given} is not a git repository",
            f"give the code's checkout to --source, or set it with `git config {SOURCE_SETTING} PATH`",
        )
    return source


def link_to_wiki(code: Repository, wiki: Location) -> None:
    """Have commands in the code repository find a wiki that is a repository of its own."""
    code.set_setting(WIKI_SETTING, str(wiki.root))


def require_link(code: Repository, wiki: Location) -> None:
    """Like `link_to_wiki`, for a command whose work is of no use unless the link is followed."""
    wiki.require_marker()
    if holds_a_vault(code):
        raise GroundvaultError(
            f"{code.root} holds a vault of its own, which hooks and agents would find instead of {wiki.root}",
            "run the command for that vault, or move it out of the repository",
        )
    link_to_wiki(code, wiki)


def cites_own_repository(location: Location, graph: Callable[[], LinkGraph]) -> bool:
    """Whether any page cites a file of the vault's own repository, other than a page."""
    if location.repository is None:
        return False
    pages = graph()
    citing = [page for page in map(pages.page, pages.pages) if declares_sources(page)]
    if not citing:
        return False
    from vault.source.citations import page_citations
    from vault.source.listing import Listing

    listing = Listing({path for path in tracked_files(location.repository) if not is_page(path)})
    return any(listing.matches(citation.path) for page in citing for citation in page_citations(page, listing))


def subject_commit(subject: str) -> str | None:
    """The source commit that a vault commit's subject names, as in `sweep @ 1a2b3c4`."""
    match = _SUBJECT_SHA.search(subject)
    return match[1] if match else None


def record_grounded(location: Location, commit: str) -> None:
    """Note the source commit that a run or `vault ground` read. A vault inside its code repository needs no note."""
    if (repository := location.repository) and not location.prefix:
        repository.set_setting(_GROUNDED_SETTING, f"{commit} {repository.commit_id('HEAD') or ''}".strip())


def grounded_commit(location: Location) -> str | None:
    """For a vault in its own repository: what `record_grounded` noted, unless a later commit names another."""
    from vault.git.past.history import last_subject_matching

    repository = location.require_repository()
    noted, _, noted_at = (repository.setting(_GROUNDED_SETTING) or "").partition(" ")
    named = subject_commit(last_subject_matching(repository, " @ [0-9a-f]{7,64}$", noted_at or None) or "")
    if named and not noted.startswith(named):
        return named
    return noted or None
