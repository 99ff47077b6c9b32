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
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.page import is_page
from vault.cli.arguments import add_source, open_workspace, vault_paths
from vault.cli.output import finding_formats as formats
from vault.cli.output.terminal import print_json, tell
from vault.git.file_lists import WORK_TREE
from vault.lint.all_rules import ALL_RULES
from vault.lint.linter import Report, lint
from vault.workspace.location import Location
from vault.workspace.workspace import Workspace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these pages or folders")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--staged", action="store_true", help="judge the next commit, and only what it introduces")
    change.add_argument("--since", metavar="REV", help="report only what was introduced since leaving REV")
    parser.add_argument("--fix", action="store_true", help="follow renamed pages, renamed source and moved lines")
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    parser.add_argument("--format", choices=("text", "json", "github", "sarif"), default="text")
    parser.add_argument("--json", action="store_const", dest="format", const="json", help="the same as --format json")
    parser.add_argument("--explain", metavar="RULE", help="print a rule's manual page")
    add_source(parser)


def run(args: Namespace) -> int:
    if args.explain:
        return _explain(args.explain)
    workspace = open_workspace(args)
    location = workspace.location
    chosen = tuple(_selection(args, location, text) for text in args.paths) or ("",)
    if args.fix:
        _fix(args, workspace.at(WORK_TREE), chosen)
        workspace = workspace.at(workspace.version)
    report = lint(workspace, args.since)
    if args.paths:
        report = report._replace(findings=[item for item in report.findings if _is_chosen(item.path, chosen)])
    _print(args, location, report)
    failing = ("error", "warning") if args.strict else ("error",)
    return int(any(finding.severity in failing for finding in report.findings))


def _explain(name: str) -> int:
    docs = {rule.name: rule.doc for rule in ALL_RULES}
    if name not in docs:
        raise GroundvaultError(f"there is no rule `{name}`", f"use one of {', '.join(docs)}")
    print(docs[name], end="")
    return 0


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


def _fix(args: Namespace, workspace: Workspace, chosen: tuple[str, ...]) -> None:
    from vault.lint.fixes import fix_vault

    fixed = dict(fix_vault(workspace, lambda path: _is_chosen(path, chosen), args.since))
    for path, refusal in sorted(fixed.items()):
        tell(f"not fixed: {refusal.message}" if refusal else f"fixed {path}")
    if fixed and args.staged:
        tell("the fixes are in the work tree: stage them with `git add`")


def _print(args: Namespace, location: Location, report: Report) -> None:
    if args.format == "json":
        print_json({"pages": report.pages, "findings": [formats.as_json(finding) for finding in report.findings]})
    elif args.format == "sarif":
        print_json(formats.as_sarif(report.findings, ALL_RULES, location.prefix))
    elif report.findings and args.format == "github":
        print("\n".join(formats.as_github_log(report.findings, location.prefix)), flush=True)
    elif report.findings:
        print("\n".join(formats.as_text(report.findings, _way_to(location))), flush=True)
    if args.format in ("text", "github") and (report.findings or not args.staged):
        change = " in this change" if args.staged or args.since else ""
        tell(formats.summary(report.pages, report.findings) + change)


def _way_to(location: Location) -> str:
    """From the current folder to the vault, when both are in one repository, so that printed paths can be opened."""
    if location.repository is None or not Path.cwd().is_relative_to(location.repository.root):
        return ""
    way = Path(os.path.relpath(location.root)).as_posix()
    return "" if way == "." else way + "/"
