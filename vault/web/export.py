"""The reader as a folder of files."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import Refusal
from linkgraph.page import is_page
from vault.freshness.judge import judge_pages
from vault.publish.holding import content_hold, page_hold
from vault.publish.pending import MAX_READ_BYTES
from vault.storage.files import inside, write_atomically
from vault.web.addresses import file_address, page_address
from vault.web.attachments import TEXT, media_type
from vault.web.site import Site, static_files
from vault.web.worktree import judged_wiki
from vault.workspace.workspace import Workspace

_RECORD = ".groundvault-export.json"  # what the last export wrote, which is all that the next may remove
_FORMAT = 1


class Exported(NamedTuple):
    pages: int
    held: dict[str, str]


def export_site(workspace: Workspace, folder: Path) -> Exported:
    before = _earlier_files(folder)
    private, ignored = workspace.config.kept_private(), workspace.is_git_ignored
    unwanted = {path for path in workspace.snapshot.files if private(path) or ignored(path)}
    held = {path: why for path in workspace.snapshot.files.keys() - unwanted if (why := _held(workspace, path))}
    wiki = judged_wiki(workspace, judge_pages(workspace, commits=True), unwanted | held.keys())
    if not wiki.titles:
        raise Refusal("the vault has no pages to export", "check the folder, and `unpublished`")
    site = Site(wiki, "export")
    planned = [*map(page_address, wiki.titles), *site.own_addresses(), *static_files(), ".nojekyll"]
    _record(folder, {*before, *planned, *wiki.addresses})  # first, so that an export that is cut short can be redone

    def write(address: str) -> None:
        document = site.document(address)
        write_atomically(inside(folder, address), document.body if document else b"", durable=False)

    for address in planned:
        write(address)
    attachments = list(map(file_address, site.attachments))
    for address in attachments:
        write(address)
    for address in before.difference(planned, attachments):
        _remove(folder, address)
    _record(folder, {*planned, *attachments})
    return Exported(
        len(wiki.titles),
        {path: held[path] for path in sorted(held) if is_page(path) or workspace.graph.backlinks(path)},
    )


def _held(workspace: Workspace, path: str) -> str | None:
    if is_page(path):
        hold = page_hold(path, workspace.graph.page(path))
    elif media_type(path) == TEXT and path not in workspace.snapshot.unreadable:
        hold = content_hold(workspace.snapshot.read(path, MAX_READ_BYTES), "file.canvas")
    else:
        return None
    return hold.reason if hold else None


def _earlier_files(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return set(map(str, json.loads((folder / _RECORD).read_bytes())["files"]))
    if folder.exists() and any(entry.name != ".git" for entry in folder.iterdir()):
        raise Refusal(f"{folder} holds files that no export wrote", "name a new or empty folder")
    return set()


def _record(folder: Path, files: set[str]) -> None:
    write_atomically(folder / _RECORD, json.dumps({"format": _FORMAT, "files": sorted(files)}).encode())


def _remove(folder: Path, address: str) -> None:
    file = inside(folder, address)
    file.unlink(missing_ok=True)
    with suppress(OSError):  # up to the first folder that is not empty
        while (file := file.parent) != folder.resolve():
            file.rmdir()
