"""Report how much of the wiki is still true, the pages to mend first, and the busiest code that no page covers.

examples:
  vault -C docs/wiki audit            any wiki whose pages cite their sources
  vault -C ../wiki audit --source .
  vault audit --format markdown
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from linkgraph.wording import count
from vault.cli.arguments import add_source, open_workspace
from vault.cli.output import verdict_formats as formats
from vault.cli.output.terminal import paint, print_json, printable
from vault.freshness.audit import RECENT_COMMITS, Audit, audit
from vault.freshness.verdict import Status

_MEANINGS: dict[Status, str] = {
    "broken": "names code that is gone",
    "stale": "describes code that changed",
    "touched": "its files changed elsewhere",
    "unknown": "has no baseline here",
    "fresh": "its code is unchanged",
}
_BAR = 30
_NOTHING_CITED = "No page cites source. List the files that a page describes under `files:` in its frontmatter."


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), default="text")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="print one JSON document")
    parser.add_argument("--markdown", dest="format", action="store_const", const="markdown", help="print Markdown")


def run(args: Namespace) -> int:
    report = audit(open_workspace(args))
    if args.format == "json":
        print_json(
            {
                "pages": sum(report.counts.values()),
                "counts": report.counts,
                "inferred": report.inferred,
                "fix_first": [verdict.as_json() for verdict in report.first],
                "code_files": report.code_files,
                "uncovered_files": report.uncovered_files,
                "uncovered": [{"path": path, "commits": commits} for path, commits in report.busiest],
            }
        )
    else:
        print("\n".join(_markdown(report) if args.format == "markdown" else _text(report)))
    return 0


def _headline(report: Audit) -> str:
    if not report.citing:
        return _NOTHING_CITED
    fresh, drifted = report.counts["fresh"], report.counts["broken"] + report.counts["stale"]
    citing = count(report.citing, "page")
    return f"Of {citing} citing source, {fresh:,} fresh ({fresh / report.citing:.0%}) and {drifted:,} drifted."


def _coverage(report: Audit) -> str:
    return f"No page covers {report.uncovered_files:,} of {count(report.code_files, 'code file')}"


def _text(report: Audit) -> Iterator[str]:
    yield paint(_headline(report), "bold")
    for status, meaning in _MEANINGS.items() if report.citing else ():
        bar = "#" * -(-_BAR * report.counts[status] // report.citing)
        yield f"  {status:<8}{report.counts[status]:>5,} {paint(bar.ljust(_BAR), formats.COLOURS[status])} {meaning}"
    if report.inferred:
        yield f"  Baselines are inferred from history for {count(report.inferred, 'page')}; `vault ground` pins them."
    if report.first:
        yield "\n" + paint("Mend first", "bold") + " (`vault stale PAGE --diff` shows why)"
    for verdict in report.first:
        first, *rest = formats.main_evidence(verdict)
        label = paint(verdict.status.ljust(6), "red")
        yield f"  {label} " + printable(f"{verdict.path}: {first.reason}" + f" (+{len(rest)})" * bool(rest))
    if report.busiest:
        yield "\n" + paint(_coverage(report), "bold") + f" (commits, of the last {RECENT_COMMITS})"
    yield from (printable(f"  {commits:>4} {path}") for path, commits in report.busiest)


def _markdown(report: Audit) -> Iterator[str]:
    yield from ("## Wiki audit", "", _headline(report), "", "| status | pages | meaning |", "|---|--:|---|")
    yield from (f"| {status} | {report.counts[status]:,} | {meaning} |" for status, meaning in _MEANINGS.items())
    if report.first:
        rows = ((verdict, formats.main_evidence(verdict)) for verdict in report.first)
        yield from ("", "### Mend first", "", *formats.markdown_table(rows, 2))
    if report.busiest:
        yield from (
            "",
            f"### {_coverage(report)}",
            "",
            f"| file | commits, of the last {RECENT_COMMITS} |",
            "|---|--:|",
        )
        yield from (f"| {formats.markdown_text(path)} | {commits} |" for path, commits in report.busiest)
