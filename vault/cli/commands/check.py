"""Find the sentences that the code disproves, in any Markdown and with no set-up. Exits 1 on errors.

examples:
  vault check                       the vault, the README and the agents' instructions; with no vault, all Markdown
  vault check docs/ README.md       these files and folders
  vault check --staged              only what the next commit makes false
  vault check --since origin/main --format github
  vault check --fix                 follow moved files, moved lines and renamed definitions
  vault check --explain wrong-value
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.wording import count, listed
from vault.claims.catalog import all_kinds
from vault.claims.changes import check_change
from vault.claims.checker import Checked
from vault.claims.documents import chosen_documents, with_code
from vault.cli import reporting
from vault.cli.arguments import given_path, open_workspace
from vault.cli.output.progress_line import progress_line
from vault.cli.output.terminal import tell
from vault.freshness.stamps.stamped_commits import stamped_commits
from vault.git.file_lists import WORK_TREE
from vault.lint.linter import check_rule_names
from vault.source.roles import is_markdown
from vault.workspace.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    reporting.add_options(parser, fixes="follow moved files, moved lines and renamed definitions")


def run(args: Namespace) -> int:
    if args.explain:
        return reporting.explain(args.explain)
    workspace = with_code(open_workspace(args))
    check_rule_names(workspace.config)
    chosen = [_chosen(args, workspace, text) for text in args.paths]
    if args.fix:
        _fix(args, workspace.at(WORK_TREE), chosen)
        workspace = workspace if args.staged else workspace.at(WORK_TREE)
    workspace.require_source().track = progress_line()
    checked = check_change(workspace, chosen, args.since, stamped_commits(workspace))
    findings = [objection.finding for objection in checked.objections]
    limits = _limits(checked, workspace)
    code = reporting.report(
        args, workspace.location, checked.pages, findings, all_kinds(), records=checked.records, notes=limits
    )
    if args.format != "json" and (findings or not args.staged):
        for limit in limits:
            tell(f"note: {limit}")
    return code


def _chosen(args: Namespace, workspace: Workspace, text: str) -> Path:
    """A file or folder from the command line: from the current folder, or else from the vault's root."""
    vault, code = workspace.location.root, workspace.require_source().repository.root
    for path in (given_path(args, text), Path(os.path.normpath(vault / text))):
        path = path.resolve()
        is_here = path.is_relative_to(vault) or path.is_relative_to(code) or vault.is_relative_to(path)
        if is_here and (path.exists() or (args.staged and is_markdown(path.name))):
            return path
    raise GroundvaultError(
        f"{text} is not in the repository at {code}",
        "check its spelling; for another repository, use `vault -C DIR check`",
    )


def _fix(args: Namespace, workspace: Workspace, chosen: list[Path]) -> None:
    from vault.claims.repairs import repair

    workspace.require_source().track = progress_line()
    reporting.tell_of_fixes(args, repair(workspace, chosen_documents(workspace, chosen), stamped_commits(workspace)))


def _limits(checked: Checked, workspace: Workspace) -> list[str]:
    """What the check left out, or could not prove."""
    limits = [
        f"history could not settle {count(number, 'claim')} written {how}" for how, number in checked.unproved.items()
    ]
    if workspace.require_source().repository.shallow_commits():
        limits.append("this clone is shallow, so less can be proved: run `git fetch --unshallow`")
    if not checked.pages and not checked.records and workspace.version == WORK_TREE:
        limits.append("only tracked Markdown is read: `git add` yours, or name its file")
    if checked.records:
        limits.append(f"passed over as records of the past or plans: {listed(checked.records, 3)}")
    if checked.unread:
        limits.append(f"too large or complex to read, or not in this clone: {listed(checked.unread, 3)}")
    return limits
