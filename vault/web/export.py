"""The reader as a folder of static files. It is built only from what `vault.publish.exportable` lets out."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from linkgraph.errors import Refusal
from linkgraph.links.resolve import fold
from linkgraph.page import is_page
from linkgraph.wording import listed
from vault.git.file_lists import WORK_TREE
from vault.publish.clearance import Clearance
from vault.publish.exportable import Exportable
from vault.publish.shared_links import shared_links
from vault.publish.shared_verdicts import shared_verdicts
from vault.storage.files import inside, write_atomically
from vault.web.contents.addresses import FILES, file_address, page_address
from vault.web.contents.shown_vault import shown_workspace
from vault.web.site.documents import Site, attachment_document
from vault.web.site.templating import static_files
from vault.workspace.workspace import Workspace

_RECORD = ".groundvault-export.json"  # what the last export wrote, which is all that the next may remove
_FORMAT = 1
_ATTACHMENT_ADDRESS = re.compile(rf"{FILES}[\w.-]+", re.ASCII)


class Exported(NamedTuple):
    """How many pages an export wrote, how many are private, and what else its user should hear."""

    pages: int
    private: int
    held: dict[str, str]
    uncommitted: list[str]
    notes: list[str]


def export_site(workspace: Workspace, folder: Path) -> Exported:
    """Write the site into a new folder, or over an earlier export."""
    before = _earlier_files(folder)
    exportable = Exportable(workspace)
    clearance = exportable.clearance
    if not exportable.pages:
        reasons = [f"{path} {reason}" for path, reason in exportable.reasons().items()]
        raise Refusal("the vault has no pages to export", listed(reasons, 3) or "check the folder, and `unpublished`")
    written: set[str] = set()

    def write(address: str, content: bytes) -> None:
        write_atomically(inside(folder, address), content, durable=False)
        written.add(address)

    @cache
    def is_exported(path: str) -> bool:
        """An attachment is read, checked and written when the first page leads to it. No other one leaves."""
        if is_page(path):
            return path in exportable.pages
        content = exportable.read(path)
        if content is not None:
            write(file_address(path), attachment_document(path, content).body)
        return content is not None

    verdicts = shared_verdicts(workspace, exportable.pages, clearance)
    redacted = workspace.at(WORK_TREE, snapshot=exportable.snapshot())
    links = cache(lambda: shared_links(workspace, exportable.pages, clearance, verdicts))
    shown = shown_workspace(redacted, verdicts, is_exported, clearance.forge, lambda path: links().get(path))
    site = Site(replace(shown, private=clearance.private), "export")
    planned = [*map(page_address, exportable.pages), *site.own_addresses(), *static_files(), ".nojekyll"]
    _require_ours(folder, planned, before)
    _record(folder, {*before, *planned})  # first, so that an export that is cut short can be redone
    for address in planned:
        document = site.document(address)
        write(address, document.body if document else b"")
    kept = written | _last_copies(folder, before - written, exportable.held, clearance)
    attachments = {FILES + file.name for file in (folder / FILES).glob("*")}
    for address in (before | attachments) - kept:
        _remove(folder, address)
    _record(folder, kept)
    return Exported(
        pages=len(exportable.pages),
        private=len(clearance.private.intersection(workspace.graph.pages)),
        held=exportable.reasons(),
        uncommitted=exportable.uncommitted_pages(),
        notes=exportable.notes,
    )


def _last_copies(folder: Path, earlier: set[str], held: Collection[str], clearance: Clearance) -> set[str]:
    """The earlier files of the held pages, and their attachments. One that shows what is now private cannot stay."""
    held_folders = tuple(page_address(path).removesuffix(".html") for path in held if path.endswith("/"))
    held_addresses = set(map(page_address, held))
    private_files = set(map(file_address, clearance.private))
    kept = set()
    for address in earlier:
        if (address in held_addresses or address.startswith(held_folders)) and (folder / address).is_file():
            html = inside(folder, address).read_text(encoding="utf-8", errors="replace")
            attachments = earlier.intersection(_ATTACHMENT_ADDRESS.findall(html))
            named = unquote(f"{address}\n{html}").replace(".html", ".md")
            if clearance.may_quote(named) and private_files.isdisjoint(attachments):
                kept |= {address, *attachments}
    return kept


def _earlier_files(folder: Path) -> set[str]:
    with suppress(OSError, ValueError, KeyError, TypeError):
        return set(map(str, json.loads((folder / _RECORD).read_bytes())["files"]))
    if folder.exists() and any(entry.name != ".git" for entry in folder.iterdir()):
        raise Refusal(f"{folder} holds files that no export wrote", "name a new or empty folder")
    return set()


def _require_ours(folder: Path, planned: Collection[str], earlier: set[str]) -> None:
    ours = set(map(fold, earlier))
    if in_the_way := [address for address in planned if fold(address) not in ours and (folder / address).exists()]:
        raise Refusal(
            f"the export would replace {listed(in_the_way, 5)} in {folder}, which no export wrote",
            "move that away, or rename the page",
        )


def _record(folder: Path, files: set[str]) -> None:
    write_atomically(folder / _RECORD, json.dumps({"format": _FORMAT, "files": sorted(files)}).encode())


def _remove(folder: Path, address: str) -> None:
    file = inside(folder, address)
    file.unlink(missing_ok=True)
    with suppress(OSError):  # up to the first folder that is not empty
        while (file := file.parent) != folder.resolve():
            file.rmdir()
