"""Add missing pages to index.md, keeping all that is written there, and compact log.md if it is past its limit.

examples:
  vault index
  vault index --check      change nothing, and exit 1 if it would
"""

from argparse import ArgumentParser, Namespace

from linkgraph.conventions import INDEX, LOG, LOG_COMPACT_BYTES
from linkgraph.errors import Refusal
from vault.cli.arguments import open_workspace
from vault.cli.output.terminal import say
from vault.git.committing import uncommitted
from vault.manage.index_and_log import compacted, with_missing_pages
from vault.workspace.workspace import Workspace
from vault.workspace.writing import Rewrite, write_files


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if it would")


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location, snapshot, config = workspace.location, workspace.snapshot, workspace.config
    if unreadable := snapshot.unreadable.keys() & {INDEX, LOG}:
        raise Refusal(f"{min(unreadable)} {snapshot.unreadable[min(unreadable)]}", "make it a plain file")
    left_out = config.ignored(), config.kept_private(), workspace.is_git_ignored

    def listed(path: str) -> bool:
        return not any(test(path) for test in left_out)

    def update(path: str, content: bytes, did: str) -> bool:
        before = snapshot.read_exactly(path) if path in snapshot.files else None
        if before == content:
            return False
        if not args.check:
            write_files(location, {path: Rewrite(before, content)}, "`vault index`")
        say(f"{path} is out of date" if args.check else did)
        return True

    changed = update(
        INDEX,
        with_missing_pages(workspace.graph, snapshot.read_exactly, listed),
        f"added the missing pages to {INDEX}",
    )
    if LOG in snapshot.files and len(log := snapshot.read_exactly(LOG)) > LOG_COMPACT_BYTES:
        changed |= update(LOG, compacted(log, _commit_with_log(workspace)), f"compacted {LOG}")
    if not changed:
        say(f"{INDEX} lists every page")
    return int(changed and args.check)


def _commit_with_log(workspace: Workspace) -> str:
    repository, prefix = workspace.location.repository, workspace.location.prefix
    if not (repository and workspace.head) or LOG in uncommitted(repository, prefix).paths:
        raise Refusal(f"{LOG} is due for compaction, but git does not have its full text", "commit it, then try again")
    return workspace.head
