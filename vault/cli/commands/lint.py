"""Check links, the server's contracts, content and the wiki conventions. Exits 1 on errors.

examples:
  vault lint                        the whole vault
  vault lint modules/               findings in one folder
  vault lint --staged               only what the next commit introduces, as the hook does
  vault lint --since origin/main --format github
  vault lint --fix                  mend links and citations after renames
  vault lint --explain broken-link
"""

import os
from argparse import ArgumentParser, Namespace

from linkgraph.errors import GroundvaultError
from linkgraph.page import is_page
from vault.cli import reporting
from vault.cli.arguments import open_workspace, vault_paths
from vault.git.file_lists import WORK_TREE
from vault.lint.all_rules import ALL_RULES
from vault.lint.linter import lint
from vault.workspace.location import Location


def configure(parser: ArgumentParser) -> None:
    reporting.add_options(parser, fixes="follow renamed pages, source files and definitions, and moved lines")


def run(args: Namespace) -> int:
    if args.explain:
        return reporting.explain(args.explain)
    workspace = open_workspace(args)
    location = workspace.location
    chosen = tuple(_selection(args, location, text) for text in args.paths) or ("",)
    if args.fix:
        from vault.lint.fixes import fix_vault

        outcomes = fix_vault(workspace.at(WORK_TREE), lambda path: _is_chosen(path, chosen), args.since)
        reporting.tell_of_fixes(args, outcomes)
        workspace = workspace.at(workspace.version)
    report = lint(workspace, args.since)
    findings = [item for item in report.findings if _is_chosen(item.path, chosen)] if args.paths else report.findings
    return reporting.report(args, location, report.pages, findings, ALL_RULES)


def _selection(args: Namespace, location: Location, text: str) -> str:
    """A vault path with a slash after it, or nothing for the whole vault."""
    for path in vault_paths(args, location, text):
        if os.path.lexists(location.root / path) or (args.staged and is_page(path)):
            return "" if path == "." else path + "/"
    if location.root.is_relative_to((args.directory / text).resolve()):
        return ""
    raise GroundvaultError(
        f"{text} is not in the vault at {location.root}", "to lint another vault, use `vault -C DIR lint`"
    )


def _is_chosen(path: str, chosen: tuple[str, ...]) -> bool:
    return (path + "/").startswith(chosen)
