"""Report the wiki's false statements, how much of it has drifted, and the busiest code that no page covers.

examples:
  vault -C docs/wiki audit            any wiki whose pages cite their sources
  vault -C ../wiki audit --source .
  vault audit --format markdown
"""

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from linkgraph.wording import count
from vault.cli.arguments import add_source, open_workspace
from vault.cli.output import verdict_formats as formats
from vault.cli.output.progress_line import progress_line
from vault.cli.output.terminal import paint, print_json, printable
from vault.freshness.audit import LISTED, RECENT_COMMITS, Audit, audit
from vault.freshness.statuses import MEANINGS

_BAR = 20
_LEFT_OUT = "Not counted as code to cover"
_NOTHING_CITED = "No page cites source. List the files that a page describes under `files:` in its frontmatter."


def configure(parser: ArgumentParser) -> None:
    add_source(parser)
    parser.add_argument("--format", type=str.lower, choices=("text", "markdown", "json"), default="text")
    parser.add_argument("--json", dest="format", action="store_const", const="json", help="print one JSON document")
    parser.add_argument("--markdown", dest="format", action="store_const", const="markdown", help="print Markdown")


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    workspace.require_source().track = progress_line()
    report = audit(workspace)
    if args.format == "json":
        print_json(
            {
                "pages": sum(report.counts.values()),
                "counts": report.counts,
                "false_statements": [{"path": path, **item.as_json()} for path, item in report.false_statements],
                "inferred": report.inferred,
                "fix_first": [verdict.as_json() for verdict in report.first],
                "code_files": report.code_files,
                "uncovered_files": report.uncovered_files,
                "uncovered": [{"path": path, "commits": commits} for path, commits in report.busiest],
                "left_out": [row.as_json() for row in report.left_out],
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


def _false_headline(report: Audit) -> str:
    pages = {path for path, _ in report.false_statements}
    return f"The code disproves {count(len(report.false_statements), 'statement')} on {count(len(pages), 'page')}"


def _text(report: Audit) -> Iterator[str]:
    if report.false_statements:
        yield paint(_false_headline(report), "bold") + " (`vault check` lists them)"
        yield from (printable(f"  {path}:{item.line}: {item.proof}") for path, item in report.false_statements[:LISTED])
        yield ""
    yield paint(_headline(report), "bold")
    for status, meaning in MEANINGS.items() if report.citing else ():
        bar = "#" * math.ceil(_BAR * report.counts[status] / sum(report.counts.values()))
        yield f"  {status:<8}{report.counts[status]:>5,} {paint(bar.ljust(_BAR), formats.COLOURS[status])} {meaning}"
    if report.inferred:
        yield f"  Baselines are inferred from history for {count(report.inferred, 'page')}; `vault ground` pins them."
    if report.first:
        yield "\n" + paint("Mend first", "bold") + " (`vault stale PAGE --diff` shows why)"
    for verdict in report.first:
        first, *others = formats.by_change(formats.main_evidence(verdict))
        more = f" (+{len(others)})" if others else ""
        yield f"  {paint(verdict.status.ljust(6), 'red')} " + printable(f"{verdict.path}: {first}{more}")
    if report.busiest:
        yield "\n" + paint(_coverage(report), "bold") + f" (commits, of the last {RECENT_COMMITS})"
    yield from (printable(f"  {commits:>4} {path}") for path, commits in report.busiest)
    if report.left_out:
        yield "\n" + paint(_LEFT_OUT, "bold")
    yield from (printable(f"  {row.describe(3)}") for row in report.left_out)


def _markdown(report: Audit) -> Iterator[str]:
    yield "## Wiki audit\n"
    if report.false_statements:
        yield f"{_false_headline(report)}.\n\n| page | line | proof |\n|---|--:|---|"
        for path, item in report.false_statements[:LISTED]:
            proof = formats.wording_of(item).replace("`", "")
            yield f"| {formats.markdown_text(path)} | {item.line} | {formats.markdown_text(proof)} |"
        yield ""
    yield f"{_headline(report)}\n\n| status | pages | meaning |\n|---|--:|---|"
    yield from (f"| {status} | {report.counts[status]:,} | {meaning} |" for status, meaning in MEANINGS.items())
    if report.first:
        yield "\n### Mend first\n"
        yield from formats.markdown_table(((verdict, formats.main_evidence(verdict)) for verdict in report.first), 2)
    if report.busiest:
        yield f"\n### {_coverage(report)}\n\n| file | commits, of the last {RECENT_COMMITS} |\n|---|--:|"
        yield from (f"| {formats.markdown_text(path)} | {commits} |" for path, commits in report.busiest)
    if report.left_out:
        yield f"\n### {_LEFT_OUT}\n"
        yield from (f"- {formats.markdown_text(row.describe())}" for row in report.left_out)
