"""What `vault lint` and `vault check` share: their options, their output and their exit code."""

import os
import posixpath
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from linkgraph.errors import GroundvaultError, Refusal
from linkgraph.rules.rule import Finding, Rule
from vault.cli.arguments import add_source
from vault.cli.output import finding_formats as formats
from vault.cli.output.terminal import print_json, tell
from vault.workspace.location import Location

if TYPE_CHECKING:
    from vault.claims.kind import Kind


def add_options(parser: ArgumentParser, fixes: str) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these pages or folders")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("--staged", action="store_true", help="judge the next commit, and only what it introduces")
    change.add_argument("--since", metavar="REV", help="report only what was introduced since leaving REV")
    parser.add_argument("--fix", action="store_true", help=fixes)
    parser.add_argument("--strict", action="store_true", help="exit 1 on warnings too")
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")
    parser.add_argument("--format", choices=("text", "json", "github", "sarif"), default="text")
    parser.add_argument("--json", action="store_const", dest="format", const="json", help="the same as --format json")
    parser.add_argument("--explain", metavar="RULE", help="print a rule's manual page")
    add_source(parser)


def explain(name: str) -> int:
    """Print the manual page of a rule of either command."""
    from vault.claims.catalog import all_kinds
    from vault.lint.all_rules import ALL_RULES

    docs = {rule.name: rule.doc for rule in ALL_RULES} | {kind.name: kind.doc for kind in all_kinds()}
    if name not in docs:
        raise GroundvaultError(f"there is no rule `{name}`", f"use one of {', '.join(docs)}")
    print(docs[name], end="")
    return 0


def tell_of_fixes(args: Namespace, outcomes: Iterable[tuple[str, Refusal | None]]) -> None:
    told = sorted(
        {(path, f"not fixed: {refusal.message}" if refusal else f"fixed {path}") for path, refusal in outcomes}
    )
    for _, line in told:
        tell(line)
    if told and args.staged:
        tell("the fixes are in the work tree: stage them with `git add`")


def report(
    args: Namespace,
    location: Location,
    pages: int,
    findings: Sequence[Finding],
    rules: "Sequence[Rule | Kind]",
    **more_json: object,
) -> int:
    """Print the findings in the format that was asked for, and give the exit code."""
    if args.format == "json":
        print_json({"pages": pages, "findings": [formats.as_json(finding) for finding in findings], **more_json})
    elif args.format == "sarif":
        print_json(formats.as_sarif(_from(location.prefix, findings), rules, ""))
    elif findings and args.format == "github":
        print("\n".join(formats.as_github_log(_from(location.prefix, findings), "")), flush=True)
    elif findings:
        print("\n".join(formats.as_text(_from(_way_to(location), findings), "")), flush=True)
    if args.format in ("text", "github") and (findings or not args.staged):
        change = " in this change" if args.staged or args.since else ""
        tell(formats.summary(pages, findings) + change)
    failing = ("error", "warning") if args.strict else ("error",)
    return int(any(finding.severity in failing for finding in findings))


def _from(way: str, findings: Sequence[Finding]) -> list[Finding]:
    """With paths that start with the way to the vault. `wiki/../README.md` is written `README.md`."""
    paths = (
        posixpath.normpath(way + item.path) if item.path.startswith("../") else way + item.path for item in findings
    )
    return [finding._replace(path=path) for finding, path in zip(findings, paths, strict=True)]


def _way_to(location: Location) -> str:
    """From the current folder to the vault, when both are in one repository, so that printed paths can be opened."""
    if location.repository is None or not Path.cwd().is_relative_to(location.repository.root):
        return ""
    way = Path(os.path.relpath(location.root)).as_posix()
    return "" if way == "." else way + "/"
