"""List the pages that the code has outgrown, worst first, with the evidence. Exits 1 if any is broken or stale.

examples:
  vault stale
  vault stale modules/auth.md --diff
  vault -C ../wiki stale --source .
  vault stale --since origin/main --summary "$GITHUB_STEP_SUMMARY"    only what this branch outgrew
"""

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping

from linkgraph.rules.rule import Finding
from linkgraph.wording import count
from vault.cli.arguments import add_json, add_source, find_page, given_path, open_workspace
from vault.cli.output import verdict_formats as formats
from vault.cli.output.finding_formats import as_github_log
from vault.cli.output.progress_line import progress_line
from vault.cli.output.terminal import print_json, tell
from vault.freshness.gate import outgrown_by_next_commit, outgrown_since
from vault.freshness.judge import Judge, judge_pages
from vault.freshness.verdict import Evidence, Verdict
from vault.workspace.workspace import Workspace

_REASONS_IN_A_LIST = 3
_ON_DRIFT = "Edit each of these paragraphs, or if the page is still true, run `vault ground PAGE`."
_ON_A_PARAGRAPH = "edit the paragraph, or if it is still true, run `vault ground {}`"
_ON_ERRORS = "Correct each false statement, since no stamp clears one. `vault check --fix` mends some."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("pages", nargs="*", metavar="PAGE", help="show all the evidence on these pages")
    add_source(parser)
    change = parser.add_mutually_exclusive_group()
    change.add_argument(
        "--since", metavar="REV", help="fail only on pages outgrown, and not updated, since leaving REV"
    )
    change.add_argument("--staged", action="store_true", help="the same for the next commit, as a hook")
    parser.add_argument("--diff", action="store_true", help="show each change")
    parser.add_argument("--all", action="store_true", help="list touched pages too")
    parser.add_argument("--strict", action="store_true", help="exit 1 on unknown pages too")
    parser.add_argument("--summary", metavar="FILE", help="append a Markdown summary, as for a pull request")
    parser.add_argument("--format", type=str.lower, choices=("text", "github"), help="github: annotate each paragraph")
    add_json(parser)


def run(args: Namespace) -> int:
    workspace = open_workspace(args)
    gated, fork, ignored = bool(args.since or args.staged), _fork(args, workspace), workspace.config.ignored()
    judge = Judge(workspace, fork) if workspace.source else None
    named = [find_page(args, workspace.location, workspace.graph.pages, text) for text in args.pages]
    pages = named or [path for path in workspace.graph.pages if not ignored(path)]
    if judge:
        judge.source.track = progress_line()
    outgrown = outgrown_by_next_commit if args.staged else outgrown_since
    introduced = outgrown(judge, pages, fork) if judge and fork else {}
    if args.staged and not (named or args.json or args.summary or args.all or args.strict):
        pages = list(introduced)  # a hook says nothing of the others
    verdicts = judge.verdicts(pages) if judge else judge_pages(workspace, pages)
    drifted = {path: formats.main_evidence(verdict) for path, verdict in verdicts.items() if verdict.drifted}
    failing = introduced if gated else drifted
    shown = named or [*failing, *_also_listed(verdicts, args)]
    if judge:
        verdicts |= judge.verdicts(list(verdicts) if args.json else shown, commits=True, diff=args.diff)
    ranked = sorted(verdicts.values(), key=Verdict.rank)
    if args.json:
        rows = (item.as_json() | ({"introduced": item.path in failing} if gated else {}) for item in ranked)
        print_json({"pages": list(rows)})
    elif args.format == "github":
        _annotate(failing, workspace)
    else:
        _print([verdict for verdict in ranked if verdict.path in shown], failing, args)
    if args.summary:
        with given_path(args, args.summary).open("a", encoding="utf-8") as file:
            file.write(_markdown(ranked, failing, gated))
    if failing or not args.staged:
        _conclude(workspace, ranked, failing, args)
    return int(bool(failing) or (args.strict and any(verdict.status == "unknown" for verdict in ranked)))


def _also_listed(verdicts: Mapping[str, Verdict], args: Namespace) -> list[str]:
    """The pages that have not drifted, and that the options ask for."""
    wanted = {"touched": args.all, "unknown": args.all or args.strict}
    return [path for path, verdict in verdicts.items() if wanted.get(verdict.status)]


def _fork(args: Namespace, workspace: Workspace) -> str | None:
    """The source commit that a gate compares with."""
    if args.since:
        return workspace.require_source().repository.fork_point(args.since)
    return workspace.source.commit if args.staged and workspace.source else None


def _print(verdicts: list[Verdict], failing: Mapping[str, list[Evidence]], args: Namespace) -> None:
    for verdict in verdicts:
        wanted = {(item.line, item.reason) for item in failing.get(verdict.path, verdict.evidence)}
        evidence = [item for item in verdict.evidence if args.pages or (item.line, item.reason) in wanted]
        print("\n".join(formats.as_text(verdict, evidence, None if args.pages or args.diff else _REASONS_IN_A_LIST)))
    print(end="", flush=True)


def _annotate(failing: Mapping[str, list[Evidence]], workspace: Workspace) -> None:
    """False statements are left to `vault check`, which annotates them itself."""
    findings = [
        Finding(item.status, "error", path, item.line or 1, 1, item.reason, _ON_A_PARAGRAPH.format(path), "")
        for path, evidence in failing.items()
        for item in evidence
        if not item.rule
    ]
    for line in as_github_log(findings, workspace.location.prefix):
        print(line, flush=True)


def _conclude(
    workspace: Workspace, verdicts: list[Verdict], failing: Mapping[str, list[Evidence]], args: Namespace
) -> None:
    if not args.staged:
        tell(formats.summary(verdicts))
    if args.since or args.staged:
        tell(f"This change outgrew {count(len(failing), 'page')} that it did not update.")
    for advice in _advice(failing):
        tell(advice)
    if workspace.source is None:
        tell("No code repository is known: pass --source REPO, or record it once with `vault init --source REPO`.")
    elif unknown := next((verdict for verdict in verdicts if verdict.status == "unknown"), None):
        tell(f"For example, in {unknown.path}, {unknown.evidence[0].reason}.")


def _advice(failing: Mapping[str, list[Evidence]]) -> list[str]:
    evidence = [item for items in failing.values() for item in items]
    return sorted({_ON_ERRORS if item.rule else _ON_DRIFT for item in evidence})


def _markdown(verdicts: list[Verdict], failing: Mapping[str, list[Evidence]], gated: bool) -> str:
    title = f"This change outgrew {count(len(failing), 'wiki page')}" if gated else "Wiki pages that have drifted"
    rows = [(verdict, failing[verdict.path]) for verdict in verdicts if verdict.path in failing]
    table = [*formats.markdown_table(rows, _REASONS_IN_A_LIST), "", *_advice(failing), ""] if rows else []
    return "\n".join([f"### {title}", "", *table, f"The whole wiki has {formats.summary(verdicts)}.", ""])
