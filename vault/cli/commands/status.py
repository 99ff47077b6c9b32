"""Show pending edits, what a sync would do, and counts of lint findings and verdicts. It changes nothing.

examples:
  vault status
  vault status --remote staging --json
"""

from argparse import ArgumentParser, Namespace
from collections import Counter

from linkgraph.errors import GroundvaultError
from linkgraph.wording import shortened
from sync.plan import Flags
from vault.cli.arguments import add_json, add_source, open_workspace
from vault.cli.commands import sync
from vault.cli.output import finding_formats, verdict_formats
from vault.cli.output.terminal import print_json, say
from vault.freshness.judge import judge_pages
from vault.git.committing import uncommitted
from vault.lint.linter import lint
from vault.publish.auto_commit import is_content
from vault.publish.remotes import choose_remote
from vault.publish.syncing import sync_vault

_LISTED = 10


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--remote", metavar="NAME|URL", help="the server to compare with")
    add_source(parser)
    add_json(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    location = workspace.location
    found = uncommitted(location.repository, location.prefix).paths if location.repository else []
    edited = sorted(filter(is_content, found))
    report = lint(workspace)
    judged = judge_pages(workspace).values()
    synced, problem = None, None
    try:
        synced = sync_vault(location, choose_remote(location, args.remote), Flags(), dry_run=True)
    except GroundvaultError as error:
        problem = f"{error.message}; {error.hint}" if error.hint else error.message
    if args.json:
        print_json(
            {
                "vault": str(location.root),
                "pending": edited,
                "sync": sync.as_json(synced) if synced else {"error": problem},
                "lint": Counter(finding.severity for finding in report.findings),
                "freshness": Counter(verdict.status for verdict in judged),
            }
        )
        return 0
    say(f"vault      {location.root}")
    _section("pending", f"{len(edited):,} not committed", edited)
    if synced:
        lines = [f"held back {path}: {reason}" for path, reason in synced.held.items()]
        lines += synced.notes
        lines += [f"delete {path}" for path in synced.deleted]
        lines += [f"upload {path}" for path in synced.uploaded]
        _section("sync", sync.describe(synced, dry_run=True), lines)
    else:
        say(f"sync       would stop: {problem}")
    say(f"lint       {finding_formats.summary(report.pages, report.findings)}")
    say(f"freshness  {verdict_formats.summary(judged)}")
    return 0


def _section(title: str, headline: str, lines: list[str]) -> None:
    say(f"{title:<11}{headline}")
    for line in shortened(lines, _LISTED):
        say(f"{'':<13}{line}")
