"""The pages at the top of a repository, from which its visitors are sent into a folder of docs."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from linkgraph.limits import MAX_PARSED_BYTES
from linkgraph.page import decode
from vault.git.errors import MissingObject
from vault.git.file_lists import WORK_TREE
from vault.git.objects.object_reader import ObjectReader
from vault.git.repository import Entry
from vault.workspace.workspace import Workspace

_NAMES = ("README.md", "CONTRIBUTING.md", "AGENTS.md", "CLAUDE.md")


def front_text(workspace: Workspace, stored_files: Callable[[], Mapping[str, Entry]]) -> str:
    """Their text in this version. It is empty if the vault is the whole repository, and so holds them itself."""
    repository = workspace.location.repository
    if repository is None or not workspace.location.prefix:
        return ""
    texts = []
    for name in _NAMES:
        with suppress(OSError, MissingObject):
            if workspace.version != WORK_TREE:
                if entry := stored_files().get(name):
                    texts.append(ObjectReader(repository).read(entry.id, MAX_PARSED_BYTES))
            elif (file := repository.root / name).is_file() and not file.is_symlink():
                with file.open("rb") as opened:
                    texts.append(opened.read(MAX_PARSED_BYTES))
    return decode(b"\n".join(texts))
