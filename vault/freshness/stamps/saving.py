"""Writing stamps, and the pages that go with them, into the work tree."""

from collections.abc import Mapping

from vault.freshness.stamps.in_files import is_stamp_file
from vault.git.committing import stage
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, changing_files, read_file


def save_contents(workspace: Workspace, contents: Mapping[str, bytes | None], doing: str) -> None:
    """Write what `ground` or a repair gave. Stamp files are staged, so that `git commit -a` takes the new ones too."""
    location = workspace.location
    stamps = list(filter(is_stamp_file, contents))
    rewrites = {
        path: Rewrite(read_file(location.root, path) if path in stamps else workspace.snapshot.read_exactly(path), new)
        for path, new in contents.items()
    }
    with changing_files(location, rewrites, doing):
        if location.repository:
            stage(location.repository, [location.prefix + path for path in stamps])
