"""Add missing pages to index.md, keeping all that is written there, and compact log.md if it is past its limit.

examples:
  vault index
  vault index --check      change nothing, and exit 1 if it would
"""

from argparse import ArgumentParser, Namespace

from linkgraph.conventions import INDEX, LOG, LOG_COMPACT_BYTES
from linkgraph.errors import Refusal
from vault.cli.output.terminal import say
from vault.git.committing import uncommitted
from vault.lint.versions import git_ignored
from vault.manage.index_and_log import compacted, with_missing_pages
from vault.storage.files import write_page
from vault.workspace.config import load_config
from vault.workspace.folder_scan import worktree_snapshot
from vault.workspace.location import Location, locate
from vault.workspace.page_cache import load_graph


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="change nothing, and exit 1 if it would")


def run(args: Namespace) -> int:
    location = locate(args.directory)
    snapshot, config = worktree_snapshot(location), load_config(location)
    if unreadable := snapshot.unreadable.keys() & {INDEX, LOG}:
        raise Refusal(f"{min(unreadable)} {snapshot.unreadable[min(unreadable)]}", "make it a plain file")
    left_out = config.ignored(), config.kept_private(), git_ignored(location)

    def listed(path: str) -> bool:
        return not any(test(path) for test in left_out)

    def update(path: str, content: bytes, did: str) -> bool:
        if path in snapshot.files and snapshot.read(path) == content:
            return False
        if not args.check:
            write_page(location.root, path, content)
        say(f"{path} is out of date" if args.check else did)
        return True

    changed = update(
        INDEX,
        with_missing_pages(load_graph(location, snapshot), snapshot.read, listed),
        f"added the missing pages to {INDEX}",
    )
    if LOG in snapshot.files and len(log := snapshot.read(LOG)) > LOG_COMPACT_BYTES:
        changed |= update(LOG, compacted(log, _commit_with_log(location)), f"compacted {LOG}")
    if not changed:
        say(f"{INDEX} lists every page")
    return int(changed and args.check)


def _commit_with_log(location: Location) -> str:
    repository = location.repository
    commit = repository and repository.ask("log", "-1", "--format=%H", "--", location.prefix + LOG)
    if not (repository and commit) or LOG in uncommitted(repository, location.prefix).paths:
        raise Refusal(f"{LOG} is due for compaction, but git does not have its full text", "commit it, then try again")
    return commit
