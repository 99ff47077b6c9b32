"""The Markdown files that are checked: a vault's pages, and those of the code repository."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import is_hidden, is_page
from vault.claims.prose.spelling import SOURCE_SUFFIXES
from vault.git.file_lists import tracked_files
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE
from vault.source.roles import TEST_DATA, is_markdown
from vault.source.syntax.dialects import suffix_of
from vault.workspace.source_link import NoSource, find_source
from vault.workspace.workspace import Workspace

_INSTRUCTIONS = (
    r"(?:^|/)(?:agents?|claude|gemini)\.md$|^\.github/(?:copilot-instructions|instructions/.*)\.md$"
    r"|^\.(?:cursor|claude|windsurf)/rules/.*\.mdc?$|^\.(?:cursor|windsurf|cline)rules$"
)
_FOR_DEVELOPERS = r"architecture|internals|contribut|develop(?:ment|ing|ers?)\b|hacking|design|wiki/|code-?map"
_README = r"^(?:\.github/)?readme\.(?:md|markdown|mdx)$"
_COPY_OF_A_RELEASE = r"[\w-]+-\d+\.\d+\.\d+[\w.-]*"
_ABOUT_OTHER_CODE = rf"(?:^|/)(?:node_modules|vendor|third[_-]?party|templates?|{TEST_DATA}|{_COPY_OF_A_RELEASE})/"


class Document(NamedTuple):
    """One version of a Markdown file."""

    path: str  # from the vault, so `../README.md` for a file above it
    blob: str
    read: Callable[[], bytes]
    source_path: str | None  # its path in the code repository, if it is in that
    is_page: bool  # it is read as one of the vault's pages


def with_code(workspace: Workspace) -> Workspace:
    """A workspace that knows its code. With none named, that is the repository that it is in. Raises `NoSource`."""
    location = workspace.location
    if location.marked:
        if workspace.source_repository:
            return workspace
        own_files = tracked_files(location.repository) if location.repository else []
        if not any(suffix_of(path) in SOURCE_SUFFIXES and not is_hidden(path) for path in own_files):
            raise NoSource(location)
    elif find_source(location, workspace.given_source):
        return workspace
    if location.repository is None:
        raise NoSource(location)
    return Workspace(location, workspace.version, source=location.repository.root, caches=workspace.caches)


def page_documents(workspace: Workspace, paths: Iterable[str]) -> list[Document]:
    """These pages of the vault."""
    snapshot = workspace.snapshot
    prefix = workspace.location.prefix if workspace.inside_source else None
    return [
        Document(
            path,
            snapshot.files[path],
            partial(snapshot.read_exactly, path, MAX_PARSED_BYTES + 1),
            None if prefix is None else prefix + path,
            is_page=True,
        )
        for path in paths
        if path not in snapshot.unreadable
    ]


def chosen_documents(workspace: Workspace, chosen: Sequence[Path] = ()) -> list[Document]:
    """The Markdown in these files and folders.

    With none, it is the vault, the README and the agents' instructions, or with no vault all in the folder.
    """
    location, source = workspace.location, workspace.require_source()
    has_pages = location.marked or not workspace.inside_source
    pages = sorted(filter(is_page, workspace.snapshot.files)) if has_pages else []
    pages = [path for path in pages if _is_within(location.root / path, chosen) and not workspace.is_git_ignored(path)]
    documents = page_documents(workspace, pages)
    taken = {document.source_path for document in documents}
    others = [path for path in _markdown_in_source(workspace, chosen, has_pages) if path not in taken]
    for path, blob in source.tree.ids(others).items():
        way = Path(os.path.relpath(source.repository.root / path, location.root)).as_posix()
        documents.append(Document(way, blob, partial(source.tree.read, path, MAX_PARSED_BYTES + 1), path, False))
    ignored = workspace.config.ignored()
    return [document for document in documents if not ignored(re.sub(r"^(?:\.\./)+", "", document.path))]


def _markdown_in_source(workspace: Workspace, chosen: Sequence[Path], has_pages: bool) -> list[str]:
    source = workspace.require_source()
    root, entries = source.repository.root, source.tree.entries
    found = [path for path in sorted(entries) if is_markdown(path) or path.endswith("rules")]
    found = [path for path in found if entries[path].mode not in (SYMLINK_MODE, SUBMODULE_MODE)]
    found = [path for path in found if not source.tree.submodule_of(path)]
    named = {path for path in found if chosen and root / path in chosen}
    if has_pages and not chosen:
        found = [path for path in found if is_instructions(path) or re.search(_README, path, re.IGNORECASE)]
    else:
        folders = chosen or [workspace.location.root]
        found = [path for path in found if _is_within(root / path, folders)]
        found = [path for path in found if is_markdown(path) or is_instructions(path)]
    untracked = source.tree.on_disk.intersection(found)
    if untracked:
        untracked = untracked.difference(tracked_files(source.repository))
    return [path for path in found if path in named or not (path in untracked or re.search(_ABOUT_OTHER_CODE, path))]


def is_for_developers(path: str) -> bool:
    return is_instructions(path) or re.search(_FOR_DEVELOPERS, path, re.IGNORECASE) is not None


def is_instructions(path: str) -> bool:
    """Whether coding agents read this file of a repository before they start."""
    return re.search(_INSTRUCTIONS, path, re.IGNORECASE) is not None


def _is_within(file: Path, chosen: Sequence[Path]) -> bool:
    return not chosen or any(file.is_relative_to(folder) for folder in chosen)
