"""Add missing pages to index.md, keeping all that is written there, and compact log.md if it is past its limit.

A page in the folder of an area is added to that area's own index, areas/NAME/index.md.

examples:
  vault index
  vault index --check      change nothing, and exit 1 if it would
"""

from argparse import ArgumentParser, Namespace

from linkgraph.conventions import INDEX, LOG, LOG_COMPACT_BYTES, indexes_among
from linkgraph.errors import Refusal
from vault.cli.arguments import open_workspace
from vault.cli.output.terminal import say
from vault.git.committing import uncommitted
from vault.git.file_lists import WORK_TREE
from vault.manage.index_and_log import compacted, with_missing_pages
from vault.publish.clearance_facts import read_clearance
from vault.workspace.snapshot import Snapshot
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, write_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if it would")


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    snapshot = workspace.snapshot
    index, log = _as_spelled(snapshot, INDEX), _as_spelled(snapshot, LOG)
    for path in (index, log):
        if path in snapshot.unreadable:
            raise Refusal(f"{path} {snapshot.unreadable[path]}", "make it a plain file")
    rewrites = _completed_indexes(workspace, index)
    for path, rewrite in rewrites.items():
        _update(args, workspace, path, rewrite, f"added the missing pages to {path}")
    if log in snapshot.files and len(text := snapshot.read_exactly(log)) > LOG_COMPACT_BYTES:
        rewrites[log] = Rewrite(text, compacted(text, _commit_with_log(workspace, log)))
        _update(args, workspace, log, rewrites[log], f"compacted {log}")
    if all(before == after for before, after in rewrites.values()):
        say(f"{index} lists every page")
        return 0
    return int(args.check)


def _as_spelled(snapshot: Snapshot, name: str) -> str:
    """The vault's own `Index.md` is its index. A second file would be the same one on macOS and Windows."""
    if name in snapshot.files:
        return name
    return next((path for path in sorted(snapshot.files) if path.lower() == name), name)


def _completed_indexes(workspace: Workspace, index: str) -> dict[str, Rewrite]:
    """The top index, which is at `index`, and that of each area."""
    snapshot, config = workspace.snapshot, workspace.config
    left_out = config.ignored(), read_clearance(workspace).is_private

    def listed(path: str) -> bool:
        return not any(test(path) for test in left_out)

    usual = workspace.at(WORK_TREE, snapshot=snapshot.renamed(index, INDEX))
    before = snapshot.read_exactly(index) if index in snapshot.files else None
    graph, read = usual.graph, usual.snapshot.read_exactly
    rewrites = {index: Rewrite(before, with_missing_pages(graph, read, listed))}
    for path in indexes_among(graph.pages):
        if path != INDEX and listed(path) and path not in snapshot.unreadable:
            rewrites[path] = Rewrite(read(path), with_missing_pages(graph, read, listed, path))
    return rewrites


def _update(args: Namespace, workspace: Workspace, path: str, rewrite: Rewrite, done: str) -> None:
    if rewrite.before == rewrite.after:
        return
    if args.check:
        say(f"{path} is out of date")
    else:
        write_files(workspace.location, {path: rewrite}, "`vault index`")
        say(done)


def _commit_with_log(workspace: Workspace, log: str) -> str:
    repository, prefix = workspace.location.repository, workspace.location.prefix
    if not (repository and workspace.head) or log in uncommitted(repository, prefix).paths:
        raise Refusal(f"{log} is due for compaction, but git does not have its full text", "commit it, then try again")
    return workspace.head
