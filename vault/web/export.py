"""The reader as a folder of files."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import Refusal
from linkgraph.page import is_page
from vault.freshness.judge import Judge, worktree_judge
from vault.lint.versions import git_ignored
from vault.publish.holding import content_hold, page_hold
from vault.publish.pending import MAX_READ_BYTES
from vault.storage.files import inside, write_atomically
from vault.web.addresses import file_address, page_address
from vault.web.attachments import TEXT, media_type
from vault.web.site import Site, static_files
from vault.web.worktree import judged_wiki
from vault.workspace.config import load_config
from vault.workspace.location import Location

_RECORD = ".groundvault-export.json"  # what the last export wrote, which is all that the next may remove
_FORMAT = 1


class Exported(NamedTuple):
    pages: int
    held: dict[str, str]


def export_site(location: Location, source: Path | None, folder: Path) -> Exported:
    before = _earlier_files(folder)
    judge = worktree_judge(location, source)
    private, ignored = load_config(location).kept_private(), git_ignored(location)
    unwanted = {path for path in judge.snapshot.files if private(path) or ignored(path)}
    held = {path: why for path in judge.snapshot.files.keys() - unwanted if (why := _held(judge, path))}
    wiki = judged_wiki(judge, judge.verdicts(commits=True), unwanted | held.keys())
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
        len(wiki.titles), {path: held[path] for path in sorted(held) if is_page(path) or judge.graph.backlinks(path)}
    )


def _held(judge: Judge, path: str) -> str | None:
    if is_page(path):
        hold = page_hold(path, judge.graph.page(path))
    elif media_type(path) == TEXT and path not in judge.snapshot.unreadable:
        hold = content_hold(judge.snapshot.read(path, MAX_READ_BYTES), "file.canvas")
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
