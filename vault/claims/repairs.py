"""`vault check --fix`: making the repairs that have one right answer, and changing no other byte."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from linkgraph.edit.byte_edits import Edit, apply_edits
from linkgraph.errors import Refusal
from vault.claims.blaming import StampedAt
from vault.claims.checker import check
from vault.claims.documents import Document, chosen_documents
from vault.git.file_lists import WORK_TREE
from vault.git.repository import has_id
from vault.workspace.snapshot import ChangedMeanwhile
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, read_file, write_files

_MAX_PASSES = 3  # one repair may bring the next to light: a moved file, and then moved lines in it


def repair(
    workspace: Workspace, documents: Sequence[Document], stamped_at: StampedAt = lambda page: None
) -> Iterator[tuple[str, Refusal | None]]:
    """Mend these documents in the work tree. Gives each as it is written, or with the reason why it is not."""
    for _ in range(_MAX_PASSES):
        outcomes = dict(_repair_once(workspace, documents, stamped_at))
        yield from outcomes.items()
        written = {path for path, refusal in outcomes.items() if refusal is None}
        if not written:
            return
        workspace = workspace.at(WORK_TREE)
        chosen = [Path(os.path.normpath(workspace.location.root / path)) for path in written]
        documents = [document for document in chosen_documents(workspace, chosen) if document.path in written]


def _repair_once(
    workspace: Workspace, documents: Sequence[Document], stamped_at: StampedAt
) -> Iterator[tuple[str, Refusal | None]]:
    edits: dict[str, set[Edit]] = defaultdict(set)
    for objection in check(workspace, documents, stamped_at=stamped_at).objections:
        if objection.repair:
            edits[objection.finding.path].add(objection.repair)
    for document in documents:
        if document.path in edits:
            try:
                _write(workspace, document, sorted(edits[document.path]))
                yield document.path, None
            except Refusal as refusal:
                yield document.path, refusal


def _write(workspace: Workspace, document: Document, edits: list[Edit]) -> None:
    root, path = workspace.location.root, document.path
    if document.source_path and not document.is_page:
        root, path = workspace.require_source().repository.root, document.source_path
    before = read_file(root, path)
    # git may store a file with other line ends than the work tree has.
    if before is None or not any(has_id(data, document.blob) for data in (before, before.replace(b"\r\n", b"\n"))):
        raise ChangedMeanwhile(document.path)
    apart = [
        edit for earlier, edit in zip([None, *edits], edits, strict=False) if not earlier or earlier.end <= edit.start
    ]
    try:
        after = apply_edits(before, apart)
    except UnicodeError as error:
        raise Refusal(f"{document.path} is not UTF-8, so it cannot be rewritten", "save it as UTF-8") from error
    write_files(workspace.location, {path: Rewrite(before, after)}, "`vault check --fix`", root)
