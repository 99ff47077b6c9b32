"""The past of the files in checked-out submodules, as the repository around them saw it.

That repository records only a commit of each submodule. So a file's history is the commits that moved its submodule on.
"""

from collections.abc import Mapping

from vault.git.past.history import History, Write
from vault.git.repository import SUBMODULE_MODE, Entry
from vault.source.tree import SourceTree


def expanded(tree: SourceTree, entries: Mapping[str, Entry]) -> Mapping[str, Entry]:
    """These entries of any commit, with its files in place of each submodule of `tree`. Raises `MissingObject`."""
    files = dict(entries) if tree.submodules else {}
    for folder, inner in tree.submodules.items():
        if folder in entries and entries[folder].mode == SUBMODULE_MODE:
            held = expanded(inner, inner.trees.files(files.pop(folder).id))
            files |= {f"{folder}/{path}": entry for path, entry in held.items()}
    return files if tree.submodules else entries


def writes_since(tree: SourceTree, history: History, path: str, base: str) -> list[Write]:
    """Like `History.writes_since`, for a file that may be in a submodule. Raises `MissingObject`."""
    folder = tree.submodule_of(path)
    if folder is None:
        return history.writes_since(path, base)

    def content(commit: str) -> str:
        files = expanded(tree, {folder: Entry(SUBMODULE_MODE, commit)}) if commit else {}
        return files[path].id if path in files else ""

    moves = history.writes_since(folder, base)
    writes = (
        Write(move.commit, path, content(move.blob), tuple(filter(None, map(content, move.before)))) for move in moves
    )
    return [write for write in writes if write.blob not in (write.before or [""])]
